"""What every kind of predictor offers: design columns from data, and from stated values."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np
import pandas as pd

from reporting.core.names import MISSING, OTHER, fold
from reporting.core.record import Record
from reporting.encode.factors import Factor, Indicators
from reporting.encode.values import NEW, Level, Shift, Value, is_recorded, key_of

BLANKS_FOR_AN_EFFECT = 20  # With fewer, the effect of a blank would be mostly noise.
# Positions that index the last two entries of a list of levels followed by their stand-ins.
UNSEEN = -2
BLANK = -1
Contrast = Literal["level", "step", "doubling", "span"]
Stated = Value | Shift | None  # None is the reference level or the median.


class Encoder(Record):
    name: str
    saw_blanks: bool
    reads_numbers: ClassVar[bool] = False

    @property
    @abstractmethod
    def width(self) -> int:
        """The number of design columns, apart from those of `markers`."""

    @abstractmethod
    def factor(self, column: pd.Series) -> Factor: ...

    @abstractmethod
    def stated(self, values: Sequence[Stated]) -> Factor:
        """One row for each value."""

    @abstractmethod
    def banded(self, column: pd.Series, edges: Sequence[float]) -> tuple[list[Level], np.ndarray]:
        """The bands that rows are counted by, and each row's place among them. Only a number needs `edges`."""

    @abstractmethod
    def is_recorded(self, column: pd.Series) -> np.ndarray:
        """The rows that hold a real value: neither a blank nor a code."""

    @abstractmethod
    def is_new(self, column: pd.Series) -> np.ndarray:
        """The rows with a level or code that the model has no effect for."""

    @abstractmethod
    def named(self, text: str) -> Level | None:
        """The level, band or code that a config or an earlier report calls by this name."""

    @property
    @abstractmethod
    def columns(self) -> Sequence[Level | int]:
        """What each design column stands for: a level, or the number of a curve's term, counting from 0."""

    @abstractmethod
    def recorded_means(self, means: np.ndarray, marker_means: np.ndarray) -> np.ndarray:
        """The columns' means among recorded values, from their means over all rows."""

    @property
    @abstractmethod
    def contrast(self) -> Contrast:
        """What its effects compare: levels, a step or a doubling of a number, or two points on a curve."""

    @abstractmethod
    def compared(self, asked: tuple[float, float] | None) -> Sequence[tuple[Value | None, Value | None]]:
        """The two values of each of its effects. A step or a doubling starts from each case's own value."""

    @abstractmethod
    def typical_values(self, asked: Sequence[float]) -> Sequence[Value]:
        """The values at which the effects of a predictor that it interacts with are stated."""

    @abstractmethod
    def value_for(self, text: str) -> Value | None:
        """The value that a scenario means by this text, if the predictor can take it."""

    @abstractmethod
    def outside_development(self, column: pd.Series) -> dict[str, np.ndarray]:
        """The rows that can be scored but are unlike development's, by how: below, above or pooled."""

    def is_beyond(self, value: Value) -> bool:
        """Whether it is an amount outside the range in development."""
        return False

    @abstractmethod
    def direction(self, start: Value, end: Value) -> int:
        """1 if `end` is further up the predictor's order than `start`, -1 if further down, and 0 if it has no place."""

    @property
    def is_searched(self) -> bool:
        """Whether the outcome chose its shape."""
        return False

    @property
    def has_gaps(self) -> bool:
        """Whether any value in development was not recorded."""
        return self.saw_blanks

    @property
    def markers(self) -> Sequence[Level]:
        """Values whose effects stand in a term of their own, and enter no interaction."""
        return ()

    @property
    def effect_levels(self) -> Sequence[Level]:
        """The values that the model treats each on its own."""
        return self.markers

    @property
    def affine(self) -> tuple[float, np.ndarray]:
        """A design column is the column in the data's own units times the first, plus the second."""
        return 1.0, np.zeros(self.width)

    def marked(self, column: pd.Series) -> Indicators:
        return Indicators(np.zeros(len(column), dtype=np.int8), 0)

    def stated_markers(self, values: Sequence[Stated]) -> Indicators:
        codes = [self.markers.index(value) + 1 if value in self.markers else 0 for value in values]
        return Indicators(np.array(codes, dtype=np.int16), len(self.markers))


class Stepped(Encoder):
    """A predictor with one effect for each of its levels."""

    @property
    @abstractmethod
    def steps(self) -> Sequence[Level]:
        """The levels, in order."""

    @property
    @abstractmethod
    def base(self) -> Level:
        """The reference level."""

    @property
    @abstractmethod
    def stand_ins(self) -> tuple[Level, Level]:
        """The levels that an unseen value, and then a blank, count as."""

    @abstractmethod
    def positions(self, column: pd.Series) -> np.ndarray:
        """Each row's place in `steps`; or else BLANK, or UNSEEN for a level that is not stored."""

    @property
    def width(self) -> int:
        return len(self.steps) - 1

    @property
    def columns(self) -> list[Level]:
        return [level for level in self.steps if level != self.base]

    @property
    def effect_levels(self) -> Sequence[Level]:
        return self.steps

    @property
    def contrast(self) -> Contrast:
        return "level"

    def compared(self, asked: tuple[float, float] | None) -> Sequence[tuple[Value | None, Value | None]]:
        return [(self.base, level) for level in self.columns]

    def typical_values(self, asked: Sequence[float]) -> Sequence[Value]:
        return self.steps

    def direction(self, start: Value, end: Value) -> int:
        ordered = [level for level in self.steps if is_recorded(level) and level != OTHER]
        return int(np.sign(self._places[end] - self._places[start])) if start in ordered and end in ordered else 0

    def factor(self, column: pd.Series) -> Indicators:
        return self._indicators(self.positions(column))

    def stated(self, values: Sequence[Stated]) -> Indicators:
        places = [self._places[self.base if value is None else value] for value in values]
        return self._indicators(np.array(places, dtype=np.intp))

    def banded(self, column: pd.Series, edges: Sequence[float]) -> tuple[list[Level], np.ndarray]:
        return with_blank_and_new(self.steps, self.positions(column))

    def is_recorded(self, column: pd.Series) -> np.ndarray:
        return np.array([*map(is_recorded, self.steps), True, False]).take(self.positions(column))

    def named(self, text: str) -> Level | None:
        return self._by_key.get(fold(text))

    def recorded_means(self, means: np.ndarray, marker_means: np.ndarray) -> np.ndarray:
        if self.is_a_tick:
            return means
        shares = means * [is_recorded(level) for level in self.columns]
        total = shares.sum() + (1 - means.sum()) * is_recorded(self.base)
        return shares / total

    @property
    def is_a_tick(self) -> bool:
        """It has one value or is blank, so its blanks mean no."""
        return sum(map(is_recorded, self.steps)) == 1 and MISSING in self.steps

    @cached_property
    def _places(self) -> dict[Stated, int]:
        return {level: place for place, level in enumerate(self.steps)}

    @cached_property
    def _by_key(self) -> dict[str, Level]:
        return {fold(key_of(level)): level for level in self.steps}

    def _indicators(self, positions: np.ndarray) -> Indicators:
        places = np.array([self._places[level] for level in (*self.steps, *self.stand_ins)])
        reference = self._places[self.base]
        codes = np.where(places == reference, 0, places + (places < reference))
        return Indicators(codes.astype(np.int8 if self.width < 127 else np.int16).take(positions), self.width)


def with_blank_and_new(levels: Sequence[Level], positions: np.ndarray) -> tuple[list[Level], np.ndarray]:
    """Blanks and unseen levels always have bands of their own, so that a rise in either shows."""
    bands = [*levels, *(marker for marker in (MISSING, NEW) if marker not in levels)]
    places = np.array([*range(len(levels)), bands.index(NEW), bands.index(MISSING)], dtype=np.int16)
    return bands, places.take(positions)
