"""The shapes that a number can take: a line, a logarithm, a cap, a spline or steps."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from reporting.config.schema import Predictor, Trend
from reporting.encode.amounts import Cap, capped
from reporting.encode.binning import CUTS_TO_TRY, SIGNS, steps_against, turns
from reporting.encode.distribution import Distribution, band_positions, round_near, rounded
from reporting.encode.learn_numbers import knots_for
from reporting.encode.number import Number
from reporting.encode.values import bands_between, key_of
from reporting.load.sample import Sample
from reporting.select.gains import Gains, Rules
from reporting.select.pieces import MARKER_COST, Pieces, Proposal, Shape, leaves_enough, whitened

_TAILS = (0.005, 0.01, 0.99, 0.995)  # Further cuts, as risk often changes fastest at the ends.
_FAR_TAIL = 0.5  # Of the central range. A tail that runs further is capped, so that a few cases cannot set a slope.
_SKEWED = 1.5  # How many times longer the upper half is than the lower, from which a logarithm is tried.
_LEAST_INSIDE_A_CAP = 0.2  # Of the cases. A slope that fewer have is better told as steps.
_MOST_CUTS = 7
_SMALLEST_STEP = 0.005  # The least share of the cases in a bin.
_SMALLEST_ON_A_CARD = 0.02
_FEWEST_IN_A_STEP = 20
_SMALLEST_REFERENCE = 0.1  # Of the cases. Every odds ratio is only as sure as the bin that it is measured from.
# In deviance, beyond the cost of the columns. They make the plainer of two equal shapes win.
_COST_OF_A_CUT = 1.2  # Times the logarithm of the number that it was picked among.
_COST_OF_A_SPLINE = 5.0
_COST_OF_A_TURN = 8.0

Option = tuple[float, Callable[[], Shape]]  # A gain beyond its cost, and the means to make its shape.


class NumberPieces(Pieces):
    """The amounts in rising order, then any blanks and codes that have effects of their own."""

    def __init__(self, number: Number, options: Predictor, sample: Sample, *, is_kept: bool) -> None:
        super().__init__(number.name, options, is_kept)
        self.number = number
        column = sample.column(self.name)
        amounts = number.amounts(column)
        spread = Distribution.of(amounts, sample.frequencies)
        self.edges = _edges(spread)
        self.ordered = len(self.edges) + 1
        self.count = self.ordered + len(number.markers)
        self._count_rows(column, sample.cases)
        self._markers = np.eye(self.count)[:, self.ordered :]
        self._steps = (np.arange(self.count)[:, None] > np.arange(len(self.edges))) & (
            np.arange(self.count)[:, None] < self.ordered
        )
        self._cost_of_a_cut = _COST_OF_A_CUT * np.log(max(len(self.edges), 1))
        self._means = _means_of(spread, self.edges)
        self._lines, self._splines = self._smooth_shapes(spread)
        self._line_columns = np.hstack([line.columns for line in self._lines])
        # The pieces that are off each line's commonest value, which is its cap if it has one.
        amounts = self._line_columns[: self.ordered]
        heaps = [line[np.argmax((line[:, None] == line) @ self.cases[: self.ordered])] for line in amounts.T]
        self._sloping = np.pad(amounts != heaps, ((0, self.count - self.ordered), (0, 0))).astype(float)
        self._line_costs = np.array([line.extra_cost for line in self._lines])

    def codes_of(self, column: pd.Series) -> np.ndarray:
        amounts = self.number.amounts(column)
        codes = band_positions(np.where(np.isnan(amounts), self.number.median, amounts), self.edges.tolist())
        marks = self.number.marked(column).codes
        return np.where(marks > 0, self.ordered + marks - 1, codes)

    def proposals(self, gains: Gains, outcomes: np.ndarray, rules: Rules) -> list[Proposal]:
        gains = gains.taking(range(self.ordered, self.count), first_copy_only=True)
        cost = rules.column_cost * gains.copies
        families = [self._stepped(gains, outcomes, rules, cost)]
        if not rules.is_card:
            families += [self._straight(gains, outcomes, cost), self._curved(gains, cost)]
        best = filter(None, (max(family, key=lambda option: option[0], default=None) for family in families))
        found = [Proposal(make(), gain - MARKER_COST * self._markers.shape[1]) for gain, make in best]
        return sorted(found, key=lambda proposal: -proposal.gain)

    @property
    def plainest_shape(self) -> Shape:
        return self._lines[0]

    def _straight(self, gains: Gains, outcomes: np.ndarray, cost: float) -> Iterator[Option]:
        of_lines, slopes = gains.of(self._line_columns).each()
        of_lines = of_lines - cost - self._line_costs
        # A slope that only cases of one outcome have would be infinite.
        of_lines[(outcomes @ self._sloping == 0).any(axis=0)] = -np.inf
        if self.expected:
            of_lines[slopes * SIGNS[self.expected][0] < 0] = -np.inf
        if np.isfinite(of_lines.max()):
            yield float(of_lines.max()), partial(self._lines.__getitem__, int(of_lines.argmax()))

    def _curved(self, gains: Gains, cost: float) -> Iterator[Option]:
        for place, spline in enumerate(self._splines):
            gain, coefficients = gains.of(spline.columns).together(slice(None))
            if (
                not self.expected
                or not steps_against(self.expected, np.diff(spline.columns[: self.ordered] @ coefficients)).any()
            ):
                yield gain - cost * spline.width - spline.extra_cost, partial(self._splines.__getitem__, place)

    def _stepped(self, gains: Gains, outcomes: np.ndarray, rules: Rules, cost: float) -> Iterator[Option]:
        if not len(self.edges):
            return
        of_steps = gains.of(self._steps.astype(float))
        # Up to each cut: the cases, the events and the others. A bin needs enough of each.
        below = np.cumsum(np.pad(np.vstack([self.cases, outcomes])[:, : self.ordered], ((0, 0), (1, 0))), axis=1)
        share = _SMALLEST_ON_A_CARD if rules.is_card else _SMALLEST_STEP
        cases = max(share * below[0, -1], min(_FEWEST_IN_A_STEP, below[0, -1] / 10))
        fewest = np.array([cases, *[1] * len(outcomes)])[:, None]
        trends: list[Trend | None] = [self.expected] if self.expected else list(SIGNS) if rules.is_card else [None]
        for trend in trends:

            def is_allowed(taken: list[int], steps: np.ndarray, trend: Trend | None = trend) -> np.ndarray:
                is_wide = leaves_enough(below, taken, fewest)
                return is_wide & _keeps_to(trend, taken, of_steps.together(taken)[1], steps) if trend else is_wide

            for cuts, gain in of_steps.best_cuts(is_allowed, _MOST_CUTS, cost + self._cost_of_a_cut):
                if not trend or not steps_against(trend, of_steps.together(cuts)[1]).any():
                    extra_cost = self._cost_of_a_cut * len(cuts) + _COST_OF_A_TURN * turns(trend)
                    yield gain - cost * len(cuts) - extra_cost, partial(self._bins, cuts, trend, extra_cost)

    def _bins(self, cuts: list[int], trend: Trend | None, extra_cost: float) -> Shape:
        """Blanks and codes are bins too, and so enter interactions."""
        keys: dict[str, Any] = {"bins": tuple(self.edges[cuts].tolist())} | ({"trend": trend} if trend else {})
        sizes = np.add.reduceat(self.cases[: self.ordered], [0, *(cut + 1 for cut in cuts)])
        if sizes[0] < _SMALLEST_REFERENCE * sizes.sum():
            keys["reference"] = key_of(bands_between(keys["bins"])[int(sizes.argmax())])
        columns = np.hstack([self._steps[:, cuts], self._markers])
        levels = np.append(
            np.searchsorted(cuts, np.arange(self.ordered)), len(cuts) + 1 + np.arange(self._markers.shape[1])
        )
        return Shape(
            keys,
            columns,
            extra_cost,
            levels=levels,
            unpriced=self._markers.shape[1],
            comparisons=columns.shape[1],
            typical_values=columns.shape[1] + 1,
        )

    def _smooth_shapes(self, spread: Distribution) -> tuple[list[Shape], list[Shape]]:
        cap = _cap_of(spread)
        lines = [self._curve(spread, cap)]
        if self.ordered < 4:
            return lines, []
        low, high = cap
        inner = [
            edge for edge in self.edges[1:-1].tolist() if (low is None or edge > low) and (high is None or edge < high)
        ]
        below = dict(zip(self.edges.tolist(), np.cumsum(self.cases) / self.cases[: self.ordered].sum(), strict=False))
        caps: list[Cap] = [(low, edge) for edge in inner if below[edge] >= _LEAST_INSIDE_A_CAP]
        caps += [(edge, high) for edge in inner if 1 - below[edge] >= _LEAST_INSIDE_A_CAP]
        lines += [self._curve(spread, one, extra_cost=self._cost_of_a_cut) for one in caps]
        splines = [self._curve(spread, cap, knots=count, extra_cost=_COST_OF_A_SPLINE) for count in range(3, 8)]
        if log_cap := _cap_for_a_log(spread, cap):
            lines.append(self._curve(spread, log_cap, log=True))
            splines += [
                self._curve(spread, log_cap, log=True, knots=count, extra_cost=_COST_OF_A_SPLINE)
                for count in range(3, 6)
            ]
        return lines, [one for one in splines if one.width == one.keys["spline"] - 1]

    def _curve(
        self, spread: Distribution, cap: Cap, *, log: bool = False, knots: int = 0, extra_cost: float = 0
    ) -> Shape:
        """Each piece stands at its mean. A blank or a code takes the median, as it does in the model."""
        values = capped(np.append(self._means, np.full(self._markers.shape[1], self.number.median)), cap)
        values = np.log(values) if log else values
        keys = {"cap": cap if cap != (None, None) else None, "transform": "log" if log else None, "spline": knots}
        columns = values[:, None]
        if knots:
            within = capped(spread.values, cap)
            places = knots_for(Distribution(np.log(within) if log else within, spread.counts), knots)
            if len(places) == knots:
                columns = self.number.model_copy(update={"knots": tuple(places)}).basis(values).T
        given = {key: value for key, value in keys.items() if value}
        return Shape(given, whitened(columns, self.cases), extra_cost, self._markers)


def _keeps_to(trend: Trend, taken: list[int], their_steps: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Which further cuts would keep to the trend, going by the sign of each one's step."""
    before, after = SIGNS[trend]
    if before == after:
        return steps * before > 0
    places = np.arange(len(steps))
    last_before = max((cut for cut, step in zip(taken, their_steps, strict=True) if step * before > 0), default=-1)
    first_after = min(
        (cut for cut, step in zip(taken, their_steps, strict=True) if step * after > 0), default=len(steps)
    )
    return np.where(steps * before > 0, places < first_after, places > last_before)


def _edges(spread: Distribution) -> np.ndarray:
    distinct = spread.ends(CUTS_TO_TRY // 2 + 1)
    if len(distinct) <= CUTS_TO_TRY:
        return distinct[1:]
    fine = spread.round_cuts(round(1 / _TAILS[0]))
    low, high = spread.quantiles([_TAILS[1], _TAILS[2]])
    edges = np.unique([*spread.round_cuts(CUTS_TO_TRY), *fine[fine <= low][:2], *fine[fine >= high][-2:]])
    if not (spread.values % 1).any():
        edges = np.unique(np.ceil(edges))
    return edges[np.diff(np.searchsorted(spread.values, edges), append=len(spread.values)) > 0]


def _means_of(spread: Distribution, edges: np.ndarray) -> np.ndarray:
    starts = np.append(0, np.searchsorted(spread.values, edges))
    counts = np.ones(len(spread.values)) if spread.counts is None else spread.counts
    return np.add.reduceat(capped(spread.values, _cap_of(spread)) * counts, starts) / np.add.reduceat(counts, starts)


def _cap_of(spread: Distribution) -> Cap:
    low, high = spread.quantiles([_TAILS[1], _TAILS[2]]).tolist()
    reach = _FAR_TAIL * (high - low)
    return (
        round_near(low, high - low) if 0 < reach < low - spread.values[0] else None,
        round_near(high, high - low) if 0 < reach < spread.values[-1] - high else None,
    )


def _cap_for_a_log(spread: Distribution, cap: Cap) -> Cap | None:
    """None where a logarithm makes no sense. Zeros are raised to a small usual amount."""
    low, median, high = spread.quantiles([0.05, 0.5, 0.95]).tolist()
    if low < 0 or high - median <= _SKEWED * (median - low):
        return None
    if spread.values[0] > 0:
        return None, cap[1]
    positive = spread.values[spread.values > 0]
    floor = rounded(float(positive[len(positive) // 20]), 1)
    return (floor, cap[1]) if floor < high else None
