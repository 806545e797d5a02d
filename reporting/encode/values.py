"""The values that a predictor can be set to, or counted by."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from reporting.core.names import MISSING

NEW = "(new)"  # Marks the levels that development lacked, as MISSING marks blanks and OTHER the pooled levels.


@dataclass(frozen=True)
class Band:
    """The numbers from `low` up to but not including `high`. None is an open end."""

    low: float | None
    high: float | None


@dataclass(frozen=True)
class Code:
    """A number that stands for something other than an amount."""

    number: float


@dataclass(frozen=True)
class Shift:
    """A number as observed, plus this much. For a logged number the amount is a logarithm."""

    by: float


Level = str | Band | Code
Value = Level | float


def bands_between(edges: Sequence[float]) -> list[Band]:
    return [Band(low, high) for low, high in pairwise([None, *edges, None])]


def key_of(level: Level) -> str:
    """How configs and results.json name a level. Names are matched against these keys, and never parsed."""
    match level:
        case Code(number):
            return plain(number)
        case Band(None, None):
            return "any value"
        case Band(None, high) if high is not None:
            return f"below {plain(high)}"
        case Band(low, high) if low is not None:
            return f"{plain(low)} and over" if high is None else f"{plain(low)} to below {plain(high)}"
    return str(level)


def plain(number: float) -> str:
    return np.format_float_positional(float(number), precision=12, fractional=False, trim="-")


def is_recorded(level: Value) -> bool:
    """Whether it is a real value, and not a blank or a code."""
    return level != MISSING and not isinstance(level, Code)
