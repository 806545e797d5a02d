"""A category or a flag."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from reporting.core.names import MISSING, OTHER, fold
from reporting.encode.encoder import BLANK, UNSEEN, Stepped, with_blank_and_new
from reporting.encode.values import Level, Value
from reporting.load.levels import FLAGS, as_levels, flag_levels, stray_letters


class Levels(Stepped):
    """Pooled levels are not stored, as a rare one may be a person's name. They take the path of unseen ones."""

    kind: Literal["levels"] = "levels"
    levels: tuple[str, ...]
    reference: str
    blank_level: str
    unseen_level: str
    members: dict[str, str] = Field(default_factory=dict)  # Folded values that the config groups, and their groups.
    pooled_below: int = 0  # Levels with fewer cases than this were pooled.
    levels_tried: int = 0  # Where the outcome chose the groups, how many levels it grouped.

    @property
    def steps(self) -> Sequence[Level]:
        return self.levels

    @property
    def base(self) -> Level:
        return self.reference

    @property
    def stand_ins(self) -> tuple[Level, Level]:
        return self.unseen_level, self.blank_level

    @property
    def is_searched(self) -> bool:
        return self.levels_tried > 0

    @property
    def has_pool(self) -> bool:
        return self.unseen_level == OTHER

    def groups(self, spellings: Collection[str] = ()) -> dict[str, list[str]]:
        """Each group's members, spelled as given where they are among the spellings."""
        spelled = {fold(name): name for name in spellings}
        listed = {
            group: [
                spelled.get(value, value)
                for value, own in self.members.items()
                if own == group and value != fold(group)
            ]
            for group in self.levels
        }
        return {group: members for group, members in listed.items() if members}

    @cached_property
    def lookup(self) -> dict[str, int]:
        """Each folded value's place among the levels. A later extract may spell a flag another way."""
        place = {level: index for index, level in enumerate(self.levels)}
        known = {fold(level): index for level, index in place.items()}
        synonyms = {pair[side]: known[name] for side, name in enumerate(self._flag) if name in known for pair in FLAGS}
        return synonyms | known | {value: place[level] for value, level in self.members.items()}

    @cached_property
    def _flag(self) -> tuple[str, ...]:
        return flag_levels([level for level in self.levels if level != MISSING]) or ()

    def positions(self, column: pd.Series) -> np.ndarray:
        levels = as_levels(column)
        strays = stray_letters(levels.categories) - {*map(fold, self.levels), *self.members} if self._flag else ()
        found = [UNSEEN if fold(name) in strays else self.lookup.get(fold(name), UNSEEN) for name in levels.categories]
        return np.array([*found, BLANK], dtype=np.int16).take(levels.codes)

    def banded(self, column: pd.Series, edges: Sequence[float]) -> tuple[list[Level], np.ndarray]:
        positions = self.positions(column)
        if self.has_pool:
            positions[positions == UNSEEN] = self.levels.index(OTHER)
        return with_blank_and_new(self.levels, positions)

    def is_new(self, column: pd.Series) -> np.ndarray:
        return np.zeros(len(column), dtype=bool) if self.has_pool else self.positions(column) == UNSEEN

    def value_for(self, text: str) -> Value | None:
        if fold(text) == MISSING:
            return self.blank_level
        return self.levels[self.lookup[fold(text)]] if fold(text) in self.lookup else None

    def outside_development(self, column: pd.Series) -> dict[str, np.ndarray]:
        return {"pooled": self.positions(column) == UNSEEN} if self.has_pool else {}
