"""Measures of what can go wrong with a predictor: leakage, a missed curve, and outliers."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from reporting.assess.profiles import Profile
from reporting.assess.ranking import Ranking
from reporting.encode.distribution import band_positions
from reporting.encode.factors import Numbers
from reporting.encode.predictors import Category, Encoder, Number
from reporting.fit.likelihood import Likelihood, logistic
from reporting.fit.model import Model
from reporting.load.sample import Sample
from reporting.load.study import Dropped

_FAR_IN_QUARTILE_RANGES = 6


@dataclass(frozen=True)
class Giveaway:
    """How nearly a predictor decides the outcome by itself."""

    auc: float
    is_copy: bool  # It splits the outcomes as a recoded or later-known copy would, not by degrees.


@dataclass(frozen=True)
class Curvature:
    gap: float  # The typical miss in log-odds across the predictor's bands, beyond noise.
    p_value: float
    worst_band: str
    observed: float
    predicted: float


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


@dataclass(frozen=True)
class DroppingBias:
    share: float
    before: float
    after: float
    shift: float  # In the event rate, as a share of the rarer outcome's rate.
    z: float


def dropping_bias(dropped: Dropped) -> DroppingBias:
    total = dropped.cases + dropped.cases_kept
    before, after = (dropped.events + dropped.events_kept) / total, dropped.events_kept / dropped.cases_kept
    error = np.sqrt(before * (1 - before) * (1 / dropped.cases + 1 / dropped.cases_kept))
    shift, z = abs(after - before) / min(before, 1 - before), abs(dropped.events / dropped.cases - after) / error
    return DroppingBias(dropped.cases / total, before, after, shift, float(z))


def diagnostics_of(model: Model, sample: Sample, profiles: dict[str, Profile]) -> dict[str, Diagnostics]:
    expected, curvature = logistic(model.design.log_odds(model.likelihood.expanded(model.top.coefficients)))[:2]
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
            _curvature(profile, sample, expected, curvature, noise) if is_line else None,
            _outliers(model, predictor, sample) if is_line and isinstance(predictor, Number) else None,
        )
    return found


def _grouped_giveaway(events: np.ndarray, cases: np.ndarray) -> Giveaway:
    events, cases = events[cases > 0], cases[cases > 0]
    rarer = events if events.sum() * 2 <= cases.sum() else cases - events
    order = np.argsort(rarer / cases)
    rarer, others = rarer[order], (cases - rarer)[order]
    auc = float(rarer @ (np.cumsum(others) - others / 2) / (rarer.sum() * others.sum()))
    one_sided = rarer[others <= 0.02 * rarer].sum() >= 0.5 * rarer.sum()
    enough = rarer.sum() >= 10 and cases.sum() >= 10 * len(cases)
    return Giveaway(auc, bool(enough and (auc >= 0.95 or (one_sided and rarer.sum() >= 20))))


def _number_giveaway(values: np.ndarray, sample: Sample) -> Giveaway:
    """A recovery amount gives itself away by being one value, or blank, for nearly all of one outcome."""
    blank, best = np.isnan(values), Giveaway(0.5, False)
    stride = len(values) // 20_000 + 1
    for side in (sample.events[::stride] > 0, sample.events[::stride] < sample.cases[::stride]):
        own = values[::stride][side & ~blank[::stride]]
        usual = np.median(own) if len(own) else np.nan
        if blank.any() or np.mean(own == usual if len(own) else 0) > 0.5:
            groups = (values == usual) + 2 * blank
            found = _grouped_giveaway(np.bincount(groups, sample.events), np.bincount(groups, sample.cases))
            best = max(best, found, key=lambda giveaway: (giveaway.is_copy, giveaway.auc))
    return best


def giveaway_of(predictor: Encoder, profile: Profile, sample: Sample) -> Giveaway:
    by_band = _grouped_giveaway(profile.events, profile.cases)
    if isinstance(predictor, Category) and not predictor.edges:
        return by_band
    values = sample.column(predictor.name).to_numpy(float)
    by_value = _number_giveaway(values, sample) if by_band.auc > 0.7 else Giveaway(by_band.auc, False)
    if by_value.is_copy or by_band.auc < 0.9:
        return Giveaway(max(by_value.auc, by_band.auc), by_value.is_copy)
    auc = Ranking(np.nan_to_num(values, nan=np.nanmedian(values)), sample).auc
    rarer = min(sample.event_count, sample.case_count - sample.event_count)
    return Giveaway(max(auc, 1 - auc), bool(max(auc, 1 - auc) > 1 - 1e-12 and rarer >= 10))


def _curvature(
    profile: Profile, sample: Sample, expected: np.ndarray, curvature: np.ndarray, noise: np.ndarray | None
) -> Curvature | None:
    bands = len(profile.edges) + 1
    codes = band_positions(sample.column(profile.predictor).to_numpy(float), profile.edges).astype(np.intp)
    codes[codes < 0] = bands

    def by_band(values: np.ndarray) -> np.ndarray:
        return np.bincount(codes, values, bands)[:bands]

    predicted, weight = by_band(expected), by_band(curvature)
    observed, mass = (
        (by_band(x) for x in (sample.event_mass, sample.mass))
        if sample.is_weighted
        else (profile.events[:bands], profile.cases[:bands])
    )
    variance = weight if noise is None else by_band(noise)
    usable = np.flatnonzero(weight >= 3)
    if len(usable) < 3:
        return None
    squares = (observed - predicted)[usable] ** 2
    gap = np.sqrt(max(np.sum((squares - variance[usable]) / weight[usable]), 0) / weight[usable].sum())
    worst = usable[np.argmax(squares / variance[usable])]
    p_value = chdtrc(len(usable) - 1, np.sum(squares / variance[usable]))
    return Curvature(
        float(gap), float(p_value), profile.names[worst], observed[worst] / mass[worst], predicted[worst] / mass[worst]
    )


def _outliers(model: Model, predictor: Number, sample: Sample) -> Outliers | None:
    """One Newton step away from the most extreme values, taken together since they mask each other."""
    factor, likelihood = model.design.factors[predictor.name], model.likelihood
    assert isinstance(factor, Numbers)
    lower, upper = predictor.factor(np.array(predictor.quartiles)).values[0]
    distance = np.abs(factor.values[0])
    rows = np.flatnonzero(distance > _FAR_IN_QUARTILE_RANGES * (upper - lower or 1))
    most = max(3, len(distance) // 100)
    rows = rows[distance[rows] > np.partition(distance[rows], -most - 1)[-most - 1]] if len(rows) > most else rows
    if not len(rows) or likelihood.firth:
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
