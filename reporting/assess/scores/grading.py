"""Each case's grade, and how grades change from one score or period to another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from reporting.config.schema import Monitor
from reporting.core import limits
from reporting.core.errors import InputError
from reporting.core.names import MISSING, OTHER, natural_order
from reporting.encode.distribution import band_positions
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.load.levels import as_levels, level_counts
from reporting.load.sample import Sample
from reporting.model.baseline import Baseline
from reporting.model.policy import grade_places


class Grading(NamedTuple):
    names: Sequence[str | int]  # A band of the score goes by its number.
    codes: np.ndarray


@dataclass(frozen=True)
class Migration:
    grades: Sequence[str | int]  # The safest first.
    counts: np.ndarray  # From the row's grade to the column's.

    @classmethod
    def of(cls, grades: Sequence[str | int], before: np.ndarray, after: np.ndarray, cases: np.ndarray) -> "Migration":
        """Leaves out the grades that no case has, before or after."""
        size = len(grades)
        counts = np.bincount(before.astype(np.intp) * size + after, cases, size * size).reshape(size, size)
        used = np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1))
        return cls([grades[place] for place in used.tolist()], counts[np.ix_(used, used)])

    @property
    def whole_counts(self) -> list[list[int]]:
        return self.counts.round().astype(int).tolist()

    @property
    def shares(self) -> tuple[float, float, float]:
        """Of the cases: those that moved to a safer grade, stayed, and moved to a riskier one."""
        total = self.counts.sum()
        return (
            np.tril(self.counts, -1).sum() / total,
            np.trace(self.counts) / total,
            np.triu(self.counts, 1).sum() / total,
        )


@dataclass(frozen=True)
class PeriodMigration:
    start: str
    end: str
    migration: Migration
    left: int
    joined: int


def grading_of(
    sample: Sample, monitor: Monitor, log_odds: np.ndarray, baseline: Baseline, scale: Mapping[str, float]
) -> Grading:
    if scale and not monitor.grade:
        return Grading(list(scale), grade_places(scale, log_odds))
    if not monitor.grade:
        return Grading(range(len(baseline.score.counts)), band_positions(log_odds, baseline.score.edges))
    grades = as_levels(sample.column(monitor.grade))
    if len(grades.categories) > limits.GRADES:
        raise InputError(f"'{monitor.grade}' has more than the limit of {limits.GRADES} grades.", ("monitor", "grade"))
    # A grade with hardly any cases would show their outcomes under its name.
    counts = level_counts(grades, sample.cases)
    names = [*sorted((name for name in counts if counts[name] >= SMALLEST_LEVEL), key=natural_order), OTHER, MISSING]
    places = [names.index(name if name in names else OTHER) for name in grades.categories]
    return Grading(names, np.array([*places, len(names) - 1]).take(grades.codes))


def latest_migration(
    sample: Sample, monitor: Monitor, risk: np.ndarray, grading: Grading, periods: dict[str, np.ndarray]
) -> PeriodMigration | None:
    """Between the last two periods, given each period's scored rows. None where they share no case."""
    if not monitor.key or len(periods) < 2:
        return None
    keys = as_levels(sample.column(monitor.key)).codes
    graded = np.array([name not in (MISSING, OTHER) for name in grading.names])[grading.codes] & (keys >= 0)
    # A column's grades have no order of their own, so their average scores give it.
    sizes = np.bincount(grading.codes, minlength=len(grading.names))
    order = (
        np.argsort(np.bincount(grading.codes, risk, len(sizes)) / np.maximum(sizes, 1))
        if monitor.grade
        else np.arange(len(sizes))
    )
    places = np.argsort(order)[grading.codes]

    def standing(rows: np.ndarray) -> pd.Series:
        """Each case's last grade in the period, or its worst on that day."""
        rows = rows[graded[rows]]
        days = [sample.column(monitor.period.date).to_numpy()[rows]] if monitor.period else []
        rows = rows[np.lexsort((places[rows], *days))]
        grades = pd.Series(places[rows], keys[rows])
        return grades[~grades.index.duplicated(keep="last")]

    start, end = list(periods)[-2:]
    before, after = standing(periods[start]), standing(periods[end])
    shared = before.index.intersection(after.index)
    if not len(shared):
        return None
    names = [grading.names[place] for place in order]
    migration = Migration.of(names, before[shared].to_numpy(), after[shared].to_numpy(), np.ones(len(shared)))
    return PeriodMigration(start, end, migration, len(before) - len(shared), len(after) - len(shared))
