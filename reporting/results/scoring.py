"""Every row of a source with its probability, points, reasons and notes, a batch at a time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import expit

from reporting.assess.points import PointsScale, contributions
from reporting.config.names import fold
from reporting.config.reading import Config
from reporting.config.schema import Data
from reporting.encode.design import Design
from reporting.encode.predictors import BLANK, UNSEEN, Category
from reporting.errors import InputError
from reporting.interpret.reasons import NOT_A_CASE, NOT_SCORED, note_texts, reason_texts
from reporting.load.dataset import stream
from reporting.load.sources.frame import Frame
from reporting.load.sources.opening import opened
from reporting.load.sources.table import SourceTable
from reporting.results.stored_model import StoredModel

_REASONS = 4
ADDED_COLUMNS = ("probability", "points", *(f"reason_{rank + 1}" for rank in range(_REASONS)), "notes")


def scored_batches(model: StoredModel, config: Config, frame: pd.DataFrame | None = None) -> Iterator[pa.Table]:
    with config.locating_errors():
        if frame is not None:
            yield from _scored(model, [Frame(frame)], config.settings.data or Data())
            return
        with opened(config, ("data",), list(model.encoding.by_name)) as tables:
            yield from _scored(model, tables, config.sources()[("data",)])


def input_names(names: list[str]) -> list[str]:
    """An input column that has the name of an added one makes way for it."""
    return [f"{name}_input" if fold(name) in ADDED_COLUMNS else name for name in names]


def _scored(model: StoredModel, tables: list[SourceTable], data: Data) -> Iterator[pa.Table]:
    for table in tables[1:]:
        if list(map(fold, table.names)) != list(map(fold, tables[0].names)):
            raise InputError(f"{table.name} and {tables[0].name} have different columns. Score them one at a time.")
    for raw, frame, not_cases in stream(tables, model.needs(), data):
        yield pa.table(
            [*raw.columns, *_added(model, frame, not_cases)], names=[*input_names(tables[0].names), *ADDED_COLUMNS]
        )


def _added(model: StoredModel, frame: pd.DataFrame, not_cases: np.ndarray) -> list[pa.Array]:
    design = Design.of(model.encoding, frame)
    dropped = frame[[fold(name) for name in model.drops_blanks]].isna().any(axis=1).to_numpy()
    unscored, log_odds = not_cases | dropped, design.log_odds(np.array(model.coefficients))
    notes = {text: rows & ~not_cases for text, rows in (_notes(model, frame) | {NOT_SCORED: dropped}).items()}
    return [
        pa.array(expit(log_odds), mask=unscored),
        pa.array(PointsScale(model.scorecard).points(log_odds).round(2), mask=unscored),
        *_reasons(model, design, frame, unscored),
        _joined(notes | {NOT_A_CASE: not_cases}, len(frame)),
    ]


def _reasons(model: StoredModel, design: Design, frame: pd.DataFrame, unscored: np.ndarray) -> Iterator[pa.Array]:
    means = np.array(model.column_means)
    texts: list[str] = []
    choices = np.empty((len(model.encoding.predictors), len(frame)), dtype=np.int32)  # Positions in `texts`.
    for choice, predictor in zip(choices, model.encoding.predictors, strict=True):
        column, own = frame[fold(predictor.name)], reason_texts(predictor, model.words)
        if isinstance(predictor, Category):
            positions = predictor.positions(column)
        else:
            average = means[model.encoding.main_term(predictor.name).columns.start]
            positions = np.where(column.isna(), BLANK, design.factors[predictor.name].columns()[0] > average)
        choice[:] = (len(texts) + np.arange(len(own)))[positions]
        texts += own
    added, everyone = contributions(design, np.array(model.coefficients), means), np.arange(len(frame))
    for _ in range(_REASONS):
        largest = added.argmax(axis=0)
        yield pa.array(texts).take(
            pa.array(choices[largest, everyone], mask=unscored | ~(added[largest, everyone] > 1e-9))
        )
        added[largest, everyone] = 0


def _notes(model: StoredModel, frame: pd.DataFrame) -> dict[str, np.ndarray]:
    """Each note, with the rows that it applies to."""
    notes = {}
    for predictor in model.encoding.predictors:
        column, texts = frame[fold(predictor.name)], note_texts(predictor, model.words)
        notes[texts["blank"]] = column.isna().to_numpy()
        if predictor.range:
            notes[texts["below"]] = column.to_numpy() < predictor.range[0]
            notes[texts["above"]] = column.to_numpy() > predictor.range[1]
        elif isinstance(predictor, Category):
            notes[texts["unseen"]] = predictor.positions(column) == UNSEEN
    return notes


def _joined(notes: dict[str, np.ndarray], rows: int) -> pa.Array:
    parts = [pc.if_else(flags, f"; {text}", "") for text, flags in notes.items() if flags.any()]
    if not parts:
        return pa.nulls(rows, pa.string())
    joined = pc.utf8_slice_codeunits(pc.binary_join_element_wise(*parts, ""), 2)
    return pc.if_else(pc.equal(joined, ""), None, joined)
