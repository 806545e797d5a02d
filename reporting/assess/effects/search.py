"""Allows for predictors, bins or groups having been chosen from the outcome."""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtrc

from reporting.core.names import MISSING, OTHER
from reporting.encode.binning import CUTS_TO_TRY, turns
from reporting.encode.bins import Bins
from reporting.encode.encoding import AnyEncoder
from reporting.encode.levels import Levels
from reporting.encode.values import Level

_CURVES_TRIED = 10  # Lines, logarithms and splines, counting the many that are nearly alike as one.


def searched_steps(predictor: Bins | Levels) -> list[Level]:
    """The levels that the outcome shaped."""
    if isinstance(predictor, Bins):
        return list(predictor.bands)
    return [level for level in predictor.levels if level not in (MISSING, OTHER)]


def p_after_search(chi2: float, predictor: Bins | Levels, other_df: int = 0) -> float:
    """How often noise fits as well, with the best steps among so many cuts or the best groups of so many levels.

    No grouping fits better than all the levels apart, so their degrees of freedom are safe (Scheffé's argument).
    The best monotone steps through k equal pieces of noise number 1 + the sum of Bernoulli(1/j) for j = 2..k, and
    given their number the statistic is chi-square (Bartholomew's test). Bins that must be large do no better, and a
    peak or valley does no better than two such runs with a step between them.
    """
    if isinstance(predictor, Levels):
        return float(chdtrc(predictor.levels_tried - 1 + other_df, chi2))
    weights = np.ones(1)
    for pieces in range(2, predictor.cuts_tried + 2):
        weights = np.convolve(weights, [1 - 1 / pieces, 1 / pieces])
    if turns(predictor.trend):
        weights = np.append(0, np.convolve(weights, weights))
    df = np.arange(len(weights)) + other_df
    one_direction = weights[df > 0] @ chdtrc(df[df > 0], chi2)
    return float(np.minimum(2 * one_direction, 1))


def z_after_search(confidence: float, predictor: Bins | Levels) -> float:
    """The number of standard errors that covers every comparison which the search could have made."""
    return float(brentq(lambda z: p_after_search(z * z, predictor) - (1 - confidence), 1e-3, 100))


def shapes_tried(predictor: AnyEncoder) -> float:
    """At most how many shapes like its own a search for predictors chose among."""
    if isinstance(predictor, Bins):
        return math.comb(CUTS_TO_TRY, min(len(predictor.edges), CUTS_TO_TRY // 2))
    if isinstance(predictor, Levels):
        groups = len(predictor.levels)
        levels = groups + sum(len(members) - 1 for members in predictor.groups().values())
        return math.exp(min(levels * math.log(groups) - math.lgamma(groups + 1), 200)) if levels > groups else 1
    return _CURVES_TRIED
