"""Every row of a source with its probability, points, reasons and notes, a batch at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import expit

from reporting.assess.points import PointsScale, contribution
from reporting.config.names import MISSING, fold
from reporting.config.reading import Config
from reporting.config.schema import Data
from reporting.encode.design import Design
from reporting.encode.encoder import BLANK, UNSEEN, Stepped
from reporting.encode.encoding import AnyEncoder
from reporting.encode.factors import Numbers
from reporting.encode.levels import Levels
from reporting.encode.number import Number
from reporting.errors import InputError
from reporting.interpret import reasons as wording
from reporting.load.dataset import OUT_OF_SCOPE, stream
from reporting.load.sources.frame import Frame
from reporting.load.sources.opening import opened
from reporting.load.sources.table import SourceTable
from reporting.results.stored_model import StoredModel

_REASONS = 4
ADDED_COLUMNS = ("probability", "points", *(f"reason_{rank + 1}" for rank in range(_REASONS)), "notes")
Unknown = Literal["skip", "average"]  # What to do with a value that development never saw.


def scored_batches(
    model: StoredModel, config: Config, frame: pd.DataFrame | None, unknown: Unknown
) -> Iterator[pa.Table]:
    with config.locating_errors():
        if frame is not None:
            yield from _scored(model, [Frame(frame)], config.settings.data or Data(), unknown)
            return
        with opened(config, ("data",), list(model.encoding.by_name)) as tables:
            yield from _scored(model, tables, config.sources()[("data",)], unknown)


def input_names(names: list[str]) -> list[str]:
    """An input column that has the name of an added one makes way for it."""
    return [f"{name}_input" if fold(name) in ADDED_COLUMNS else name for name in names]


def _scored(model: StoredModel, tables: list[SourceTable], data: Data, unknown: Unknown) -> Iterator[pa.Table]:
    for table in tables[1:]:
        if list(map(fold, table.names)) != list(map(fold, tables[0].names)):
            raise InputError(f"{table.name} and {tables[0].name} have different columns. Score them one at a time.")
    names = [*input_names(tables[0].names), *ADDED_COLUMNS]
    for raw, frame, not_cases in stream(tables, model.needs(), data):
        yield pa.table([*raw.columns, *_added(model, frame, not_cases, unknown)], names=names)


def _added(model: StoredModel, frame: pd.DataFrame, not_cases: np.ndarray, unknown: Unknown) -> list[pa.Array]:
    design = Design.of(model.encoding, frame)
    never_seen = {}
    stops: dict[str, np.ndarray] = {}
    remarks = {wording.OUT_OF_SCOPE: frame[OUT_OF_SCOPE].to_numpy()}
    all_blank = np.full(len(frame), not model.saw_all_blank)
    for predictor in model.encoding.predictors:
        column = frame[fold(predictor.name)]
        rows = _peculiar_rows(predictor, column, is_dropped=predictor.name in model.drops_blanks)
        never_seen[predictor.name] = rows["new blank"] | rows["new value"]
        all_blank &= column.isna().to_numpy()
        for kind, own in rows.items():
            if unknown == "average":
                kind = kind.replace("new", "average")
            (stops if kind in ("dropped", "new blank", "new value") else remarks)[
                wording.note(kind, predictor.name, model.words)
            ] = own
    notes = {text: rows & ~all_blank for text, rows in (stops | remarks).items()} | {wording.ALL_BLANK: all_blank}
    notes = {text: rows & ~not_cases for text, rows in notes.items()} | {wording.NOT_A_CASE: not_cases}
    unscored = np.logical_or.reduce([not_cases, all_blank, *stops.values()])
    log_odds = design.log_odds(np.array(model.coefficients))
    if unknown == "average":
        _at_the_average(model, design, never_seen, log_odds)
    return [
        pa.array(expit(log_odds), mask=unscored),
        pa.array(PointsScale(model.scorecard).points(log_odds).round(2), mask=unscored),
        *_reasons(model, design, frame, never_seen, unscored),
        _joined(notes, len(frame)),
    ]


def _peculiar_rows(predictor: AnyEncoder, column: pd.Series, *, is_dropped: bool) -> dict[str, np.ndarray]:
    """The rows that each kind of note applies to."""
    blank = column.isna().to_numpy()
    rows = {
        "dropped": blank & is_dropped,
        "new blank": blank & (not is_dropped and not predictor.saw_blanks),
        "new value": predictor.is_new(column),
        "blank": blank & (not is_dropped and predictor.saw_blanks),
    }
    if isinstance(predictor, Levels):
        return rows | ({"pooled": predictor.positions(column) == UNSEEN} if predictor.has_pool else {})
    amounts = predictor.amounts(column)
    return rows | {"below": amounts < predictor.range[0], "above": amounts > predictor.range[1]}


def _at_the_average(
    model: StoredModel, design: Design, never_seen: dict[str, np.ndarray], log_odds: np.ndarray
) -> None:
    """Overwrites those rows' log-odds, with each such predictor's columns at their means in development."""
    encoding = model.encoding
    coefficients = np.array(model.coefficients)
    means = np.array(model.column_means)
    affected = np.flatnonzero(np.logical_or.reduce(list(never_seen.values())))
    for start in range(0, len(affected), 1000):  # A wide category's columns are dense here.
        rows = affected[start : start + 1000]
        part = design[rows]
        for term in encoding.terms[1:]:
            if len(term.predictors) == 1 and (unseen := never_seen[term.name][rows]).any():
                averaged = {
                    term.name: Numbers(np.where(unseen, means[term.columns, None], part.factor(term).columns()))
                }
                part = replace(part, markers=part.markers | averaged) if term.is_marker else part.with_factors(averaged)
        log_odds[rows] = part.log_odds(coefficients)


def _reasons(
    model: StoredModel, design: Design, frame: pd.DataFrame, never_seen: dict[str, np.ndarray], unscored: np.ndarray
) -> Iterator[pa.Array]:
    coefficients = np.array(model.coefficients)
    means = np.array(model.column_means)
    texts: list[str] = []
    shape = len(model.encoding.predictors), len(frame)
    choices = np.empty(shape, dtype=np.int32)  # Positions in `texts`.
    added = np.empty(shape)
    for index, predictor in enumerate(model.encoding.predictors):
        name = predictor.name
        column = frame[fold(name)]
        added[index] = np.where(never_seen[name], 0, contribution(design, coefficients, name, means))
        if isinstance(predictor, Stepped):
            own = wording.level_reasons(name, [*predictor.steps, predictor.stand_ins[0], MISSING], model.words)
            positions = predictor.positions(column)
        else:
            own = wording.amount_reasons(name, model.words) + wording.level_reasons(
                name, [*predictor.markers, MISSING], model.words
            )
            positions = np.where(predictor.is_recorded(column), _is_high(model, design, predictor, column), BLANK)
            if predictor.markers:
                marks = design.markers[name].columns()
                positions = np.where(marks.any(axis=0), 2 + marks.argmax(axis=0), positions)
        choices[index] = (len(texts) + np.arange(len(own)))[positions]
        texts += own
    everyone = np.arange(len(frame))
    for _ in range(_REASONS):
        largest = added.argmax(axis=0)
        has_none = unscored | ~(added[largest, everyone] > 1e-9)
        yield pa.array(texts).take(pa.array(choices[largest, everyone], mask=has_none))
        added[largest, everyone] = 0


def _is_high(model: StoredModel, design: Design, number: Number, column: pd.Series) -> np.ndarray:
    """Whether a lower value would be safer. Along a curve, that need not be where the value is above average."""
    means = np.array(model.column_means)
    if not number.knots:
        return design.factors[number.name].columns()[0] > model.encoding.recorded_means(number.name, means)[0]
    nudged = number.columns_at(number.transformed(number.amounts(column)) + 1e-6 * number.scale)
    terms = [term for term in model.encoding.terms if number.name in term.predictors]
    coefficients = np.array(model.coefficients)
    return design.with_factors({number.name: nudged}).log_odds(coefficients, terms) > design.log_odds(
        coefficients, terms
    )


def _joined(notes: dict[str, np.ndarray], rows: int) -> pa.Array:
    parts = [pc.if_else(flags, f"; {text}", "") for text, flags in notes.items() if flags.any()]
    if not parts:
        return pa.nulls(rows, pa.string())
    joined = pc.utf8_slice_codeunits(pc.binary_join_element_wise(*parts, ""), 2)
    return pc.if_else(pc.equal(joined, ""), None, joined)
