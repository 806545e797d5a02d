"""`bins: auto`: the monotone bins that best explain the outcome."""

import numpy as np
from scipy.special import xlogy

from reporting.encode.distribution import Distribution

_CANDIDATES = 40
_MOST_BINS = 8
_SMALLEST_SHARE = 0.05
_COST_OF_A_BIN = 1.0  # In log-likelihood, as AIC charges.


def monotone_edges(
    values: np.ndarray, spread: Distribution, events: np.ndarray, mass: np.ndarray
) -> tuple[tuple[float, ...], int]:
    """The edges, and the number of cuts that they were chosen among."""
    cuts = spread.round_cuts(_CANDIDATES)
    known = ~np.isnan(values)
    piece = np.searchsorted(cuts, values[known], "right")
    cumulative = [np.append(0, np.bincount(piece, x[known], len(cuts) + 1).cumsum()) for x in (events, mass)]
    # Cell [i, j] describes the bin made of pieces i to j - 1.
    bad, total = (running[None, :] - running[:, None] for running in cumulative)
    with np.errstate(all="ignore"):
        rate = bad / total
        fit = xlogy(bad, rate) + xlogy(total - bad, 1 - rate) - _COST_OF_A_BIN
    for share in (_SMALLEST_SHARE, 0):
        allowed = (total > 0) & (total >= share * total.max()) & ((rate > 0) & (rate < 1) | (share == 0))
        score, ends = max(_best_run(np.where(allowed, fit, -np.inf), sign * rate) for sign in (1, -1))
        if np.isfinite(score):
            return tuple(float(cuts[end - 1]) for end in ends), len(cuts)
    return (), len(cuts)


def _best_run(fit: np.ndarray, rate: np.ndarray) -> tuple[float, list[int]]:
    """The best two or more bins whose rates rise, by dynamic programming over the last bin's two ends."""
    size = len(fit)
    best = np.where(np.arange(size)[:, None] == 0, fit, -np.inf)
    rises = rate[:, :, None] < rate[None, :, :]
    trail = []
    winner: tuple[float, list[int]] = (-np.inf, [])
    for _ in range(_MOST_BINS - 1):
        options = np.where(rises, best[:, :, None], -np.inf)
        trail.append(options.argmax(axis=0))
        best = options.max(axis=0) + fit
        ends = [size - 1, int(best[:, -1].argmax())]
        for starts in trail[:0:-1]:
            ends.append(int(starts[ends[-1], ends[-2]]))
        winner = max(winner, (float(best[:, -1].max()), ends[:0:-1]))
    return winner
