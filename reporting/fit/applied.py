"""A model on the rows that it is reported on, wherever its coefficients came from."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from reporting.config.schema import Estimation
from reporting.encode.design import Design
from reporting.encode.encoding import Encoding
from reporting.fit.redundancy import Redundancy, gram_of
from reporting.load.sample import Sample
from reporting.model.model import Model


class Estimate(NamedTuple):
    """A contrast on the log-odds scale."""

    value: float
    error: float
    low: float
    high: float
    p_value: float

    def widened(self, z: float) -> "Estimate":
        return self._replace(
            low=min(self.low, self.value - z * self.error), high=max(self.high, self.value + z * self.error)
        )


@dataclass(frozen=True)
class Applied:
    """By itself it is a supplied model, whose errors are unknown. A `Fit` knows them."""

    design: Design
    coefficients: np.ndarray  # With any correction for the population rate.
    covariance: np.ndarray
    options: Estimation
    gram: np.ndarray
    redundancy: Redundancy

    @staticmethod
    def supplied(design: Design, sample: Sample, coefficients: np.ndarray, options: Estimation) -> "Applied":
        width = design.encoding.width
        unknown = np.full((width, width), np.nan)
        every_column = Redundancy(np.arange(width), {})
        return Applied(design, coefficients, unknown, options, gram_of(design, sample.mass), every_column)

    @property
    def method(self) -> str:
        return "supplied"

    @property
    def encoding(self) -> Encoding:
        return self.design.encoding

    @cached_property
    def model(self) -> Model:
        """All that scoring needs, and none of the rows."""
        return Model(
            encoding=self.encoding,
            coefficients=tuple(self.coefficients.tolist()),
            column_means=tuple(self.column_means.tolist()),
        )

    @property
    def parameters(self) -> int:
        return len(self.redundancy.kept)

    @property
    def column_means(self) -> np.ndarray:
        return self.gram[0] / self.gram[0, 0]

    @cached_property
    def z(self) -> float:
        return float(ndtri(0.5 + self.options.confidence / 2))

    @cached_property
    def is_kept(self) -> np.ndarray:
        return np.isin(np.arange(self.encoding.width), self.redundancy.kept)

    def has_slope(self, name: str) -> bool:
        """Whether the predictor is a number whose own line could be estimated."""
        return name in self.encoding.numbers and bool(self.is_kept[self.encoding.main_term(name).columns.start])

    def is_separated(self, contrast: np.ndarray) -> bool:
        return False

    def is_profiled(self, contrast: np.ndarray) -> bool:
        return False

    def wald(self, contrast: np.ndarray) -> Estimate:
        at = np.flatnonzero(contrast)
        value = float(contrast @ self.coefficients)
        error = float(np.sqrt(max(contrast[at] @ self.covariance[np.ix_(at, at)] @ contrast[at], 0)))
        p_value = float(2 * ndtr(-abs(value) / error)) if error else 1.0
        return Estimate(value, error, value - self.z * error, value + self.z * error, p_value)

    def estimate(self, contrast: np.ndarray) -> Estimate:
        return self.wald(contrast)
