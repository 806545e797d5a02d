"""Finds the identifier whose rows are not independent."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from reporting.load.sample import Sample

_SURE = 3  # In standard errors.
_NOTABLE = 1.1  # Times the variance of as many independent cases.


def clustering_identifier(sample: Sample, names: Iterable[str]) -> str | None:
    """Of those whose rows clearly share their outcomes, the one that takes most from what the cases are worth."""
    known = sample.without(np.isnan(sample.events))
    effects = {name: _design_effect(known, name) for name in names} if known.rarer_count else {}
    best = max(effects, key=effects.__getitem__, default=None)
    return best if best and effects[best] >= _NOTABLE else None


def _design_effect(sample: Sample, name: str) -> float:
    """By the products of residuals between rows of one value. 1 where chance could give as much."""
    groups = pd.factorize(sample.column(name), use_na_sentinel=False)[0]
    rate = sample.events.sum() / sample.cases.sum()
    residuals = sample.events - rate * sample.cases
    variances = rate * (1 - rate) * sample.cases
    shared = np.sum(np.bincount(groups, residuals) ** 2) - residuals @ residuals
    chance = np.sqrt(2 * max(np.sum(np.bincount(groups, variances) ** 2) - variances @ variances, 0))
    return float(1 + shared / variances.sum()) if chance > 1e-6 and shared > _SURE * chance else 1
