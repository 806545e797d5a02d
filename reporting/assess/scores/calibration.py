"""Whether the probabilities come true, by bands of the score."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.special import chdtrc, expit

from reporting.assess.data.profiles import band_count
from reporting.assess.interval import ChiSquare, Interval
from reporting.assess.ranking import Ranking
from reporting.assess.scores.dependence import rate_effects

POOR_GAP = 0.15  # Prices and provisions built on the probabilities would be off by about this share.
_CLOSE_GAP = 0.1
_BEYOND_CHANCE = 0.005  # Half the usual rate of false alarms, as a report tests two samples.
_EVENTS_TO_SHOW_A_GAP = 100  # Their number is then known to within a tenth.


@dataclass(frozen=True)
class CalibrationGroup:
    rows: int
    predicted: float
    observed: Interval


@dataclass(frozen=True, kw_only=True)
class Calibration:
    groups: list[CalibrationGroup]
    gap: float  # The typical gap between observed and predicted beyond noise, as a share of the event rate.
    p_value: float
    hosmer_lemeshow: ChiSquare
    is_poor: bool  # The gap is both large and beyond chance.
    is_close: bool  # The gap is small, in a sample that would have shown a large one.

    @property
    def worst_group(self) -> CalibrationGroup:
        """The one that misses the most events."""
        return max(self.groups, key=lambda group: abs(group.observed.estimate - group.predicted) * group.rows)


def calibration_of(ranking: Ranking, z: float, *, fitted_here: bool) -> Calibration:
    sample = ranking.sample
    bands = band_count(sample.case_count)
    # Tests need the events that were really seen, so any correction to a population rate is undone for them.
    drawn = ranking
    if sample.event_tilt != 1:
        drawn = Ranking(ranking.row_scores - np.log(sample.event_tilt), replace(sample, event_tilt=1.0))
    effects, joint_effect = _design_effects(drawn, bands)
    share = drawn.sample.effective_share
    cases, observed, expected = _groups(drawn, bands) * share
    variance = np.maximum(expected * (1 - expected / cases), 1)
    squares = (observed - expected) ** 2
    beyond_noise = np.sqrt(np.maximum(squares - variance * effects, 0)).sum()
    worth = share / (effects if drawn is ranking else _design_effects(ranking, bands)[0])
    rarer = min(expected.sum(), (cases - expected).sum())
    gap = float(beyond_noise / max(rarer, 1))
    p_value = float(chdtrc(len(cases), np.sum(squares / variance) / joint_effect))
    return Calibration(
        groups=[
            CalibrationGroup(round(n), e / n, Interval.for_rate(o * own, n * own, z))
            for (n, o, e), own in zip(_groups(ranking, bands).T.tolist(), worth.tolist(), strict=True)
        ],
        gap=gap,
        p_value=p_value,
        is_poor=gap >= POOR_GAP and p_value < _BEYOND_CHANCE,
        is_close=bool(gap < _CLOSE_GAP and rarer / joint_effect >= _EVENTS_TO_SHOW_A_GAP),
        hosmer_lemeshow=_hosmer_lemeshow(drawn, fitted_here=fitted_here),
    )


def _design_effects(ranking: Ranking, count: int) -> tuple[np.ndarray, float]:
    cuts = ranking.band_cuts(count)
    if ranking.sample.clusters is None:
        return np.ones(len(cuts) - 1), 1.0
    bands = np.searchsorted(ranking.scores[cuts[1:-1]], ranking.row_scores, "right")
    return rate_effects(ranking.sample, bands, expit(ranking.row_scores))


def _groups(ranking: Ranking, count: int) -> np.ndarray:
    """Cases, observed events and expected events, for groups cut at quantiles of the score."""
    groups = []
    for start, end in pairwise(ranking.band_cuts(count)):
        mass = ranking.events[start:end] + ranking.others[start:end]
        groups.append((mass.sum(), ranking.events[start:end].sum(), mass @ expit(ranking.scores[start:end])))
    return np.transpose(groups)


def _hosmer_lemeshow(ranking: Ranking, *, fitted_here: bool) -> ChiSquare:
    cases, observed, expected = _groups(ranking, 10)
    df = len(cases) - 2 if fitted_here else len(cases)
    if df < 1 or ranking.sample.is_weighted:
        return ChiSquare.of(np.nan, 0)
    chi2 = np.sum((observed - expected) ** 2 / np.maximum(expected * (1 - expected / cases), 1e-12))
    return ChiSquare.of(chi2 / _design_effects(ranking, 10)[1], df)
