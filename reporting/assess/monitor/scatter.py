"""How far sound periods stray from each other, beyond what their sampling explains."""

import numpy as np

_FEWEST_REPEATS = 3  # Periods whose season was seen before. With fewer, season and scatter cannot be told apart.


def scatter_of(gaps: np.ndarray, variances: np.ndarray, seasons: np.ndarray, most: float) -> float:
    """A variance, by DerSimonian and Laird's method, about each season's own mean where the seasons repeat.

    A book that swings by more than `most` has a fault, so no more than that is excused.
    """
    groups = np.unique(seasons, return_inverse=True)[1]
    if len(gaps) - len(set(groups)) < _FEWEST_REPEATS:
        groups = np.zeros_like(groups)
    freedom = len(gaps) - len(set(groups))
    if freedom < 1:
        return 0
    weights = 1 / variances
    totals = np.bincount(groups, weights)
    means = np.bincount(groups, weights * gaps) / totals
    excess = weights @ (gaps - means[groups]) ** 2 - freedom
    return float(np.clip(excess / np.sum(totals - np.bincount(groups, weights**2) / totals), 0, most**2))
