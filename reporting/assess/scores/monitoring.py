"""Every number in a monitoring report."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from reporting.assess.scores.grading import PeriodMigration
from reporting.assess.scores.money import Ledger
from reporting.assess.scores.periods import PeriodResult, Pooled, Together
from reporting.assess.scores.verdict import Verdict, verdict_of
from reporting.config.schema import Monitor
from reporting.core.notice import Notice
from reporting.load.losses import Loss
from reporting.model.baseline import Baseline


@dataclass(frozen=True, kw_only=True)
class Monitoring:
    monitor: Monitor
    baseline: Baseline
    has_own_baseline: bool  # It was measured here, on a first period or on `baseline`, and not stored in the model.
    periods: list[PeriodResult]
    pooled: Pooled | None
    immature: list[str]  # The latest periods, where they have far fewer events than the earlier ones suggest.
    settled: Together | None  # The periods before those.
    migration: PeriodMigration | None
    ledger: Ledger | None  # Of the back-tested cases.
    seen_until: date | None
    is_as_of_given: bool
    expects_outcomes: bool
    absent_outcome: str | None
    notices: list[Notice]
    score_codes: tuple[float, ...]  # Values of a column of points that were taken to mean no score.
    scope: tuple[str, ...]  # The model's conditions that were applied.
    unapplied_scope: tuple[str, ...]  # Those whose columns the data lack.
    scope_blank_shares: tuple[float, float]  # Of rows for which the scope is blank: in development, and here.
    lost_to_filter: Loss | None
    weights: str | None  # The column applied.
    absent_columns: tuple[str, ...]  # The model's weights or clusters, where the data lack them.
    cluster: str | None
    has_master_scale: bool
    lost_references: dict[str, str]  # By attribute: the group that the others were compared with, and that has gone.
    absent_attributes: tuple[str, ...]  # Those under the model's `fairness` that the data lack.
    ended: date | None  # The latest date in the data, if that is long before the report's.

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_of(self.periods, self.pooled, self.settled, self.baseline, self.monitor.limits)
