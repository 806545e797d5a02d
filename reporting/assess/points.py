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


def contributions(design: Design, coefficients: np.ndarray, means: np.ndarray) -> np.ndarray:
    """For each predictor and row, the log-odds less what they would be with that predictor at its average."""
    encoding = design.encoding
    position = {name: index for index, name in enumerate(encoding.by_name)}
    added = np.zeros((len(position), design.rows))
    for term in encoding.terms[1:]:
        own = coefficients[term.columns]
        value = design.factor(term).dot(own)
        if len(term.predictors) == 1:
            added[position[term.predictors[0]]] += value - means[term.columns] @ own
            continue
        table = own.reshape(encoding[term.predictors[0]].width, -1)
        for (name, partner), oriented in ((term.predictors, table), (term.predictors[::-1], table.T)):
            added[position[name]] += value - design.factors[partner].dot(
                means[encoding.main_term(name).columns] @ oriented
            )
    return added
