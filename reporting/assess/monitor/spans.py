"""The runs of periods that a verdict rests on. Each ends at the latest."""

from collections.abc import Mapping
from typing import NamedTuple

from reporting.assess.scores.calendar import full_periods

_LENGTHS = (1, 2, 3, 4, 6, 12)


class Spans(NamedTuple):
    each: list[list[str]]  # The shortest first. The last holds every period.
    latest: list[str]  # The latest full period and any stubs after it. A shorter span can raise a fault, not clear one.

    @classmethod
    def of(cls, sizes: Mapping[str, float]) -> "Spans":
        """From the cases in each period."""
        periods = list(sizes)
        latest = periods[max(full_periods(list(sizes.values())), default=0) :]
        stubs = max(len(latest) - 1, 0)
        lengths = sorted({*(stubs + length for length in _LENGTHS), *(n for n in _LENGTHS if n <= stubs), len(periods)})
        return cls([periods[-length:] for length in lengths if 0 < length <= len(periods)], latest)
