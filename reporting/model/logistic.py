import numpy as np


def logistic(log_odds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The probability, p(1 - p), and the odds of the less likely outcome, all without overflow."""
    small_odds = np.exp(-np.abs(log_odds))
    large = 1 / (1 + small_odds)
    small = small_odds * large
    return np.where(log_odds > 0, large, small), small * large, small_odds


def line_sums(
    columns: np.ndarray, log_odds: np.ndarray, events: np.ndarray, mass: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """The log-likelihood, and its gradient and information along a few columns."""
    probability, variance, small_odds = logistic(log_odds)
    value = events @ log_odds - mass @ (np.maximum(log_odds, 0) + np.log1p(small_odds))
    return float(value), columns @ (events - mass * probability), columns * (mass * variance) @ columns.T
