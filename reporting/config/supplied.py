"""The terms of a supplied model, as people and other programs spell them."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Literal, NamedTuple

from reporting.config.schema import Coefficients, ModelSettings, Predictor, plain_number
from reporting.core.errors import InputError, Key, Problems
from reporting.core.names import MISSING, fold, letters

KEY = ("model", "coefficients")
BLANK_WORDS = ("blank", "missing", MISSING)
_INTERCEPTS = ("intercept", "(intercept)", "constant", "const", "cons")
_LOGARITHM = re.compile(r"(?i)(?:(?:np\.)?log|ln)\((?P<bracketed>.+)\)|natural log of (?P<worded>.+)")
_SPLINE = re.compile(r"(?i)(?P<name>.+), spline term (?P<term>\d)")
_LEVELS = (
    re.compile(
        r"(?:(?:as\.)?factor|relevel)\((?:(?:as\.)?factor\()?(?P<wrapped>[^(),]+)(?P<name>).*\)(?P<level>[^)]+)"
    ),
    re.compile(r"(?:C\((?P<wrapped>.+?)(?:, *Treatment.*)?\)|(?P<name>.+?))\[(?:T\.)?(?P<level>.+)\]"),
    re.compile(r"(?i)(?P<wrapped>)(?P<name>.+?)(?: is |\s*==?\s*)(?P<level>.+)"),
)
_QUOTED = re.compile(r"""\bQ\((["'])(.+?)\1\)""")  # How a statsmodels formula writes a name with spaces.
_COLON = re.compile(r"(?<!\d):|:(?!\d)")
# SAS names an interaction first, and its levels after: housing*score,rent.
_LEVELS_LAST = re.compile(r"(?P<first>[^*]+?)\s*\*\s*(?P<second>[^*, ]+)(?:\s*,\s*| is | )(?P<levels>.+)")
_TIMES = re.compile(r"\s*[×*]\s*")

# What a category's unlisted level has. A SAS table does not show which it was.
Coding = Literal["reference", "effect", "unstated"]


class Factor(NamedTuple):
    predictor: str
    kind: Literal["amount", "log", "spline", "level", "bin"]
    level: str = ""
    place: int = 0  # Of a bin that is given by its position, or of a spline's term.


class SuppliedTerm(NamedTuple):
    factors: tuple[Factor, ...]  # None for the intercept, two for an interaction.
    coefficient: float
    written: str
    coding: Coding = "reference"

    @property
    def key(self) -> Key:
        return (*KEY, self.written)


def supplied_terms(coefficients: Coefficients, predictors: Mapping[str, Predictor]) -> list[SuppliedTerm]:
    names = {letters(one.label): name for name, one in predictors.items() if one.label}
    names |= {letters(name): name for name in predictors}
    listed = set(names)
    problems = Problems()
    terms: list[SuppliedTerm] = []
    # Main effects come first, since they tell which predictors have levels.
    for written in sorted(coefficients, key=lambda written: "*" in written):
        with problems.gathered(*KEY, written):
            categories = {letters(term.factors[0].predictor) for term in terms if _is_level(term)}
            spelled = _with_levels_in_place(written, categories)
            terms += (term._replace(written=written) for term in _terms(spelled, coefficients[written], names, listed))
    intercepts = sum(not term.factors for term in terms)
    if intercepts != 1 and not problems:
        problems.add("the coefficients need one `intercept`, even if it is 0.", *KEY)
    if len(terms) == intercepts and not problems:
        problems.add("the coefficients name no predictor.", *KEY)
    problems.raise_any()
    return terms


def factors_of(name: str, terms: list[SuppliedTerm]) -> list[Factor]:
    return [factor for term in terms for factor in term.factors if factor.predictor == name]


def with_supplied(settings: ModelSettings, terms: list[SuppliedTerm]) -> ModelSettings:
    """With the predictors, their types and the interactions that the terms imply."""
    named = dict.fromkeys(factor.predictor for term in terms for factor in term.factors)
    problems = Problems()
    for name in (name for name in settings.predictors if name not in named):
        problems.add(f"'{name}' has no coefficient. Give it one, or remove it.", "predictors", name)
    predictors = {}
    for name in settings.predictors | named:
        with problems.gathered(*KEY):
            predictors[name] = _implied(name, settings.predictors.get(name, Predictor()), factors_of(name, terms))
    problems.raise_any()
    pairs = [tuple(factor.predictor for factor in term.factors) for term in terms if len(term.factors) == 2]
    interactions = tuple({frozenset(pair): pair for pair in pairs}.values())
    return settings.model_copy(update={"predictors": predictors, "interactions": interactions})


def code_in(level: str) -> float | None:
    try:
        return float(plain_number(fold(level).removeprefix("code ")))
    except ValueError:
        return None


def _is_level(term: SuppliedTerm) -> bool:
    return [factor.kind for factor in term.factors] == ["level"] and fold(term.factors[0].level) not in BLANK_WORDS


def _with_levels_in_place(written: str, categories: Collection[str]) -> str:
    found = _LEVELS_LAST.fullmatch(written.strip())
    if not found:
        return written
    names = [found["first"], found["second"]]
    wanting = [name for name in names if letters(name) in categories]
    levels = re.split(r" is |\s*,\s*", found["levels"], maxsplit=1) if len(wanting) == 2 else [found["levels"]]
    if len(levels) != len(wanting) or " is " in found["first"]:
        return written
    level_of = dict(zip(wanting, levels, strict=True))
    return " × ".join(f"{name} is {level_of[name]}" if name in level_of else name for name in names)


def _terms(
    written: str, value: float | dict[str, float] | tuple[float, ...], names: dict[str, str], listed: Collection[str]
) -> Iterator[SuppliedTerm]:
    is_intercept = letters(written) in _INTERCEPTS and (letters(written) not in names or fold(written) == "intercept")
    factors = () if is_intercept else _factors(_QUOTED.sub(r"\2", written).strip(), names, listed)
    if isinstance(value, float):
        yield SuppliedTerm(factors, value, written)
        return
    if [factor.kind for factor in factors] != ["amount"]:
        raise InputError(f"'{written}' takes one number. Write an interaction's terms as `kind is card × age`.")
    name = factors[0].predictor
    if isinstance(value, dict):
        yield from (SuppliedTerm((Factor(name, "level", level),), one, written) for level, one in value.items())
    else:
        yield from (SuppliedTerm((Factor(name, "bin", place=at),), one, written) for at, one in enumerate(value))


def _factors(text: str, names: dict[str, str], listed: Collection[str]) -> tuple[Factor, ...]:
    pieces = [text] if letters(text) in names else _TIMES.split(text)
    # A colon may also be part of a level, such as 09:00.
    if len(pieces) == 1 and letters(text) not in names:
        pieces = _COLON.split(text)
    factors = tuple(_factor(piece, names, listed) for piece in pieces)
    if len(factors) > 2 or len({factor.predictor for factor in factors}) < len(factors):
        raise InputError(f"'{text}' is not a term of one predictor or two different ones. Make a column with `derive`.")
    return factors


def _factor(text: str, names: dict[str, str], listed: Collection[str]) -> Factor:
    def known(name: str) -> str:
        # A column that `predictors` does not list keeps the spelling that it first had.
        return names.setdefault(letters(name), name.strip())

    text = text.strip()
    if letters(text) in names:
        return Factor(known(text), "amount")
    if found := _LOGARITHM.fullmatch(text):
        return Factor(known(found["bracketed"] or found["worded"]), "log")
    if found := _SPLINE.fullmatch(text):
        return Factor(known(found["name"]), "spline", place=int(found["term"]))
    for pattern in _LEVELS:
        if found := pattern.fullmatch(text):
            return Factor(known(found["wrapped"] or found["name"]), "level", found["level"].strip("\"'“”"))
    # R writes rank2, pandas rank_2 and SAS rank 2. Only `predictors` can tell those from other columns.
    for length in reversed(range(1, len(text))):
        if letters(text[:length]) in listed:
            return Factor(known(text[:length]), "level", text[length:].lstrip(" _"))
    return Factor(known(text), "amount")


def _implied(name: str, options: Predictor, factors: list[Factor]) -> Predictor:
    kinds = {factor.kind for factor in factors}
    levels = [factor.level for factor in factors if factor.kind == "level" and fold(factor.level) not in BLANK_WORDS]
    is_amount = bool(kinds & {"amount", "log", "spline"})
    if {"amount", "log"} <= kinds:
        raise InputError(f"'{name}' enters both as it is and as a logarithm. Make a column of one with `derive`.")
    if "spline" in kinds and not options.knots:
        raise InputError(f"'{name}' has spline terms, so give its `knots` under `predictors`.")
    if options.bins and is_amount:
        raise InputError(f"'{name}' has `bins`, so it needs a coefficient for each of them, not one number.")
    if "bin" in kinds and sum(factor.kind == "bin" for factor in factors) != len(options.bins or ()) + 1:
        raise InputError(f"a list gives a number for each bin of '{name}', so it needs one more than `bins` has cuts.")
    if options.bins:
        return options
    if not is_amount:
        return options.model_copy(update={"type": "categorical" if levels else options.type})
    codes = list(map(code_in, levels))
    if None in codes:
        raise InputError(
            f"'{name}' has a coefficient as a number, and one for the level '{levels[codes.index(None)]}'."
        )
    implied = {
        "transform": "log" if "log" in kinds else options.transform,
        "special": tuple(dict.fromkeys([*(options.special or ()), *codes])) or options.special,
        "spline": len(options.knots) or None,
    }
    return options.model_copy(update=implied)
