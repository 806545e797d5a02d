"""Splits a monitor's cases into periods, and measures each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from reporting.assess.scores.backtest import Z_95, BackTest, back_test, immature_from
from reporting.assess.scores.drift import Drift, drift_of, worst_light
from reporting.assess.scores.fairness import Grouping, Impact, impacts_of
from reporting.config.schema import Monitor
from reporting.core import limits
from reporting.core.errors import InputError
from reporting.core.names import MISSING, OTHER, natural_order
from reporting.core.notice import Notice
from reporting.encode.distribution import band_positions
from reporting.encode.encoding import Encoding
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.load.dataset import FILE
from reporting.load.levels import as_levels, level_counts
from reporting.load.losses import Loss
from reporting.load.sample import Sample
from reporting.model.baseline import Baseline
from reporting.model.policy import grade_places
from reporting.results.base import Light

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True, kw_only=True, eq=False)
class PeriodResult:
    name: str
    rows: int
    unscored: int
    mean_probability: float
    too_young: int
    drift: list[Drift]  # The score's, then each predictor's.
    test: BackTest | None
    impacts: list[Impact]

    @property
    def unscored_share(self) -> float:
        return self.unscored / (self.unscored + self.rows)

    @property
    def lights(self) -> dict[str, Light]:
        return {
            "score": self.drift[0].light,
            "predictors": worst_light([one.light for one in self.drift[1:]]),
            "auc": self.test.auc_light if self.test else "none",
            "calibration": self.test.calibration_light if self.test else "none",
            "grades": worst_light([grade.light for grade in self.test.grades] if self.test else []),
        }


@dataclass(frozen=True, kw_only=True)
class Monitoring:
    """Every number in a monitoring report."""

    monitor: Monitor
    baseline: Baseline
    periods: list[PeriodResult]
    seen_until: date | None
    expects_outcomes: bool
    absent_outcome: str | None
    notices: list[Notice]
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
    def immature(self) -> list[str]:
        tests = {period.name: period.test for period in self.periods if period.test}
        return [] if self.monitor.window else list(tests)[immature_from(list(tests.values())) :]


class Policy(NamedTuple):
    """What the approved model does with its scores."""

    grades: Mapping[str, float]
    accepted: np.ndarray
    groupings: list[Grouping]


def period_results(
    sample: Sample,
    log_odds: np.ndarray,
    scored: np.ndarray,
    encoding: Encoding,
    baseline: Baseline,
    monitor: Monitor,
    files: list[str],
    seen_until: date | None,
    policy: Policy,
) -> list[PeriodResult]:
    """Rows that are not `scored`, for a blank that the model drops, count towards the predictors' drift alone."""
    names, codes = _periods(sample, monitor, files)
    grade_names, grade_codes = _grades(sample, monitor, log_odds, baseline, policy.grades)
    young = _too_young(sample, monitor, seen_until)
    testable = scored & ~young & ~np.isnan(sample.events)

    def tested(rows: np.ndarray) -> BackTest:
        return back_test(sample.rows(rows), log_odds[rows], grade_names, grade_codes[rows], baseline, monitor.limits)

    def measured(name: str, every_row: np.ndarray) -> PeriodResult:
        whole = sample.rows(every_row).without_outcomes()
        # With no row to score, the stand-ins' scores show how far off the period is.
        dropped = ~scored[every_row] & scored[every_row].any()
        rows = every_row[~dropped]
        part = whole.without(dropped)
        return PeriodResult(
            name=name,
            rows=round(whole.cases[scored[every_row]].sum()),
            unscored=round(whole.cases[~scored[every_row]].sum()),
            mean_probability=float(part.mass @ expit(log_odds[rows]) / part.case_count),
            too_young=round(part.cases[young[rows]].sum()),
            drift=drift_of(baseline, encoding, part, log_odds[rows], whole, monitor.limits.psi),
            test=tested(rows[testable[rows]]) if testable[rows].any() else None,
            impacts=[
                one
                for grouping in policy.groupings
                for one in impacts_of(grouping.rows(rows), part, policy.accepted[rows], Z_95)
            ],
        )

    return [measured(names[code], rows) for code, rows in sorted(sample.frame.groupby(codes).indices.items())]


def has_ended(latest: date, as_of: date, monitor: Monitor) -> bool:
    """The next period may end two months before it is extracted, and an extract may hold only matured cases."""
    assert monitor.period
    allowed = pd.Timestamp(latest) + pd.DateOffset(months=_MONTHS_IN[monitor.period.every] + 2)
    return pd.Timestamp(as_of) > (allowed + _length(monitor.window) if monitor.window else allowed)


def _length(window: str) -> pd.DateOffset:
    count, unit = window.split()
    return pd.DateOffset(**{unit.rstrip("s") + "s": int(count)})


def _too_young(sample: Sample, monitor: Monitor, seen_until: date | None) -> np.ndarray:
    if not (monitor.window and monitor.period and seen_until):
        return np.zeros(len(sample), dtype=bool)
    cutoff = pd.Timestamp(seen_until) - _length(monitor.window)
    return (sample.column(monitor.period.date).dt.normalize() > cutoff).to_numpy()


def _periods(sample: Sample, monitor: Monitor, files: list[str]) -> tuple[list[str], np.ndarray]:
    if monitor.period:
        months_in = _MONTHS_IN[monitor.period.every]
        spelling = {"month": "{0}-{1:02}", "quarter": "{0}-Q{2}", "year": "{0}"}[monitor.period.every]
        months = sample.column(monitor.period.date).to_numpy().astype("datetime64[M]").astype(np.int64)
        codes, starts = pd.factorize(months // months_in * months_in, sort=True)
        names = [spelling.format(1970 + start // 12, start % 12 + 1, start % 12 // 3 + 1) for start in starts]
    else:
        codes = sample.frame[FILE].to_numpy() if len(files) > 1 else np.zeros(len(sample), dtype=np.intp)
        names = ["all" if "://" in file else str(PurePath(file.removesuffix(".gz")).with_suffix("")) for file in files]
    if len(names) > limits.PERIODS:
        raise InputError(
            f"there are {len(names):,} periods, past the limit of {limits.PERIODS}.", ("monitor", "period")
        )
    return names, codes


def _grades(
    sample: Sample, monitor: Monitor, log_odds: np.ndarray, baseline: Baseline, scale: Mapping[str, float]
) -> tuple[Sequence[str | int], np.ndarray]:
    if scale and not monitor.grade:
        return list(scale), grade_places(scale, log_odds)
    if not monitor.grade:
        return range(len(baseline.score.counts)), band_positions(log_odds, baseline.score.edges)
    grades = as_levels(sample.column(monitor.grade))
    if len(grades.categories) > limits.GRADES:
        raise InputError(f"'{monitor.grade}' has more than the limit of {limits.GRADES} grades.", ("monitor", "grade"))
    # A grade with hardly any cases would show their outcomes under its name.
    counts = level_counts(grades, sample.cases)
    names = [*sorted((name for name in counts if counts[name] >= SMALLEST_LEVEL), key=natural_order), OTHER, MISSING]
    places = [names.index(name if name in names else OTHER) for name in grades.categories]
    return names, np.array([*places, len(names) - 1]).take(grades.codes)
