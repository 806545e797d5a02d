"""Scorecard points, and what each predictor adds to a case's risk."""

import math
from dataclasses import dataclass

import numpy as np

from reporting.config.schema import Scorecard
from reporting.encode.design import Design


@dataclass(frozen=True)
class PointsScale:
    """Points fall by `double` each time that the event's odds double."""

    card: Scorecard

    @property
    def factor(self) -> float:
        return -self.card.double / math.log(2)

    def points(self, log_odds: np.ndarray) -> np.ndarray:
        return self.card.points + self.factor * (log_odds + math.log(self.card.odds))


def contribution(design: Design, coefficients: np.ndarray, name: str, means: np.ndarray) -> np.ndarray:
    """Each row's log-odds, less what they would be with this predictor at its average among recorded values.

    Blanks and codes stay out of that average. If they were safe, every recorded value would otherwise look risky.
    """
    encoding = design.encoding
    average = encoding.recorded_means(name, means)
    added = np.zeros(design.rows)
    for term in (term for term in encoding.terms if name in term.predictors):
        own = coefficients[term.columns]
        added += design.factor(term).dot(own)
        if len(term.predictors) == 2:
            first, second = term.predictors
            table = own.reshape(encoding[first].width, -1)
            added -= (
                design.factors[second].dot(average @ table)
                if name == first
                else design.factors[first].dot(table @ average)
            )
        elif not term.is_marker:
            added -= average @ own
    return added
