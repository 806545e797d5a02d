"""An approved model against the outcomes of one later period."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import betainc, expit, logit, ndtr

from reporting.assess.interval import Interval
from reporting.assess.ranking import Ranking
from reporting.assess.scores.dependence import overall_rate_effect, rate_effects
from reporting.assess.scores.drift import BEYOND_CHANCE, FALSE_ALARM_RATE, light
from reporting.assess.scores.performance import Fall
from reporting.config.schema import Limits
from reporting.load.sample import Sample
from reporting.model.baseline import Baseline
from reporting.results.base import LIT, Light
from reporting.results.monitor_report import EVENTS_TO_JUDGE_AUC

Z_95 = 1.959963984540054
_NO_USE = 0.55  # An AUC that is surely below this is no better than chance for any practical purpose.


@dataclass(frozen=True, kw_only=True)
class Grade:
    name: str | int  # A band of the score goes by its number.
    rows: int
    events: int
    predicted: float
    observed: float
    jeffreys_p_value: float
    light: Light


@dataclass(frozen=True, kw_only=True)
class BackTest:
    rows: int
    events: int
    predicted: float
    observed: Interval
    worth: float  # The share of its cases that the sample is worth, given its weights and clusters.
    auc: Interval
    auc_light: Light
    calibration_light: Light
    lean: int  # 1 where more events occurred than predicted, beyond chance and by half the amber limit; -1 for fewer.
    grades: list[Grade]

    @property
    def can_rank(self) -> bool:
        return min(self.events, self.rows - self.events) >= EVENTS_TO_JUDGE_AUC

    @property
    def is_useless(self) -> bool:
        return self.can_rank and self.auc.high < _NO_USE

    @property
    def direction(self) -> int:
        """1 where the model clearly understates risk, and -1 where it clearly overstates it."""
        is_past_a_limit = self.calibration_light in LIT or (self.lean > 0 and any(g.light in LIT for g in self.grades))
        return self.lean if is_past_a_limit else 0

    def in_doubt(self) -> "BackTest":
        def dimmed(own: Light) -> Light:
            return own if own == "none" else "grey"

        grades = [replace(grade, light=dimmed(grade.light)) for grade in self.grades]
        return replace(
            self, auc_light=dimmed(self.auc_light), calibration_light=dimmed(self.calibration_light), grades=grades
        )


def back_test(
    ranking: Ranking, grade_names: Sequence[str | int], grade_codes: np.ndarray, baseline: Baseline, limits: Limits
) -> BackTest:
    """Points predict no rate, so they get none, and no light for it."""
    sample = ranking.sample
    probability = np.full(len(sample), sample.event_rate) if baseline.higher else expit(ranking.row_scores)
    predicted = np.nan if baseline.higher else float(sample.mass @ probability / sample.case_count)
    size = sample.case_count * sample.effective_share / overall_rate_effect(sample, probability)
    grades = grades_of(sample, probability, grade_names, grade_codes, baseline, limits)
    if baseline.higher:
        grades = [replace(grade, predicted=np.nan, jeffreys_p_value=np.nan, light="none") for grade in grades]
    gap, p_value = _gap(sample.event_rate, predicted, size, baseline)
    leans = gap >= limits.calibration[0] / 2 and p_value < FALSE_ALARM_RATE
    return BackTest(
        rows=sample.case_count,
        events=sample.event_count,
        predicted=predicted,
        observed=Interval.for_rate(sample.event_rate * size, size, Z_95),
        worth=size / sample.case_count,
        auc=ranking.auc_interval(Z_95),
        auc_light=auc_light(ranking, baseline, limits),
        calibration_light="none" if baseline.higher else light(gap, limits.calibration, p_value),
        lean=int(np.sign(sample.event_rate - predicted)) if leans else 0,
        grades=grades,
    )


def immature_from(tests: list[BackTest]) -> int:
    """Where the run of latest periods starts that show far fewer events for their risk than earlier ones did."""
    observed = np.array([test.observed.estimate * test.rows * test.worth for test in tests])
    predicted = np.array([test.predicted * test.rows * test.worth for test in tests])
    if np.isnan(predicted).any():  # Points: only the earlier periods' rate says what to expect.
        predicted = np.array([test.rows * test.worth for test in tests]) * observed.sum() / sum(t.rows for t in tests)
        if not observed.any():
            return len(tests)
    start = len(tests)
    # A lone period has only the model to be compared with.
    for index in reversed(range(1, len(tests))) if len(tests) != 1 else [0]:
        earlier = observed[:index].sum()
        expected = predicted[index:] * (earlier / predicted[:index].sum() if earlier else 1)
        if observed[index] >= 0.8 * expected[0]:
            break
        error = np.sqrt(expected.sum() + expected.sum() ** 2 / (earlier or np.inf))
        if ndtr((observed[index:].sum() - expected.sum()) / error) < FALSE_ALARM_RATE / 2:
            start = index
    return start


def _gap(observed: float, predicted: float, size: float, baseline: Baseline) -> tuple[float, float]:
    """As a share of the smaller rate, and its p-value."""
    if np.isnan(predicted):
        return np.nan, np.nan
    events = observed * size
    at_least = betainc(events, size - events + 1, predicted) if observed > 0 else 1
    at_most = 1 - betainc(events + 1, size - events, predicted) if observed < 1 else 1
    # The model's own level is an estimate too, which matters when a period is larger than development was.
    variance = predicted * (1 - predicted) / size + (predicted * baseline.level_error) ** 2
    p_value = 2 * max(min(at_least, at_most), ndtr(-abs(observed - predicted) / np.sqrt(variance + 1e-300)))
    return abs(observed - predicted) / max(min(observed, predicted), 1e-300), p_value


def auc_light(ranking: Ranking, baseline: Baseline, limits: Limits) -> Light:
    if ranking.sample.rarer_count < EVENTS_TO_JUDGE_AUC or baseline.auc is None:
        return "none"
    fall = Fall.between(baseline.auc, baseline.auc_error or 0, ranking.auc, ranking.auc_error)
    return light(fall.size, limits.auc_drop, fall.p_value)


def grades_of(
    sample: Sample,
    probability: np.ndarray,
    names: Sequence[str | int],
    codes: np.ndarray,
    baseline: Baseline,
    limits: Limits,
) -> list[Grade]:
    present = np.flatnonzero(np.bincount(codes))

    def by_grade(values: np.ndarray) -> np.ndarray:
        return np.bincount(codes, values)[present]

    mass = by_grade(sample.mass)
    cases = by_grade(sample.cases)
    events = by_grade(sample.events)
    observed = by_grade(sample.event_mass) / mass
    predicted = by_grade(sample.mass * probability) / mass
    size = mass**2 / by_grade(sample.squared_mass) / rate_effects(sample, codes, probability)[0][present]
    p_values = betainc(observed * size + 0.5, (1 - observed) * size + 0.5, predicted)
    # A grade must be understated by enough to matter, and by more than the model's own error.
    error = np.hypot(np.sqrt(predicted * (1 - predicted) / size), _own_errors(predicted, mass, baseline))
    is_beyond_its_error = (observed - predicted > BEYOND_CHANCE * error) | (not baseline.level_error)
    matters = is_beyond_its_error & (observed > predicted * (1 + limits.calibration[0] / 2))
    adjusted = np.where(matters, p_values * len(present), 1)
    amber, red = limits.jeffreys
    return [
        Grade(
            name=names[int(code)],
            rows=round(cases[index]),
            events=round(events[index]),
            predicted=predicted[index],
            observed=observed[index],
            jeffreys_p_value=p_values[index],
            light="red" if adjusted[index] < red else "amber" if adjusted[index] < amber else "green",
        )
        for index, code in enumerate(present)
    ]


def _own_errors(predicted: np.ndarray, mass: np.ndarray, baseline: Baseline) -> np.ndarray:
    """Of each grade's probability. As along any fitted line, the error grows with the distance from the middle."""
    log_odds = logit(np.clip(predicted, 1e-12, 1 - 1e-12))
    information = mass * predicted * (1 - predicted) + 1e-300
    distances = log_odds - np.average(log_odds, weights=information)
    leverage = 1 + distances**2 / (np.average(distances**2, weights=information) + 1e-12)
    overall = np.average(predicted, weights=mass)
    return baseline.level_error / max(1 - overall, 1e-12) * np.sqrt(leverage) * predicted * (1 - predicted)
