"""Axes: from data to points, with round ticks."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from reporting.document.labels import text_width
from reporting.interpret import formats


class Scale:
    """Maps data to points, and knows its own ticks."""

    def __init__(self, low: float, high: float, ticks: Sequence[tuple[float, str]], *, log: bool = False) -> None:
        self.low = low
        self.high = high
        self.log = log
        self.ticks = [
            (value, text) for value, text in ticks if low - 1e-9 * abs(low) <= value <= high + 1e-9 * abs(high)
        ]
        self.start = 0.0
        self.end = 1.0

    def __call__(self, values: Any) -> np.ndarray:
        values = np.clip(np.array(values, dtype=float), self.low, self.high)
        ends = np.array([self.low, self.high])
        values, ends = (np.log(values), np.log(ends)) if self.log else (values, ends)
        return (self.start + (values - ends[0]) / (ends[1] - ends[0]) * (self.end - self.start)).round(2)

    def overshoot(self, value: float) -> int:
        """1 for a value that is off the top of the scale, -1 for one off the bottom, and otherwise 0."""
        low, high = (
            (self.low / 1.005, self.high * 1.005) if self.log else (self.low - self._slack, self.high + self._slack)
        )
        return int(value > high) - int(value < low)

    @property
    def _slack(self) -> float:
        return (self.high - self.low) / 200

    @classmethod
    def linear(
        cls,
        low: float,
        high: float,
        write: Callable[[float], str] | None = None,
        *,
        tight: bool = False,
        count: int = 5,
    ) -> "Scale":
        from matplotlib.ticker import MaxNLocator

        high = high if high > low else low + (abs(low) or 1) * 0.1
        ticks = list(map(float, MaxNLocator(count, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high)))
        low, high = (low, high) if tight else (ticks[0], ticks[-1])
        return cls(low, high, [(tick, (write or short)(float(f"{tick:.12g}"))) for tick in ticks])

    @classmethod
    def shares(cls, high: float, low: float = 0, count: int = 5) -> "Scale":
        return cls.linear(low, min(high, 1) if high > 1e-6 else 1e-6, lambda share: f"{share * 100:.4g}%", count=count)

    @classmethod
    def logarithmic(cls, low: float, high: float, most: int = 9) -> "Scale":
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for steps in (
            np.arange(1, 10, 0.05),
            np.arange(1, 10, 0.1),
            (1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8),
            (1, 1.5, 2, 3, 5, 7),
            (1, 2, 5),
            (1,),
        ):
            ticks = [
                tick
                for power in powers
                for step in steps
                if low <= (tick := float(f"{step * 10.0**power:.3g}")) <= high
            ]
            if len(ticks) <= most and min(np.diff(np.log(ticks)), default=np.inf) > math.log(high / low) / (2 * most):
                break
        stride = len(ticks) // (most + 1) + 1
        ticks = ticks[ticks.index(1) % stride if 1 in ticks else 0 :: stride]
        return cls(low, high, [(tick, short(tick)) for tick in ticks], log=True)

    @classmethod
    def periods(cls, names: Sequence[str]) -> "Scale":
        """With as many names as fit a chart of half the page."""
        return cls.named(names, max(int(190 / (max(map(text_width, names)) + 6)), 3))

    @classmethod
    def named(cls, names: Sequence[str], most: int) -> "Scale":
        stride = (len(names) - 1) // most + 1
        return cls(-0.5, len(names) - 0.5, list(enumerate(names))[(len(names) - 1) % stride :: stride])


def short(value: float) -> str:
    """A tick label, such as 250k."""
    for size, suffix in ((1e9, "bn"), (1e6, "m"), (1e3, "k")):
        if 1e12 > abs(value) >= max(size, 1e4) and len(f"{abs(value) / size:.12g}") <= 4:
            return formats.amount(value / size) + suffix
    return formats.amount(value)
