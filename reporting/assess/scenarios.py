"""The probability, odds and log-odds for stated cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from reporting.assess.comparisons import Value
from reporting.assess.interval import Interval
from reporting.config.names import MISSING, fold, suggestion
from reporting.config.reading import Config
from reporting.encode.design import Setting, rows_at
from reporting.encode.encoding import Encoding
from reporting.encode.predictors import Category, Encoder
from reporting.errors import InputError, Problems
from reporting.fit.model import Model


@dataclass(frozen=True)
class Prediction:
    probability: Interval
    odds: float
    log_odds: float


@dataclass(frozen=True)
class Scenario:
    name: str
    values: dict[str, Value]
    outside_range: list[str]

    def within(self, encoding: Encoding) -> "Scenario":
        values = {name: value for name, value in self.values.items() if name in encoding.by_name}
        return Scenario(self.name, values, [name for name in self.outside_range if name in values])


def predictions_at(model: Model, settings: Sequence[Setting]) -> list[Prediction]:
    estimates = [model.wald(row) for row in rows_at(model.encoding, settings)]
    intervals = [Interval(estimate.value, estimate.low, estimate.high) for estimate in estimates]
    return [Prediction(interval.probability(), interval.ratio().estimate, interval.estimate) for interval in intervals]


def scenarios_in(config: Config, encoding: Encoding, *, skip_impossible: bool) -> list[Scenario]:
    scenarios, problems = [], Problems()
    for title, written in config.settings.scenarios.items():
        values, outside, known_problems = {}, [], len(problems)
        for name, text in written.items():
            predictor = encoding.by_name.get(config.predictor_named(name))
            if predictor is not None:
                with problems.gathered("scenarios", title, name):
                    values[predictor.name], is_outside = _value(predictor, text or MISSING)
                    if is_outside:
                        outside.append(predictor.name)
        if len(problems) == known_problems:
            scenarios.append(Scenario(title, values, outside))
    if not skip_impossible:
        problems.raise_any()
    return scenarios


def _value(predictor: Encoder, text: str) -> tuple[Value, bool]:
    if isinstance(predictor, Category):
        if fold(text) == MISSING or fold(text) in predictor.lookup:
            return predictor.blank_level if fold(text) == MISSING else predictor.levels[
                predictor.lookup[fold(text)]
            ], False
        if not predictor.range:
            raise InputError(
                f"'{predictor.name}' has no level '{text}'. {suggestion(text, predictor.levels, listed=True)}"
            )
    elif fold(text) == MISSING:
        return math.nan, False
    number = float(pd.to_numeric(text, errors="coerce"))
    if not math.isfinite(number) or (getattr(predictor, "log", False) and number <= 0):
        raise InputError(f"'{predictor.name}' needs a plain number that it can take, not '{text}'.")
    assert predictor.range
    is_outside = not predictor.range[0] <= number <= predictor.range[1]
    if isinstance(predictor, Category):
        return predictor.levels[predictor.positions(pd.Series([number]))[0]], is_outside
    return number, is_outside
