"""Fits the model: leaves out what is redundant, chooses the method, and gives intervals for any contrast."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, logit

from reporting.config.schema import Estimation
from reporting.core.errors import InputError
from reporting.core.notice import Notice
from reporting.encode.design import Design
from reporting.fit.applied import Applied, Estimate
from reporting.fit.likelihood import Likelihood, Sums, inverted
from reporting.fit.maximum import best_fit
from reporting.fit.profile import profiled
from reporting.fit.redundancy import Redundancy, gram_of, redundancy_of, repeats_where_recorded
from reporting.fit.sandwich import sandwich
from reporting.fit.separation import Separation
from reporting.load.sample import Sample

# Past either size, a Firth fit profiles only the separated terms: for the others the two intervals agree.
PROFILE_ALL_ROWS = 50_000
PROFILE_ALL_COLUMNS = 150


@dataclass(frozen=True)
class Fit(Applied):
    """One way to get a model: estimated from its rows, so that it can give an interval for any contrast."""

    likelihood: Likelihood
    top: Sums
    robust: bool
    separation: Separation | None
    notices: list[Notice]

    @property
    def method(self) -> str:
        return "firth" if self.likelihood.firth else "ml" if self.separation is None else "penalised"

    @property
    def aic(self) -> float:
        return 2 * (self.parameters - self.top.log_likelihood)

    @property
    def profiles_all(self) -> bool:
        small = self.design.rows <= PROFILE_ALL_ROWS and self.encoding.width <= PROFILE_ALL_COLUMNS
        return self.options.intervals == "profile" or (self.likelihood.firth and small)

    @property
    def rate_correction(self) -> float:
        """What `population_rate` added to the intercept."""
        return float(self.coefficients[0] - self.top.coefficients[0])

    def fitted_log_odds(self) -> np.ndarray:
        """For the rows as they were sampled, so without that correction."""
        return self.design.log_odds(self.likelihood.expanded(self.top.coefficients))

    def is_separated(self, contrast: np.ndarray) -> bool:
        return self.separation is not None and self.separation.affects(contrast)

    def is_profiled(self, contrast: np.ndarray) -> bool:
        return self.profiles_all or self.is_separated(contrast)

    def estimate(self, contrast: np.ndarray) -> Estimate:
        wald = self.wald(contrast)
        if not self.is_profiled(contrast):
            return wald
        size = np.abs(contrast).max()
        unit = contrast[self.likelihood.kept] / size
        low, high, chi2 = profiled(self.likelihood, self.top, unit, self.z)
        low, high = size * low, size * high
        p_value = float(chdtrc(1, chi2))
        if np.isnan(p_value):
            p_value = wald.p_value
        if self.robust:  # The profile ignores dependence and the sandwich ignores separation, so take the wider.
            low = min(low, wald.low)
            high = max(high, wald.high)
            p_value = max(p_value, wald.p_value)
        return Estimate(wald.value, wald.error, low, high, p_value)


def fitted_to(design: Design, sample: Sample, options: Estimation, *, robust: bool) -> Fit:
    """Leaves out what repeats, finds the maximum, and then works out the covariance that the sample calls for.

    The maximum is that of the rows as they were drawn. A `population_rate` moves only the intercept, afterwards.
    """
    design, gram, redundancy, notices = _without_redundant_predictors(design, sample)
    likelihood, top, separation = best_fit(design, sample, redundancy.kept, options.method)
    coefficients = likelihood.expanded(top.coefficients)
    # Firth's errors are those of the plain information, as in R's logistf.
    covariance = likelihood.expanded(inverted(top.information if likelihood.firth else top.curvature)[0])
    if robust:
        covariance = sandwich(design, sample, coefficients, covariance)
    if options.population_rate:
        coefficients[0] += logit(options.population_rate) - logit(sample.event_rate)
    return Fit(
        design, coefficients, covariance, options, gram, redundancy, likelihood, top, robust, separation, notices
    )


def _without_redundant_predictors(
    design: Design, sample: Sample
) -> tuple[Design, np.ndarray, Redundancy, list[Notice]]:
    notices: list[Notice] = []
    while True:
        encoding = design.encoding
        if not encoding.predictors:
            raise InputError("no predictor varies in the rows left to fit.", ("predictors",))
        gram = gram_of(design, sample.mass)
        redundancy = redundancy_of(design, gram)
        own = {name: encoding.columns_of(name, interactions=False) for name in encoding.by_name}
        idle = [name for name, columns in own.items() if not columns[redundancy.kept].any()]
        if not idle:
            hidden = repeats_where_recorded(design, sample)
            if not hidden:
                return design, gram, redundancy, notices
            notices += [Notice("redundant_where_recorded", name, values=others) for name, others in hidden.items()]
            design = design.under(encoding.without(hidden))
            continue
        for name in idle:
            involved = np.abs([redundancy.identities[c] for c in np.flatnonzero(own[name]).tolist()]).max(axis=0) > 1e-6
            others = tuple(other for other, columns in own.items() if other not in idle and involved[columns].any())
            notices.append(Notice("redundant" if others else "constant", name, values=others))
        design = design.under(encoding.without(idle))
