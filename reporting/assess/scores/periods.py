"""Measures each of a monitor's periods, and those with outcomes all together."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit, ndtr

from reporting.assess.interval import Interval
from reporting.assess.ranking import Ranking
from reporting.assess.scores.backtest import Z_95, BackTest, auc_light, back_test
from reporting.assess.scores.calibration import CalibrationGroup, calibration_of
from reporting.assess.scores.drift import Drift, drift_of, light, worst_light
from reporting.assess.scores.fairness import Grouping, Impact, impacts_of
from reporting.assess.scores.grading import Grading
from reporting.assess.scores.line import sloped_line
from reporting.assess.scores.money import Ledger, ledger_of
from reporting.config.schema import Limits
from reporting.core.threads import side_by_side
from reporting.encode.encoding import Encoding
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.load.sample import Sample
from reporting.model.baseline import Baseline
from reporting.model.scores import Scores
from reporting.results.base import LIT, Light

_EXTREME_LOG_ODDS = 12  # A probability that was rounded to 0 or 1 must not set the slope by itself.


@dataclass(frozen=True, kw_only=True, eq=False)
class PeriodResult:
    name: str
    rows: int
    unscored: int
    mean_probability: float
    accepted: float | None  # A share of the cases.
    too_young: int
    blank_outcomes: int  # Among the cases that are old enough.
    is_partly_known: bool
    is_baseline: bool
    drift: list[Drift]  # The score's, then each predictor's.
    moves: dict[str, float]  # How much each term has raised the mean log-odds since the baseline.
    test: BackTest | None
    impacts: list[Impact]

    @property
    def unscored_share(self) -> float:
        return self.unscored / (self.unscored + self.rows)

    @property
    def is_too_small_to_show(self) -> bool:
        """Its figures would be those of a few people."""
        return 0 < (self.test.rows if self.test else self.rows) < SMALLEST_LEVEL

    @property
    def lights(self) -> dict[str, Light]:
        return lights_of(self.drift, self.test)


@dataclass(frozen=True, kw_only=True)
class Together:
    periods: list[str]
    test: BackTest


@dataclass(frozen=True, kw_only=True)
class Pooled(Together):
    drift: list[Drift]  # Of every period but the baseline's, with or without outcomes.
    compared_auc: Interval  # Without any period that is itself the baseline.
    slope: Interval | None
    slope_light: Light
    groups: list[CalibrationGroup]

    @property
    def lights(self) -> dict[str, Light]:
        lights = lights_of(self.drift, self.test) | {"slope": self.slope_light}
        if self.slope_light in LIT:
            lights["calibration"] = worst_light([lights["calibration"], self.slope_light])
        return lights


def lights_of(drift: list[Drift], test: BackTest | None) -> dict[str, Light]:
    return {
        "score": worst_light([one.light for one in drift[:1]]),
        "predictors": worst_light([one.light for one in drift[1:]]),
        "auc": "none" if test is None else "red" if test.is_useless else test.auc_light,
        "calibration": test.calibration_light if test else "none",
        "grades": worst_light([grade.light for grade in test.grades] if test else []),
    }


@dataclass(frozen=True, kw_only=True)
class Book:
    """A monitor's cases. Those that are not scored, for a blank that the model drops, count towards drift alone."""

    sample: Sample
    scores: Scores
    rows_by_period: dict[str, np.ndarray]
    young: np.ndarray
    partly_known: Collection[str]  # Periods whose outcomes are shown, but prove nothing.
    grading: Grading
    groupings: list[Grouping]
    encoding: Encoding  # Of the predictors that are watched.
    baseline: Baseline
    baseline_period: str | None
    limits: Limits

    def periods(self) -> list[PeriodResult]:
        return list(side_by_side(lambda period: self._period(*period), list(self.rows_by_period.items())))

    def together(self, names: list[str]) -> Together:
        return Together(periods=names, test=self._tested(self._testable_in(names))[0])

    def ledger(self, amount: str) -> Ledger:
        places = np.cumsum(self._testable) - 1
        periods = {name: places[rows[self._testable[rows]]] for name, rows in self.rows_by_period.items()}
        tested = self.sample.with_columns([amount]).rows(self._testable)
        return ledger_of(amount, tested, {name: rows for name, rows in periods.items() if len(rows)})

    def pooled(self) -> Pooled | None:
        names = [name for name, rows in self.rows_by_period.items() if self._testable[rows].any()]
        names = [name for name in names if name not in self.partly_known]
        if not names:
            return None
        test, ranking = self._tested(self._testable_in(names))
        compared = test.auc
        if self.baseline_period in names:
            later = [name for name in names if name != self.baseline_period]
            rest = self._ranking(self._testable_in(later)) if later else None
            test = replace(test, auc_light=auc_light(rest, self.baseline, self.limits) if rest else "none")
            compared = rest.auc_interval(Z_95) if rest else compared
        has_probabilities = not self.baseline.higher
        slope, slope_light = self._slope(ranking) if has_probabilities and test.can_rank else (None, "none")
        return Pooled(
            periods=names,
            test=test,
            drift=self._pooled_drift(),
            compared_auc=compared,
            slope=slope,
            slope_light=slope_light,
            groups=calibration_of(ranking, Z_95, fitted_here=False).groups if has_probabilities else [],
        )

    @cached_property
    def _testable(self) -> np.ndarray:
        return self.scores.is_scored & ~self.young & ~np.isnan(self.sample.events)

    @cached_property
    def _bare(self) -> Sample:
        return self.sample.with_columns(())

    @cached_property
    def _moves(self) -> dict[str, dict[str, float]]:
        """By period, and then by term."""
        moves: dict[str, dict[str, float]] = {name: {} for name in self.rows_by_period}
        if not self.baseline.term_means:
            return moves
        mass = self._bare.without_outcomes().mass * self.scores.is_scored
        codes = np.empty(len(mass), dtype=np.intp)
        for code, rows in enumerate(self.rows_by_period.values()):
            codes[rows] = code
        totals = np.bincount(codes, mass)
        for term, added in self.scores.by_term():
            for own, total, size in zip(moves.values(), np.bincount(codes, mass * added), totals, strict=True):
                if size:
                    own[term] = total / size - self.baseline.term_means[term]
        return moves

    def _testable_in(self, names: list[str]) -> np.ndarray:
        rows = np.concatenate([self.rows_by_period[name] for name in names])
        return rows[self._testable[rows]]

    def _ranking(self, rows: np.ndarray) -> Ranking:
        return Ranking(self.scores.risk[rows], self._bare.rows(rows))

    def _tested(self, rows: np.ndarray) -> tuple[BackTest, Ranking]:
        ranking = self._ranking(rows)
        return back_test(ranking, self.grading.names, self.grading.codes[rows], self.baseline, self.limits), ranking

    def _slope(self, ranking: Ranking) -> tuple[Interval | None, Light]:
        line = sloped_line(ranking.sample, np.clip(ranking.row_scores, -_EXTREME_LOG_ODDS, _EXTREME_LOG_ODDS))
        if line is None:
            return None, "none"
        gap = abs(line.slope - 1)
        slope = Interval.around(line.slope, Z_95 * line.slope_error)
        return slope, light(gap, self.limits.slope, 2 * ndtr(-gap / line.slope_error))

    def _scored_part(self, every_row: np.ndarray) -> tuple[Sample, Sample, np.ndarray]:
        whole = self.sample.with_columns(self.encoding.by_name).rows(every_row).without_outcomes()
        # With no row to score, the stand-ins' scores serve, and get no light.
        dropped = ~self.scores.is_scored[every_row] & self.scores.is_scored[every_row].any()
        return whole, whole.without(dropped), every_row[~dropped]

    def _drift(self, whole: Sample, part: Sample, rows: np.ndarray) -> list[Drift]:
        return drift_of(self.baseline, self.encoding, part, self.scores.risk[rows], whole, self.limits.psi)

    def _pooled_drift(self) -> list[Drift]:
        later = [rows for name, rows in self.rows_by_period.items() if name != self.baseline_period]
        return self._drift(*self._scored_part(np.sort(np.concatenate(later)))) if later else []

    def _period(self, name: str, every_row: np.ndarray) -> PeriodResult:
        whole, part, rows = self._scored_part(every_row)
        is_scored = self.scores.is_scored[every_row]
        accepted = None if self.scores.accepted is None else self.scores.accepted[rows]
        drift = self._drift(whole, part, rows)
        test = self._tested(rows[self._testable[rows]])[0] if self._testable[rows].any() else None
        if test and name in self.partly_known:
            test = test.in_doubt()
        if not is_scored.any():
            drift[0] = replace(drift[0], light="none")
        if name == self.baseline_period:
            drift = [replace(one, light="none") for one in drift]
            test = test and replace(test, auc_light="none")
        probability = np.nan if self.baseline.higher else part.mass @ expit(self.scores.risk[rows]) / part.case_count
        return PeriodResult(
            name=name,
            rows=round(whole.cases[is_scored].sum()),
            unscored=round(whole.cases[~is_scored].sum()),
            mean_probability=float(probability),
            accepted=None
            if accepted is None or not is_scored.any()
            else min(part.mass @ accepted / part.case_count, 1),
            too_young=round(part.cases[self.young[rows]].sum()),
            blank_outcomes=round(part.cases[~self.young[rows] & np.isnan(self.sample.events[rows])].sum()),
            is_partly_known=name in self.partly_known,
            is_baseline=name == self.baseline_period,
            drift=drift,
            moves=self._moves[name],
            test=test,
            impacts=[
                one
                for grouping in self.groupings
                for one in (() if accepted is None else impacts_of(grouping.rows(rows), part, accepted, Z_95))
            ],
        )
