"""The event rate from period to period, and whether the effects hold over time."""

from dataclasses import astuple, dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import expit

from reporting.assess.effects.movement import disagreement, estimates_in
from reporting.assess.effects.odds_ratios import Effect
from reporting.assess.interval import Interval
from reporting.assess.scores.calendar import full_periods, periods_of
from reporting.assess.scores.dependence import overall_rate_effect
from reporting.assess.scores.drift import BEYOND_CHANCE, FALSE_ALARM_RATE
from reporting.assess.scores.money import Ledger, Purse, ledger_of
from reporting.config.schema import ModelSettings
from reporting.core.errors import InputError, ReportError
from reporting.encode.design import Design
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.fit.applied import Applied, Estimate
from reporting.fit.fit import fitted_to
from reporting.load.dating import has_real_date
from reporting.load.sample import Sample

Course = Literal["rising", "falling", "uneven", "steady", "unclear"]
_MOST_SPANS = 3
_EVENTS_IN_A_SPAN = 50
_EVENTS_FOR_A_COEFFICIENT = 5
_NOTABLE_CHANGE = 0.1  # In the rate, as a share of it.
_MISSED = 0.2  # A gap between the observed and the predicted rate, as a share of the smaller.
_CLOSE_ENOUGH = 0.3  # The widest change in the rate that may hide behind the word steady.


@dataclass(frozen=True)
class Rate:
    periods: list[str]
    rows: int
    events: int
    observed: Interval
    error: float  # If its true rate were the whole book's.
    predicted: float


@dataclass(frozen=True)
class EffectOverTime:
    effect: Effect
    estimates: list[Estimate | None]
    p_value: float
    differs: bool


@dataclass(frozen=True)
class Trend:
    rates: list[Rate]
    halves: tuple[Rate, Rate] | None
    course: Course
    mix: Literal["explains", "reverses"] | None  # What the changing mix of cases does to a rise or a fall.
    latest: Rate | None  # The last full period.
    is_complete: bool  # Otherwise a fall may only be outcomes that have yet to show.
    undated: int
    spans: list[list[str]]
    effects: list[EffectOverTime]

    @property
    def missed(self) -> Rate | None:
        """The latest period, if the model's level is clearly wrong there."""
        own = self.latest
        if own is None or len(self.rates) < 2:
            return None
        observed = own.observed
        gap = abs(observed.estimate - own.predicted)
        is_clear = gap > BEYOND_CHANCE * max(own.error, (observed.high - observed.low) / 4)
        return own if is_clear and gap >= _MISSED * min(observed.estimate, own.predicted) else None


def trend_of(
    fit: Applied, effects: list[Effect], cases: Sample, tilt: float, settings: ModelSettings, purse: Purse | None
) -> tuple[Trend | None, Ledger | None]:
    """`cases` are as they were drawn, and `tilt` weights them to any population rate."""
    weighted = replace(cases, event_tilt=tilt)
    if not settings.period:
        return None, ledger_of(purse, weighted, {}) if purse else None
    dated = np.flatnonzero(has_real_date(cases, settings.period.date))
    if not len(dated):
        raise InputError(f"'{settings.period.date}' holds no date for any case.", ("period",))
    names, codes = periods_of(cases.with_columns([settings.period.date]).rows(dated), settings.period, [], ("period",))
    order = np.argsort(codes, kind="stable")
    periods = dict(zip(names, np.split(dated[order], np.cumsum(np.bincount(codes))[:-1]), strict=True))
    design = fit.model.design(cases.frame)
    probability = expit(fit.model.log_odds(design))
    bare = weighted.with_columns(())

    def rate(own: list[str]) -> Rate:
        rows = np.concatenate([periods[name] for name in own])
        return _rate(own, bare.rows(rows), probability[rows], bare.event_rate, fit.z)

    rates = [rate([name]) for name in names]
    earlier, *later = _runs(names, [one.rows for one in rates], 2)
    halves = (rate(earlier), rate(later[0])) if later else None
    spans = _spans(rates, fit.parameters, cases)
    by_span = [
        _estimates(design, cases, np.concatenate([periods[name] for name in span]), effects, settings) for span in spans
    ]
    course = _course(rates, halves)
    latest = rates[full_periods([one.rows for one in rates])[-1]]
    trend = Trend(
        rates=rates,
        halves=halves,
        course=course,
        mix=_part_of_the_mix(*halves) if halves and course in ("rising", "falling") else None,
        latest=latest if latest.rows >= SMALLEST_LEVEL else None,
        is_complete=settings.window is not None,
        undated=cases.case_count - sum(one.rows for one in rates),
        spans=spans,
        effects=[
            _over_time(effect, [own[place] for own in by_span], len(effects))
            for place, effect in enumerate(effects)
            if spans
        ],
    )
    return trend, ledger_of(purse, weighted, periods) if purse else None


def _rate(periods: list[str], sample: Sample, probability: np.ndarray, overall: float, z: float) -> Rate:
    rate = sample.event_rate
    size = sample.case_count * sample.effective_share / overall_rate_effect(sample, np.full(len(sample), rate))
    observed = Interval.for_rate(rate * size, size, z)
    if sample.event_tilt != 1:  # Only the events that were really seen say how sure the rate is.
        drawn = replace(sample, event_tilt=1.0).event_rate
        odds = Interval.for_rate(drawn * size, size, z)
        observed = Interval(
            *(tilted / (tilted + 1 - end) for end in astuple(odds) for tilted in [end * sample.event_tilt])
        )
        size *= min(drawn * (1 - drawn) / max(rate * (1 - rate), 1e-300), 1e6) or 1
    predicted = float(sample.mass @ probability / sample.case_count)
    return Rate(
        periods,
        sample.case_count,
        sample.event_count,
        observed,
        float(np.sqrt(overall * (1 - overall) / size)),
        predicted,
    )


def _runs(names: list[str], sizes: list[int], count: int) -> list[list[str]]:
    """At most so many runs of periods, of about equal size."""
    middles = (np.cumsum(sizes) - np.array(sizes) / 2) / max(sum(sizes), 1)
    places = np.minimum((middles * count).astype(int), count - 1)
    return [[name for name, own in zip(names, places, strict=True) if own == place] for place in np.unique(places)]


def _course(rates: list[Rate], halves: tuple[Rate, Rate] | None) -> Course:
    if halves is None:
        return "unclear"
    first, second = (one.observed.estimate for one in halves)
    scale = min((first + second) / 2, 1 - (first + second) / 2)
    # With few events in a period, its rate is far from normally distributed.
    ample = [one for one in rates if one.error <= scale / 3]
    if abs(second - first) >= _NOTABLE_CHANGE * scale and _differ(list(halves)):
        if _has_turned(ample, 1 if second > first else -1, scale):
            return "uneven"
        return "rising" if second > first else "falling"
    if _differ(ample) and np.ptp([one.observed.estimate for one in ample]) >= 2 * _NOTABLE_CHANGE * scale:
        return "uneven"
    widest = abs(second - first) + 2 * np.hypot(halves[0].error, halves[1].error)
    return "steady" if widest <= _CLOSE_ENOUGH * scale else "unclear"


def _has_turned(rates: list[Rate], direction: int, scale: float) -> bool:
    """Whether the latest full period is well back from the peak of a rise, or the trough of a fall."""
    if not rates:
        return False
    latest = rates[full_periods([one.rows for one in rates])[-1]]
    return any(
        direction * (one.observed.estimate - latest.observed.estimate) >= 2 * _NOTABLE_CHANGE * scale
        and disagreement([(own.observed.estimate, own.error) for own in (one, latest)]) * len(rates) < FALSE_ALARM_RATE
        for one in rates
    )


def _part_of_the_mix(first: Rate, second: Rate) -> Literal["explains", "reverses"] | None:
    change = second.observed.estimate - first.observed.estimate
    among_like_cases = change - (second.predicted - first.predicted)
    if among_like_cases * np.sign(change) < -BEYOND_CHANCE * np.hypot(first.error, second.error):
        return "reverses"
    return "explains" if among_like_cases / change < 1 / 3 else None


def _differ(rates: list[Rate]) -> bool:
    return disagreement([(one.observed.estimate, one.error) for one in rates]) < FALSE_ALARM_RATE


def _spans(rates: list[Rate], parameters: int, cases: Sample) -> list[list[str]]:
    """Empty where the events would not fill two."""
    is_event_rarer = cases.rarer_count == cases.event_count
    rarer = [one.events if is_event_rarer else one.rows - one.events for one in rates]
    count = min(sum(rarer) // max(_EVENTS_IN_A_SPAN, _EVENTS_FOR_A_COEFFICIENT * parameters), _MOST_SPANS)
    spans = _runs([one.periods[0] for one in rates], rarer, count) if count > 1 else []
    return spans if len(spans) > 1 else []


def _estimates(
    design: Design, cases: Sample, rows: np.ndarray, effects: list[Effect], settings: ModelSettings
) -> list[Estimate | None]:
    sample = cases.rows(rows)
    options = settings.model.model_copy(update={"method": "auto", "population_rate": None})
    try:
        fit = fitted_to(design[rows], sample, options, robust=settings.robust or sample.clusters is not None)
    except ReportError:
        return [None] * len(effects)
    return estimates_in(fit, [effect.comparison for effect in effects])


def _over_time(effect: Effect, estimates: list[Estimate | None], tests: int) -> EffectOverTime:
    p_value = disagreement([(one.value, one.error) for one in estimates if one])
    return EffectOverTime(effect, estimates, p_value, p_value * tests < FALSE_ALARM_RATE)
