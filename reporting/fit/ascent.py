"""Newton's method with a line search, for columns whose few extreme values spoil every measure of distance."""

import numpy as np
from scipy import linalg

from reporting.fit.likelihood import Likelihood, Sums

_MOST_STEPS = 400  # A far-out row gives way by about 1 in its log-odds at each step.
_SETTLED = 1e-7  # In every row's log-odds, as a share of their size.
_SHORTEST_STEP = 1e-12


def ascended(likelihood: Likelihood, start: np.ndarray) -> Sums | None:
    """None if it does not settle. Its steps and its test of convergence are the same in any units."""
    sums = likelihood.at(start)
    for _ in range(_MOST_STEPS):
        try:
            step = sums.solve(sums.score)
        except (linalg.LinAlgError, ValueError):
            return None
        now, change = (likelihood.design.log_odds(likelihood.expanded(one)) for one in (sums.coefficients, step))
        if (np.abs(change) <= _SETTLED * (1 + np.abs(now))).all():
            return sums
        length = 1.0
        rounding = 1e-12 * abs(sums.value)
        while not (trial := likelihood.at(sums.coefficients + length * step)).value >= sums.value - rounding:
            length /= 2
            if length < _SHORTEST_STEP:
                return None
        sums = trial
    return None
