"""Whether a model still works. Its status, lights, findings and advice all come from this one judgement."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import ndtr

from reporting.assess.interval import Z_95, Interval
from reporting.assess.monitor.backtest import BackTest, was_useful
from reporting.assess.monitor.book import Book, Pooled
from reporting.assess.monitor.cases import Cases
from reporting.assess.monitor.doubts import PeriodDoubt
from reporting.assess.monitor.moves import Moves
from reporting.assess.monitor.readings import Grades, Judged, Level, Order, fall_limits
from reporting.assess.monitor.spans import Spans
from reporting.assess.scores.calendar import season_of
from reporting.assess.scores.drift import FALSE_ALARM_RATE, light, worst_light
from reporting.assess.scores.grading import Grading
from reporting.config.schema import Limits, Monitor
from reporting.model.baseline import Baseline
from reporting.results.base import LIT, Light
from reporting.results.monitor_report import Status

# What keeps the data from clearing a model, the gravest first.
Doubt = Literal["unweighted", "unscored", "familiar", "no_window"]
_FAULTS: tuple[Status, ...] = ("ranks_worse", "understates", "overstates", "uneven")


@dataclass(frozen=True, kw_only=True)
class Verdict:
    moves: Moves
    pooled: Pooled | None  # The periods that can be relied on, or all of them where none can.
    level: Judged | None
    ranking: Judged | None
    grades: Judged | None
    slope: Interval | None
    slope_light: Light
    is_useless: bool  # It ranks no better than chance, for any practical purpose.
    ranking_holds: bool  # These two need a sample that would have shown a red fault.
    level_holds: bool
    lean: int  # 1 where clearly more events occurred than predicted, by half the amber limit; -1 for fewer.
    doubts: list[Doubt]
    set_aside: dict[str, PeriodDoubt]
    segments: tuple[Status, ...] = ()

    @property
    def lights(self) -> dict[str, Light]:
        drifts = [move.drift.light for move in self.moves.now]
        drifts += ["red" for move in self.moves.broken_now if move.drift.predictor]
        return {
            "score": worst_light(drifts[:1]),
            "predictors": worst_light(drifts[1:]),
            "auc": "red" if self.is_useless else self._light(self.ranking, holds=self.ranking_holds),
            "calibration": self._light(self.level, holds=self.level_holds),
            "grades": self._light(self.grades, holds=self.level_holds or bool(self.level and self.level.is_lit)),
            "slope": self.slope_light,
        }

    @property
    def own_status(self) -> Status:
        """Before its segments are heard."""
        lights = self.lights
        direction = self.level.deciding.direction if self.level else 0
        if self.moves.broken_now:
            return "moved"
        if lights["auc"] in LIT:
            return "ranks_worse"
        if direction:
            return "understates" if direction > 0 else "overstates"
        if lights["slope"] in LIT or lights["grades"] in LIT:
            return "uneven"
        if self.moves.moved and "unscored" not in self.doubts:
            return "moved"
        return "works" if self.ranking_holds and self.level_holds and not self.doubts else "cannot_tell"

    @property
    def status(self) -> Status:
        own = self.own_status
        if own not in _FAULTS and not self.moves.broken_now and set(_FAULTS) & set(self.segments):
            return "uneven"
        return "moved" if own == "works" and "moved" in self.segments else own

    @property
    def ranked(self) -> BackTest | None:
        """The periods that the verdict on ranking rests on."""
        return self.ranking.deciding.test if self.ranking else self.pooled.test if self.pooled else None

    def with_segments(self, statuses: Collection[Status]) -> "Verdict":
        return replace(self, segments=tuple(statuses))

    def _light(self, judged: Judged | None, *, holds: bool) -> Light:
        """Green is an all-clear, so it needs evidence."""
        if judged is None:
            return "grey" if self.pooled and (self.set_aside or "unweighted" in self.doubts) else "none"
        is_unproven = not holds or "familiar" in self.doubts
        return "grey" if judged.deciding.light == "green" and is_unproven else judged.deciding.light


def verdict_of(
    book: Book,
    moves: Moves,
    monitor: Monitor,
    set_aside: Mapping[str, PeriodDoubt],
    doubts: list[Doubt],
    standard_periods: Collection[str],
    chance: float,
) -> Verdict:
    """`chance` is the rate of false alarms for each check. `standard_periods` are those that set the standard."""
    limits = monitor.limits
    standard = book.standard
    testable = book.cases.testable_rows
    sound = [name for name in testable if name not in set_aside and "unweighted" not in doubts]
    later = [name for name in sound if name not in standard_periods]
    with_level = sound if not standard.higher else later if standard.record else []
    pooled = book.pooled(sound or list(testable)) if testable else None
    spans = Spans.of({name: len(testable[name]) for name in later}).each
    book.test_all([*spans[::-1], *([name] for name in testable)])
    level_check = _level_check(book, with_level, monitor, standard_periods if standard.higher else ())
    level = level_check.judged(chance)
    ranking = Order(periods=later if standard.auc is not None else [], test=book.test, limits=limits).judged(chance)
    recovered = [judged.overall.periods for judged in (level, ranking) if judged and judged.passed]
    graded = [] if standard.higher else min([sound, *recovered], key=len)
    grades = Grades(periods=graded, test=book.test, limits=limits, level=level_check).judged(chance)
    relied_on = pooled if sound else None
    is_weak = bool(relied_on and relied_on.test.is_near_chance)
    # A narrow book can be near chance under a good model. It is then judged by its fall alone.
    is_useless = is_weak and (not was_useful(standard) or bool(ranking and ranking.is_lit))
    slope, slope_light = _slope(pooled, standard, limits, chance)
    if slope and (not sound or (slope_light in LIT and ranking and ranking.passed)):
        slope_light = "grey"
    return Verdict(
        moves=moves,
        pooled=pooled,
        level=level,
        ranking=ranking,
        grades=grades,
        slope=slope,
        slope_light=slope_light,
        is_useless=is_useless,
        ranking_holds=bool(relied_on and not is_useless and _ranking_holds(ranking, relied_on, limits)),
        level_holds=_level_holds(level, limits) if level else bool(sound and standard.higher and not standard_periods),
        lean=_lean(level, limits, is_complete="no_window" not in doubts),
        doubts=doubts,
        set_aside=dict(set_aside),
    )


def level_of(cases: Cases, periods: list[str], standard: Baseline, monitor: Monitor) -> Judged | None:
    """The check on the level alone."""
    one_grade = Grading([0], np.zeros(len(cases.sample), dtype=np.intp))
    book = Book(cases=cases, grading=one_grade, groupings=[], standard=standard)
    return _level_check(book, periods, monitor, ()).judged(FALSE_ALARM_RATE)


def _level_check(book: Book, periods: list[str], monitor: Monitor, earlier: Collection[str]) -> Level:
    seen = [*(name for name in earlier if name in book.cases.testable_rows), *periods]
    return Level(
        periods=periods,
        test=book.test,
        limits=monitor.limits,
        seasons={name: season_of(name, monitor.period) for name in seen},
        is_complete=monitor.window is not None,
    )


def _slope(pooled: Pooled | None, standard: Baseline, limits: Limits, chance: float) -> tuple[Interval | None, Light]:
    if pooled is None or pooled.line is None:
        return None, "none"
    line = pooled.line
    # A fitted model's spread is known about as well as its lead over chance. No more than the limit is excused.
    expected = pooled.test.expected
    model_error = expected.error / max(expected.auc - 0.5, 0.05) if expected and standard.level_error else 0
    gap = abs(line.slope - 1)
    p_value = 2 * ndtr(-gap / np.hypot(line.slope_error, min(model_error, limits.slope[0])))
    return Interval.around(line.slope, Z_95 * line.slope_error), light(gap, limits.slope, p_value, chance)


def _ranking_holds(ranking: Judged | None, pooled: Pooled, limits: Limits) -> bool:
    if ranking is None:  # With nothing to compare with, it need only rank.
        auc = pooled.test.auc
        return pooled.test.can_rank and auc.low > max(0.5, auc.estimate - limits.auc_drop[1])
    test = ranking.overall.test
    if ranking.deciding.light != "green" or not test.expected:
        return False
    return test.auc.low > max(test.expected.auc - fall_limits(test, limits)[1], 0.5)


def _level_holds(level: Judged, limits: Limits) -> bool:
    test = level.overall.test
    test = test.mirrored() if test.predicted > 0.5 else test
    reach = 1 + limits.calibration[1]
    is_within = test.predicted / reach < test.observed.low < test.observed.high < test.predicted * reach
    return level.deciding.light == "green" and is_within


def _lean(level: Judged | None, limits: Limits, *, is_complete: bool) -> int:
    if level is None or level.overall.p_value >= FALSE_ALARM_RATE:
        return 0
    gap = level.overall.gap
    return int(np.sign(gap)) if abs(gap) >= np.log1p(limits.calibration[0] / 2) and (gap > 0 or is_complete) else 0
