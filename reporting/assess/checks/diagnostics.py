"""Measures of what can go wrong with a predictor: leakage, a missed curve, and outliers."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from reporting.assess.data.giveaway import Giveaway, giveaway_of
from reporting.assess.data.profiles import Profile
from reporting.assess.scores.dependence import rate_effects
from reporting.encode.amounts import capped
from reporting.encode.distribution import band_positions
from reporting.encode.factors import Numbers
from reporting.encode.number import Number
from reporting.encode.values import Band, bands_between
from reporting.fit.applied import Applied
from reporting.fit.fit import Fit
from reporting.fit.likelihood import Likelihood
from reporting.load.sample import Sample
from reporting.model.logistic import logistic

_FAR_IN_QUARTILE_RANGES = 6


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


def diagnostics_of(fit: Applied, sample: Sample, profiles: dict[str, Profile]) -> dict[str, Diagnostics]:
    if not isinstance(fit, Fit):
        giveaways = {one.name: giveaway_of(one, profiles[one.name], sample) for one in fit.encoding.predictors}
        return {name: Diagnostics(giveaway, None, None) for name, giveaway in giveaways.items()}
    expected, curvature = logistic(fit.fitted_log_odds())[:2]
    expected *= sample.mass
    curvature *= sample.mass
    noise = curvature * sample.unit_weights[0] if sample.is_weighted else None
    found = {}
    for predictor in fit.encoding.predictors:
        profile = profiles[predictor.name]
        number = fit.encoding.numbers[predictor.name] if fit.has_slope(predictor.name) else None
        line = number if number and not number.knots else None
        found[predictor.name] = Diagnostics(
            giveaway_of(predictor, profile, sample),
            _curvature(line, profile, sample, expected, curvature, noise) if line else None,
            _outliers(fit, line, sample) if line else None,
        )
    return found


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


def _outliers(fit: Fit, predictor: Number, sample: Sample) -> Outliers | None:
    """One Newton step away from the most extreme values, taken together since they mask each other."""
    factor = fit.design.factors[predictor.name]
    likelihood = fit.likelihood
    assert isinstance(factor, Numbers)
    lower, upper = predictor.stated(predictor.quartiles).values[0]
    distance = np.abs(factor.values[0])
    rows = np.flatnonzero(distance > _FAR_IN_QUARTILE_RANGES * (upper - lower or 1))
    most = max(3, len(distance) // 100)
    rows = rows[distance[rows] > np.partition(distance[rows], -most - 1)[-most - 1]] if len(rows) > most else rows
    if not len(rows) or fit.method != "ml":
        return None
    own = Likelihood(fit.design[rows], likelihood.events[rows], likelihood.mass[rows], likelihood.kept).at(
        fit.top.coefficients
    )
    column = int(np.searchsorted(likelihood.kept, fit.encoding.main_term(predictor.name).columns.start))
    unit = np.eye(1, len(likelihood.kept), column)[0]
    try:
        without = np.linalg.solve(fit.top.information - own.information, unit)
    except np.linalg.LinAlgError:
        return None
    change = -without @ own.score
    slope = fit.top.coefficients[column]
    variance = fit.top.solve(unit)[column]
    inflation = fit.covariance[likelihood.kept[column], likelihood.kept[column]] / variance
    z = abs(change) / np.sqrt(max(without[column] - variance, 1e-300) * inflation)
    ratio = (slope + change) / slope if slope else np.inf
    return Outliers(
        round(sample.cases[rows].sum()), float(ratio), float(abs(change) / np.sqrt(variance * inflation)), float(z)
    )
