"""A number that enters as a line, a logarithm or a spline."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from reporting.core.names import MISSING, fold
from reporting.encode.amounts import Amounts, capped
from reporting.encode.distribution import round_step
from reporting.encode.encoder import Contrast, Stated, with_blank_and_new
from reporting.encode.factors import Indicators, Numbers
from reporting.encode.values import Code, Level, Shift, Value, bands_between, key_of


class Number(Amounts):
    """Its columns are scaled, and are zero at the median, so that any units fit equally well.

    A blank or a code takes the median, and its own effect from `markers`.
    """

    kind: Literal["number"] = "number"
    median: float
    quartiles: tuple[float, float]
    scale: float
    log: bool = False
    knots: tuple[float, ...] = ()  # After the logarithm.
    fill: float | None = None  # What a supplied model takes a blank or a code for, in place of the median.

    @property
    def stand_in(self) -> float:
        return self.median if self.fill is None else self.fill

    @property
    def width(self) -> int:
        return max(len(self.knots) - 1, 1)

    @property
    def columns(self) -> Sequence[int]:
        return range(self.width)

    @property
    def shape(self) -> Literal["spline", "log", "line"]:
        return "spline" if self.knots else "log" if self.log else "line"

    @cached_property
    def markers(self) -> Sequence[Level]:
        return [*([MISSING] if self.has_blank_effect else []), *map(Code, self.codes)]

    @property
    def affine(self) -> tuple[float, np.ndarray]:
        return 1 / self.scale, -self.centre / self.scale

    @property
    def contrast(self) -> Contrast:
        return "span" if self.knots else "doubling" if self.log else "step"

    def compared(self, asked: tuple[float, float] | None) -> Sequence[tuple[Value | None, Value | None]]:
        if not self.knots:
            return [(None, None)]
        return [asked or (self.quartiles if len(set(self.quartiles)) == 2 else self.span)]

    def typical_values(self, asked: Sequence[float]) -> Sequence[Value]:
        quartiles = sorted({self.quartiles[0], self.median, self.quartiles[1]})
        if asked or len(quartiles) > 1:
            return asked or quartiles
        # Most cases share one value, so a typical step away from it is stated too.
        step = round_step(self.scale)
        low, high = self.span
        return sorted({self.median, min(self.median + step, high) if self.median < high else max(high - step, low)})

    def direction(self, start: Value, end: Value) -> int:
        return int(np.sign(end - start)) if isinstance(start, int | float) and isinstance(end, int | float) else 0

    def _value_of(self, amount: float) -> Value | None:
        return MISSING if np.isnan(amount) else None if self.log and amount <= 0 else amount

    def factor(self, column: pd.Series) -> Numbers:
        return self.columns_at(self.transformed(self.amounts(column)))

    def stated(self, values: Sequence[Stated]) -> Numbers:
        known = [self.median if value is None or isinstance(value, Shift) else value for value in values]
        numbers = np.array([value if isinstance(value, int | float) else np.nan for value in known], dtype=float)
        shifts = np.array([value.by if isinstance(value, Shift) else 0.0 for value in values])
        return Numbers(self.columns_at(self.transformed(numbers)).values + shifts / self.scale)

    def marked(self, column: pd.Series) -> Indicators:
        codes = np.zeros(len(column), dtype=np.int16)
        for place, marker in enumerate(self.markers, 1):
            # A code is blank among the amounts too, so the codes come second and overwrite it.
            rows = column.to_numpy(float) == marker.number if isinstance(marker, Code) else ~self.is_recorded(column)
            codes[rows] = place
        return Indicators(codes, len(self.markers))

    def banded(self, column: pd.Series, edges: Sequence[float]) -> tuple[list[Level], np.ndarray]:
        return with_blank_and_new([*bands_between(edges), *map(Code, self.codes)], self._places_among(edges, column))

    def named(self, text: str) -> Level | None:
        return next((marker for marker in self.markers if fold(key_of(marker)) == fold(text)), None)

    def recorded_means(self, means: np.ndarray, marker_means: np.ndarray) -> np.ndarray:
        filled = self.stated([MISSING]).values[:, 0] * marker_means.sum()
        return (means - filled) / (1 - marker_means.sum())

    def transformed(self, amounts: np.ndarray) -> np.ndarray:
        """Capped, filled and, if need be, logged."""
        amounts = capped(amounts, self.cap)
        if np.isnan(amounts).any():
            amounts = np.where(np.isnan(amounts), self.stand_in, amounts)
        return np.log(np.where(amounts > 0, amounts, self.span[0])) if self.log else amounts

    def columns_at(self, transformed: np.ndarray) -> Numbers:
        columns = self.basis(transformed) - self.centre[:, None]
        columns /= self.scale
        return Numbers(columns)

    def basis(self, values: np.ndarray) -> np.ndarray:
        """The values, then Harrell's restricted cubic terms."""
        if not self.knots:
            return values[None]
        *inner, before, last = self.knots

        # Beyond the last knot the cubes cancel to a line. That is worked out as one, or far values would lose digits.
        within = np.minimum(values, last)
        beyond = values - within

        def cubed(knot: float) -> np.ndarray:
            past = np.maximum(within - knot, 0)
            return past * past * past

        past_before = cubed(before) / (last - before)
        terms = (cubed(knot) + (last - knot) * (3 * (before - knot) * beyond - past_before) for knot in inner)
        return np.array([values, *(term / (last - self.knots[0]) ** 2 for term in terms)])

    @property
    def centre(self) -> np.ndarray:
        return self.basis(self.transformed(np.array([self.median])))[:, 0]
