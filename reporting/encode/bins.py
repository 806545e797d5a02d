"""A number cut into bands."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from reporting.config.schema import Trend
from reporting.core.names import MISSING
from reporting.encode.amounts import Amounts
from reporting.encode.encoder import Stepped
from reporting.encode.values import Band, Code, Level, Value, bands_between


class Bins(Amounts, Stepped):
    kind: Literal["bins"] = "bins"
    edges: tuple[float, ...]
    reference_at: int = 0  # A place in `steps`.
    typical_at: int  # The band that holds the median.
    cuts_tried: int = 0  # Where the outcome chose the edges, how many it chose among.
    trend: Trend | None = None  # How risk must run across the bands.

    @cached_property
    def bands(self) -> list[Band]:
        return bands_between(self.edges)

    @cached_property
    def steps(self) -> Sequence[Level]:
        return [*self.bands, *map(Code, self.codes), *([MISSING] if self.has_blank_effect else [])]

    @property
    def base(self) -> Level:
        return self.steps[self.reference_at]

    @property
    def stand_ins(self) -> tuple[Level, Level]:
        typical = self.bands[self.typical_at]
        return typical, MISSING if self.has_blank_effect else typical

    @property
    def is_searched(self) -> bool:
        return self.cuts_tried > 0

    def without_edges(self, places: Collection[int]) -> "Bins":
        """With the bands on each side of those edges merged."""

        def place_after(step: int) -> int:
            return step - sum(place < step for place in places)

        edges = tuple(edge for place, edge in enumerate(self.edges) if place not in places)
        moved = {
            "edges": edges,
            "reference_at": place_after(self.reference_at),
            "typical_at": place_after(self.typical_at),
        }
        return Bins.model_validate(self.model_dump() | moved | {"cuts_tried": self.cuts_tried or len(self.edges)})

    def positions(self, column: pd.Series) -> np.ndarray:
        return self._places_among(self.edges, column)

    def _value_of(self, amount: float) -> Value | None:
        return [*self.steps, *self.stand_ins][self.positions(pd.Series([amount]))[0]]
