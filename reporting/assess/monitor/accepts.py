"""Tells a book of accepts alone, and gives the baseline as it would be after the same cutoff."""

from collections.abc import Mapping

import numpy as np
from scipy.special import ndtr, ndtri, xlogy

from reporting.model.baseline import Bands, Baseline, Strata

_MOST_OVERRIDES = 0.5  # The share of the cases past a cutoff that may still have been accepted.
_FEWEST_KEPT_BANDS = 2  # One band has no shape, so any score that had gone wild would pass for its accepts.
_CLEAR_STEP = 20  # In deviance, against no change.
_BETTER_THAN_A_SHIFT = 2
_SHIFTS = np.linspace(-3, 3, 121)[:, None]  # In standard deviations of the score.


def first_band_cut(baseline: Baseline, counts: np.ndarray) -> int | None:
    """The band of the score in which a cutoff lies, given later cases' counts in each.

    There is one if a step down explains those counts better than any smooth move of the whole population does.
    """
    before = np.array(baseline.score.counts) / sum(baseline.score.counts)
    now = counts / counts.sum()
    size = 1 / (1 / counts.sum() + 1 / (baseline.rows * baseline.effective_share)) / baseline.score.design_effect

    def deviance(shares: np.ndarray) -> np.ndarray:
        return 2 * size * xlogy(now, now / np.maximum(shares, 1e-12)).sum(axis=-1)

    if deviance(before) < _CLEAR_STEP:
        return None
    steps = {}
    for band in range(_FEWEST_KEPT_BANDS, len(before) - 1):
        kept = now[:band].sum() / before[:band].sum()
        overridden = now[band + 1 :].sum() / before[band + 1 :].sum()
        if overridden < _MOST_OVERRIDES * kept:
            steps[band] = deviance(np.r_[before[:band] * kept, now[band], before[band + 1 :] * overridden])
    if not steps:
        return None
    best = min(steps, key=steps.__getitem__)
    shifted = np.diff(ndtr(ndtri(np.cumsum(before)[:-1]) + _SHIFTS), prepend=0, append=1)
    return (
        best
        if steps[best] < min(deviance(before) - _CLEAR_STEP, deviance(shifted).min() - _BETTER_THAN_A_SHIFT)
        else None
    )


def after_cutoff(
    baseline: Baseline, band: int, counts: Mapping[str | None, np.ndarray], slice_counts: np.ndarray
) -> Baseline:
    """From that band up, the baseline keeps the share of its cases that the later ones did.

    `counts` has the later cases' bands for the score, under None, and for each predictor.
    """
    before = np.array(baseline.score.counts)
    scale = before[:band].sum() / counts[None][:band].sum()
    score = np.r_[before[:band], np.minimum(before[band:], scale * counts[None][band:])]
    accepted = score.sum() / before.sum()
    predictors = {}
    term_means = None
    if strata := baseline.strata:
        kept = _kept_shares(strata, baseline.score.edges[band - 1], slice_counts * scale / before.sum())
        for name, bands in baseline.predictors.items():
            table = np.array(strata.predictors[name])
            totals = table.sum(axis=0)
            shares = np.where(totals > 0, kept @ table / np.maximum(totals, 1), accepted)
            predictors[name] = _with_counts(bands, shares * bands.counts)
        mass = kept * strata.counts
        term_means = {name: float(mass @ means / mass.sum()) for name, means in strata.term_means.items()}
    else:
        for name, bands in baseline.predictors.items():
            predictors[name] = _with_counts(bands, _nearest_part(np.array(bands.counts), accepted, counts[name]))
    changes = {"score": _with_counts(baseline.score, score), "predictors": predictors, "term_means": term_means}
    return baseline.model_copy(update=changes)


def _kept_shares(strata: Strata, start: float, shares_now: np.ndarray) -> np.ndarray:
    shares_before = np.array(strata.counts) / sum(strata.counts)
    is_past = np.append(strata.edges, np.inf) > start
    return np.where(is_past, np.minimum(shares_now / np.maximum(shares_before, 1e-12), 1), 1)


def _nearest_part(before: np.ndarray, share: float, now: np.ndarray) -> np.ndarray:
    """With no strata: of all ways to keep that share of the cases, the one most like the later ones."""
    scales = np.geomspace(1, 1e9, 2000)[:, None] * share * before.sum() / (now.sum() + 1)
    parts = np.minimum(before, scales * (now + 1 / len(now)))
    return parts[np.argmin(np.abs(parts.sum(axis=1) - share * before.sum()))]


def _with_counts(bands: Bands, counts: np.ndarray) -> Bands:
    return bands.model_copy(update={"counts": tuple(counts.tolist())})
