"""Profile-likelihood intervals and tests for a contrast of coefficients."""

import numpy as np
from scipy import linalg, optimize

from reporting.fit.likelihood import Likelihood, Sums, Surface, maximised
from reporting.fit.span import Span

_WIDE = 150  # From so many columns, factoring the curvature at each step costs more than a search in a span.


def profiled(likelihood: Likelihood, top: Sums, contrast: np.ndarray, z: float) -> tuple[float, float, float]:
    """The contrast's lower and upper limits, and the chi-square statistic for its being zero.

    A limit that cannot be found is infinite: one interval must not cost the whole report.
    """
    if len(contrast) >= _WIDE and not likelihood.firth:
        return _profiled_in_a_span(Span(likelihood, top, contrast), float(contrast @ top.coefficients), z)
    low, high = (_furthest(likelihood, top, sign * contrast, z) for sign in (-1, 1))
    return (
        -np.inf if low is None else float(contrast @ low),
        np.inf if high is None else float(contrast @ high),
        likelihood_ratio(likelihood, top, contrast[None]),
    )


def _profiled_in_a_span(span: Span, estimate: float, z: float) -> tuple[float, float, float]:
    def limit(sign: int) -> float:
        point = span.settled(lambda: _furthest(span, span.at(span.origin), sign * np.eye(len(span.origin))[0], z))
        return sign * np.inf if point is None else estimate + span.error * float(point[0])

    def best_at_zero() -> np.ndarray | None:
        first, *others = np.eye(len(span.origin))
        start = first * -estimate / span.error
        found = maximised(span, start, np.array(others).T, tolerance=1e-4) if others else span.at(start)
        return found.coefficients if found else None

    low, high = limit(-1), limit(1)
    null = span.settled(best_at_zero)
    return low, high, np.nan if null is None else max(2 * (span.at(span.origin).value - span.at(null).value), 0)


def _furthest(likelihood: Surface, top: Sums, contrast: np.ndarray, z: float) -> np.ndarray | None:
    """The coefficients that give the largest contrast, with the likelihood within z²/2 of its top."""
    bound = _climbed_to(likelihood, top, contrast, z)
    return _bracketed(likelihood, top, contrast, z) if bound is None else bound


def _climbed_to(likelihood: Surface, top: Sums, contrast: np.ndarray, z: float) -> np.ndarray | None:
    """Venzon and Moolgavkar's iteration, with each step halved until it is an improvement. It is quick."""
    floor = top.value - z * z / 2
    here = top
    for _ in range(2000 if likelihood.firth else 100):
        try:
            uphill = here.solve(here.score)
            along = here.solve(contrast)
        except (linalg.LinAlgError, ValueError):
            return None
        room = max(2 * (here.value - floor) + here.score @ uphill, 0)
        reach = np.sqrt(room / (contrast @ along))
        step = uphill + reach * along
        if step @ here.curvature @ step < 1e-9:
            return here.coefficients + step
        # Where the likelihood is nearly flat the quadratic overshoots, so no coefficient may much more than double.
        step *= min(1, ((5 + np.abs(here.coefficients)) / (np.abs(step) + 1e-300)).min())

        def merit(sums: Sums, reach: float = reach) -> float:
            return float(reach * contrast @ sums.coefficients + 2 * min(sums.value - floor, 0))

        for halving in range(30):
            there = likelihood.at(here.coefficients + step / 2**halving)
            if merit(there) > merit(here) - 1e-12 * abs(floor) - 1e-9:
                break
        else:
            return None
        here = there
    return None


def _bracketed(likelihood: Surface, top: Sums, contrast: np.ndarray, z: float) -> np.ndarray | None:
    """Walks out along the profile in growing steps, and then finds the crossing. It is slow but sure."""
    directions = linalg.null_space(contrast[None])
    inside = top

    def held_at(value: float) -> Sums:
        along = inside.solve(contrast)
        start = inside.coefficients + along * (value - contrast @ inside.coefficients) / (contrast @ along)
        found = (
            maximised(likelihood, start, directions, patience=100, tolerance=1e-4)
            if directions.size
            else likelihood.at(start)
        )
        if found is None:
            raise ValueError("no maximum")
        return found

    floor = top.value - z * z / 2
    stride = float(np.sqrt(contrast @ top.solve(contrast))) / 2
    for _ in range(40):
        last = float(contrast @ inside.coefficients)
        try:
            there = held_at(last + stride)
            if there.value < floor:
                crossing = optimize.brentq(lambda value: held_at(value).value - floor, last, last + stride, rtol=1e-6)
                return held_at(crossing).coefficients
            inside = there
            stride *= 2
        except (linalg.LinAlgError, ValueError):
            stride /= 4
    return None


def likelihood_ratio(likelihood: Likelihood, top: Sums, contrasts: np.ndarray) -> float:
    """The chi-square statistic for all the contrasts being zero. NaN if it cannot be found."""
    along = top.solve(contrasts.T)
    start = top.coefficients - along @ np.linalg.solve(contrasts @ along, contrasts @ top.coefficients)
    directions = linalg.null_space(contrasts)
    # Far from the top, the quadratic guess can be worse than no guess.
    restricted = maximised(likelihood, start, directions, tolerance=1e-4) or maximised(
        likelihood, start * 0, directions
    )
    return np.nan if restricted is None else max(2 * (top.value - restricted.value), 0)
