"""A column cut into a few dozen pieces. Every shape that it could take is then a small table with a row for each."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reporting.config.schema import Predictor, Trend
from reporting.encode.binning import EXPECTED_TRENDS
from reporting.select.gains import Gains, Rules

_SHAPING_KEYS = ("type", "per", "cap", "transform", "spline", "bins", "groups", "order", "reference", "levels", "at")
MARKER_COST = 1.0  # In deviance. Blanks and codes come with a predictor, so they pay only what noise would gain.


@dataclass(frozen=True, eq=False)
class Shape:
    keys: dict[str, Any]  # What a config would say.
    columns: np.ndarray  # Pieces by columns. These enter its interactions too.
    extra_cost: float = 0  # In deviance, for having been picked among many like it.
    markers: np.ndarray | None = None  # The columns of a number's blanks and codes.
    unpriced: int = 0  # Of `columns`, the last ones that are blanks and codes.
    comparisons: int = 1  # How many effects it takes to describe.
    levels: np.ndarray | None = None  # Each piece's level or bin, where the shape has those.
    typical_values: int = 3  # How many times over the effects of a partner are stated.

    @property
    def width(self) -> int:
        return self.columns.shape[1]

    def cost(self, rules: Rules) -> float:
        markers = self.all_columns.shape[1] - self.width + self.unpriced
        return rules.column_cost * (self.width - self.unpriced) + MARKER_COST * markers + self.extra_cost

    def has_pure_level(self, outcomes: np.ndarray) -> bool:
        """Whether a bin or group lacks an outcome, and so has no finite odds ratio. Blanks and codes are no choice."""
        if self.levels is None:
            return False
        chosen = self.width + 1 - self.unpriced
        return not all(np.bincount(self.levels, side)[:chosen].all() for side in outcomes)

    @property
    def all_columns(self) -> np.ndarray:
        return self.columns if self.markers is None else np.hstack([self.columns, self.markers])


class Proposal(NamedTuple):
    shape: Shape
    gain: float  # Beyond its cost, as the score test has it.


@dataclass(eq=False)
class Pieces(ABC):
    name: str
    options: Predictor
    is_kept: bool  # The config lists it, so it stays whatever it adds.
    count: int = field(init=False)
    ordered: int = field(init=False)  # How many pieces, from the first, run from low to high.
    codes: np.ndarray = field(init=False)  # Each development row's piece.
    cases: np.ndarray = field(init=False)  # In each piece.

    @abstractmethod
    def codes_of(self, column: pd.Series) -> np.ndarray: ...

    @abstractmethod
    def proposals(self, gains: Gains, outcomes: np.ndarray, rules: Rules) -> list[Proposal]:
        """The best shape of each family, with the best first. `outcomes` counts each piece's events and others."""

    @property
    @abstractmethod
    def plainest_shape(self) -> Shape:
        """For a predictor that must stay, though no shape is allowed."""

    @cached_property
    def expected(self) -> Trend | None:
        return EXPECTED_TRENDS.get(self.options.expect)

    def _count_rows(self, column: pd.Series, cases: np.ndarray) -> None:
        self.codes = self.codes_of(column).astype(np.min_scalar_type(self.count))
        self.cases = np.bincount(self.codes, cases, self.count)


def has_own_shape(options: Predictor) -> bool:
    return any(getattr(options, key) for key in _SHAPING_KEYS)


def leaves_enough(below: np.ndarray, taken: list[int], fewest: np.ndarray | int) -> np.ndarray:
    """Which further cuts would leave so many on both sides. Each row of `below` is a running count, from 0."""
    ends = below[:, [0, *(cut + 1 for cut in taken), -1]]
    return (np.abs(below[:, 1:-1, None] - ends[:, None]).min(axis=2) >= fewest).all(axis=0)


def whitened(columns: np.ndarray, cases: np.ndarray) -> np.ndarray:
    """The same span in centred, unrelated columns of one size, for single precision. A line keeps its sign."""
    shares = cases / cases.sum()
    centred = columns - shares @ columns
    centred /= np.maximum(np.sqrt(shares @ centred**2), 1e-300)
    if centred.shape[1] == 1:
        return centred
    sizes, directions = np.linalg.eigh(centred.T * shares @ centred)
    return centred @ directions / np.sqrt(np.where(sizes > 1e-10, sizes, np.inf))
