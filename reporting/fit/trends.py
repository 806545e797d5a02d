"""Makes bins follow their trend in the fitted model, and not only in their own event rates."""

import numpy as np

from reporting.encode.binning import steps_against
from reporting.encode.bins import Bins
from reporting.encode.design import Design, rows_at
from reporting.encode.encoding import Encoding
from reporting.fit.maximum import coefficients_for
from reporting.load.sample import Sample


def following_trends(encoding: Encoding, sample: Sample) -> Encoding:
    """Merges bins across each step that goes the wrong way, and fits again until none does.

    A trend is judged without interactions, since with them there is one for each value of the partner.
    """
    while trending := [one for one in encoding.predictors if isinstance(one, Bins) and one.trend and one.edges]:
        mains = Encoding(predictors=encoding.predictors)
        coefficients = coefficients_for(Design.of(mains, sample.frame), sample)
        merged = [fewer for bins in trending if (fewer := _merged(bins, mains, coefficients))]
        if not merged:
            break
        encoding = encoding.replacing(merged)
    return encoding


def _merged(bins: Bins, encoding: Encoding, coefficients: np.ndarray) -> Bins | None:
    """Of wrong steps in a row only the first goes, as the next may then be right."""
    assert bins.trend
    steps = np.diff(rows_at(encoding, [{bins.name: band} for band in bins.bands]) @ coefficients)
    wrong = steps_against(bins.trend, steps)
    first_of_a_run = wrong & ~np.append(False, wrong[:-1])
    return bins.without_edges(np.flatnonzero(first_of_a_run).tolist()) if wrong.any() else None
