"""How well the scores rank and how true the probabilities are, on one sample."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtr

from reporting.assess.data.profiles import band_count
from reporting.assess.interval import Interval
from reporting.assess.ranking import Ranking
from reporting.assess.scores.calibration import Calibration, calibration_of
from reporting.config.schema import Costs
from reporting.model.logistic import logistic
from reporting.model.policy import ROUNDING

_BLOCK = 1 << 16


@dataclass(frozen=True)
class Confusion:
    threshold: float
    tp: int
    fp: int
    fn: int
    tn: int
    flagged: float
    precision: float
    recall: float
    accuracy: float
    accuracy_flagging_nobody: float
    cost: float | None


class Roc(NamedTuple):
    flagged: list[float]
    events: list[float]
    others: list[float]
    gap: list[float]


class Histogram(NamedTuple):
    edges: list[float]
    events: list[float]
    others: list[float]


class Fall(NamedTuple):
    """A fall in AUC from one sample to another, and how often chance gives one as large."""

    size: float
    p_value: float

    @classmethod
    def between(cls, before: float, before_error: float, after: float, after_error: float) -> "Fall":
        size = before - after
        return cls(size, float(ndtr(-size / (np.hypot(before_error, after_error) + 1e-12))))


@dataclass(frozen=True)
class Performance:
    rows: int
    events: int
    event_rate: float
    mean_probability: float
    auc: Interval
    auc_error: float
    gini: float
    ks: float
    brier: float
    log_loss: float
    calibration: Calibration
    confusion: Confusion
    cutoffs: list[Confusion]
    roc: Roc
    histogram: Histogram


def performance_of(
    ranking: Ranking,
    development: Ranking,
    threshold: float,
    costs: Costs | None,
    z: float,
    *,
    fitted_here: bool,
    passed: np.ndarray | None = None,
) -> Performance:
    """`passed` marks the rows that are not flagged, where rounded points decide that and not the probability."""
    sample = ranking.sample
    confusion = _confusion(ranking, threshold, costs, passed)
    total = ranking.event_total + ranking.other_total
    mean_probability, brier, log_loss = (
        np.sum([_sums(ranking, start) for start in range(0, len(ranking.scores), _BLOCK)], axis=0) / total
    )
    calibration = calibration_of(ranking, z, fitted_here=fitted_here)
    return Performance(
        rows=sample.case_count,
        events=sample.event_count,
        event_rate=sample.event_rate,
        mean_probability=mean_probability,
        auc=ranking.auc_interval(z),
        auc_error=ranking.auc_error,
        gini=2 * ranking.auc - 1,
        ks=ranking.ks,
        brier=brier,
        log_loss=log_loss,
        calibration=calibration,
        confusion=confusion,
        cutoffs=[
            confusion if cutoff == threshold else _confusion(ranking, cutoff, costs)
            for cutoff in _cutoffs(development, threshold)
        ],
        roc=_roc(ranking),
        histogram=_histogram(ranking, development),
    )


def _sums(ranking: Ranking, start: int) -> np.ndarray:
    """Over one block of scores: the probabilities, their squared errors and their log losses."""
    scores, events, others = (x[start : start + _BLOCK] for x in (ranking.scores, ranking.events, ranking.others))
    probability, _, small_odds = logistic(scores)
    loss = (events + others) @ (np.maximum(scores, 0) + np.log1p(small_odds)) - events @ scores
    return np.array([(events + others) @ probability, events @ (1 - probability) ** 2 + others @ probability**2, loss])


def _cutoffs(development: Ranking, threshold: float) -> list[float]:
    tops = development.scores[development.cuts(np.array([0.5, 0.7, 0.8, 0.9, 0.95, 0.99])) - 1]
    rounded = {float(f"{cutoff:.2g}") for cutoff in expit(tops)}
    return sorted(
        {cutoff for cutoff in rounded if 1e-4 <= cutoff < 1 and abs(cutoff / threshold - 1) > 0.05} | {0.5, threshold}
    )


def _confusion(ranking: Ranking, threshold: float, costs: Costs | None, passed: np.ndarray | None = None) -> Confusion:
    if passed is None:
        cut = np.searchsorted(ranking.scores, logit(threshold) - ROUNDING)
        fn = float(ranking.events_below[cut])
        tn = float(ranking.others_below[cut])
    else:
        fn = float(ranking.sample.event_mass @ passed)
        tn = float(ranking.sample.mass @ passed) - fn
    tp = ranking.event_total - fn
    fp = ranking.other_total - tn
    total = tp + fp + fn + tn
    return Confusion(
        threshold, round(tp), round(fp), round(fn), round(tn),
        flagged=(tp + fp) / total,
        precision=tp / (tp + fp) if tp + fp else np.nan,
        recall=tp / (tp + fn) if tp + fn else np.nan,
        accuracy=(tp + tn) / total,
        accuracy_flagging_nobody=(fp + tn) / total,
        cost=fp * costs.false_positive_cost + fn * costs.false_negative_cost if costs else None,
    )  # fmt: skip


def _roc(ranking: Ranking) -> Roc:
    """Points spaced evenly along the curve, from flagging nobody to flagging everybody."""
    if not ranking.has_both:
        return Roc([], [], [], [])
    along = ranking.cuts(np.linspace(0, 1, 81), event_weight=ranking.other_total / ranking.event_total)
    points = np.unique([*along, ranking.widest_gap])[::-1]
    events = ranking.event_total - ranking.events_below[points]
    others = ranking.other_total - ranking.others_below[points]
    return Roc(
        flagged=((events + others) / (ranking.event_total + ranking.other_total)).tolist(),
        events=(events / ranking.event_total).tolist(),
        others=(others / ranking.other_total).tolist(),
        gap=(events / ranking.event_total - others / ranking.other_total).tolist(),
    )


def _histogram(ranking: Ranking, development: Ranking) -> Histogram:
    if not ranking.has_both:
        return Histogram([], [], [])
    top = development.scores[np.searchsorted(development.events_below, development.event_total * 0.98) - 1]
    edges = np.linspace(0, min(float(f"{expit(top) * 1.05:.2g}"), 1), 2 * band_count(development.sample.case_count) + 1)
    cuts = [0, *np.searchsorted(ranking.scores, logit(edges[1:-1])), len(ranking.scores)]
    return Histogram(
        edges=edges.tolist(),
        events=(np.diff(ranking.events_below[cuts]) / ranking.event_total).tolist(),
        others=(np.diff(ranking.others_below[cuts]) / ranking.other_total).tolist(),
    )
