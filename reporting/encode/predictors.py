"""What is remembered about each predictor, and how it turns values into design columns."""

from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from reporting.config.names import MISSING, fold
from reporting.config.record import Record
from reporting.encode.distribution import band_positions
from reporting.encode.factors import Indicators, Numbers
from reporting.load.levels import FLAGS, as_levels, flag_levels

BLANKS_FOR_AN_EFFECT = 20
UNSEEN, BLANK = -2, -1  # Positions that index the last two entries of a list of levels followed by their stand-ins.
Cap = tuple[float | None, float | None]


class Category(Record):
    """Levels, a flag, or a number cut into bins."""

    kind: Literal["category"] = "category"
    name: str
    levels: tuple[str, ...]
    reference: str
    blank_level: str
    unseen_level: str
    members: dict[str, str] = Field(
        default_factory=dict
    )  # Folded values that were grouped or pooled, and their levels.
    edges: tuple[float, ...] = ()
    cap: Cap = (None, None)
    range: tuple[float, float] | None = None

    @property
    def width(self) -> int:
        return len(self.levels) - 1

    @property
    def contrasted(self) -> list[str]:
        """The levels that have a column, in the columns' order."""
        return [level for level in self.levels if level != self.reference]

    @cached_property
    def is_flag(self) -> bool:
        return flag_levels([level for level in self.levels if level != MISSING]) is not None

    @cached_property
    def lookup(self) -> dict[str, int]:
        position = {level: index for index, level in enumerate(self.levels)}
        known = {fold(level): index for level, index in position.items()}
        flag = flag_levels([level for level in self.levels if level != MISSING]) or ()
        synonyms = {pair[side]: known[name] for side, name in enumerate(flag) if name in known for pair in FLAGS}
        return synonyms | known | {value: position[level] for value, level in self.members.items()}

    def positions(self, column: pd.Series) -> np.ndarray:
        """Each row's place in `levels`; or else BLANK, or UNSEEN for a level that development lacked."""
        if self.range:
            return band_positions(capped(column.to_numpy(float), self.cap), self.edges)
        levels = as_levels(column)
        found = [self.lookup.get(fold(name), UNSEEN) for name in levels.categories]
        return np.array([*found, BLANK], dtype=np.int16).take(levels.codes)

    def filled(self, positions: np.ndarray) -> np.ndarray:
        """Positions with blanks and unseen levels given their stand-ins."""
        stand_ins = [self.levels.index(self.unseen_level), self.levels.index(self.blank_level)]
        return np.array([*range(len(self.levels)), *stand_ins], dtype=np.int16).take(positions)

    def factor(self, positions: np.ndarray) -> Indicators:
        reference = self.levels.index(self.reference)
        codes = self.filled(np.array([*range(len(self.levels)), UNSEEN, BLANK]))
        codes = np.where(codes == reference, 0, codes + (codes < reference))
        return Indicators(codes.astype(np.int8 if self.width < 127 else np.int16).take(positions), self.width)


class Number(Record):
    """Its columns are scaled, and are zero at the median, so that any units fit equally well."""

    kind: Literal["number"] = "number"
    name: str
    median: float
    quartiles: tuple[float, float]
    range: tuple[float, float]  # Before the cap.
    scale: float
    cap: Cap = (None, None)
    log: bool = False
    knots: tuple[float, ...] = ()  # After the logarithm.
    has_blank_effect: bool = False

    @property
    def width(self) -> int:
        return max(len(self.knots) - 1, 1)

    @property
    def span(self) -> tuple[float, float]:
        """The range that the model saw."""
        low, high = capped(np.array(self.range), self.cap).tolist()
        return low, high

    def transformed(self, values: np.ndarray) -> np.ndarray:
        values = capped(values, self.cap)
        if np.isnan(values).any():
            values = np.where(np.isnan(values), self.median, values)
        return np.log(np.where(values > 0, values, self.span[0])) if self.log else values

    def factor(self, values: np.ndarray) -> Numbers:
        columns = self.basis(self.transformed(values)) - self.centre[:, None]
        columns /= self.scale
        return Numbers(columns)

    @property
    def centre(self) -> np.ndarray:
        return self.basis(self.transformed(np.array([self.median])))[:, 0]

    def basis(self, values: np.ndarray) -> np.ndarray:
        """The values, then Harrell's restricted cubic terms."""
        if not self.knots:
            return values[None]
        *inner, before, last = self.knots

        def cubed(knot: float) -> np.ndarray:
            past = np.maximum(values - knot, 0)
            return past * past * past / (last - self.knots[0]) ** 2

        tails = cubed(before) / (last - before), cubed(last) / (last - before)
        return np.array([values, *(cubed(k) - tails[0] * (last - k) + tails[1] * (before - k) for k in inner)])


Encoder = Category | Number


def capped(values: np.ndarray, cap: Cap) -> np.ndarray:
    return values if cap == (None, None) else np.clip(values, *cap)
