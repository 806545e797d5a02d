"""What is done with a score: its grade, and whether the case is accepted."""

from collections.abc import Mapping

import numpy as np
from scipy.special import logit

from reporting.config.schema import Scorecard
from reporting.encode.design import Design
from reporting.encode.distribution import band_positions
from reporting.model.model import Model
from reporting.model.points import PointsScale

ROUNDING = 1e-9  # A probability that equals the threshold but for this much in log-odds is at it, and so is flagged.


def grade_edges(grades: Mapping[str, float]) -> list[float]:
    """In log-odds, where each grade but the first starts."""
    return logit(list(grades.values())[:-1]).tolist()


def grade_places(grades: Mapping[str, float], log_odds: np.ndarray) -> np.ndarray:
    return band_positions(log_odds, grade_edges(grades))


def accepted(
    model: Model, design: Design, log_odds: np.ndarray, card: Scorecard | None, threshold: float
) -> np.ndarray:
    """By the card's cutoff if it has one, and otherwise where the case is not flagged."""
    if card and card.cutoff is not None:
        return PointsScale(card).of_rows(model, design, log_odds) >= card.cutoff
    return log_odds < logit(threshold) - ROUNDING
