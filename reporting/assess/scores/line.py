"""The calibration line: the intercept and slope that turn a model's log-odds into the true ones."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from reporting.load.sample import Sample
from reporting.model.logistic import line_sums, logistic

_MOST_STEPS = 50
_STEEPEST = 30  # Past this the outcomes are all but separated, and there is no line.


class Line(NamedTuple):
    intercept: float
    slope: float
    intercept_error: float
    slope_error: float


def intercept_for(rate: float, log_odds: np.ndarray, mass: np.ndarray) -> float:
    """What must be added to the log-odds for the mean probability to be the rate."""
    low, high = logit(rate) - log_odds.max() - 1, logit(rate) - log_odds.min() + 1
    return float(brentq(lambda shift: mass @ expit(log_odds + shift) / mass.sum() - rate, low, high, xtol=1e-13))


def level_line(sample: Sample, log_odds: np.ndarray) -> Line:
    """With the slope held at 1. The sample must have both outcomes."""
    intercept = intercept_for(sample.event_rate, log_odds, sample.mass)
    (error,) = _errors(sample, np.ones((1, len(sample))), log_odds + intercept)
    return Line(intercept, 1.0, error, 0.0)


def sloped_line(sample: Sample, log_odds: np.ndarray) -> Line | None:
    """By Newton's method. None where the scores are all alike, or part the outcomes perfectly."""
    columns = np.array([np.ones(len(sample)), log_odds])

    def at(line: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        return line_sums(columns, line @ columns, sample.event_mass, sample.mass)

    if not 0 < sample.event_rate < 1 or np.ptp(log_odds) < 1e-9:
        return None
    line = np.array([logit(sample.event_rate), 0.0])
    value, score, information = at(line)
    for _ in range(_MOST_STEPS):
        step = np.linalg.lstsq(information, score)[0]
        if np.abs(step).max() < 1e-7:
            line += step
            return Line(line[0], line[1], *_errors(sample, columns, line @ columns))
        while (further := at(line + step))[0] < value - 1e-9 * abs(value):
            step /= 2
        line = line + step
        value, score, information = further
        if abs(line[1]) * log_odds.std() > _STEEPEST:
            break
    return None


def _errors(sample: Sample, columns: np.ndarray, fitted: np.ndarray) -> list[float]:
    """Allowing for weights, and for clusters where they widen it."""
    probability, variance, _ = logistic(fitted)
    bread = np.linalg.pinv(columns * (sample.mass * variance) @ columns.T)
    variances = np.diag(bread @ (columns * (sample.squared_mass * variance) @ columns.T) @ bread)
    if sample.clusters is not None and sample.cluster_count > 1:
        residuals = sample.event_mass - sample.mass * probability
        by_cluster = bread @ [np.bincount(sample.clusters, column * residuals) for column in columns]
        variances = np.maximum(
            variances, (by_cluster**2).sum(axis=1) * sample.cluster_count / (sample.cluster_count - 1)
        )
    return np.sqrt(variances).tolist()
