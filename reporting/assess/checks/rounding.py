"""Supplied coefficients that were printed with too few digits for the size of their column."""

from collections.abc import Iterator
from decimal import Decimal
from statistics import median_high

import numpy as np

from reporting.config.supplied import Factor, SuppliedTerm
from reporting.core.notice import Notice
from reporting.encode.encoding import Encoding
from reporting.load.sample import Sample

_FEWEST_PRINTED = 4  # Decimals. A number with fewer was chosen, or ends in zeros.
_NOTABLE = 0.1  # In a typical case's log-odds.


def rounded_coefficients(encoding: Encoding, terms: list[SuppliedTerm], sample: Sample) -> Iterator[Notice]:
    usual = max(median_high(_decimals(term.coefficient) for term in terms), _FEWEST_PRINTED)
    for term in terms:
        decimals = max(_decimals(term.coefficient), usual)
        amounts = [_amounts(factor, encoding, sample) for factor in term.factors if factor.kind in ("amount", "spline")]
        size = np.sqrt(np.average(np.prod(amounts, axis=0) ** 2, weights=sample.mass)) if amounts else 1
        error = size * 10.0**-decimals / 2
        if error >= _NOTABLE:
            printed = f"{term.coefficient:.{decimals}f}"
            factor = f"{np.exp(min(error, 10)):,.1f}"
            yield Notice("rounded_coefficient", term.written, values=(printed,), stand_in=factor)


def _decimals(number: float) -> int:
    return -int(Decimal(repr(number)).normalize().as_tuple().exponent)


def _amounts(factor: Factor, encoding: Encoding, sample: Sample) -> np.ndarray:
    """What the coefficient multiplies. For a flag, that is at most 1."""
    number = encoding.numbers.get(factor.predictor)
    if number is None:
        return np.ones(len(sample))
    return number.basis(number.transformed(number.amounts(sample.column(number.name))))[factor.place]
