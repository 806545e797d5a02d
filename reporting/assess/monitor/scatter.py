"""How far sound periods stray from each other, beyond what their sampling explains."""

import numpy as np

_FEWEST_REPEATS = 3  # Periods whose season was seen before. With fewer, season and scatter cannot be told apart.
_FEWEST_TO_SEE_AN_OUTLIER = 5
_OUTLYING = 4  # In standard deviations of the others.


def scatter_of(gaps: np.ndarray, variances: np.ndarray, seasons: np.ndarray, most: float) -> float:
    """A variance. A book that swings by more than `most` has a fault, so no more than that is excused."""
    scatter = _excess_variance(gaps, variances, seasons)
    if scatter and len(gaps) >= _FEWEST_TO_SEE_AN_OUTLIER:
        # One odd period was a fault of its own, and must not excuse the next.
        distances = (gaps - np.median(gaps)) ** 2
        oddest = int(np.argmax(distances / variances))
        without = _excess_variance(*(np.delete(values, oddest) for values in (gaps, variances, seasons)))
        if distances[oddest] > _OUTLYING**2 * (without + variances[oddest]):
            scatter = without
    return min(scatter, most**2)


def _excess_variance(gaps: np.ndarray, variances: np.ndarray, seasons: np.ndarray) -> float:
    """By DerSimonian and Laird's method, about each season's own mean where the seasons repeat."""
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
    return max(float(excess / np.sum(totals - np.bincount(groups, weights**2) / totals)), 0)
