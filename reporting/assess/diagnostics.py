"""Measures of what can go wrong with a predictor: leakage, a missed curve, and outliers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc

from reporting.assess.dependence import rate_effects
from reporting.assess.profiles import Profile
from reporting.assess.ranking import Ranking
from reporting.encode.amounts import capped
from reporting.encode.distribution import band_positions
from reporting.encode.encoding import AnyEncoder
from reporting.encode.factors import Numbers
from reporting.encode.levels import Levels
from reporting.encode.number import Number
from reporting.encode.values import Band, bands_between
from reporting.fit.likelihood import Likelihood, logistic
from reporting.fit.model import Model
from reporting.load.sample import Sample

_FAR_IN_QUARTILE_RANGES = 6
_STRAY_SHARE = 0.02  # A leak survives a few miscoded rows.
_SHARE_GIVEN_AWAY = 0.1  # A real risk factor may doom a few cases, but hardly a tenth of all the events.


@dataclass(frozen=True)
class Giveaway:
    """How nearly a predictor decides the outcome by itself."""

    auc: float
    is_copy: bool  # It splits the outcomes as a recoded or later-known copy would, not by degrees.
    share_given_away: float = 0  # Of the rarer outcome: its cases in levels or values that hold almost nothing else.


@dataclass(frozen=True)
class Curvature:
    gap: float  # The typical miss in log-odds across the predictor's bands, beyond noise.
    p_value: float
    worst_band: Band
    observed: float
    predicted: float
    zigzags: bool  # The event rate rises and falls from one whole number to the next, as with codes of categories.


@dataclass(frozen=True)
class Outliers:
    cases: int
    slope_ratio: float  # The slope without them, over the slope with them.
    shift_in_errors: float
    z: float


@dataclass(frozen=True)
class Diagnostics:
    giveaway: Giveaway
    curvature: Curvature | None
    outliers: Outliers | None


def diagnostics_of(model: Model, sample: Sample, profiles: dict[str, Profile]) -> dict[str, Diagnostics]:
    expected, curvature = logistic(model.fitted_log_odds())[:2]
    expected *= sample.mass
    curvature *= sample.mass
    noise = curvature * sample.unit_weights[0] if sample.is_weighted else None
    found = {}
    for predictor in model.encoding.predictors:
        profile = profiles[predictor.name]
        is_line = (
            isinstance(predictor, Number)
            and not predictor.knots
            and model.is_kept[model.encoding.main_term(predictor.name).columns.start]
        )
        found[predictor.name] = Diagnostics(
            giveaway_of(predictor, profile, sample),
            _curvature(predictor, profile, sample, expected, curvature, noise)
            if is_line and isinstance(predictor, Number)
            else None,
            _outliers(model, predictor, sample) if is_line and isinstance(predictor, Number) else None,
        )
    return found


def _grouped_giveaway(events: np.ndarray, cases: np.ndarray) -> Giveaway:
    events, cases = events[cases > 0], cases[cases > 0]
    rarer = events if events.sum() * 2 <= cases.sum() else cases - events
    order = np.argsort(rarer / cases)
    rarer, others = rarer[order], (cases - rarer)[order]
    auc = float(rarer @ (np.cumsum(others) - others / 2) / (rarer.sum() * others.sum()))
    # Among many small levels, some hold one outcome by chance; ten such cases in a row hardly do.
    given_away = rarer[(others <= _STRAY_SHARE * rarer) & (rarer >= 10)].sum()
    is_one_sided = given_away >= max(_SHARE_GIVEN_AWAY * rarer.sum(), 20)
    enough = rarer.sum() >= 10 and cases.sum() >= 10 * len(cases)
    return Giveaway(auc, bool(enough and (auc >= 0.95 or is_one_sided)), float(given_away / rarer.sum()))


def _number_giveaway(values: np.ndarray, codes: Sequence[float], sample: Sample) -> Giveaway:
    """A recovery amount gives itself away by being one value, or blank, for nearly all of one outcome."""
    blank, best = np.isnan(values), Giveaway(0.5, False)
    stride = len(values) // 20_000 + 1
    for side in (sample.events[::stride] > 0, sample.events[::stride] < sample.cases[::stride]):
        own = values[::stride][side & ~blank[::stride]]
        usual = np.median(own) if len(own) else np.nan
        if codes or blank.any() or np.mean(own == usual if len(own) else 0) > 0.5:
            groups = (
                (values == usual) + 2 * blank + sum(place * (values == code) for place, code in enumerate(codes, 3))
            )
            found = _grouped_giveaway(np.bincount(groups, sample.events), np.bincount(groups, sample.cases))
            best = max(best, found, key=lambda giveaway: (giveaway.is_copy, giveaway.auc))
    return best


def giveaway_of(predictor: AnyEncoder, profile: Profile, sample: Sample) -> Giveaway:
    by_band = _grouped_giveaway(profile.events, profile.cases)
    if isinstance(predictor, Levels):
        return by_band
    values = sample.column(predictor.name).to_numpy(float)
    by_value = _number_giveaway(values, predictor.codes, sample)
    if by_value.is_copy or by_band.auc < 0.9:
        return replace(by_value, auc=max(by_value.auc, by_band.auc))
    auc = Ranking(np.nan_to_num(values, nan=np.nanmedian(values)), sample).auc
    rarer = min(sample.event_count, sample.case_count - sample.event_count)
    return Giveaway(max(auc, 1 - auc), bool(max(auc, 1 - auc) > 1 - 1e-12 and rarer >= 10))


def _curvature(
    number: Number,
    profile: Profile,
    sample: Sample,
    expected: np.ndarray,
    curvature: np.ndarray,
    noise: np.ndarray | None,
) -> Curvature | None:
    edges = profile.few_values[1:] or profile.edges
    bands = len(edges) + 1
    codes = band_positions(capped(number.amounts(sample.column(number.name)), number.cap), edges).astype(np.intp)
    codes[codes < 0] = bands

    def by_band(values: np.ndarray) -> np.ndarray:
        return np.bincount(codes, values, bands)[:bands]

    predicted = by_band(expected)
    weight = by_band(curvature)
    is_counted = not sample.is_weighted and not profile.few_values
    observed = profile.events[:bands] if is_counted else by_band(sample.event_mass)
    mass = profile.cases[:bands] if is_counted else by_band(sample.mass)
    variance = weight if noise is None else by_band(noise)
    if sample.clusters is not None:
        variance = variance * rate_effects(sample, codes, expected / sample.mass)[1]
    usable = np.flatnonzero(weight >= 3)  # With less, a band's miss is far from normally distributed.
    if len(usable) < 3:
        return None
    squares = (observed - predicted)[usable] ** 2
    gap = np.sqrt(max(np.sum((squares - variance[usable]) / weight[usable]), 0) / weight[usable].sum())
    worst = usable[np.argmax(squares / variance[usable])]
    rates = observed[usable] / mass[usable]
    errors = np.sqrt(variance[usable]) / mass[usable]
    moves = np.diff(rates) / np.hypot(errors[1:], errors[:-1])
    return Curvature(
        gap=float(gap),
        p_value=float(chdtrc(len(usable) - 1, np.sum(squares / variance[usable]))),
        worst_band=bands_between(edges)[worst],
        observed=observed[worst] / mass[worst],
        predicted=predicted[worst] / mass[worst],
        zigzags=bool(profile.few_values and moves.max() > 2 and moves.min() < -2),
    )


def _outliers(model: Model, predictor: Number, sample: Sample) -> Outliers | None:
    """One Newton step away from the most extreme values, taken together since they mask each other."""
    factor, likelihood = model.design.factors[predictor.name], model.likelihood
    assert isinstance(factor, Numbers)
    lower, upper = predictor.stated(predictor.quartiles).values[0]
    distance = np.abs(factor.values[0])
    rows = np.flatnonzero(distance > _FAR_IN_QUARTILE_RANGES * (upper - lower or 1))
    most = max(3, len(distance) // 100)
    rows = rows[distance[rows] > np.partition(distance[rows], -most - 1)[-most - 1]] if len(rows) > most else rows
    if not len(rows) or model.method != "ml":
        return None
    own = Likelihood(model.design[rows], likelihood.events[rows], likelihood.mass[rows], likelihood.kept).at(
        model.top.coefficients
    )
    column = int(np.searchsorted(likelihood.kept, model.encoding.main_term(predictor.name).columns.start))
    unit = np.eye(1, len(likelihood.kept), column)[0]
    try:
        without = np.linalg.solve(model.top.information - own.information, unit)
    except np.linalg.LinAlgError:
        return None
    change, slope, variance = -without @ own.score, model.top.coefficients[column], model.top.solve(unit)[column]
    inflation = model.covariance[likelihood.kept[column], likelihood.kept[column]] / variance
    z = abs(change) / np.sqrt(max(without[column] - variance, 1e-300) * inflation)
    ratio = (slope + change) / slope if slope else np.inf
    return Outliers(
        round(sample.cases[rows].sum()), float(ratio), float(abs(change) / np.sqrt(variance * inflation)), float(z)
    )
