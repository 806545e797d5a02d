"""What a number and its bins have in common: a cap, and values that are not amounts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reporting.encode.distribution import band_positions
from reporting.encode.encoder import Encoder

Cap = tuple[float | None, float | None]
NO_CAP: Cap = (None, None)


class Amounts(Encoder):
    range: tuple[float, float]  # In development, before the cap and without codes.
    cap: Cap = NO_CAP
    has_blank_effect: bool = False
    codes: tuple[float, ...] = ()  # Each has an effect of its own.
    blank_codes: tuple[float, ...] = ()  # Too rare for that, so they count as blanks.
    unseen_codes: tuple[float, ...] = ()  # Listed in the config, but absent from development.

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
        return without_codes(column.to_numpy(float), (*self.codes, *self.blank_codes, *self.unseen_codes))

    def is_recorded(self, column: pd.Series) -> np.ndarray:
        return ~np.isnan(self.amounts(column))

    def is_new(self, column: pd.Series) -> np.ndarray:
        return np.isin(column.to_numpy(float), self.unseen_codes)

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
