from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, expit

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Interval:
    estimate: float
    low: float
    high: float

    @classmethod
    def around(cls, estimate: float, margin: float) -> "Interval":
        return cls(float(estimate), float(estimate - margin), float(estimate + margin))

    @classmethod
    def for_rate(cls, events: float, cases: float, z: float) -> "Interval":
        """Wilson's interval, which stays within 0 and 1."""
        centre = (events + z * z / 2) / (cases + z * z)
        margin = z * np.sqrt(max(events * (1 - events / cases), 0) + z * z / 4) / (cases + z * z)
        return cls(events / cases, float(centre - margin), float(centre + margin))

    def within(self, low: float, high: float) -> "Interval":
        return Interval(*np.clip([self.estimate, self.low, self.high], low, high).tolist())

    def less(self, other: "Interval", correlation: float) -> "Interval":
        """The difference, with limits recovered from each side's own (Zou and Donner's method)."""

        def margin(own: float, others: float) -> float:
            return float(np.sqrt(max(own**2 + others**2 - 2 * correlation * own * others, 0)))

        change = self.estimate - other.estimate
        below = margin(self.estimate - self.low, other.high - other.estimate)
        above = margin(self.high - self.estimate, other.estimate - other.low)
        return Interval(change, change - below, change + above)

    def logarithm(self) -> "Interval":
        return Interval(*np.log([self.estimate, self.low, self.high]).tolist())

    def ratio(self, times: float = 1) -> "Interval":
        """From logarithms to ratios."""
        with np.errstate(over="ignore"):
            return Interval(*np.exp(np.array([self.estimate, self.low, self.high]) * times).tolist())

    def probability(self) -> "Interval":
        """From log-odds to probabilities."""
        return Interval(*expit([self.estimate, self.low, self.high]).tolist())


@dataclass(frozen=True)
class ChiSquare:
    chi2: float
    df: int
    p_value: float

    @classmethod
    def of(cls, chi2: float, df: int) -> "ChiSquare":
        return cls(float(chi2), df, float(chdtrc(df, chi2)))
