"""Finds the values of a number that are codes, not amounts."""

import re
from typing import NamedTuple

import numpy as np

from reporting.encode.distribution import Distribution
from reporting.encode.values import plain

CASES_FOR_A_CODE = 20
_MOST_AT_AN_END = 8  # More distinct values than this, far out, are a second population and not a list of codes.
_FAR = 5  # In widths of all the other values.
_REPEATED_DIGIT = re.compile(r"-?([789])\1{2,}|-?9{2,}[5-8]|-99")  # As people type codes: 9999, -8888, 9998.


class FarValues(NamedTuple):
    common: tuple[float, ...]  # Shared by enough cases to be called codes.
    rare: tuple[float, ...]  # Shared by fewer, but spelled as only codes are.


def far_values(spread: Distribution) -> FarValues:
    values = spread.ends(_MOST_AT_AN_END + 3)
    outside = _outside_the_body(values)
    typed = [value for value in values.tolist() if _REPEATED_DIGIT.fullmatch(plain(value))]
    rest = np.setdiff1d(values, [*outside, *typed])
    if len(rest) >= 2:
        # A value spelled like a code need not be as far off: past the others' whole width, or alone in its sign.
        width = rest[-1] - rest[0]
        outside += [v for v in typed if v > rest[-1] + width or v < rest[0] - width or v < 0 <= rest[0]]
    cases = {value: spread.cases_at(value) for value in sorted(set(outside))}
    common = tuple(value for value, count in cases.items() if count >= CASES_FOR_A_CODE)
    # One case of 999 may be a real amount, unless it stands beside other codes.
    rare = tuple(v for v, count in cases.items() if v in typed and v not in common and (count > 1 or common))
    return FarValues(common, rare)


def negative_flags(spread: Distribution) -> tuple[float, ...]:
    """A few small negative whole numbers, set apart below values that are otherwise never negative, as -7 and -9."""
    values = spread.ends(_MOST_AT_AN_END)
    negative = values[values < 0]
    rest = values[values >= 0]
    if not 0 < len(negative) <= 4 or len(rest) < 3 or (negative % 1).any():
        return ()
    usual_step = np.diff(rest).min()
    is_apart = rest[0] - negative[-1] >= 2 * usual_step
    is_shared = spread.cases_at(negative[-1]) >= CASES_FOR_A_CODE or spread.cases_at(negative[0]) >= CASES_FOR_A_CODE
    is_signed_amount = np.isin(-negative, rest).all() and len(values) < 2 * _MOST_AT_AN_END and rest[0] > 0
    return tuple(negative.tolist()) if is_apart and is_shared and not is_signed_amount else ()


def _outside_the_body(values: np.ndarray) -> list[float]:
    """The body starts as the closest-set run of values, and grows while the next one is not far from it."""
    size = max(len(values) - 2 * _MOST_AT_AN_END, min(len(values) // 2 + 1, _MOST_AT_AN_END), 3)
    if len(values) <= size:
        return []
    if len(values) > 2 * _MOST_AT_AN_END + 2:
        first = _MOST_AT_AN_END
        last = len(values) - 1 - _MOST_AT_AN_END
    else:
        first = int(np.argmin(values[size - 1 :] - values[: len(values) - size + 1]))
        last = first + size - 1
    while True:
        reach = _FAR * (values[last] - values[first])
        lower = int(np.searchsorted(values, values[first] - reach))
        upper = int(np.searchsorted(values, values[last] + reach, "right")) - 1
        if (lower, upper) == (first, last):
            return [*values[:first].tolist(), *values[last + 1 :].tolist()]
        first, last = lower, upper
