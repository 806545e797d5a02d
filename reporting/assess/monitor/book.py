"""What can be measured on any of a monitor's periods."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from reporting.assess.interval import Z_95
from reporting.assess.monitor.backtest import BackTest, back_test, probabilities
from reporting.assess.monitor.cases import Cases
from reporting.assess.ranking import Ranking
from reporting.assess.scores.calibration import CalibrationGroup, calibration_of
from reporting.assess.scores.fairness import Grouping, Impact, impacts_of
from reporting.assess.scores.grading import Grading
from reporting.assess.scores.line import Line, sloped_line
from reporting.core.threads import side_by_side
from reporting.model.baseline import Baseline

_EXTREME_LOG_ODDS = 12  # A probability that was rounded to 0 or 1 must not set the slope by itself.


class Census(NamedTuple):
    """What can be said of a period without its outcomes."""

    rows: int
    unscored: int
    too_young: int
    blank_outcomes: int  # Among the cases that are old enough.
    mean_probability: float
    accepted: float | None  # A share of the cases.


class Pooled(NamedTuple):
    test: BackTest
    line: Line | None
    groups: list[CalibrationGroup]


@dataclass(frozen=True, kw_only=True)
class Book:
    cases: Cases
    grading: Grading
    groupings: list[Grouping]
    standard: Baseline  # Its outcomes say what ranking to expect, and for points what level.
    _tests: dict[tuple[str, ...], BackTest] = field(default_factory=dict)

    def test(self, periods: list[str]) -> BackTest:
        if tuple(periods) not in self._tests:
            self._tested(periods)
        return self._tests[tuple(periods)]

    def test_all(self, spans: list[list[str]]) -> None:
        """Side by side, ahead of their use."""
        list(side_by_side(self.test, spans))

    def pooled(self, periods: list[str]) -> Pooled:
        test, ranking = self._tested(periods)
        if self.standard.higher:
            return Pooled(test, None, [])
        log_odds = np.clip(ranking.row_scores, -_EXTREME_LOG_ODDS, _EXTREME_LOG_ODDS)
        line = sloped_line(ranking.sample, log_odds) if test.can_rank else None
        return Pooled(test, line, calibration_of(ranking, Z_95, fitted_here=False).groups)

    def census(self, period: str) -> Census:
        cases = self.cases
        rows = cases.scored_in([period])
        counts = cases.sample.cases[rows]
        mass = cases.spread.mass[rows]
        young = cases.young[rows]
        accepted = cases.scores.accepted
        probability = probabilities(cases.scores.risk[rows], self.standard)
        return Census(
            rows=round(counts.sum()),
            unscored=round(cases.sizes[period] - counts.sum()),
            too_young=round(counts @ young),
            blank_outcomes=round(counts @ (~young & np.isnan(cases.sample.events[rows]))),
            mean_probability=float(np.average(probability, weights=mass)) if len(rows) else np.nan,
            accepted=float(np.average(accepted[rows], weights=mass)) if accepted is not None and len(rows) else None,
        )

    def impacts(self, periods: list[str], chance: float) -> list[Impact]:
        accepted = self.cases.scores.accepted
        if accepted is None or not self.groupings or not len(rows := self.cases.scored_in(periods)):
            return []
        cases = self.cases.spread.rows(rows)
        return [
            impact
            for grouping in self.groupings
            for impact in impacts_of(grouping.rows(rows), cases, accepted[rows], Z_95, chance)
        ]

    def _tested(self, periods: list[str]) -> tuple[BackTest, Ranking]:
        rows = np.concatenate([self.cases.testable_rows[name] for name in periods])
        ranking = Ranking(self.cases.scores.risk[rows], self.cases.bare.rows(rows))
        test = back_test(periods, ranking, self.grading.names, self.grading.codes[rows], self.standard)
        self._tests[tuple(periods)] = test
        return test, ranking
