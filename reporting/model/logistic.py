import numpy as np


def logistic(log_odds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The probability, p(1 - p), and the odds of the less likely outcome, all without overflow."""
    small_odds = np.exp(-np.abs(log_odds))
    large = 1 / (1 + small_odds)
    small = small_odds * large
    return np.where(log_odds > 0, large, small), small * large, small_odds
