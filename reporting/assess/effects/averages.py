"""Probabilities averaged over the rows with some predictors set, and their exact gradients."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from reporting.assess.interval import Interval
from reporting.encode.design import Assignment, Design, rows_at
from reporting.encode.encoding import Encoding, Term
from reporting.encode.values import Shift
from reporting.fit.applied import Applied

_ASSIGNMENTS_AT_ONCE = 12
THINNED_ROWS = 20_000
THINNED_ROWS_FOR_PAIRS = 4_000  # The charts of interactions have many lines, and each point is dearer.


@dataclass(frozen=True)
class Average:
    probability: float
    # Two rows: the gradient, and its product with the covariance. Both add and scale, so an error needs no matrix.
    gradient: np.ndarray

    @property
    def bounded(self) -> float:
        """The probability, kept off 0 and 1 so that it has log-odds."""
        return min(max(self.probability, 1e-250), 1 - 1e-15)

    @property
    def log_odds(self) -> float:
        return float(logit(self.bounded))

    @property
    def log_odds_gradient(self) -> np.ndarray:
        return self.gradient / (self.bounded * (1 - self.bounded))


@dataclass(frozen=True)
class Risk:
    before: float
    after: float
    ratio: Interval
    difference: Interval


@dataclass(frozen=True)
class Population:
    """The rows that probabilities are averaged over."""

    fit: Applied
    design: Design
    mass: np.ndarray

    def thinned(self, order: np.ndarray, most: int = THINNED_ROWS) -> "Population":
        """Rows spaced evenly along an order, such as the score's. Exact enough for drawing a curve."""
        if self.design.rows <= most:
            return self
        running = np.cumsum(self.mass[order])
        rows = order[np.searchsorted(running, (np.arange(most) + 0.5) * running[-1] / most)]
        return Population(self.fit, self.design[rows], np.ones(most))

    def averages(self, assignments: Sequence[Assignment], bare: Sequence[Assignment] = ()) -> list[Average]:
        """One pass over the rows serves them all. Those that are `bare` follow, and are spared a gradient."""
        keys = [tuple(sorted((n, v) for n, v in one.items() if v != Shift(0))) for one in (*assignments, *bare)]
        with_gradients = len(set(keys[: len(assignments)]))
        position = {key: index for index, key in enumerate(dict.fromkeys(keys))}
        if not position:
            return []
        distinct: list[Assignment] = [dict(key) for key in position]
        coefficients = self.fit.coefficients
        families = _families(self.fit.encoding, distinct)
        stated = rows_at(self.fit.encoding, distinct)
        stated[:, 0] = 0
        for family in families:
            stated[family.members] *= ~self.fit.encoding.mask(family.varying)
        offsets = stated @ coefficients

        def sums(part: Design, rows: slice) -> tuple[np.ndarray, ...]:
            block = part.block()
            mass = self.mass[rows]
            log_odds = block.dot(coefficients)
            totals = np.empty(len(distinct))
            gradients = np.full(stated.shape, np.nan)
            for family in families:
                rest = log_odds - sum(part.factor(term).dot(coefficients[term.columns]) for term in family.touched)
                for start in range(0, len(family.members), _ASSIGNMENTS_AT_ONCE):
                    members = family.members[start : start + _ASSIGNMENTS_AT_ONCE]
                    changed = [
                        part.with_assignment(distinct[m]).block(family.varying) for m in members if family.varying
                    ]
                    values = np.subtract(-offsets[members, None], rest)
                    for row, columns in zip(values, changed, strict=False):
                        row -= columns.dot(coefficients)
                    totals[members], slopes = _probabilities(values, mass)
                    if members[0] >= with_gradients:
                        continue
                    gradients[members] = (
                        block.sums(slopes) * family.untouched + slopes.sum(axis=1)[:, None] * stated[members]
                    )
                    for member, slope, columns in zip(members, slopes, changed, strict=False):
                        gradients[member] += columns.sums(slope)
            return totals, gradients

        totals, gradients = (total / self.mass.sum() for total in self.design.summed(sums))
        gradients = np.stack([gradients, gradients @ self.fit.covariance], axis=1)
        return [Average(float(totals[position[key]]), gradients[position[key]]) for key in keys]

    def interval(self, average: Average) -> Interval:
        return Interval.around(average.log_odds, self.fit.z * _error(average.log_odds_gradient)).probability()

    def risk(self, before: Average, after: Average, z: float, reach: tuple[float, float] | None = None) -> Risk:
        """By the delta method, where that gives limits which probabilities can have.

        `reach` is how many standard errors a profile interval runs below and above the estimate.
        """
        log_gradient = after.gradient / after.bounded - before.gradient / before.bounded
        ratio = Interval.around(np.log(after.bounded / before.bounded), z * _error(log_gradient)).ratio()
        change = after.probability - before.probability
        difference = Interval.around(change, z * _error(after.gradient - before.gradient))
        first, second, correlation = self._both_intervals(before, after, z, reach or (z, z))
        lowest = max(-first.high, second.low - 1)
        highest = min(second.high, 1 - first.low)
        if reach or difference.low < lowest or difference.high > highest:
            difference = second.less(first, correlation).within(min(lowest, change), max(highest, change))
        if reach or ratio.high * first.low > 1 or ratio.low < second.low:
            ratio = second.logarithm().less(first.logarithm(), correlation).ratio()
        return Risk(before.probability, after.probability, ratio, difference)

    def _both_intervals(
        self, before: Average, after: Average, z: float, reach: tuple[float, float]
    ) -> tuple[Interval, Interval, float]:
        """Each probability's interval, and their correlation. The less certain one takes the profile's lean."""
        first = _error(before.log_odds_gradient)
        second = _error(after.log_odds_gradient)
        between = _error(after.log_odds_gradient - before.log_odds_gradient)
        correlation = (first**2 + second**2 - between**2) / (2 * first * second + 1e-300)

        def interval(average: Average, error: float, down: float, up: float) -> Interval:
            centre = average.log_odds
            return Interval(centre, max(centre - down * error, -600), centre + up * error).probability()

        return (
            interval(before, first, *(reach[::-1] if first > second else (z, z))),
            interval(after, second, *((z, z) if first > second else reach)),
            float(np.clip(correlation, -1, 1)),
        )


def _error(gradient: np.ndarray) -> float:
    return float(np.sqrt(max(gradient[0] @ gradient[1], 0)))


def _probabilities(negated_log_odds: np.ndarray, mass: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each assignment's sum of probabilities, and each row's weighted p(1 - p). Overwrites its input."""
    odds_against = np.exp(np.minimum(negated_log_odds, 600, out=negated_log_odds), out=negated_log_odds)
    probability = odds_against + 1
    np.reciprocal(probability, out=probability)
    odds_against *= probability
    probability *= mass
    odds_against *= probability
    return probability.sum(axis=1), odds_against


@dataclass(frozen=True)
class _Family:
    """Assignments that change the same terms. A fixed term is the same in every row, so needs no block of its own."""

    members: list[int]
    touched: list[Term]
    varying: list[Term]
    untouched: np.ndarray


def _families(encoding: Encoding, assignments: Sequence[Assignment]) -> list[_Family]:
    groups: dict[tuple[frozenset[str], frozenset[str]], list[int]] = {}
    for index, assignment in enumerate(assignments):
        stated = frozenset(name for name, value in assignment.items() if not isinstance(value, Shift))
        # Shifting a number that has no interaction adds the same amount to every row, and changes no term's shape.
        named = stated | {name for name in assignment if encoding.partners(name)}
        groups.setdefault((stated, named), []).append(index)
    families = []
    for (stated, named), members in groups.items():
        touched = [term for term in encoding.terms if named & set(term.predictors)]
        fixed = [term for term in touched if set(term.predictors) <= stated]
        varying = [term for term in touched if term not in fixed and not term.is_marker]
        families.append(_Family(members, fixed + varying, varying, ~encoding.mask(fixed + varying)))
    return families
