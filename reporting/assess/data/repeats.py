"""Finds the identifier whose rows are not independent."""

from collections.abc import Iterable

import numpy as np

from reporting.load.identifiers import case_numbers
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
    groups = case_numbers(sample.column(name))
    rate = sample.events.sum() / sample.cases.sum()
    residuals = sample.events - rate * sample.cases
    variances = rate * (1 - rate) * sample.cases
    totals = np.bincount(groups, variances)
    # Each value counts alike, so that one large customer does not drown the rest.
    shared = (np.bincount(groups, residuals) ** 2 - np.bincount(groups, residuals**2)) / totals
    spreads = 2 * (1 - np.bincount(groups, variances**2) / totals**2)
    is_repeated = np.bincount(groups) > 1
    if not is_repeated.any() or shared[is_repeated].sum() <= _SURE * np.sqrt(spreads[is_repeated].sum()):
        return 1
    return float(1 + shared[is_repeated].mean())
