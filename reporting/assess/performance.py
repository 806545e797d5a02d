"""How well the scores rank and how true the probabilities are, on one sample."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, expit, logit

from reporting.assess.interval import Interval
from reporting.assess.profiles import band_count
from reporting.assess.ranking import Ranking
from reporting.config.schema import Costs
from reporting.fit.likelihood import logistic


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


@dataclass(frozen=True)
class CalibrationGroup:
    rows: int
    predicted: float
    observed: Interval


@dataclass(frozen=True)
class Test:
    chi2: float
    df: int
    p_value: float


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
    hosmer_lemeshow: Test
    calibration: list[CalibrationGroup]
    calibration_gap: float  # The typical gap between observed and predicted beyond noise, as a share of the rate.
    calibration_p_value: float
    confusion: Confusion
    cutoffs: list[Confusion]
    roc: dict[str, list[float]]
    histogram: dict[str, list[float]]


def auc_interval(ranking: Ranking, z: float) -> Interval:
    low, high = np.clip([ranking.auc - z * ranking.auc_error, ranking.auc + z * ranking.auc_error], 0, 1).tolist()
    return Interval(ranking.auc, low, high)


def performance_of(
    ranking: Ranking, development: Ranking, threshold: float, costs: Costs | None, z: float
) -> Performance:
    sample, total = ranking.sample, ranking.event_total + ranking.other_total
    probability, _, small_odds = logistic(ranking.scores)
    mass = ranking.events + ranking.others
    expected_below = np.append(0, np.cumsum(mass * probability))
    loss = mass @ (np.maximum(ranking.scores, 0) + np.log1p(small_odds)) - ranking.events @ ranking.scores
    groups = _groups(ranking, expected_below, band_count(sample.case_count))
    hosmer_lemeshow = _hosmer_lemeshow(_groups(ranking, expected_below, 10), fitted_here=ranking is development)
    # Weights make a sample act like a smaller one.
    shrink = total / float(np.sum(sample.cases * sample.unit_weights[1] ** 2)) if sample.weights is not None else 1
    gap, gap_p_value = _calibration_gap(groups * shrink)
    return Performance(
        rows=sample.case_count,
        events=sample.event_count,
        event_rate=sample.event_rate,
        mean_probability=float(expected_below[-1] / total),
        auc=auc_interval(ranking, z),
        auc_error=ranking.auc_error,
        gini=2 * ranking.auc - 1,
        ks=ranking.ks,
        brier=float((ranking.events @ (1 - probability) ** 2 + ranking.others @ probability**2) / total),
        log_loss=float(loss / total),
        hosmer_lemeshow=Test(np.nan, 0, np.nan) if sample.is_weighted else hosmer_lemeshow,
        calibration=[
            CalibrationGroup(round(n), e / n, Interval.for_rate(o * shrink, n * shrink, z))
            for n, o, e in groups.T.tolist()
        ],
        calibration_gap=gap,
        calibration_p_value=gap_p_value,
        confusion=_confusion(ranking, threshold, costs),
        cutoffs=[_confusion(ranking, cutoff, costs) for cutoff in _cutoffs(development, threshold)],
        roc=_roc(ranking),
        histogram=_histogram(ranking, development),
    )


def _groups(ranking: Ranking, expected_below: np.ndarray, count: int) -> np.ndarray:
    """Cases, observed events and expected events, for groups cut at quantiles of the score."""
    cuts = np.unique([0, *ranking.cuts(np.arange(1, count) / count), len(ranking.scores)])
    events = ranking.events_below[cuts]
    return np.diff([events + ranking.others_below[cuts], events, expected_below[cuts]])


def _hosmer_lemeshow(groups: np.ndarray, *, fitted_here: bool) -> Test:
    cases, observed, expected = groups
    chi2 = float(np.sum((observed - expected) ** 2 / np.maximum(expected * (1 - expected / cases), 1e-12)))
    df = len(cases) - 2 * fitted_here
    return Test(chi2, df, float(chdtrc(df, chi2))) if df > 0 else Test(np.nan, 0, np.nan)


def _calibration_gap(groups: np.ndarray) -> tuple[float, float]:
    cases, observed, expected = groups
    variance = np.maximum(expected * (1 - expected / cases), 1)
    beyond_noise = np.sqrt(np.maximum((observed - expected) ** 2 - variance, 0)).sum()
    rarer = max(min(expected.sum(), (cases - expected).sum()), 1)
    return float(beyond_noise / rarer), float(chdtrc(len(cases), np.sum((observed - expected) ** 2 / variance)))


def _cutoffs(development: Ranking, threshold: float) -> list[float]:
    tops = development.scores[development.cuts(np.array([0.5, 0.7, 0.8, 0.9, 0.95, 0.99])) - 1]
    rounded = {float(f"{cutoff:.2g}") for cutoff in expit(tops)}
    return sorted(
        {cutoff for cutoff in rounded if 1e-4 <= cutoff < 1 and abs(cutoff / threshold - 1) > 0.05} | {0.5, threshold}
    )


def _confusion(ranking: Ranking, threshold: float, costs: Costs | None) -> Confusion:
    # A probability that equals the threshold but for rounding is at it, and so is flagged.
    cut = np.searchsorted(ranking.scores, logit(threshold) - 1e-9)
    fn, tn = float(ranking.events_below[cut]), float(ranking.others_below[cut])
    tp, fp = ranking.event_total - fn, ranking.other_total - tn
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


def _roc(ranking: Ranking) -> dict[str, list[float]]:
    """Points spaced evenly along the curve, from flagging nobody to flagging everybody."""
    if not ranking.has_both:
        return {}
    events, others = ranking.events_below / ranking.event_total, ranking.others_below / ranking.other_total
    along = np.minimum(np.searchsorted(events + others, np.linspace(0, 2, 81)), len(events) - 1)
    points = np.unique([*along, np.abs(events - others).argmax()])[::-1]
    flagged = 1 - (ranking.events_below[points] + ranking.others_below[points]) / (
        ranking.event_total + ranking.other_total
    )
    return {
        "flagged": flagged.tolist(),
        "events": (1 - events[points]).tolist(),
        "others": (1 - others[points]).tolist(),
    }


def _histogram(ranking: Ranking, development: Ranking) -> dict[str, list[float]]:
    if not ranking.has_both:
        return {}
    top = development.scores[np.searchsorted(development.events_below, development.event_total * 0.98) - 1]
    edges = np.linspace(0, min(float(f"{expit(top) * 1.05:.2g}"), 1), 2 * band_count(development.sample.case_count) + 1)
    cuts = [0, *np.searchsorted(ranking.scores, logit(edges[1:-1])), len(ranking.scores)]
    return {
        "edges": edges.tolist(),
        "events": (np.diff(ranking.events_below[cuts]) / ranking.event_total).tolist(),
        "others": (np.diff(ranking.others_below[cuts]) / ranking.other_total).tolist(),
    }
