"""The logistic likelihood as sums over blocks, and its maximisation by statsmodels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from scipy import linalg
from statsmodels.base.optimizer import Optimizer

from reporting.encode.design import Design
from reporting.model.logistic import logistic


@dataclass(frozen=True)
class Sums:
    """The likelihood at some coefficients. `value`, `score` and `curvature` include any penalty."""

    coefficients: np.ndarray
    log_likelihood: float
    information: np.ndarray
    value: float
    score: np.ndarray
    curvature: np.ndarray

    @cached_property
    def _root(self) -> Any:
        return linalg.cho_factor(self.curvature)

    def solve(self, vector: np.ndarray) -> np.ndarray:
        return linalg.cho_solve(self._root, vector, check_finite=False)


class Surface(Protocol):
    """A likelihood, whole or seen along a few directions."""

    @property
    def firth(self) -> bool: ...

    def at(self, coefficients: np.ndarray) -> Sums: ...


@dataclass(frozen=True)
class Likelihood:
    design: Design
    events: np.ndarray
    mass: np.ndarray
    kept: np.ndarray  # The design's columns that can be estimated. Coefficients here are for these alone.
    firth: bool = False
    # The log-F(1,1) penalty: one row for each contrast of the kept columns whose odds ratio is pulled towards 1.
    pulled: np.ndarray | None = None
    ridge: float = 0.0

    def expanded(self, values: np.ndarray) -> np.ndarray:
        """A vector or matrix over all the design's columns, with zeros for the rest."""
        full = np.zeros((self.design.encoding.width,) * values.ndim)
        full[np.ix_(*[self.kept] * values.ndim)] = values
        return full

    def at(self, coefficients: np.ndarray) -> Sums:
        full = self.expanded(coefficients)
        square = np.ix_(self.kept, self.kept)

        def plain(part: Design, rows: slice) -> tuple[Any, ...]:
            block = part.block()
            events = self.events[rows]
            mass = self.mass[rows]
            log_odds = block.dot(full)
            probability, variance, small_odds = logistic(log_odds)
            value = (events * log_odds - mass * (np.maximum(log_odds, 0) + np.log1p(small_odds))).sum()
            return value, block.sums(events - mass * probability), block.gram(mass * variance)

        log_likelihood, score, information = self.design.summed(plain)
        score = score[self.kept]
        information = information[square]
        value = log_likelihood
        curvature = information
        if self.ridge:
            value -= self.ridge * coefficients @ coefficients / 2
            curvature = information + self.ridge * np.eye(len(score))
            score = score - self.ridge * coefficients
        if self.pulled is not None:
            # As if each contrast were one more case, with half an event.
            log_odds = self.pulled @ coefficients
            probability, variance, small_odds = logistic(log_odds)
            value -= np.sum(np.abs(log_odds) / 2 + np.log1p(small_odds) - np.log(2))
            score = score + (0.5 - probability) @ self.pulled
            curvature = curvature + self.pulled.T * variance @ self.pulled
        if self.firth:
            try:
                inverse, log_determinant = inverted(information)
            except (linalg.LinAlgError, ValueError):
                return Sums(coefficients, log_likelihood, information, -1e300, score, np.eye(len(score)))
            inverse = self.expanded(inverse)

            def penalty(part: Design, rows: slice) -> tuple[Any, ...]:
                block = part.block()
                probability, variance, _ = logistic(block.dot(full))
                leverage = np.maximum(self.mass[rows] * variance * block.quadratic(inverse), 0)
                return block.sums(leverage * (0.5 - probability)), block.gram(leverage * variance)

            push, bend = self.design.summed(penalty)
            value = value + log_determinant / 2
            score = score + push[self.kept]
            curvature = information + bend[square]
        return Sums(coefficients, float(log_likelihood), information, float(value), score, curvature)


def inverted(matrix: np.ndarray) -> tuple[np.ndarray, float]:
    """The inverse and log-determinant of a positive definite matrix."""
    root = linalg.cholesky(matrix, lower=True)
    lower = linalg.lapack.dpotri(root, lower=True)[0]
    return lower + np.tril(lower, -1).T, 2 * float(np.log(np.diag(root)).sum())


class _Objective:
    """What the optimiser minimises. Its parameters are moves from `start`, along any `directions`."""

    def __init__(self, likelihood: Surface, start: np.ndarray, directions: np.ndarray | None) -> None:
        self.likelihood = likelihood
        self.start = start
        self.directions = directions
        self._latest: dict[bytes, Sums] = {}

    def sums(self, params: np.ndarray) -> Sums:
        # One pass gives the value, gradient and Hessian, which the optimiser asks for one by one.
        if params.tobytes() not in self._latest:
            move = params if self.directions is None else self.directions @ params
            self._latest = dict(list(self._latest.items())[-1:]) | {
                params.tobytes(): self.likelihood.at(self.start + move)
            }
        return self._latest[params.tobytes()]

    def value(self, params: np.ndarray) -> float:
        return -self.sums(params).value

    def gradient(self, params: np.ndarray) -> np.ndarray:
        score = self.sums(params).score
        return -score if self.directions is None else -score @ self.directions

    def hessian(self, params: np.ndarray) -> np.ndarray:
        curvature = self.sums(params).curvature
        return curvature if self.directions is None else self.directions.T @ curvature @ self.directions

    def minimised(
        self, params: np.ndarray, method: str, steps: int, callback: Any = None, **options: Any
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """By the optimiser behind statsmodels' `fit`, whose model classes take a third of a second to load."""
        found, details, _ = Optimizer()._fit(
            self.value, self.gradient, params, (), options, self.hessian, method, steps, disp=False, callback=callback
        )
        return found, details


def maximised(
    likelihood: Surface,
    start: np.ndarray,
    directions: np.ndarray | None = None,
    patience: int = 300,
    tolerance: float | None = None,
) -> Sums | None:
    """None if the estimates did not converge."""
    objective = _Objective(likelihood, start, directions)
    # Newton's steps shrink quadratically, but only linearly under Firth's penalty, whose curvature is approximate.
    tolerance = tolerance or (1e-7 if likelihood.firth else 1e-5)
    origin = np.zeros(len(start) if directions is None else directions.shape[1])
    steps = patience * 10 if likelihood.firth else min(patience // 3, 25)

    def stop_near_the_top(params: np.ndarray) -> None:
        gradient = objective.gradient(params)
        root, failed = linalg.lapack.dpotrf(objective.hessian(params))
        if not failed and gradient @ linalg.cho_solve((root, False), gradient, check_finite=False) < 1e-3:
            raise StopIteration

    try:
        with np.errstate(all="ignore"):
            # A trust region is safe from any start; Newton's method then converges where rounding would stall it.
            near, first = objective.minimised(
                origin, "minimize", patience, stop_near_the_top, min_method="trust-exact", initial_trust_radius=8.0
            )
            top, second = objective.minimised(near, "newton", steps, tol=tolerance, ridge_factor=0)
            np.linalg.solve(objective.hessian(top), top)  # A flat top is no answer.
    except (np.linalg.LinAlgError, ValueError):
        return None
    sums = objective.sums(top)
    converged = second["converged"] and np.isfinite(top).all() and sums.value > -1e299
    return sums if converged and sums.value >= -first["fopt"] - 1e-6 - 1e-9 * abs(sums.value) else None
