"""A monitor's scored cases, by period."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.load.sample import Sample
from reporting.model.scores import Scores


@dataclass(frozen=True)
class Cases:
    sample: Sample
    scores: Scores
    rows_by_period: dict[str, np.ndarray]
    young: np.ndarray  # Too young for an outcome.

    @cached_property
    def is_testable(self) -> np.ndarray:
        """Periods too small to show are left out where, even together, the totals would give their outcomes away."""
        is_known = self.scores.is_scored & ~self.young & ~np.isnan(self.sample.events)
        known = (rows[is_known[rows]] for rows in self.rows_by_period.values())
        small = [rows for rows in known if self.sample.cases[rows].sum() < SMALLEST_LEVEL]
        if small and self.sample.cases[np.concatenate(small)].sum() < SMALLEST_LEVEL:
            is_known[np.concatenate(small)] = False
        return is_known

    @cached_property
    def testable_rows(self) -> dict[str, np.ndarray]:
        """Of the periods that have any."""
        found = {name: rows[self.is_testable[rows]] for name, rows in self.rows_by_period.items()}
        return {name: rows for name, rows in found.items() if len(rows)}

    @cached_property
    def bare(self) -> Sample:
        """With no columns, so that taking rows is quick."""
        return self.sample.with_columns(())

    @cached_property
    def spread(self) -> Sample:
        """With no outcomes either, so that a blank one weighs as much as any."""
        return self.bare.without_outcomes()

    @cached_property
    def sizes(self) -> dict[str, float]:
        return {name: self.sample.cases[rows].sum() for name, rows in self.rows_by_period.items()}

    @cached_property
    def unscored_shares(self) -> dict[str, float]:
        return {
            name: self.sample.cases[rows] @ ~self.scores.is_scored[rows] / self.sizes[name]
            for name, rows in self.rows_by_period.items()
        }

    def scored_in(self, periods: list[str]) -> np.ndarray:
        rows = np.concatenate([self.rows_by_period[name] for name in periods])
        return rows[self.scores.is_scored[rows]]
