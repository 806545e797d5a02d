"""Amounts far outside anything that development had. PSI counts them in its end band, and so hardly sees them."""

from typing import NamedTuple

import numpy as np

from reporting.assess.monitor.cases import Cases
from reporting.encode.amounts import Amounts

_NOTABLE = 0.002  # Of a period's cases. More are enough to bend a calibration slope.
_FEWEST = 5  # Cases; and as many again for each time development's size, since a long tail runs on past any sample.


class Strays(NamedTuple):
    periods: list[str]
    share: float  # Of those periods' cases.
    low: float  # Development's range.
    high: float


def strays_of(predictor: Amounts, cases: Cases, development_rows: int) -> Strays | None:
    """Those further from the range than half its width. Known codes do not count."""
    low, high = predictor.range
    amounts = predictor.amounts(cases.sample.column(predictor.name))
    is_stray = np.abs(amounts - (low + high) / 2) > high - low
    if low == high or not is_stray.any():
        return None
    sizes = cases.sizes
    counts = {name: cases.sample.cases[rows] @ is_stray[rows] for name, rows in cases.rows_by_period.items()}

    def are_too_many(periods: list[str]) -> bool:
        count, size = (sum(values[name] for name in periods) for values in (counts, sizes))
        return count >= max(_NOTABLE * size, _FEWEST * (1 + size / development_rows))

    # In small periods, a fault that runs all through them shows only in the total.
    periods = [name for name in sizes if are_too_many([name]) or (counts[name] and are_too_many(list(sizes)))]
    periods = [name for name in periods if counts[name] >= _NOTABLE * sizes[name]]
    if not periods:
        return None
    return Strays(periods, sum(counts[name] for name in periods) / sum(sizes[name] for name in periods), low, high)
