"""Some periods' outcomes, beside the level and the ranking that the model should achieve on those very cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from reporting.assess.interval import Z_95, Interval
from reporting.assess.ranking import Ranking, auc_of_counts
from reporting.assess.scores.dependence import overall_rate_effect
from reporting.assess.scores.grades import Grade, grades_of
from reporting.model.baseline import Baseline, TrackRecord
from reporting.results.monitor_report import EVENTS_TO_JUDGE_AUC

_NO_USE = 0.55  # An AUC that is surely below this is no better than chance for any practical purpose.


class Expected(NamedTuple):
    auc: float
    error: float


@dataclass(frozen=True, kw_only=True)
class BackTest:
    periods: list[str]
    rows: int
    events: int
    size: float  # What its cases are worth, given their weights and clusters.
    predicted: float  # For points, the rate that the baseline had at the same points. NaN with no baseline.
    model_error: float  # Of `predicted`, as a share of it.
    observed: Interval
    auc: Interval
    auc_error: float
    expected: Expected | None
    grades: list[Grade]

    @property
    def can_rank(self) -> bool:
        return min(self.events, self.rows - self.events) >= EVENTS_TO_JUDGE_AUC

    def mirrored(self) -> "BackTest":
        """The level of the other outcome."""
        observed = self.observed
        return replace(
            self,
            predicted=1 - self.predicted,
            model_error=self.model_error * self.predicted / max(1 - self.predicted, 1e-12),
            observed=Interval(1 - observed.estimate, 1 - observed.high, 1 - observed.low),
        )

    @property
    def is_near_chance(self) -> bool:
        return self.can_rank and self.auc.high < _NO_USE


def was_useful(standard: Baseline) -> bool:
    return standard.auc is not None and standard.auc >= _NO_USE


def back_test(
    periods: list[str], ranking: Ranking, grade_names: Sequence[str | int], grade_codes: np.ndarray, standard: Baseline
) -> BackTest:
    sample = ranking.sample
    probability = probabilities(ranking.row_scores, standard)
    has_level = not np.isnan(probability[0])
    if not has_level:
        probability = np.full(len(sample), sample.event_rate)
    size = sample.case_count * sample.effective_share / overall_rate_effect(sample, probability)
    replayed = _replayed(standard.record, ranking) if standard.record else None
    model_error = standard.level_error * (replayed.level_inflation if replayed else 1)
    grades = grades_of(sample, probability, grade_names, grade_codes, model_error)
    expected = _expected(standard, replayed, ranking)
    auc_error = ranking.auc_error
    if expected and ranking.has_both:  # With few events DeLong's error is itself uncertain, and often too small.
        usual_error = _auc_error(expected.auc, sample.event_rate * size, (1 - sample.event_rate) * size)
        auc_error = float(np.fmax(auc_error, usual_error))
    return BackTest(
        periods=periods,
        rows=sample.case_count,
        events=sample.event_count,
        size=size,
        predicted=float(sample.mass @ probability / sample.case_count) if has_level else np.nan,
        model_error=model_error,
        observed=Interval.for_rate(sample.event_rate * size, size, Z_95),
        auc=ranking.auc_interval(Z_95),
        auc_error=auc_error,
        expected=expected,
        grades=[replace(grade, predicted=np.nan) for grade in grades] if standard.higher else grades,
    )


def probabilities(risk: np.ndarray, standard: Baseline) -> np.ndarray:
    """Points state none, so they get the baseline's event rate at the same points."""
    if not standard.higher:
        return expit(risk)
    if standard.record is None:
        return np.full(len(risk), np.nan)
    record = standard.record
    events, others = np.array([record.events, record.others])
    slices = np.searchsorted(record.edges, risk, "right")
    rates = np.clip(events / (events + others), 1e-6, 1 - 1e-6)[slices]
    is_beyond = (risk < record.reach[0]) | (risk > record.reach[1])
    if record.edges and is_beyond.any():  # As when a cutoff is loosened. Such cases get the line through the slices.
        ends = np.array([record.reach[0], *record.edges, record.reach[1]])
        weights = np.sqrt((events + 0.5) * (others + 0.5) / (events + others + 1))
        line = np.polyfit((ends[:-1] + ends[1:]) / 2, np.log((events + 0.5) / (others + 0.5)), 1, w=weights)
        rates[is_beyond] = np.clip(expit(np.polyval(line, risk[is_beyond])), 1e-6, 1 - 1e-6)
    return rates


class _Replayed(NamedTuple):
    """What changes when the baseline's outcomes are reweighted to another spread of scores."""

    auc_change: float  # NaN where the baseline had only one outcome at those scores.
    auc_inflation: float  # Of standard errors.
    level_inflation: float


def _replayed(record: TrackRecord, ranking: Ranking) -> _Replayed:
    cuts = [0, *np.searchsorted(ranking.scores, record.edges), len(ranking.scores)]
    counts = np.array([record.events, record.others])
    weights = np.diff(ranking.events_below[cuts] + ranking.others_below[cuts]) / counts.sum(axis=0)
    totals = counts.sum(axis=1)
    if not (counts @ weights).all():
        return _Replayed(np.nan, np.nan, np.sqrt(totals[0]))
    worth = (counts @ weights) ** 2 / (counts @ weights**2)
    before = auc_of_counts(*counts)
    after = auc_of_counts(*(counts * weights))
    inflation = _auc_error(after, *worth) / _auc_error(before, *totals)
    return _Replayed(after - before, inflation, np.sqrt(totals[0] / worth[0]))


def _expected(standard: Baseline, replayed: _Replayed | None, ranking: Ranking) -> Expected | None:
    """A narrower book, such as one of accepts alone, is harder to rank, and that is no decay."""
    if standard.auc is None or (replayed and np.isnan(replayed.auc_change)):
        return None
    error = standard.auc_error or 0
    if replayed:
        return Expected(float(np.clip(standard.auc + replayed.auc_change, 0, 1)), error * replayed.auc_inflation)
    # With no record of outcomes by score, the model's own probabilities say how much the book has narrowed.
    mass = ranking.events + ranking.others
    return Expected(
        min(standard.auc, auc_of_counts(mass * expit(ranking.scores), mass * expit(-ranking.scores))), error
    )


def _auc_error(auc: float, events: float, others: float) -> float:
    """Hanley and McNeil's, in its symmetric form. It needs only the counts."""
    auc = np.clip(auc, 0.5, 0.995)
    spread = auc * (1 - auc) * ((1 - auc) / (2 - auc) + auc / (1 + auc)) / 2
    return float(np.sqrt(spread * (1 / events + 1 / others)))
