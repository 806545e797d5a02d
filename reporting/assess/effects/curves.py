"""Probability along a predictor's range: averaged curves, interaction plots, and the ladder of odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reporting.assess.data.profiles import Profile
from reporting.assess.effects.averages import THINNED_ROWS_FOR_PAIRS, Population
from reporting.assess.effects.scenarios import Prediction, predictions_at
from reporting.assess.interval import Interval
from reporting.config.schema import Predictor
from reporting.encode.design import rows_at
from reporting.encode.distribution import round_step, rounded
from reporting.encode.encoding import AnyEncoder
from reporting.encode.number import Number
from reporting.encode.values import Value
from reporting.fit.applied import Applied

_POINTS = 33
_MOST_LINES = 6
_MOST_LEVELS = 12


@dataclass(frozen=True)
class Line:
    given: Value | None
    probability: list[Interval | None]  # None where no cases have the two levels together.


@dataclass(frozen=True)
class Observed:
    low: float
    middle: float
    high: float
    event_rate: float


@dataclass(frozen=True)
class Curve:
    predictor: str
    partner: str | None
    values: Sequence[Value]
    log_axis: bool
    lines: list[Line]
    observed: list[Observed]
    is_partial: bool  # Rare levels were left off.


@dataclass(frozen=True)
class Ladder:
    predictor: str
    shape: Literal["line", "log", "spline"]
    values: list[float]
    rungs: list[Prediction]
    fine_values: list[float]
    fine: list[Prediction]


def curves_of(
    thinned: Population, numbers: list[str], profiles: Mapping[str, Profile], options: Mapping[str, Predictor]
) -> list[Curve]:
    fit = thinned.fit
    encoding = thinned.fit.encoding
    alone = [encoding[name] for name in numbers if fit.has_slope(name) and not encoding.partners(name)]
    curves = [_curve(thinned, predictor, None, profiles, options) for predictor in alone]
    fewer = (
        thinned.thinned(np.argsort(thinned.design.log_odds(fit.coefficients)), THINNED_ROWS_FOR_PAIRS)
        if encoding.interactions
        else thinned
    )
    for names in encoding.interactions:
        # A number, or else the category with more levels, runs along the axis.
        along, partner = sorted(
            (encoding[name] for name in names), key=lambda p: (p.name not in encoding.numbers, -p.width)
        )
        curves.append(_curve(fewer, along, partner, profiles, options))
    return curves


def _curve(
    thinned: Population,
    predictor: AnyEncoder,
    partner: AnyEncoder | None,
    profiles: Mapping[str, Profile],
    options: Mapping[str, Predictor],
) -> Curve:
    fit = thinned.fit
    profile = profiles[predictor.name]
    number = fit.encoding.numbers.get(predictor.name)
    every = _grid(number, *profile.usual_range) if number else predictor.typical_values(())
    values = every if number else _commonest(every, profile, _MOST_LEVELS)

    def line(given: dict[str, Value]) -> Line:
        grid = [{predictor.name: value, **given} for value in values]
        unknown = [bool(given and fit.redundancy.confounded(row)) for row in rows_at(fit.encoding, grid)]
        points = zip(thinned.averages(grid), unknown, strict=True)
        return Line(next(iter(given.values()), None), [None if gap else thinned.interval(one) for one, gap in points])

    stated = partner.typical_values(options[partner.name].at) if partner else []
    givens = [{partner.name: v} for v in _commonest(stated, profiles[partner.name], _MOST_LINES)] if partner else [{}]
    return Curve(
        predictor=predictor.name,
        partner=partner.name if partner else None,
        values=values,
        log_axis=bool(number and number.log),
        lines=[line(given) for given in givens],
        observed=[] if partner else _observed(profile),
        is_partial=len(givens) < len(stated) or len(values) < len(every),
    )


def ladders_of(fit: Applied, numbers: list[str], profiles: Mapping[str, Profile]) -> list[Ladder]:
    """With the other predictors at their references and medians."""
    ladders = []
    for predictor in map(fit.encoding.numbers.__getitem__, numbers):
        if not fit.has_slope(predictor.name):
            continue
        fine = _grid(predictor, *profiles[predictor.name].usual_range)
        # Rungs where the probability is all but 0 or 1 teach nothing, if the range has others.
        log_odds = rows_at(fit.encoding, [{predictor.name: value} for value in fine]) @ fit.coefficients
        lively = [value for value, size in zip(fine, np.abs(log_odds), strict=True) if size < 9]
        if len(lively) >= 3:
            fine = _grid(predictor, lively[0], lively[-1])
        rungs = round_values(predictor, fine[0], fine[-1], whole=profiles[predictor.name].is_whole)
        at = predictions_at(fit, [{predictor.name: value} for value in (*rungs, *fine)])
        ladders.append(Ladder(predictor.name, predictor.shape, rungs, at[: len(rungs)], fine, at[len(rungs) :]))
    return ladders


def round_values(predictor: Number, low: float, high: float, *, whole: bool) -> list[float]:
    """A few evenly spaced round values in the range, or doublings for a logged number."""
    if predictor.log and high >= 8 * low:
        first = rounded(low * 1.5, 1)
        values = [first * 2**power for power in range(int(np.log2(high / first)) + 1)]
        return values[:: len(values) // 10 + 1]
    step = max(round_step((high - low) / 4.5), whole)
    return [
        rounded(multiple * step, 12) for multiple in range(int(np.ceil(low / step)), int(np.floor(high / step)) + 1)
    ]


def _observed(profile: Profile) -> list[Observed]:
    bands = zip(profile.extents, profile.event_mass, profile.mass, strict=False)
    return [Observed(low, middle, high, events / cases) for (low, middle, high), events, cases in bands if cases]


def _grid(predictor: Number, low: float, high: float) -> list[float]:
    return (np.geomspace if predictor.log else np.linspace)(low, high, _POINTS).tolist()


def _commonest(values: Sequence[Value], profile: Profile, most: int) -> Sequence[Value]:
    cases: dict[Value, float] = dict(zip(profile.names, profile.cases, strict=True))
    chosen = sorted(values, key=lambda value: -cases.get(value, 0))[:most]
    return [value for value in values if value in chosen]
