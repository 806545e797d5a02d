"""Whether the probabilities come true, by bands of the score."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.special import chdtrc, expit

from reporting.assess.interval import ChiSquare, Interval
from reporting.assess.profiles import band_count
from reporting.assess.ranking import Ranking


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


def calibration_of(ranking: Ranking, z: float, *, fitted_here: bool) -> Calibration:
    sample, bands = ranking.sample, band_count(ranking.sample.case_count)
    # Tests need the events that were really seen, so any correction to a population rate is undone for them.
    drawn = ranking
    if sample.event_tilt != 1:
        drawn = Ranking(ranking.row_scores - np.log(sample.event_tilt), replace(sample, event_tilt=1.0))
    cases, observed, expected = _groups(drawn, bands) * drawn.sample.effective_share
    variance = np.maximum(expected * (1 - expected / cases), 1)
    beyond_noise = np.sqrt(np.maximum((observed - expected) ** 2 - variance, 0)).sum()
    share = drawn.sample.effective_share
    return Calibration(
        groups=[
            CalibrationGroup(round(n), e / n, Interval.for_rate(o * share, n * share, z))
            for n, o, e in _groups(ranking, bands).T.tolist()
        ],
        gap=float(beyond_noise / max(min(expected.sum(), (cases - expected).sum()), 1)),
        p_value=float(chdtrc(len(cases), np.sum((observed - expected) ** 2 / variance))),
        hosmer_lemeshow=_hosmer_lemeshow(drawn, fitted_here=fitted_here),
    )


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
    return ChiSquare.of(np.sum((observed - expected) ** 2 / np.maximum(expected * (1 - expected / cases), 1e-12)), df)
