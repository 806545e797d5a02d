"""A wide likelihood seen along a few directions, so that a profile needs no new matrix of its full width."""

from collections.abc import Callable

import numpy as np

from reporting.fit.likelihood import Likelihood, Sums
from reporting.model.logistic import line_sums, logistic

_MOST_DIRECTIONS = 60
_SETTLED = 1e-8  # The log-likelihood that a further direction could gain, roughly.


class Span:
    """Its coefficients are moves from the top, in standard errors. The first alone changes the contrast."""

    firth = False

    def __init__(self, likelihood: Likelihood, top: Sums, contrast: np.ndarray) -> None:
        self._likelihood = likelihood
        self._top = top
        self._pulled = np.empty((0, len(contrast))) if likelihood.pulled is None else likelihood.pulled
        # Each penalised contrast is one more case, with half an event.
        self._events = np.append(likelihood.events, np.full(len(self._pulled), 0.5))
        self._mass = np.append(likelihood.mass, np.ones(len(self._pulled)))
        self._log_odds = self._moved(top.coefficients)
        along = top.solve(contrast)
        self.error = float(np.sqrt(contrast @ along))
        self._directions = along[None] / self.error
        self._columns = self._moved(self._directions[0])[None]

    @property
    def origin(self) -> np.ndarray:
        return np.zeros(len(self._directions))

    def at(self, coefficients: np.ndarray) -> Sums:
        log_odds = self._log_odds + coefficients @ self._columns
        value, score, curvature = line_sums(self._columns, log_odds, self._events, self._mass)
        return Sums(coefficients, value, curvature, value, score, curvature)

    def settled(self, search: Callable[[], np.ndarray | None]) -> np.ndarray | None:
        """Repeats a search, each time adding the direction in which the whole likelihood still rises."""
        while (point := search()) is not None:
            score = self._whole_score(point)
            step = self._top.solve(score) - self._directions @ score @ self._directions
            if step @ score < _SETTLED or len(self._directions) == _MOST_DIRECTIONS:
                break
            step /= np.sqrt(step @ score)
            self._directions = np.vstack([self._directions, step])
            self._columns = np.vstack([self._columns, self._moved(step)])
        return point

    def _whole_score(self, point: np.ndarray) -> np.ndarray:
        design = self._likelihood.design
        residuals = self._events - self._mass * logistic(self._log_odds + point @ self._columns)[0]
        own, penalty = np.split(residuals, [design.rows])
        (score,) = design.summed(lambda part, rows: (part.block().sums(own[rows]),))
        return score[self._likelihood.kept] + penalty @ self._pulled

    def _moved(self, direction: np.ndarray) -> np.ndarray:
        rows = self._likelihood.design.log_odds(self._likelihood.expanded(direction))
        return np.append(rows, self._pulled @ direction)
