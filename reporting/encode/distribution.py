from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Distribution:
    """Sorted values, each standing for a count of cases."""

    values: np.ndarray
    counts: np.ndarray | None

    @classmethod
    def of(cls, values: np.ndarray, counts: np.ndarray | None) -> "Distribution":
        if counts is None:
            ordered = np.sort(values)
            return cls(ordered[: np.searchsorted(ordered, np.nan)], None)
        order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        return cls(values[order], counts[order])

    def quantiles(self, shares: Any) -> np.ndarray:
        """NumPy's default rule, as on the data with each value repeated by its count."""
        total = len(self.values) if self.counts is None else self._cumulative[-1]
        position = np.asarray(shares) * (total - 1)
        below = self._at(np.floor(position))
        above = self._at(np.ceil(position))
        return below + (above - below) * (position % 1)

    def cases_at(self, value: float) -> float:
        first = np.searchsorted(self.values, value)
        end = np.searchsorted(self.values, value, "right")
        return float(end - first if self.counts is None else self.counts[first:end].sum())

    def ends(self, count: int) -> np.ndarray:
        """The lowest and the highest distinct values, up to `count` of each, found without a pass over all."""
        found: list[float] = []
        low = 0
        high = len(self.values) - 1
        while low <= high and len(found) < 2 * count:
            found += [self.values[low], self.values[high]]
            low = int(np.searchsorted(self.values, self.values[low], "right"))
            high = int(np.searchsorted(self.values, self.values[high])) - 1
        return np.unique(found)

    def without(self, values: Sequence[float]) -> "Distribution":
        if not values:
            return self
        kept = ~np.isin(self.values, values)
        return Distribution(self.values[kept], None if self.counts is None else self.counts[kept])

    def extents(self, edges: Sequence[float]) -> np.ndarray:
        """The lowest, middle and highest value in each band."""
        ends = np.append(np.searchsorted(self.values, edges), len(self.values))
        lasts = (ends if self.counts is None else self._cumulative[ends - 1]) - 1
        firsts = np.append(0, lasts[:-1] + 1)
        return self._at(np.column_stack([firsts, (firsts + lasts) // 2, lasts]))

    def round_cuts(self, pieces: int) -> np.ndarray:
        """Lower edges, without needless digits, that cut the cases into about equal pieces."""
        quantiles = self.quantiles(np.linspace(0, 1, pieces + 1))
        # A value that many cases share needs a cut on each side.
        shared = np.unique(quantiles[1:][np.diff(quantiles) == 0])
        following = self.values[np.minimum(np.searchsorted(self.values, shared, "right"), len(self.values) - 1)]
        cuts = np.unique(np.append(quantiles[1:-1], following))
        gaps = np.minimum(np.diff(cuts, prepend=self.values[0]), np.diff(cuts, append=np.inf))
        cuts = np.unique([round_near(cut, gap * 2) for cut, gap in zip(cuts, gaps, strict=True)])
        cuts = cuts[(cuts > self.values[0]) & (cuts <= self.values[-1])]
        return cuts[np.diff(np.searchsorted(self.values, cuts), append=len(self.values)) > 0]

    @cached_property
    def _cumulative(self) -> np.ndarray:
        assert self.counts is not None
        return np.cumsum(self.counts)

    def _at(self, ranks: np.ndarray) -> np.ndarray:
        return self.values[
            ranks.astype(int) if self.counts is None else np.searchsorted(self._cumulative, ranks, "right")
        ]


def rounded(value: float, digits: int = 2) -> float:
    return float(f"{value:.{digits}g}") + 0.0


def round_step(spread: float) -> float:
    """The largest of 1, 2 or 5 times a power of ten that is no more than the spread."""
    power = 10.0 ** np.floor(np.log10(spread))
    return rounded(max(step for step in (1, 2, 5) if step * power <= spread * 1.000001) * power)


def round_near(value: float, spread: float) -> float:
    """The value without the digits that are trivial beside the spread."""
    return round(float(value), 1 - int(np.floor(np.log10(spread)))) + 0.0 if spread > 0 else float(value)


def band_positions(values: np.ndarray, edges: Sequence[float]) -> np.ndarray:
    """Each value's band, or -1 for a blank. For a few edges, comparing is quicker than searching."""
    positions = -np.isnan(values).astype(np.int16)
    for edge in edges:
        positions += values >= edge
    return positions
