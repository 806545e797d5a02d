"""Turns supplied terms into the coefficients of an encoding's own columns."""

from collections.abc import Callable, Collection, Mapping

import numpy as np

from reporting.config.supplied import BLANK_WORDS, KEY, Factor, SuppliedTerm, code_in
from reporting.core.errors import InputError, Problems
from reporting.core.names import MISSING, OTHER, fold, quoted, suggestion
from reporting.encode.encoder import Stepped
from reporting.encode.encoding import AnyEncoder, Encoding
from reporting.encode.levels import Levels
from reporting.encode.values import Band, Code, Level, key_of, plain

Printed = Callable[[str, Level], str]  # How a report prints a predictor's level.


def supplied_coefficients(
    encoding: Encoding,
    terms: list[SuppliedTerm],
    printed: Printed,
    code_labels: Mapping[str, Mapping[str, str]],
    references: Collection[str],
) -> np.ndarray:
    """`references` names the predictors whose reference level the config gives."""
    problems = Problems()
    placed: dict[frozenset[tuple[str, Level | int]], SuppliedTerm] = {}
    for term in terms:
        with problems.gathered(*term.key):
            columns = frozenset(
                (
                    one.predictor,
                    _column(encoding[one.predictor], one, printed, code_labels.get(fold(one.predictor), {})),
                )
                for one in term.factors
            )
            if columns in placed:
                raise InputError(f"'{term.written}' repeats a term of '{placed[columns].written}'.")
            placed[columns] = term
    problems.raise_any()
    omitted = _omitted_levels(encoding, placed, references)
    on_data_scale = np.zeros(encoding.width)
    for columns, term in placed.items():
        with problems.gathered(*term.key):
            on_data_scale += term.coefficient * _in_columns(encoding, dict(columns), omitted)
    problems.raise_any()
    return np.linalg.solve(encoding.to_data_scale(), on_data_scale)


def _omitted_levels(
    encoding: Encoding, placed: Mapping[frozenset[tuple[str, Level | int]], SuppliedTerm], references: Collection[str]
) -> dict[str, Level]:
    """Under effect coding, the level of each category that has no row, and so minus the sum of the others."""
    listed = {column for columns in placed for column in columns}
    coded = {
        factor.predictor: term.coding
        for term in placed.values()
        for factor in term.factors
        if term.coding != "reference" and factor.kind == "level"
    }
    omitted = {}
    for name, coding in coded.items():
        predictor = encoding[name]
        steps = predictor.steps if isinstance(predictor, Stepped) else ()
        unlisted = [level for level in steps if (name, level) not in listed and level != MISSING]
        named = [level for level in unlisted if level != OTHER]
        if named and coding == "unstated":
            raise InputError(
                f"this table is from SAS, and has no row for '{key_of(named[0])}' of '{name}'. Under `model`, add"
                " `coding: reference` if its program said param=ref or param=glm, and otherwise `coding: effect`,"
                " which is SAS's default. Its Class Level Information then shows -1 for that level.",
                KEY,
            )
        if len(named) > 1 and name not in references:
            raise InputError(
                f"with `coding: effect`, one level of '{name}' has no row, but these data have"
                f" {quoted(list(map(key_of, named)))}. Name it as that predictor's `reference`; the others then count"
                " as the average.",
                ("model", "coding"),
            )
        if unlisted and coding == "effect" and isinstance(predictor, Stepped):
            omitted[name] = predictor.base if len(named) > 1 else (named or unlisted)[0]
    return omitted


def _column(predictor: AnyEncoder, factor: Factor, printed: Printed, labels: Mapping[str, str]) -> Level | int:
    if isinstance(predictor, Levels):
        # One number for a flag is the coefficient of its yes.
        text = labels.get(factor.level, factor.level) if factor.kind == "level" else "1"
        return predictor.levels[predictor.lookup[fold(text)]] if fold(text) in predictor.lookup else MISSING
    if factor.kind == "bin":
        return predictor.effect_levels[factor.place]
    if factor.kind != "level":
        if factor.place >= predictor.width:
            raise InputError(f"the `knots` of '{predictor.name}' give no spline term {factor.place}.")
        return factor.place
    if fold(factor.level) in BLANK_WORDS:
        return MISSING
    code = code_in(factor.level)
    if code is not None and code in predictor.codes:
        return Code(code)
    for level in predictor.effect_levels:
        start = [plain(level.low)] if isinstance(level, Band) and level.low is not None else []
        if fold(factor.level) in map(fold, (key_of(level), *start, printed(predictor.name, level))):
            return level
    choices = suggestion(factor.level, map(key_of, predictor.effect_levels), listed=True)
    raise InputError(f"'{predictor.name}' has no bin '{factor.level}'. {choices}")


def _in_columns(encoding: Encoding, columns: dict[str, Level | int], omitted: Mapping[str, Level]) -> np.ndarray:
    """The term as a sum of the encoding's columns, in the data's own units."""
    row = np.zeros(encoding.width)
    for name, column in columns.items():
        if column in encoding[name].markers:
            if len(columns) > 1:
                raise InputError(
                    f"the blanks and codes of '{name}' cannot interact. Make a flag of them with `derive`."
                )
            marked = next(term for term in encoding.terms_of(name) if term.is_marker)
            row[marked.columns.start + encoding[name].markers.index(column)] = 1
            return row
    parts = {name: _constant_and_own(encoding[name], column) for name, column in columns.items()}
    for name in parts.keys() & omitted.keys():
        constant, own = _constant_and_own(encoding[name], omitted[name])
        parts[name] = parts[name][0] - constant, parts[name][1] - own
    for term in encoding.terms:
        if set(term.predictors) <= set(parts) and not term.is_marker:
            product = np.array([np.prod([parts[name][0] for name in parts if name not in term.predictors])])
            for name in term.predictors:
                product = np.kron(product, parts[name][1])
            row[term.columns] = product
    return row


def _constant_and_own(predictor: AnyEncoder, column: Level | int) -> tuple[float, np.ndarray]:
    """The reference has no column of its own: it is 1 less all the other levels."""
    if isinstance(predictor, Stepped) and column == predictor.base:
        return 1.0, -np.ones(predictor.width)
    return 0.0, np.array([float(one == column) for one in predictor.columns])
