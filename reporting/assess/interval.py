from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, expit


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
