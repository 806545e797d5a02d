"""A predictor's columns in the design, held compactly."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Indicators:
    """One column for each level but the reference, which has code 0."""

    codes: np.ndarray
    width: int

    def __getitem__(self, rows: slice | np.ndarray) -> "Indicators":
        return Indicators(self.codes[rows], self.width)

    def columns(self) -> np.ndarray:
        return self.codes == np.arange(1, self.width + 1, dtype=self.codes.dtype)[:, None]

    def entries(self) -> tuple[np.ndarray, np.ndarray]:
        """The column and the value of each row's possibly non-zero cells."""
        return np.maximum(self.codes.astype(np.int32) - 1, 0)[None], (self.codes > 0)[None]

    def dot(self, coefficients: np.ndarray) -> np.ndarray:
        return np.append(0.0, coefficients).take(self.codes)


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray  # Columns by rows.

    @property
    def width(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: slice | np.ndarray) -> "Numbers":
        return Numbers(self.values[:, rows])

    def columns(self) -> np.ndarray:
        return self.values

    def entries(self) -> tuple[np.ndarray, np.ndarray]:
        return np.broadcast_to(np.arange(self.width, dtype=np.int32)[:, None], self.values.shape), self.values

    def dot(self, coefficients: np.ndarray) -> np.ndarray:
        # Not a matrix product, whose rounding varies by row and would break ties between equal cases.
        total = self.values[0] * coefficients[0]
        for column, coefficient in zip(self.values[1:], coefficients[1:], strict=True):
            total += column * coefficient
        return total


@dataclass(frozen=True)
class Product:
    """An interaction: every column of one factor times every column of the other."""

    first: Indicators | Numbers
    second: Indicators | Numbers

    def columns(self) -> np.ndarray:
        return _paired(self.first.columns()[:, None] * self.second.columns())

    def entries(self) -> tuple[np.ndarray, np.ndarray]:
        (first_at, first) = self.first.entries()
        (second_at, second) = self.second.entries()
        return _paired(first_at[:, None] * self.second.width + second_at), _paired(first[:, None] * second)

    def dot(self, coefficients: np.ndarray) -> np.ndarray:
        at, values = self.entries()
        return (coefficients[at] * values).sum(axis=0)


Factor = Indicators | Numbers


def _paired(cube: np.ndarray) -> np.ndarray:
    return cube.reshape(cube.shape[0] * cube.shape[1], cube.shape[2])
