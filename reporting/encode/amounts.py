"""What a number and its bins have in common: a cap, and values that are not amounts."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import pandas as pd

from reporting.core.names import MISSING, fold
from reporting.encode.codes import SPELLED_AS_CODES, is_out_of_place
from reporting.encode.distribution import band_positions
from reporting.encode.encoder import Encoder
from reporting.encode.values import Code, Value

Cap = tuple[float | None, float | None]
NO_CAP: Cap = (None, None)


class Amounts(Encoder):
    reads_numbers: ClassVar[bool] = True
    range: tuple[float, float]  # In development, before the cap and without codes.
    cap: Cap = NO_CAP
    has_blank_effect: bool = False
    codes: tuple[float, ...] = ()  # Each has an effect of its own.
    blank_codes: tuple[float, ...] = ()  # Too rare for that, so they count as blanks.
    unseen_codes: tuple[float, ...] = ()  # Listed in the config, but absent from development.
    finds_codes: bool = True  # False where the config says that there are none.

    @property
    def span(self) -> tuple[float, float]:
        """The range that the model saw."""
        low, high = capped(np.array(self.range), self.cap).tolist()
        return low, high

    @property
    def has_gaps(self) -> bool:
        return self.saw_blanks or bool(self.codes)

    def amounts(self, column: pd.Series) -> np.ndarray:
        """Before the cap. NaN for a blank or a code."""
        values = column.to_numpy(float)
        return without_codes(values, (*self.codes, *self.blank_codes, *self._new_codes(values)))

    def is_recorded(self, column: pd.Series) -> np.ndarray:
        return ~np.isnan(self.amounts(column))

    def is_new(self, column: pd.Series) -> np.ndarray:
        values = column.to_numpy(float)
        return np.isin(values, self._new_codes(values))

    def outside_development(self, column: pd.Series) -> dict[str, np.ndarray]:
        amounts = self.amounts(column)
        return {"below": amounts < self.range[0], "above": amounts > self.range[1]}

    def is_beyond(self, value: Value) -> bool:
        return isinstance(value, float) and not self.range[0] <= value <= self.range[1]

    def value_for(self, text: str) -> Value | None:
        number = float(pd.to_numeric(text, errors="coerce"))
        if fold(text) == MISSING or number in self.blank_codes:
            return self._value_of(math.nan)
        if number in self.codes:
            return Code(number)
        is_amount = math.isfinite(number) and number not in self.unseen_codes
        return self._value_of(number) if is_amount else self.named(text)

    @abstractmethod
    def _value_of(self, amount: float) -> Value | None:
        """NaN is a blank."""

    def new_codes(self, low: float = -math.inf, high: float = math.inf) -> list[float]:
        """Those that development lacked: listed in the config, or spelled as codes and far outside its range."""
        possible = (code for code in SPELLED_AS_CODES - {*self.codes, *self.blank_codes} if low <= code <= high)
        far = (code for code in possible if self.finds_codes and is_out_of_place(code, *self.range))
        return sorted({*self.unseen_codes, *far})

    def _new_codes(self, values: np.ndarray) -> list[float]:
        return self.new_codes(np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf))

    def _places_among(self, edges: Sequence[float], column: pd.Series) -> np.ndarray:
        """Each row's place among the bands followed by the codes, or BLANK."""
        positions = band_positions(capped(self.amounts(column), self.cap), edges)
        for place, code in enumerate(self.codes, len(edges) + 1):
            positions[column.to_numpy(float) == code] = place
        return positions


def without_codes(values: np.ndarray, codes: Sequence[float]) -> np.ndarray:
    return np.where(np.isin(values, codes), np.nan, values) if codes else values


def capped(values: np.ndarray, cap: Cap) -> np.ndarray:
    return values if cap == NO_CAP else np.clip(values, *cap)
