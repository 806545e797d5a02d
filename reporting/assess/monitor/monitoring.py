"""Every number in a monitoring report."""

from dataclasses import dataclass
from datetime import date

from reporting.assess.monitor.periods import PeriodResult
from reporting.assess.monitor.verdict import Verdict
from reporting.assess.scores.calendar import full_periods
from reporting.assess.scores.fairness import Impact
from reporting.assess.scores.grading import PeriodMigration
from reporting.assess.scores.money import Ledger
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
    lost_references: dict[str, str]  # By attribute: the group that the others were compared with, and that has gone.
    absent_attributes: tuple[str, ...]  # Those under the model's `fairness` that the data lack.
    ended: date | None  # The latest date in the data, if that is long before the report's.

    @property
    def latest_full(self) -> PeriodResult:
        return self.periods[full_periods([period.rows + period.census.unscored for period in self.periods])[-1]]

    @property
    def least_scored(self) -> PeriodResult:
        """Of the latest full period and any stubs after it."""
        newest_first = self.periods[self.periods.index(self.latest_full) :][::-1]
        return max(newest_first, key=lambda period: period.unscored_share)
