"""`bins: auto`: the bins that follow a trend and best explain the outcome."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from reporting.config.schema import Trend
from reporting.encode.distribution import Distribution

CUTS_TO_TRY = 40
MOST_BINS = 8
SMALLEST_SHARE = 0.05
_COST_OF_A_BIN = 1.0  # In log-likelihood, as AIC charges.
_COST_OF_A_TURN = 6.0  # So high that noise hardly ever turns, and a card turns only where the data insist.
# The sign of the steps before any turn, and after it.
SIGNS: dict[Trend, tuple[int, int]] = {"rising": (1, 1), "falling": (-1, -1), "peak": (1, -1), "valley": (-1, 1)}
EXPECTED_TRENDS: dict[str | None, Trend] = {"increases": "rising", "decreases": "falling"}


class Binning(NamedTuple):
    edges: tuple[float, ...]
    cuts_tried: int
    trend: Trend | None


def best_bins(
    values: np.ndarray, spread: Distribution, events: np.ndarray, mass: np.ndarray, trend: Trend | None
) -> Binning:
    """With no trend given, the data choose one."""
    cuts = spread.round_cuts(CUTS_TO_TRY)
    known = ~np.isnan(values)
    piece = np.searchsorted(cuts, values[known], "right")
    cumulative = [np.append(0, np.bincount(piece, x[known], len(cuts) + 1).cumsum()) for x in (events, mass)]
    # Cell [i, j] describes the bin made of pieces i to j - 1.
    bad, total = (running[None, :] - running[:, None] for running in cumulative)
    with np.errstate(all="ignore"):
        rate = bad / total
        fit = xlogy(bad, rate) + xlogy(total - bad, 1 - rate) - _COST_OF_A_BIN
    for share in (SMALLEST_SHARE, 0):
        allowed = (total > 0) & (total >= share * total.max()) & ((rate > 0) & (rate < 1) | (share == 0))
        runs = []
        for one in [trend] if trend else list(SIGNS):
            score, ends = _best_run(np.where(allowed, fit, -np.inf), rate, SIGNS[one])
            runs.append((score - _COST_OF_A_TURN * turns(one), ends, one))
        score, ends, chosen = max(runs)
        if np.isfinite(score):
            return Binning(tuple(float(cuts[end - 1]) for end in ends), len(cuts), chosen)
    return Binning((), len(cuts), trend)


def turns(trend: Trend | None) -> bool:
    return trend in ("peak", "valley")


def steps_against(trend: Trend, steps: Sequence[float] | np.ndarray) -> np.ndarray:
    """Which steps between neighbouring bins go the wrong way, with any turn placed where it breaks the least."""
    before, after = SIGNS[trend]
    signs = [np.where(np.arange(len(steps)) < turn, before, after) for turn in range(len(steps) + 1)]
    return min(signs, key=lambda sign: -np.minimum(sign * steps, 0).sum()) * np.asarray(steps) < 0


def _best_run(fit: np.ndarray, rate: np.ndarray, signs: tuple[int, int]) -> tuple[float, list[int]]:
    """The best two or more bins, by dynamic programming over the last bin's ends and whether rates have turned."""
    size = len(fit)
    first_way, second_way = (sign * rate[:, :, None] < sign * rate[None, :, :] for sign in signs)
    best = np.stack([np.where(np.arange(size)[:, None] == 0, fit, -np.inf), np.full_like(fit, -np.inf)])
    trail = []
    winner: tuple[float, list[int]] = (-np.inf, [])
    for _ in range(MOST_BINS - 1):
        # Along the first axis: the side of the turn that a step reaches. Along the second: its side and start before.
        unturned = np.where(first_way, best[0][:, :, None], -np.inf)
        options = np.stack(
            [
                np.concatenate([unturned, np.full_like(unturned, -np.inf)]),
                np.concatenate([np.where(second_way, side[:, :, None], -np.inf) for side in best]),
            ]
        )
        trail.append(options.argmax(axis=1))
        best = options.max(axis=1) + fit
        side, start = divmod(int(best[:, :, -1].argmax()), size)
        ends = [size - 1, start]
        for came_from in trail[:0:-1]:
            side, start = divmod(int(came_from[side, ends[-1], ends[-2]]), size)
            ends.append(start)
        winner = max(winner, (float(best[:, :, -1].max()), ends[:0:-1]))
    return winner
