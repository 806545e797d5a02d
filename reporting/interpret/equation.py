"""The equation's terms, and all that a reader needs to work a score out by hand."""

from collections.abc import Iterator, Sequence

from reporting.assess.effects.terms import Coefficient
from reporting.config.schema import ModelSettings
from reporting.core.names import MISSING, OTHER, fold
from reporting.encode.amounts import Amounts
from reporting.encode.bins import Bins
from reporting.encode.encoding import AnyEncoder, Encoding
from reporting.encode.levels import Levels
from reporting.encode.number import Number
from reporting.encode.values import Level
from reporting.interpret import formats
from reporting.interpret.vocabulary import Vocabulary


def coefficient_name(coefficient: Coefficient, encoding: Encoding, words: Vocabulary) -> str:
    def part(name: str, column: Level | int) -> str:
        label = words.label(name)
        if not isinstance(column, int):
            return f"{label} is {'blank' if column == MISSING else words.level(name, column)}"
        if column:
            return f"{label}, spline term {column}"
        return f"natural log of {label}" if encoding.numbers[name].log else label

    return " × ".join(part(*one) for one in coefficient.parts) or "Intercept"


def how_it_enters(predictor: AnyEncoder, settings: ModelSettings, words: Vocabulary) -> str:
    """Empty for a predictor that enters just as it is."""
    derived = [
        f"It is derived as {sql}." for name, sql in settings.derive.items() if fold(name) == fold(predictor.name)
    ]
    own = _levels(predictor, settings) if isinstance(predictor, Levels) else _amounts(predictor, words)
    return " ".join([*derived, *own])


def _levels(predictor: Levels, settings: ModelSettings) -> Iterator[str]:
    for group, members in (settings.predictors[predictor.name].named_groups or predictor.groups()).items():
        if group in predictor.levels:
            yield f"“{group}” is {formats.listed([f'“{member}”' for member in members], len(members), 'or')}."
    if predictor.has_pool:
        yield f"A level with no term of its own, other than “{predictor.reference}”, counts as {OTHER}."
    if predictor.saw_blanks and predictor.blank_level != MISSING:
        yield f"A blank counts as “{predictor.blank_level}”."


def _amounts(predictor: Bins | Number, words: Vocabulary) -> Iterator[str]:
    if predictor.blank_codes:
        yield f"A value of {_exactly(predictor.blank_codes, 'or')} counts as a blank."
    yield from _cap(predictor)
    if isinstance(predictor, Bins):
        if predictor.edges:
            yield f"A new band starts at {_exactly(predictor.edges, 'and')}."
        if predictor.codes:
            yield "A code is in no band."
        if predictor.saw_blanks and not predictor.has_blank_effect:
            yield f"A blank counts as {words.level(predictor.name, predictor.stand_ins[1])}."
        return
    if predictor.has_gaps:
        what = (
            "A blank or a code"
            if predictor.codes and predictor.saw_blanks
            else "A code"
            if predictor.codes
            else "A blank"
        )
        besides = ", besides any term of its own" if predictor.markers else ""
        median = "the median, " if predictor.fill is None else ""
        yield f"{what} counts as {median}{formats.exact(predictor.stand_in)}{besides}."
    if predictor.knots:
        scale = "its natural log" if predictor.log else "its value"
        yield f"In the spline terms x is {scale}, and the knots are {_exactly(predictor.knots, 'and')}."


def _cap(predictor: Amounts) -> Iterator[str]:
    for side, end in zip(("below", "above"), predictor.cap, strict=True):
        if end is not None:
            yield f"A value {side} {formats.exact(end)} counts as that."


def _exactly(values: Sequence[float], conjunction: str) -> str:
    return formats.listed([formats.exact(value) for value in values], len(values), conjunction)
