"""Every number in a monitoring report."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from reporting.assess.monitor.backtest import BackTest
from reporting.assess.monitor.periods import PeriodResult
from reporting.assess.monitor.verdict import Verdict
from reporting.assess.scores.calendar import full_periods
from reporting.assess.scores.fairness import Impact
from reporting.assess.scores.grades import FEWEST_IN_A_GRADE, Grade
from reporting.assess.scores.grading import PeriodMigration
from reporting.assess.scores.money import Ledger
from reporting.assess.small_cells import hidden_in_table
from reporting.config.schema import Monitor
from reporting.core.notice import Notice
from reporting.load.losses import Loss
from reporting.model.baseline import Baseline


@dataclass(frozen=True, kw_only=True)
class Monitoring:
    monitor: Monitor
    section: str  # Of the config, for advice that gives a line to add.
    baseline: Baseline  # For drift.
    has_own_baseline: bool  # It was measured here, on a first period or on `baseline`, and not stored in the model.
    standard: Baseline  # For ranking, and for the level of points.
    standard_periods: list[str]  # Where the monitor's own first periods set it.
    verdict: Verdict
    periods: list[PeriodResult]
    impacts: list[Impact]  # Of all the periods together.
    migration: PeriodMigration | None
    ledger: Ledger | None  # Of the back-tested cases.
    seen_until: date | None
    is_as_of_given: bool
    expects_outcomes: bool
    absent_outcome: str | None
    notices: list[Notice]
    score_codes: tuple[float, ...]  # Values of a column of scores that were taken to mean no score.
    scope: tuple[str, ...]  # The model's conditions that were applied.
    unapplied_scope: tuple[str, ...]  # Those whose columns the data lack.
    scope_blank_shares: tuple[float, float]  # Of rows for which the scope is blank: in development, and here.
    lost_to_filter: Loss | None
    weights: str | None  # The column applied.
    absent_weights: str | None  # The model's columns, where the data lack them.
    absent_cluster: str | None
    cluster: str | None
    has_master_scale: bool
    is_segment: bool
    lost_references: dict[str, str]  # By attribute: the group that the others were compared with, and that has gone.
    absent_attributes: tuple[str, ...]  # Those under the model's `fairness` that the data lack.
    ended: date | None  # The latest date in the data, if that is long before the report's.

    @property
    def latest_full(self) -> PeriodResult:
        return self.periods[full_periods([period.rows + period.census.unscored for period in self.periods])[-1]]

    def grades_in(self, test: BackTest) -> list[Grade]:
        """A period's hidden grade must not be the difference between a longer span and its other periods."""
        counts = Counter(grade for period, grade in self._hidden_grades if period in test.periods)
        return [replace(grade, is_hidden=grade.is_hidden or counts[grade.name] == 1) for grade in test.grades]

    @cached_property
    def _hidden_grades(self) -> list[tuple[str, str | int]]:
        sizes = {one.name: {grade.name: grade.rows for grade in one.test.grades} for one in self.periods if one.test}
        grades = list(dict.fromkeys(name for own in sizes.values() for name in own))
        table = np.array([[own.get(name, 0) for name in grades] for own in sizes.values()])
        periods = list(sizes)
        return [(periods[row], grades[place]) for row, place in np.argwhere(hidden_in_table(table, FEWEST_IN_A_GRADE))]

    @property
    def least_scored(self) -> PeriodResult:
        """Of the latest full period and any stubs after it."""
        newest_first = self.periods[self.periods.index(self.latest_full) :][::-1]
        return max(newest_first, key=lambda period: period.unscored_share)
