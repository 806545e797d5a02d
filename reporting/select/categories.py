"""The shapes that a category can take: each level by itself, or levels in groups."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from reporting.config.schema import Predictor
from reporting.core.names import MISSING, OTHER
from reporting.encode.grouping import MOST_GROUPS, group_name
from reporting.encode.levels import Levels
from reporting.load.sample import Sample
from reporting.select.gains import Gains, Rules
from reporting.select.pieces import Pieces, Proposal, Shape, leaves_enough

_FEWEST_TO_GROUP = 3
_PULL_TO_AVERAGE = 4  # In information. A small level is put in order as if it also had some average cases.
_COST_OF_A_LEVEL = 1.6  # In deviance. Sorting noise into a few groups gains nearly 1 for each level.


class CategoryPieces(Pieces):
    """The levels. Blanks and (other) are never grouped."""

    def __init__(self, levels: Levels, options: Predictor, sample: Sample, *, is_kept: bool) -> None:
        super().__init__(levels.name, options, is_kept)
        self.levels = levels
        self.count = len(levels.levels)
        self.ordered = 0
        self._count_rows(sample.column(self.name), sample.cases)
        self._apart = [place for place, level in enumerate(levels.levels) if level in (MISSING, OTHER)]
        self._real = np.setdiff1d(np.arange(self.count), self._apart)

    def codes_of(self, column: pd.Series) -> np.ndarray:
        stand_ins = [self.levels.levels.index(level) for level in self.levels.stand_ins]
        return np.array([*range(self.count), *stand_ins]).take(self.levels.positions(column))

    def proposals(self, gains: Gains, outcomes: np.ndarray, rules: Rules) -> list[Proposal]:
        options = []
        shapes = [self.plainest_shape, *self._grouped(gains, outcomes, rules)]
        for shape in (shape for shape in shapes if not shape.has_pure_level(outcomes)):
            gain = gains.of(shape.columns).together(slice(None))[0]
            options.append(
                Proposal(shape, gain - shape.cost(rules) - rules.column_cost * shape.width * (gains.copies - 1))
            )
        return sorted(options, key=lambda option: -option.gain)[:2]

    @cached_property
    def plainest_shape(self) -> Shape:
        return self._shape([[place] for place in self._real], 0)

    def _grouped(self, gains: Gains, outcomes: np.ndarray, rules: Rules) -> Iterator[Shape]:
        if len(self._real) < _FEWEST_TO_GROUP:
            return
        gains = gains.taking(self._apart)
        leanings = gains.score[0] / (np.diag(gains.information[0, :, 0]).clip(0) + _PULL_TO_AVERAGE)
        order = self._real[np.argsort(leanings[self._real], kind="stable")]
        steps = np.zeros((self.count, len(order) - 1))
        steps[order] = np.tri(len(order), len(order) - 1, -1)
        below = np.cumsum(np.pad(outcomes[:, order], ((0, 0), (1, 0))), axis=1)

        def is_allowed(taken: list[int], _: np.ndarray) -> np.ndarray:
            return leaves_enough(below, taken, 1)

        most = min(MOST_GROUPS - 1, len(order) - 2)
        for cuts, _ in gains.of(steps).best_cuts(is_allowed, most, rules.column_cost):
            groups = [group.tolist() for group in np.split(order, np.add(cuts, 1))]
            yield self._shape(groups, _COST_OF_A_LEVEL * (len(order) - len(groups)))

    def _shape(self, groups: list[list[int]], extra_cost: float) -> Shape:
        names = self.levels.levels
        largest_first = [sorted(group, key=lambda place: (-self.cases[place], place)) for group in groups]
        members = [tuple(names[place] for place in group) for group in largest_first if len(group) > 1]
        keys = {"groups": {group_name(group): group for group in members}} if members else {}
        parts = [*groups, *([place] for place in self._apart)]
        columns = np.array([np.isin(np.arange(self.count), part) for part in parts[1:]], dtype=float).T
        unpriced = min(len(self._apart), columns.shape[1] - 1)
        levels = (columns @ np.arange(1, len(parts))).astype(int)
        return Shape(
            keys,
            columns,
            extra_cost,
            levels=levels,
            unpriced=unpriced,
            comparisons=len(parts) - 1,
            typical_values=len(parts),
        )
