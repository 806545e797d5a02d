"""Profile-likelihood intervals and tests for a contrast of coefficients."""

import numpy as np
from scipy import linalg

from reporting.errors import FitError
from reporting.fit.likelihood import Likelihood, Sums, maximised

_ADVICE = "Pool rare levels, or use fewer predictors."


def profile_bound(likelihood: Likelihood, top: Sums, contrast: np.ndarray, z: float) -> float:
    """The largest value of the contrast at which the likelihood is within z²/2 of its top.

    Venzon and Moolgavkar's iteration, with each step halved until it is an improvement.
    """
    floor, here = top.value - z * z / 2, top
    for _ in range(2000):
        uphill, along = here.solve(here.score), here.solve(contrast)
        room = max(2 * (here.value - floor) + here.score @ uphill, 0)
        reach = np.sqrt(room / (contrast @ along))
        step = uphill + reach * along
        if step @ here.curvature @ step < 1e-9:
            return float(contrast @ (here.coefficients + step))
        step *= min(1, 5 / np.abs(step).max())

        def merit(sums: Sums, reach: float = reach) -> float:
            return float(reach * contrast @ sums.coefficients + 2 * min(sums.value - floor, 0))

        for halving in range(30):
            there = likelihood.at(here.coefficients + step / 2**halving)
            if merit(there) > merit(here) - 1e-12 * abs(floor) - 1e-9:
                break
        else:
            break
        here = there
    raise FitError(f"A profile interval did not converge. {_ADVICE}")


def likelihood_ratio(likelihood: Likelihood, top: Sums, contrasts: np.ndarray) -> float:
    """The chi-square statistic for all the contrasts being zero."""
    along = top.solve(contrasts.T)
    start = top.coefficients - along @ np.linalg.solve(contrasts @ along, contrasts @ top.coefficients)
    directions = linalg.null_space(contrasts)
    # Far from the top, the quadratic guess can be worse than no guess.
    restricted = maximised(likelihood, start, directions, tolerance=1e-4) or maximised(
        likelihood, start * 0, directions
    )
    if restricted is None:
        raise FitError(f"A likelihood-ratio test did not converge. {_ADVICE}")
    return max(2 * (top.value - restricted.value), 0)
