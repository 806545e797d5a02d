"""Finds the values of a number that are codes, not amounts."""

from typing import NamedTuple

import numpy as np

from reporting.encode.distribution import Distribution

CASES_FOR_A_CODE = 20
_MOST_AT_AN_END = 8  # More distinct values than this, far out, are a second population and not a list of codes.
_FAR = 5  # In widths of all the other values.
_VERY_FAR = 50  # Asked where a column has a few round amounts, such as 0, 1, 2, 3, 30, 60 and 90.
_BEYOND_ANY_LOAN = 1000  # Times the next largest amount.
_LONG_CODE = 999_995
_LARGEST_BESIDE_SHORT_CODES = 70
_FEW_GRADES = 20  # With no more values than this, a score is a list of grades, and each is a heap.
_NEAR = 0.1
# As people type codes: 9999, -8888, 9998 and -99.
SPELLED_AS_CODES = frozenset(
    sign * float(digits)
    for sign in (1, -1)
    for length in range(3, 13)
    for digits in (*(digit * length for digit in "789"), *("9" * (length - 1) + last for last in "5678"))
) | {-99.0}
_SHORT_CODES = frozenset(map(float, range(95, 100)))  # Also common as amounts, so they must be far off too.


class FarValues(NamedTuple):
    common: tuple[float, ...]  # Shared by enough cases to be called codes.
    rare: tuple[float, ...]  # Shared by fewer, but spelled as only codes are.


def far_values(spread: Distribution) -> FarValues:
    values = spread.ends(_MOST_AT_AN_END + 3)
    outside = _far_from_the_rest(values)
    spelled = [value for value in values.tolist() if value in SPELLED_AS_CODES]
    outside += _short_codes(values, spread)
    rest = np.setdiff1d(values, [*outside, *spelled])
    if len(rest) >= 2:
        outside += [value for value in spelled if is_out_of_place(value, rest[0], rest[-1])]
    if len(rest) >= 2 * _MOST_AT_AN_END:
        # Among many values, a heap that stands clear of the rest's end is no accident, however near.
        margin = (rest[-1] - rest[0]) / 10
        heaps = (value for value in spelled if spread.cases_at(value) >= CASES_FOR_A_CODE)
        outside += [value for value in heaps if not rest[0] - margin <= value <= rest[-1] + margin]
    cases = {value: spread.cases_at(value) for value in sorted(set(outside))}
    common = tuple(value for value, count in cases.items() if count >= CASES_FOR_A_CODE)
    # One case of 999 may be a real amount, unless it stands beside other codes.
    rare = tuple(
        value
        for value, count in cases.items()
        if value not in common
        and (value in SPELLED_AS_CODES | _SHORT_CODES if common else value in spelled and count > 1)
    )
    return FarValues(tuple(sorted([*common, *_negative_flags(spread.without([*common, *rare]))])), rare)


def _short_codes(values: np.ndarray, spread: Distribution) -> list[float]:
    """A heap at 96 to 99, above whole numbers that thin out long before: counts do, and percentages do not."""
    amounts = [value for value in values.tolist() if value not in SPELLED_AS_CODES]
    short = [value for value in amounts if value in _SHORT_CODES]
    counts = [value for value in amounts if value not in _SHORT_CODES]
    heap = max((spread.cases_at(value) for value in short if value > 95), default=0)
    if heap < CASES_FOR_A_CODE or len(counts) < 3 or any(value % 1 for value in counts):
        return []
    return short if counts[-1] <= _LARGEST_BESIDE_SHORT_CODES and spread.cases_at(counts[-1]) < heap else []


def codes_among_money(spread: Distribution) -> tuple[float, ...]:
    """A single 99999999 is enough to spoil a sum. One price of 999, or many loans at a round limit, are real."""
    common, rare = far_values(spread)
    values = spread.ends(_MOST_AT_AN_END + 3)
    rest = np.setdiff1d(values, [*common, *SPELLED_AS_CODES])
    if not len(rest):
        return ()
    low, high = rest[0], rest[-1]
    spelled = (value for value in values.tolist() if value in SPELLED_AS_CODES and is_out_of_place(value, low, high))
    codes = {value for value in spelled if abs(value) >= _LONG_CODE or value in (*common, *rare)}
    codes |= {value for value in common if value < 0 <= low or value > _VERY_FAR * high > 0}
    # However few they are, and however spelled, as with 2147483647.
    top = rest[rest > 0][-_MOST_AT_AN_END - 1 :]
    gaps = np.flatnonzero(top[1:] > _BEYOND_ANY_LOAN * top[:-1])
    if len(gaps) and len(values) > 2 * _MOST_AT_AN_END:
        codes |= set(top[gaps[0] + 1 :].tolist())
    return tuple(sorted(codes))


def codes_among_points(spread: Distribution) -> tuple[float, ...]:
    """A bureau writes 0, 111 or 9999 where it has no score: a heap of cases at an end, with hardly any others near."""
    values, places = np.unique(spread.values, return_inverse=True)
    codes = {code for kind in far_values(spread) for code in kind} if len(values) > 2 else set()
    if len(values) <= _FEW_GRADES:
        return tuple(sorted(codes))
    sizes = np.bincount(places, spread.counts)
    low, high = np.quantile(values, [0.1, 0.9])
    reach = _NEAR * (high - low)
    below = np.append(0, np.cumsum(sizes))
    near = below[np.searchsorted(values, values + reach, "right")] - below[np.searchsorted(values, values - reach)]
    is_heap = sizes >= CASES_FOR_A_CODE
    codes.update(values[is_heap & (near - sizes <= _NEAR * sizes) & ((values < low) | (values > high))].tolist())
    # Several codes may stand together, as 1 to 4 do.
    runs = np.split(np.arange(len(values)), np.flatnonzero(np.diff(values) > (high - low) / 3) + 1)
    for run in runs:
        if (
            len(run) <= _MOST_AT_AN_END
            and not low <= values[run[0]] <= high
            and (is_heap[run].any() or 0 in values[run])
        ):
            codes.update(values[run].tolist())
    return tuple(sorted(codes))


def codes_among_probabilities(spread: Distribution) -> tuple[float, ...]:
    """No model is certain. So 0 and 1 mean no score, unless rounding explains them by the values beside them."""
    values = np.unique(spread.values)
    step = next((10.0**-decimals for decimals in range(1, 7) if (values.round(decimals) == values).all()), 0)

    def is_code(end: float) -> bool:
        beside = values[(values != end) & (np.abs(values - end) <= 10.5 * step)]
        return _NEAR * spread.cases_at(end) > sum(map(spread.cases_at, beside))

    return tuple(filter(is_code, (0.0, 1.0))) if len(values) > 2 else ()


def is_out_of_place(value: float, low: float, high: float) -> bool:
    """Enough for a value that is spelled as a code: past the amounts by their whole width, or alone in its sign."""
    return value > 2 * high - low or value < 2 * low - high or value < 0 <= low


def _negative_flags(spread: Distribution) -> tuple[float, ...]:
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


def _far_from_the_rest(values: np.ndarray) -> list[float]:
    first, last = _body_of(values)
    width = values[last] - values[first]
    found = []
    for side, end in ((values[:first], values[first]), (values[last + 1 :], values[last])):
        plain = [value for value in side.tolist() if value not in SPELLED_AS_CODES | _SHORT_CODES]
        may_be_amounts = last - first + 1 < _MOST_AT_AN_END or (plain and np.ptp(plain) > width)
        found += [v for v in side.tolist() if not (may_be_amounts and v in plain) or abs(v - end) > _VERY_FAR * width]
    return found


def _body_of(values: np.ndarray) -> tuple[int, int]:
    """Its first and last place. It starts as the closest-set run of values, and grows while the next is not far."""
    size = max(len(values) - 2 * _MOST_AT_AN_END, min(len(values) // 2 + 1, _MOST_AT_AN_END), 3)
    if len(values) <= size:
        return 0, len(values) - 1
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
            return first, last
        first = lower
        last = upper
