"""Allows for bins having been chosen from the outcome."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtrc


def p_after_search(chi2: float, cuts_tried: int, other_df: int = 0) -> float:
    """How often noise fits as well, with the best rising or falling steps among so many cuts.

    The best monotone steps through k equal pieces of noise number 1 + the sum of Bernoulli(1/j) for j = 2..k, and
    given their number the statistic is chi-square (Bartholomew's test). Bins that must be large do no better.
    """
    weights = np.ones(1)
    for pieces in range(2, cuts_tried + 2):
        weights = np.convolve(weights, [1 - 1 / pieces, 1 / pieces])
    df = np.arange(len(weights)) + other_df
    one_direction = weights[df > 0] @ chdtrc(df[df > 0], chi2)
    return float(np.minimum(2 * one_direction, 1))


def z_after_search(confidence: float, cuts_tried: int) -> float:
    """The number of standard errors that covers every comparison which the search could have made."""
    return float(brentq(lambda z: p_after_search(z * z, cuts_tried) - (1 - confidence), 1e-3, 20))
