"""Each grade's predicted and observed rates, and whether the model understates it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, logit, ndtr

from reporting.assess.scores.dependence import rate_effects
from reporting.assess.small_cells import hidden_cells
from reporting.config.schema import Limits
from reporting.load.sample import Sample
from reporting.results.base import Light

FEWEST_IN_A_GRADE = 3  # Of two cases, each could tell the other's outcome.


class Shown(NamedTuple):
    events: int | None
    observed: float
    jeffreys_p_value: float


@dataclass(frozen=True, kw_only=True)
class Grade:
    name: str | int  # A band of the score goes by its number.
    rows: int
    events: int
    predicted: float
    observed: float
    size: float  # What its cases are worth, given their weights and clusters.
    model_error: float  # Of `predicted`.
    is_hidden: bool  # Its outcomes would tell of a case or two, so only its light may be shown.
    light: Light = "none"

    @property
    def shown(self) -> "Shown":
        return (
            Shown(None, np.nan, np.nan) if self.is_hidden else Shown(self.events, self.observed, self.jeffreys_p_value)
        )

    @property
    def jeffreys_p_value(self) -> float:
        return self.jeffreys_against(self.predicted)

    def jeffreys_against(self, rate: float) -> float:
        return float(betainc(self.observed * self.size + 0.5, (1 - self.observed) * self.size + 0.5, rate))


def grades_of(
    sample: Sample, probability: np.ndarray, names: Sequence[str | int], codes: np.ndarray, level_error: float
) -> list[Grade]:
    present = np.flatnonzero(np.bincount(codes))

    def by_grade(values: np.ndarray) -> np.ndarray:
        return np.bincount(codes, values)[present]

    mass = by_grade(sample.mass)
    cases = by_grade(sample.cases)
    events = by_grade(sample.events)
    is_hidden = hidden_cells(cases, cases.sum(), FEWEST_IN_A_GRADE)
    observed = by_grade(sample.event_mass) / mass
    predicted = by_grade(sample.mass * probability) / mass
    size = mass**2 / by_grade(sample.squared_mass) / rate_effects(sample, codes, probability)[0][present]
    model_errors = _model_errors(predicted, mass, level_error)
    return [
        Grade(
            name=names[int(code)],
            rows=round(cases[place]),
            events=round(events[place]),
            is_hidden=bool(is_hidden[place]),
            predicted=predicted[place],
            observed=observed[place],
            size=size[place],
            model_error=model_errors[place],
        )
        for place, code in enumerate(present)
    ]


def with_lights(
    grades: list[Grade], limits: Limits, tests: float = 1, excused: float = 1, scatter: float = 0
) -> list[Grade]:
    """One of so many `tests`. Every grade may run at `excused` times its rate, and vary by `scatter` of its square."""

    def light(grade: Grade) -> Light:
        usual = min(grade.predicted * max(excused, 1), 1)
        if np.isnan(usual) or grade.rows < FEWEST_IN_A_GRADE:
            return "none"
        if grade.observed < grade.predicted * (1 + limits.calibration[0]):
            return "green"
        variance = usual * (1 - usual) / grade.size + grade.model_error**2 + scatter * usual**2
        p_value = max(grade.jeffreys_against(usual), ndtr((usual - grade.observed) / np.sqrt(variance + 1e-300)))
        amber, red = limits.jeffreys
        adjusted = p_value * len(grades) * tests
        if adjusted < amber:
            return "red" if adjusted < red else "amber"
        return "grey" if grade.jeffreys_p_value < amber else "green"

    return [replace(grade, light=light(grade)) for grade in grades]


def _model_errors(predicted: np.ndarray, mass: np.ndarray, level_error: float) -> np.ndarray:
    """As along any fitted line, the error grows with the distance from the middle."""
    log_odds = logit(np.clip(predicted, 1e-12, 1 - 1e-12))
    information = mass * predicted * (1 - predicted) + 1e-300
    distances = log_odds - np.average(log_odds, weights=information)
    leverage = 1 + distances**2 / (np.average(distances**2, weights=information) + 1e-12)
    overall = np.average(predicted, weights=mass)
    return level_error / max(1 - overall, 1e-12) * np.sqrt(leverage) * predicted * (1 - predicted)
