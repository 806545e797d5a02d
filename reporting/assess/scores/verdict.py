"""Whether a model still works. That rests on all the back-tested periods together, and on the latest."""

from dataclasses import dataclass
from typing import TypeVar

from reporting.assess.scores.backtest import Grade
from reporting.assess.scores.calendar import full_periods
from reporting.assess.scores.drift import Drift
from reporting.assess.scores.periods import PeriodResult, Pooled, Together
from reporting.config.schema import Limits
from reporting.model.baseline import Baseline
from reporting.results.base import LIT
from reporting.results.monitor_report import Status

T = TypeVar("T")
_MOSTLY_UNSCORED = 0.5


@dataclass(frozen=True, kw_only=True)
class Verdict:
    status: Status
    latest: Together | None  # The latest full period that has outcomes.
    least_scored: PeriodResult  # Of the latest full period and any stubs after it.
    worse: Together | None  # Where ranking has fallen.
    is_useless: bool
    off: Together | None  # Where the overall level is wrong.
    is_uneven: bool
    understated_grades: list[Grade]
    moved: list[Drift]  # The largest first.
    is_unscored: bool  # Most of the latest period has no score.
    ranking_holds: bool  # These two need a sample that would have shown a red fault.
    level_holds: bool


def verdict_of(
    periods: list[PeriodResult], pooled: Pooled | None, settled: Together | None, baseline: Baseline, limits: Limits
) -> Verdict:
    tested = [Together(periods=[one.name], test=one.test) for one in periods if one.test and not one.is_partly_known]
    recent = _from_the_last_full(tested, [one.test.rows for one in tested])
    newest = _from_the_last_full(periods, [one.rows + one.unscored for one in periods])
    least_scored = max(reversed(newest), key=lambda one: one.unscored_share)
    worse = next((one for one in (pooled, *recent) if one and one.test.auc_light in LIT), None)
    is_useless = bool(pooled and pooled.test.is_useless)
    off = _off([pooled, settled, *recent])
    is_uneven = bool(pooled and pooled.slope_light in LIT)
    grades = [grade for grade in pooled.test.grades if grade.light in LIT] if pooled else []
    moved = _moved(newest, pooled)
    is_unscored = least_scored.unscored_share > _MOSTLY_UNSCORED
    ranking_holds = bool(pooled and not worse and _ranking_holds(pooled, baseline, limits))
    level_holds = bool(pooled and not off and _level_holds(pooled, limits))
    has_nothing_to_go_by = baseline.higher and pooled and pooled.test.auc_light == "none"
    is_sound = ranking_holds and (level_holds or baseline.higher) and not has_nothing_to_go_by
    faults: dict[Status, object] = {
        "ranks_worse": worse or is_useless,
        "understates": off and off.test.direction > 0,
        "overstates": off,
        "uneven": is_uneven or grades,
        "cannot_tell": is_unscored,
        "moved": moved,
        "works": is_sound,
    }
    return Verdict(
        status=next((status for status, is_so in faults.items() if is_so), "cannot_tell"),
        latest=recent[0] if recent else None,
        least_scored=least_scored,
        worse=worse,
        is_useless=is_useless,
        off=off,
        is_uneven=is_uneven,
        understated_grades=grades,
        moved=moved,
        is_unscored=is_unscored,
        ranking_holds=ranking_holds,
        level_holds=level_holds,
    )


def _from_the_last_full(periods: list[T], sizes: list[int]) -> list[T]:
    """A few days of a new quarter must not hide the quarter before."""
    return periods[max(full_periods(sizes), default=0) :]


def _off(spans: list[Together | None]) -> Together | None:
    """Too few events may only be outcomes that are not yet known, so too many, wherever they show, come first."""
    lit = [one for one in spans if one and one.test.direction]
    return max(lit, key=lambda one: (one.test.direction, one.test.calibration_light in LIT), default=None)


def _moved(newest: list[PeriodResult], pooled: Pooled | None) -> list[Drift]:
    """Where the newest periods are too small to tell, all the periods speak for them."""
    moved = []
    for place, first in enumerate(newest[0].drift):
        drifts = [period.drift[place] for period in newest]
        drifts += [pooled.drift[place]] if first.light == "grey" and pooled and pooled.drift else []
        moved += [one for one in drifts if one.light in LIT][:1]
    return sorted(moved, key=lambda one: -one.psi)


def _ranking_holds(pooled: Pooled, baseline: Baseline, limits: Limits) -> bool:
    if not (pooled.test.can_rank and pooled.test.auc.low > 0.5) or pooled.test.auc_light == "grey":
        return False
    return pooled.test.auc_light == "none" or pooled.compared_auc.low > (baseline.auc or 0) - limits.auc_drop[1]


def _level_holds(pooled: Pooled, limits: Limits) -> bool:
    test = pooled.test
    reach = 1 + limits.calibration[1]
    return (
        test.calibration_light == "green"
        and test.predicted / reach < test.observed.low < test.observed.high < test.predicted * reach
    )
