"""Probability along a predictor's range: averaged curves, interaction plots, and the ladder of odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from reporting.assess.averages import Population
from reporting.assess.comparisons import stated_values
from reporting.assess.interval import Interval
from reporting.assess.profiles import Profile
from reporting.assess.scenarios import Prediction, predictions_at
from reporting.config.schema import Predictor
from reporting.encode.design import rows_at
from reporting.encode.distribution import round_step, rounded
from reporting.encode.encoder import Stepped
from reporting.encode.encoding import AnyEncoder
from reporting.encode.number import Number
from reporting.encode.values import Value
from reporting.fit.model import Model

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
    shape: str
    values: list[float]
    rungs: list[Prediction]
    fine_values: list[float]
    fine: list[Prediction]


def curves_of(
    thinned: Population, numbers: list[str], profiles: Mapping[str, Profile], settings: Mapping[str, Predictor]
) -> list[Curve]:
    model, encoding = thinned.model, thinned.model.encoding
    alone = [p for p in map(encoding.__getitem__, numbers) if _varies(model, p) and not encoding.partners(p.name)]
    curves = [_curve(thinned, predictor, None, profiles, settings) for predictor in alone]
    for names in encoding.interactions:
        # A number, or else the category with more levels, runs along the axis.
        along, partner = sorted((encoding[name] for name in names), key=lambda p: (isinstance(p, Stepped), -p.width))
        curves.append(_curve(thinned, along, partner, profiles, settings))
    return curves


def _curve(
    thinned: Population,
    predictor: AnyEncoder,
    partner: AnyEncoder | None,
    profiles: Mapping[str, Profile],
    settings: Mapping[str, Predictor],
) -> Curve:
    model, profile = thinned.model, profiles[predictor.name]
    every: Sequence[Value] = (
        _grid(predictor, *profile.usual_range) if isinstance(predictor, Number) else predictor.steps
    )
    values = every if isinstance(predictor, Number) else _commonest(every, profile, _MOST_LEVELS)

    def line(given: dict[str, Value]) -> Line:
        grid = [{predictor.name: value, **given} for value in values]
        unknown = [bool(given and model.redundancy.confounded(row)) for row in rows_at(model.encoding, grid)]
        points = zip(thinned.averages(grid), unknown, strict=True)
        return Line(next(iter(given.values()), None), [None if gap else thinned.interval(one) for one, gap in points])

    stated = stated_values(partner, settings[partner.name]) if partner else []
    givens = [{partner.name: v} for v in _commonest(stated, profiles[partner.name], _MOST_LINES)] if partner else [{}]
    return Curve(
        predictor=predictor.name,
        partner=partner.name if partner else None,
        values=values,
        log_axis=isinstance(predictor, Number) and predictor.log,
        lines=[line(given) for given in givens],
        observed=[] if partner else _observed(profile),
        is_partial=len(givens) < len(stated) or len(values) < len(every),
    )


def ladders_of(model: Model, numbers: list[str], profiles: Mapping[str, Profile]) -> list[Ladder]:
    """With the other predictors at their references and medians."""
    ladders = []
    for predictor in map(model.encoding.__getitem__, numbers):
        if not isinstance(predictor, Number) or not _varies(model, predictor):
            continue
        fine = _grid(predictor, *profiles[predictor.name].usual_range)
        # Rungs where the probability is all but 0 or 1 teach nothing, if the range has others.
        log_odds = rows_at(model.encoding, [{predictor.name: value} for value in fine]) @ model.coefficients
        lively = [value for value, size in zip(fine, np.abs(log_odds), strict=True) if size < 9]
        if len(lively) >= 3:
            fine = _grid(predictor, lively[0], lively[-1])
        rungs = round_values(predictor, fine[0], fine[-1], whole=profiles[predictor.name].is_whole)
        at = predictions_at(model, [{predictor.name: value} for value in (*rungs, *fine)])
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


def _varies(model: Model, predictor: AnyEncoder) -> bool:
    return isinstance(predictor, Number) and bool(model.is_kept[model.encoding.main_term(predictor.name).columns.start])


def _grid(predictor: Number, low: float, high: float) -> list[float]:
    return (np.geomspace if predictor.log else np.linspace)(low, high, _POINTS).tolist()


def _commonest(values: Sequence[Value], profile: Profile, most: int) -> Sequence[Value]:
    cases: dict[Value, float] = dict(zip(profile.names, profile.cases, strict=True))
    chosen = sorted(values, key=lambda value: -cases.get(value, 0))[:most]
    return [value for value in values if value in chosen]
