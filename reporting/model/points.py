"""Scorecard points."""

import math
from dataclasses import dataclass

import numpy as np

from reporting.config.schema import Scorecard


@dataclass(frozen=True)
class PointsScale:
    """Points fall by `double` each time that the event's odds double."""

    card: Scorecard

    @property
    def factor(self) -> float:
        return -self.card.double / math.log(2)

    def points(self, log_odds: np.ndarray) -> np.ndarray:
        return self.card.points + self.factor * (log_odds + math.log(self.card.odds))
