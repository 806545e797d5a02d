"""Fits the model: leaves out what is redundant, chooses the method, and gives intervals for any contrast."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, logit, ndtr, ndtri

from reporting.config.schema import Estimation
from reporting.encode.design import Design
from reporting.encode.encoding import Encoding
from reporting.errors import FitError, InputError
from reporting.fit.likelihood import Likelihood, Sums, inverted, maximised
from reporting.fit.profile import likelihood_ratio, profile_bound
from reporting.fit.redundancy import Redundancy, redundancy_in
from reporting.fit.sandwich import sandwich
from reporting.fit.separation import separating_direction
from reporting.load.notice import Notice
from reporting.load.sample import Sample

# Past either size, a Firth fit profiles only the separated terms: for the others the two intervals agree.
PROFILE_ALL_ROWS = 50_000
PROFILE_ALL_COLUMNS = 150
_WARM_START_ROWS = 20_000


class Estimate(NamedTuple):
    """A contrast on the log-odds scale."""

    value: float
    error: float
    low: float
    high: float
    p_value: float


@dataclass(frozen=True)
class Model:
    likelihood: Likelihood
    top: Sums
    coefficients: np.ndarray  # With any correction for the population rate.
    covariance: np.ndarray
    options: Estimation
    robust: bool
    gram: np.ndarray
    redundancy: Redundancy
    separation: np.ndarray | None  # A direction in which the likelihood rises without end.
    notices: list[Notice]

    @property
    def design(self) -> Design:
        return self.likelihood.design

    @property
    def encoding(self) -> Encoding:
        return self.design.encoding

    @property
    def method(self) -> str:
        return "firth" if self.likelihood.firth else "ml"

    @property
    def parameters(self) -> int:
        return len(self.likelihood.kept)

    @property
    def aic(self) -> float:
        return 2 * (self.parameters - self.top.log_likelihood)

    @property
    def column_means(self) -> np.ndarray:
        return self.gram[0] / self.gram[0, 0]

    @cached_property
    def z(self) -> float:
        return float(ndtri(0.5 + self.options.confidence / 2))

    @cached_property
    def is_kept(self) -> np.ndarray:
        return self.likelihood.expanded(np.ones(len(self.likelihood.kept))) > 0

    @property
    def profiles_all(self) -> bool:
        small = self.design.rows <= PROFILE_ALL_ROWS and self.encoding.width <= PROFILE_ALL_COLUMNS
        return self.options.intervals == "profile" or (self.likelihood.firth and small)

    def is_separated(self, contrast: np.ndarray) -> bool:
        return self.separation is not None and abs(contrast @ self.separation) > 1e-6 * np.abs(contrast).max()

    def is_profiled(self, contrast: np.ndarray) -> bool:
        return self.profiles_all or self.is_separated(contrast)

    def wald(self, contrast: np.ndarray) -> Estimate:
        at = np.flatnonzero(contrast)
        value = float(contrast @ self.coefficients)
        error = float(np.sqrt(max(contrast[at] @ self.covariance[np.ix_(at, at)] @ contrast[at], 0)))
        p_value = float(2 * ndtr(-abs(value) / error)) if error else 1.0
        return Estimate(value, error, value - self.z * error, value + self.z * error, p_value)

    def estimate(self, contrast: np.ndarray) -> Estimate:
        wald = self.wald(contrast)
        if not self.is_profiled(contrast):
            return wald
        size = np.abs(contrast).max()
        unit = contrast[self.likelihood.kept] / size
        low, high = (sign * size * profile_bound(self.likelihood, self.top, sign * unit, self.z) for sign in (-1, 1))
        p_value = float(chdtrc(1, likelihood_ratio(self.likelihood, self.top, unit[None])))
        if self.robust:  # The profile ignores dependence and the sandwich ignores separation, so take the wider.
            low, high, p_value = min(low, wald.low), max(high, wald.high), max(p_value, wald.p_value)
        return Estimate(wald.value, wald.error, low, high, p_value)


def fit_model(design: Design, sample: Sample, options: Estimation, *, robust: bool) -> Model:
    design, gram, redundancy, notices = _without_redundant_predictors(design, sample)
    likelihood = Likelihood(design, sample.event_mass, sample.mass, redundancy.kept)
    start = _starting_point(likelihood, sample)
    top, separation = maximised(likelihood, start, patience=20), None
    # A sharp, finite top proves that there is no separation, so the linear program is seldom needed.
    if top is None or np.linalg.eigvalsh(top.information)[0] < 1e-4:
        separation = separating_direction(likelihood)
        if separation is not None and options.method == "ml":
            raise FitError("The data are separated, so maximum likelihood has no finite estimate. Use `method: auto`.")
    if separation is not None or options.method == "firth":
        likelihood = replace(likelihood, firth=True)
        top = maximised(likelihood, top.coefficients if top and separation is None else start)
    elif top is None:
        top = maximised(likelihood, start)
    if top is None:
        raise FitError("The fit did not converge. Remove near-copies among the predictors, or cap extreme values.")
    coefficients, covariance = likelihood.expanded(top.coefficients), likelihood.expanded(inverted(top.information)[0])
    if robust:
        covariance = sandwich(design, sample, coefficients, covariance)
    if options.population_rate:
        coefficients[0] += logit(options.population_rate) - logit(sample.event_rate)
    return Model(likelihood, top, coefficients, covariance, options, robust, gram, redundancy, separation, notices)


def _without_redundant_predictors(
    design: Design, sample: Sample
) -> tuple[Design, np.ndarray, Redundancy, list[Notice]]:
    notices: list[Notice] = []
    while True:
        encoding = design.encoding
        if not encoding.predictors:
            raise InputError("no predictor varies in the rows left to fit.", ("predictors",))
        gram = design.summed(lambda part, rows: (part.block().gram(sample.mass[rows]),))[0]
        redundancy = redundancy_in(gram)
        own = {name: encoding.columns_of(name, interactions=False) for name in encoding.by_name}
        idle = [name for name, columns in own.items() if not columns[redundancy.kept].any()]
        if not idle:
            return design, gram, redundancy, notices
        for name in idle:
            involved = np.abs([redundancy.identities[c] for c in np.flatnonzero(own[name]).tolist()]).max(axis=0) > 1e-6
            others = tuple(other for other, columns in own.items() if other not in idle and involved[columns].any())
            notices.append(Notice("redundant" if others else "constant", name, values=others))
        design = design.under(encoding.without(idle))


def _starting_point(likelihood: Likelihood, sample: Sample) -> np.ndarray:
    """For many rows, a fit to a few of them, which halves the passes over all."""
    start = np.zeros(len(likelihood.kept))
    start[0] = logit(sample.event_rate)
    if len(sample) < 5 * _WARM_START_ROWS:
        return start
    sides = np.flatnonzero(sample.events > 0), np.flatnonzero(sample.events == 0)
    strides = [len(side) // _WARM_START_ROWS + 1 for side in sides]
    picks = [side[::stride] for side, stride in zip(sides, strides, strict=True)]
    rows, scale = np.concatenate(picks), np.repeat(strides, list(map(len, picks)))
    events, mass = likelihood.events[rows] * scale, likelihood.mass[rows] * scale
    # The ridge keeps a level that the few rows miss, or separate by chance, near zero.
    rough = maximised(
        Likelihood(likelihood.design[rows], events, mass, likelihood.kept, ridge=0.1 * min(strides)),
        start,
        tolerance=0.01,
    )
    return start if rough is None else rough.coefficients
