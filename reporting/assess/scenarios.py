"""The probability, odds and log-odds for stated cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from reporting.assess.interval import Interval
from reporting.config.names import MISSING, OTHER, fold, suggestion
from reporting.config.reading import Config
from reporting.encode.bins import Bins
from reporting.encode.design import Setting, rows_at
from reporting.encode.encoder import Stepped
from reporting.encode.encoding import AnyEncoder, Encoding
from reporting.encode.levels import Levels
from reporting.encode.values import Code, Value
from reporting.errors import InputError, Problems
from reporting.fit.model import Model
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


def predictions_at(model: Model, settings: Sequence[Setting]) -> list[Prediction]:
    estimates = [model.wald(row) for row in rows_at(model.encoding, settings)]
    intervals = [Interval(estimate.value, estimate.low, estimate.high) for estimate in estimates]
    return [Prediction(interval.probability(), interval.ratio().estimate, interval.estimate) for interval in intervals]


def scenarios_in(config: Config, encoding: Encoding, sample: Sample, *, skip_impossible: bool) -> list[Scenario]:
    scenarios, problems = [], Problems()
    for title, written in config.settings.scenarios.items():
        values, outside, known_problems = {}, [], len(problems)
        for name, text in written.items():
            predictor = encoding.by_name.get(config.predictor_named(name))
            if predictor is not None:
                with problems.gathered("scenarios", title, name):
                    values[predictor.name], is_outside = _value(
                        predictor, text or MISSING, _occurs(text, predictor, sample)
                    )
                    if is_outside:
                        outside.append(predictor.name)
        if len(problems) == known_problems:
            scenarios.append(Scenario(title, values, outside))
    if not skip_impossible:
        problems.raise_any()
    return scenarios


def _occurs(text: str | None, predictor: AnyEncoder, sample: Sample) -> bool:
    """The encoding cannot tell, as it does not store the levels that it pooled."""
    if not (text and isinstance(predictor, Levels) and predictor.pooled_below):
        return False
    return fold(text) in map(fold, level_counts(as_levels(sample.column(predictor.name))))


def _value(predictor: AnyEncoder, text: str, is_in_the_data: bool = False) -> tuple[Value, bool]:
    """The value, and whether it lies outside the range in development."""
    if fold(text) == MISSING:
        return predictor.stand_ins[1] if isinstance(predictor, Stepped) else MISSING, False
    if isinstance(predictor, Levels):
        if fold(text) in predictor.lookup:
            return predictor.levels[predictor.lookup[fold(text)]], False
        if is_in_the_data:
            return OTHER if predictor.has_pool else predictor.reference, False
        raise InputError(f"'{predictor.name}' has no level '{text}'. {suggestion(text, predictor.levels, listed=True)}")
    if level := predictor.named(text):
        return level, False
    number = float(pd.to_numeric(text, errors="coerce"))
    if number in predictor.codes:
        return Code(number), False
    if number in predictor.blank_codes:
        return _value(predictor, MISSING)
    if (
        not math.isfinite(number)
        or number in predictor.unseen_codes
        or (getattr(predictor, "log", False) and number <= 0)
    ):
        raise InputError(f"'{predictor.name}' needs a plain number that it can take, not '{text}'.")
    is_outside = not predictor.range[0] <= number <= predictor.range[1]
    if isinstance(predictor, Bins):
        return predictor.steps[predictor.positions(pd.Series([number]))[0]], is_outside
    return number, is_outside
