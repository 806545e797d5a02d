"""The probability, odds and log-odds for stated cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from reporting.assess.interval import Interval
from reporting.config.schema import ModelSettings
from reporting.core.errors import InputError, Problems
from reporting.core.names import MISSING, fold, suggestion
from reporting.encode.design import Assignment, rows_at
from reporting.encode.encoding import AnyEncoder, Encoding
from reporting.encode.levels import Levels
from reporting.encode.values import Value, is_recorded
from reporting.fit.applied import Applied
from reporting.load.levels import as_levels, level_counts
from reporting.load.sample import Sample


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


def predictions_at(fit: Applied, assignments: Sequence[Assignment]) -> list[Prediction]:
    estimates = [fit.wald(row) for row in rows_at(fit.encoding, assignments)]
    intervals = [Interval(estimate.value, estimate.low, estimate.high) for estimate in estimates]
    return [Prediction(interval.probability(), interval.ratio().estimate, interval.estimate) for interval in intervals]


def scenarios_in(
    settings: ModelSettings, encoding: Encoding, sample: Sample, *, skip_impossible: bool
) -> list[Scenario]:
    scenarios = []
    problems = Problems()
    for title, written in settings.scenarios.items():
        values = {}
        outside = []
        known_problems = len(problems)
        for name, text in written.items():
            predictor = encoding.by_name.get(settings.predictor_named(name))
            if predictor is not None:
                with problems.gathered("scenarios", title, name):
                    values[predictor.name] = _value(predictor, text or MISSING, sample)
                    amount = float(pd.to_numeric(text or "", errors="coerce"))
                    if math.isfinite(amount) and is_recorded(values[predictor.name]) and predictor.is_beyond(amount):
                        outside.append(predictor.name)
        if len(problems) == known_problems:
            scenarios.append(Scenario(title, values, outside))
    if not skip_impossible:
        problems.raise_any()
    return scenarios


def _value(predictor: AnyEncoder, text: str, sample: Sample) -> Value:
    if (value := predictor.value_for(text)) is not None:
        return value
    if not isinstance(predictor, Levels):
        raise InputError(f"'{predictor.name}' needs a plain number that it can take, not '{text}'.")
    # The encoding does not store the levels that it pooled, so only the rows can tell one from a slip.
    if predictor.pooled_below and fold(text) in map(fold, level_counts(as_levels(sample.column(predictor.name)))):
        return predictor.unseen_level
    raise InputError(f"'{predictor.name}' has no level '{text}'. {suggestion(text, predictor.levels, listed=True)}")
