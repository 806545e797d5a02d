"""One test for every check on outcomes: is a span of periods past its limit, by more than chance could give?

Chance is sampling, the model's own error, the season and the scatter between periods. A report's rate of false alarms
is shared out among its spans, so that more periods do not raise more alarms.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, ndtr

from reporting.assess.monitor.backtest import BackTest
from reporting.assess.monitor.scatter import scatter_of
from reporting.assess.monitor.spans import Spans
from reporting.assess.scores.drift import BEYOND_CHANCE, FALSE_ALARM_RATE, light, worst_light
from reporting.assess.scores.grades import with_lights
from reporting.config.schema import Limits
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.results.base import LIT, Light

# In a seasonal book the comparison with earlier years is all that stands before an alarm. No other check is then near
# its limit, so this one may take their share of the false alarms too.
_SEASON_SHARE = 5
_PERIODS_TO_CLEAR = 3


@dataclass(frozen=True)
class Reading:
    test: BackTest
    light: Light
    gap: float = 0  # Above 0 where risk is understated, or the ranking falls short.
    variance: float = 0  # Of the gap, but for the model's own error, which every span shares.
    p_value: float = 1
    is_seasonal: bool = False  # It is past the limit, but so was the same season before.

    @property
    def periods(self) -> list[str]:
        return self.test.periods

    @property
    def direction(self) -> int:
        return int(np.sign(self.gap)) if self.light in LIT else 0


@dataclass(frozen=True)
class Judged:
    overall: Reading  # All the periods, or those since a fault that has passed.
    deciding: Reading  # The span of any fault, and otherwise `overall`.
    latest: Reading
    eased: Reading | None  # A later span in which that fault has clearly shrunk, though too short to clear it.
    passed: Reading | None  # A fault that enough sound periods have followed.
    by_period: dict[str, Reading]

    @property
    def is_lit(self) -> bool:
        return self.deciding.light in LIT


@dataclass(frozen=True, kw_only=True)
class Check(ABC):
    periods: list[str]
    test: Callable[[list[str]], BackTest]
    limits: Limits

    @abstractmethod
    def read(self, span: list[str], chance: float, *, is_plain: bool = False) -> Reading:
        """A plain reading allows for no season or scatter."""

    def judged(self, chance: float) -> Judged | None:
        if not self.periods:
            return None
        spans = Spans.of({name: self.test([name]).rows for name in self.periods})
        shown = [span for span in spans.each[:-1] if self.test(span).rows >= SMALLEST_LEVEL]
        longest_first = [self.read(span, chance / len(spans.each)) for span in [self.periods, *shown[::-1]]]
        fault = longest_first[0]
        for reading in longest_first[1:]:
            if reading.light in LIT and (fault.light not in LIT or self._supersedes(reading, fault)):
                fault = reading
        full = [reading for reading in longest_first if len(reading.periods) >= len(spans.latest)]
        eased = next((reading for reading in full if self._has_eased(reading, fault)), None)
        by_period = {name: self._period(name, fault, chance) for name in self.periods}
        if eased and eased.light == "green" and len(eased.periods) >= len(spans.latest) - 1 + _PERIODS_TO_CLEAR:
            return Judged(eased, eased, full[-1], None, fault, by_period)
        return Judged(longest_first[0], fault, full[-1], eased, None, by_period)

    def _supersedes(self, shorter: Reading, longer: Reading) -> bool:
        """A recent fault shows in the longer spans too, but diluted."""
        is_worse = abs(shorter.gap) > abs(longer.gap) or shorter.direction != longer.direction
        return is_worse and self._differ(shorter, longer)

    def _has_eased(self, reading: Reading, fault: Reading) -> bool:
        is_later = len(reading.periods) < len(fault.periods)
        is_halved = reading.gap * fault.direction < fault.gap * fault.direction / 2
        is_unlit = fault.light in LIT and reading.light in ("green", "grey")
        return is_later and is_halved and is_unlit and self._differ(reading, fault)

    def _differ(self, shorter: Reading, longer: Reading) -> bool:
        """By sampling alone, since a fault that comes or goes would pass for scatter."""
        first, second = (self.read(own.periods, FALSE_ALARM_RATE, is_plain=True) for own in (shorter, longer))
        return abs(first.gap - second.gap) > BEYOND_CHANCE * np.sqrt(max(first.variance - second.variance, 1e-12))

    def _period(self, name: str, fault: Reading, chance: float) -> Reading:
        """Once a fault is proven, its own periods need no allowance for their number."""
        if self.test([name]).rows < SMALLEST_LEVEL:  # Its light would tell its outcomes.
            return Reading(self.test([name]), "none")
        if fault.periods == [name]:
            return fault
        if fault.light in LIT and name in fault.periods:
            plain = self.read([name], FALSE_ALARM_RATE, is_plain=True)
            if plain.direction == fault.direction:
                return plain
        return self.read([name], chance / len(self.periods))


def _telling_scatter(is_in_span: np.ndarray) -> np.ndarray:
    """The periods outside a span, so that a fault within it cannot excuse itself; or all, if it holds them all."""
    return is_in_span if is_in_span.all() else ~is_in_span


class _Events(NamedTuple):
    """By period, as if the cases were independent."""

    observed: np.ndarray
    predicted: np.ndarray
    rates: np.ndarray
    seasons: np.ndarray


class _SameSeason(NamedTuple):
    ratio: float  # Of observed to predicted events, in the other years.
    variance: float  # Of its logarithm.


@dataclass(frozen=True, kw_only=True)
class Level(Check):
    """The observed rate against the predicted. A span of under a year must also stand out from its own season."""

    seasons: Mapping[str, int]  # Of these periods, and of any before them whose rates are the prediction.
    is_complete: bool  # Otherwise more events may yet show, so only too many of them prove anything.

    def read(self, span: list[str], chance: float, *, is_plain: bool = False) -> Reading:
        test = self.of_the_rarer(span)
        observed = test.observed.estimate
        events = observed * test.size + 0.5
        scatter = 0 if is_plain else self.scatter(span)
        p_value = 2 * _tail(test, test.predicted, scatter + test.model_error**2)
        lit = light(_apart(observed, test.predicted), self.limits.calibration, p_value, chance)
        is_seasonal = False
        if lit != "green" and not is_plain and (season := self.same_season(span)):
            # A season can excuse a gap, but not make one.
            _, usual, _ = sorted([test.predicted, test.predicted * season.ratio, observed])
            excess = np.log(events / (test.predicted * test.size) / season.ratio) * np.sign(observed - test.predicted)
            p_of_excess = ndtr(-excess / np.sqrt((1 - observed) / events + scatter + season.variance))
            beside_season = light(_apart(observed, usual), self.limits.calibration, p_of_excess, chance * _SEASON_SHARE)
            is_seasonal = beside_season == "green" and _apart(usual, test.predicted) >= self.limits.calibration[0] / 2
            lit = "green" if is_seasonal else lit if beside_season in LIT else "grey"
        gap = float(np.log(events / (test.predicted * test.size + 0.5))) * (-1 if self._is_common else 1)
        if not self.is_complete and (lit == "green" or gap < 0):
            lit = "grey"
        return Reading(
            test=self.test(span),
            light=lit,
            gap=gap,
            variance=(1 - observed) / events + scatter,
            p_value=p_value,
            is_seasonal=is_seasonal,
        )

    def of_the_rarer(self, span: list[str]) -> BackTest:
        """From 94% to 88% is a small gap in the events, but twice as many of the others."""
        return self.test(span).mirrored() if self._is_common else self.test(span)

    @cached_property
    def _is_common(self) -> bool:
        return self.test(self.periods).predicted > 0.5

    def scatter(self, span: list[str]) -> float:
        """The variance that it adds to the span's gap, and to the prediction where that is of earlier periods."""
        is_in_span = np.isin(list(self.seasons), span)
        earlier = len(self.seasons) - len(self.periods)
        return self._scatter_in_a_period(is_in_span) * (
            self._concentration(is_in_span) + (1 / earlier if earlier else 0)
        )

    def same_season(self, span: list[str]) -> _SameSeason | None:
        """None unless other years have each of its months or quarters, and some others."""
        events = self._events
        is_in_span = np.isin(list(self.seasons), span)
        if not set(events.seasons[is_in_span]) < set(events.seasons[~is_in_span]):
            return None
        scatter = self._scatter_in_a_period(is_in_span)
        ratio = 0.0
        variance = 0.0
        for season in np.unique(events.seasons[is_in_span]):
            is_then = ~is_in_span & (events.seasons == season)
            share = events.predicted[is_in_span & (events.seasons == season)].sum() / events.predicted[is_in_span].sum()
            predicted = events.predicted[is_then].sum()
            then = (events.observed[is_then].sum() + 0.5 * share) / predicted
            sampling = then * (1 - events.rates[is_then].mean()) / predicted
            ratio += share * then
            variance += share**2 * (sampling + then**2 * scatter * self._concentration(is_then))
        return _SameSeason(ratio, variance / ratio**2)

    def _scatter_in_a_period(self, is_in_span: np.ndarray) -> float:
        observed, predicted, rates, seasons = (values[_telling_scatter(is_in_span)] for values in self._events)
        if not observed.any():
            return 0
        expected = predicted * observed.sum() / predicted.sum()
        variances = np.maximum(1 - rates, 1e-6) / expected
        return scatter_of(observed / expected, variances, seasons, np.log1p(self.limits.calibration[0]) / 2)

    def _concentration(self, is_counted: np.ndarray) -> float:
        """One over the number of equal periods that these are worth."""
        predicted = self._events.predicted[is_counted]
        return predicted @ predicted / predicted.sum() ** 2

    @cached_property
    def _events(self) -> _Events:
        tests = [self.of_the_rarer([name]) for name in self.seasons]
        return _Events(
            observed=np.array([test.observed.estimate * test.size for test in tests]),
            predicted=np.array([test.predicted * test.size for test in tests]),
            rates=np.array([test.predicted for test in tests]),
            seasons=np.array(list(self.seasons.values())),
        )


@dataclass(frozen=True, kw_only=True)
class Grades(Check):
    """The same for each grade, where too many events alone count."""

    level: Level

    def read(self, span: list[str], chance: float, *, is_plain: bool = False) -> Reading:
        test = self.test(span)
        tests = FALSE_ALARM_RATE / chance
        # A gap that all the grades share lights none of them further than it lights the level.
        grades = with_lights(test.grades, self.limits, tests, excused=test.observed.estimate / test.predicted)
        level = self.level.read(span, chance, is_plain=is_plain)
        if level.direction > 0:
            sharing = with_lights(test.grades, self.limits, tests, scatter=0 if is_plain else self.level.scatter(span))
            grades = [
                replace(grade, light=worst_light([grade.light, level.light if shared.light == "red" else shared.light]))
                for grade, shared in zip(grades, sharing, strict=True)
            ]
        if not self.level.is_complete:
            grades = [replace(grade, light="grey") if grade.light == "green" else grade for grade in grades]
        lit = worst_light([grade.light for grade in grades])
        return Reading(replace(test, grades=grades), lit, gap=float(lit in LIT), variance=1)


@dataclass(frozen=True, kw_only=True)
class Order(Check):
    """The AUC against what the model should achieve on the same cases."""

    def read(self, span: list[str], chance: float, *, is_plain: bool = False) -> Reading:
        test = self.test(span)
        if not (test.can_rank and test.expected):
            return Reading(test, "none")
        fall = test.expected.auc - test.auc.estimate
        variance = test.auc_error**2 + (0 if is_plain else self._scatter(span))
        p_value = float(ndtr(-fall / np.sqrt(variance + test.expected.error**2)))
        return Reading(test, light(fall, fall_limits(test, self.limits), p_value, chance), fall, variance, p_value)

    def _scatter(self, span: list[str]) -> float:
        names, falls, variances = self._falls
        is_used = _telling_scatter(np.isin(names, span))
        most = self.limits.auc_drop[0] / 2
        return scatter_of(falls[is_used], variances[is_used], np.zeros(is_used.sum()), most) / len(span)

    @cached_property
    def _falls(self) -> tuple[list[str], np.ndarray, np.ndarray]:
        """Of the periods that can be judged, with their variances."""
        tests = {name: test for name in self.periods if (test := self.test([name])).can_rank and test.expected}
        falls = [test.expected.auc - test.auc.estimate for test in tests.values() if test.expected]
        return list(tests), np.array(falls), np.array([test.auc_error**2 for test in tests.values()])


def fall_limits(test: BackTest, limits: Limits) -> tuple[float, float]:
    """Amber and red for a fall in AUC. A weak model has less to lose."""
    assert test.expected
    lead = max(test.expected.auc - 0.5, limits.auc_drop[0])
    amber, red = np.minimum(limits.auc_drop, np.multiply(limits.gini_loss, lead))
    return amber, red


def _apart(first: float, second: float) -> float:
    """As a share of the smaller."""
    return abs(first - second) / max(min(first, second), 1e-300)


def _tail(test: BackTest, rate: float, further_variance: float) -> float:
    """The chance of so large a gap. The rate may itself vary, by that share of its square."""
    observed = test.observed.estimate
    events = observed * test.size
    at_least = betainc(events, test.size - events + 1, rate) if observed > 0 else 1
    at_most = 1 - betainc(events + 1, test.size - events, rate) if observed < 1 else 1
    variance = rate * (1 - rate) / test.size + rate**2 * further_variance
    return max(min(at_least, at_most), ndtr(-abs(observed - rate) / np.sqrt(variance + 1e-300)))
