"""Every row of a source with its probability, points, reasons and notes, a batch at a time."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import expit

from reporting.config.reading import Config
from reporting.config.schema import Data
from reporting.core.errors import InputError
from reporting.core.names import fold
from reporting.interpret.reasons import DECISIONS
from reporting.load.dataset import stream
from reporting.load.sources.frame import Frame
from reporting.load.sources.opening import opened
from reporting.load.sources.table import SourceTable
from reporting.model.points import PointsScale
from reporting.model.policy import grade_places
from reporting.model.reasons import REASONS
from reporting.model.stored import StoredModel
from reporting.scoring.reasons import reasons
from reporting.scoring.remarks import Remarks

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


def added_columns(model: StoredModel) -> list[str]:
    policy = [*(["grade"] if model.grades else []), *([] if model.scorecard.cutoff is None else ["decision"])]
    return ["probability", "points", *policy, *(f"reason_{rank + 1}" for rank in range(REASONS)), "notes"]


def input_names(names: list[str], model: StoredModel) -> list[str]:
    """An input column that has the name of an added one makes way for it."""
    return [f"{name}_input" if fold(name) in added_columns(model) else name for name in names]


def _scored(model: StoredModel, tables: list[SourceTable], data: Data, unknown: Unknown) -> Iterator[pa.Table]:
    model.require_right_way_round()
    for table in tables[1:]:
        if list(map(fold, table.names)) != list(map(fold, tables[0].names)):
            raise InputError(f"{table.name} and {tables[0].name} have different columns. Score them one at a time.")
    names = [*input_names(tables[0].names, model), *added_columns(model)]
    for raw, frame, not_cases in stream(tables, model.needs(), data):
        yield pa.table([*raw.columns, *_added(model, frame, not_cases, unknown)], names=names)


def _added(model: StoredModel, frame: pd.DataFrame, not_cases: np.ndarray, unknown: Unknown) -> list[pa.Array]:
    design = model.design(frame)
    remarks = Remarks(model, frame, not_cases, averages=unknown == "average")
    scale = PointsScale(model.scorecard)
    log_odds = model.log_odds(design)
    points = scale.of_rows(model, design, log_odds)
    for rows, averaged in model.averaging(design, remarks.never_seen) if remarks.averages else ():
        log_odds[rows] = model.log_odds(averaged)
        points[rows] = scale.of_rows(model, averaged, log_odds[rows])
    unscored = remarks.unscored
    added = [pa.array(expit(log_odds), mask=unscored), pa.array(scale.shown(points), mask=unscored)]
    if model.grades:
        added.append(pa.array(list(model.grades)).take(pa.array(grade_places(model.grades, log_odds), mask=unscored)))
    if model.scorecard.cutoff is not None:
        places = np.where(unscored, DECISIONS.index("refer"), points >= model.scorecard.cutoff)
        added.append(pa.array(DECISIONS).take(pa.array(places, mask=not_cases)))
    return [*added, *reasons(model, design, frame, remarks), remarks.notes()]
