"""An approved model against the outcomes of one later period."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import betainc, expit, ndtr

from reporting.assess.drift import FALSE_ALARM_RATE, Baseline, Drift, light
from reporting.assess.interval import Interval
from reporting.assess.performance import auc_interval
from reporting.assess.ranking import Ranking
from reporting.config.schema import Limits
from reporting.load.sample import Sample

_Z = 1.959963984540054
_EVENTS_TO_JUDGE_AUC = 10


@dataclass(frozen=True)
class Grade:
    name: str
    rows: int
    events: int
    predicted: float
    observed: float
    jeffreys_p_value: float
    light: str


@dataclass(frozen=True)
class BackTest:
    rows: int
    events: int
    predicted: float
    observed: Interval
    auc: Interval
    auc_light: str
    calibration_light: str
    grades: list[Grade]


@dataclass(frozen=True)
class PeriodResult:
    name: str
    rows: int
    mean_probability: float
    too_young: int
    drift: list[Drift]
    test: BackTest | None
    lights: dict[str, str] = field(default_factory=dict)


def back_test(
    sample: Sample,
    log_odds: np.ndarray,
    grade_names: list[str],
    grade_codes: np.ndarray,
    baseline: Baseline,
    limits: Limits,
) -> BackTest:
    ranking, probability = Ranking(log_odds, sample), expit(log_odds)
    cases, observed, expected = sample.case_count, float(sample.event_mass.sum()), float(sample.mass @ probability)
    # The model's own level is an estimate too, which matters when a period is larger than development was.
    variance = (
        sample.mass @ (probability * (1 - probability)) + expected**2 * (1 - baseline.event_rate) / baseline.events
    )
    p_value = max(
        2 * ndtr(-abs(observed - expected) / np.sqrt(variance + 1e-12)),
        _two_sided_binomial(observed, cases, expected / cases),
    )
    by_grade = [
        np.bincount(grade_codes, x, len(grade_names))
        for x in (sample.mass, sample.event_mass, sample.mass * probability)
    ]
    present = [(name, n, o, e) for name, n, o, e in zip(grade_names, *by_grade, strict=True) if n]
    return BackTest(
        cases,
        sample.event_count,
        expected / cases,
        Interval.for_rate(observed, cases, _Z),
        auc_interval(ranking, _Z),
        _auc_light(ranking, baseline, limits),
        light(_gap(observed, expected), limits.calibration, p_value),
        [_grade(*grade, len(present), baseline, limits) for grade in present],
    )


def worst_light(lights: list[str]) -> str:
    return max(lights, key=("none", "green", "amber", "red").index, default="none")


def immature_periods(periods: list[PeriodResult]) -> list[str]:
    """The latest periods, if they show far fewer events for their risk than the earlier ones or the model."""
    tests = [(period.name, period.test) for period in periods if period.test]
    names: list[str] = []
    for index in range(len(tests) - 1, -1, -1):
        recent, earlier = ([test for _, test in part] for part in (tests[index:], tests[:index]))
        earlier_events = sum(test.events for test in earlier)
        usual = earlier_events / sum(test.predicted * test.rows for test in earlier) if earlier_events else 1
        if recent[0].events >= 0.8 * usual * recent[0].predicted * recent[0].rows or (not earlier and len(tests) > 1):
            break
        expected = usual * sum(test.predicted * test.rows for test in recent)
        error = np.sqrt(expected + expected**2 / (earlier_events or np.inf))
        if ndtr((sum(test.events for test in recent) - expected) / error) < FALSE_ALARM_RATE / 2:
            names = [name for name, _ in tests[index:]]
    return names


def _auc_light(ranking: Ranking, baseline: Baseline, limits: Limits) -> str:
    events, others = ranking.sample.event_count, ranking.sample.case_count - ranking.sample.event_count
    if min(events, others) < _EVENTS_TO_JUDGE_AUC:
        return "none"
    drop, error = baseline.auc - ranking.auc, np.hypot(ranking.auc_error, baseline.auc_error or 0)
    return light(drop, limits.auc_drop, ndtr(-drop / (error + 1e-12)))


def _grade(
    name: str, cases: float, events: float, expected: float, grades: int, baseline: Baseline, limits: Limits
) -> Grade:
    predicted = expected / cases
    p_value = float(betainc(events + 0.5, max(cases - events, 0) + 0.5, predicted))
    # A grade must be understated by enough to matter, and by more than the model's own error.
    matters = events > expected * (1 + max(limits.calibration[0] / 2, 2 / np.sqrt(baseline.events)))
    adjusted = p_value * grades if matters else 1
    colour = "red" if adjusted < limits.jeffreys[1] else "amber" if adjusted < limits.jeffreys[0] else "green"
    return Grade(name, round(cases), round(events), predicted, events / cases, p_value, colour)


def _gap(observed: float, expected: float) -> float:
    return abs(observed - expected) / max(min(observed, expected), 1e-12)


def _two_sided_binomial(events: float, cases: float, rate: float) -> float:
    at_least = betainc(events, cases - events + 1, rate) if events else 1
    at_most = 1 - betainc(events + 1, cases - events, rate) if events < cases else 1
    return float(2 * min(at_least, at_most))
