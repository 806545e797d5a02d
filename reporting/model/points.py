"""Scorecard points, and the decision at a cutoff."""

import math
from dataclasses import dataclass

import numpy as np

from reporting.config.schema import Scorecard
from reporting.encode.design import Design
from reporting.model.model import Model

DECIMALS = 2


@dataclass(frozen=True)
class PointsScale:
    """Points fall by `double` each time that the event's odds double."""

    card: Scorecard

    @property
    def factor(self) -> float:
        return -self.card.double / math.log(2)

    def points(self, log_odds: np.ndarray) -> np.ndarray:
        return self.card.points + self.factor * (log_odds + math.log(self.card.odds))

    def log_odds(self, points: np.ndarray | float) -> np.ndarray:
        return (np.asarray(points) - self.card.points) / self.factor - math.log(self.card.odds)

    def base(self, model: Model) -> float:
        """For a case at every reference and median."""
        return float(self.rounded(self.points(np.array(model.coefficients[0]))))

    def rounded(self, points: np.ndarray) -> np.ndarray:
        """Halves go up, which every database can do alike."""
        return np.floor(points + 0.5) if self.card.round else points

    def of_rows(self, model: Model, design: Design, log_odds: np.ndarray) -> np.ndarray:
        """On a rounded card, each term's points are rounded before they are added, as a person would add them."""
        if not self.card.round:
            return self.points(log_odds)
        terms = (self.rounded(self.factor * model.log_odds(design, [term])) for term in model.encoding.terms[1:])
        return sum(terms, np.full(design.rows, self.base(model)))

    @property
    def highest_declined(self) -> float:
        """The most points that a declined case may show."""
        assert self.card.cutoff is not None
        return (math.ceil(round(self.card.cutoff * 10**DECIMALS, 6)) - 1) / 10**DECIMALS

    def shown(self, points: np.ndarray) -> np.ndarray:
        """To two decimals, but never rounded up to the cutoff."""
        shown = np.floor(points * 10**DECIMALS + 0.5) / 10**DECIMALS
        if self.card.cutoff is None:
            return shown
        return np.where(points < self.card.cutoff, np.minimum(shown, self.highest_declined), shown)
