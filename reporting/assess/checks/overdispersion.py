"""Whether rows of counts vary more than chance allows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from reporting.fit.fit import Fit
from reporting.load.sample import Sample
from reporting.model.logistic import logistic

_FEWEST_DF = 20  # With fewer, errors clustered by row are themselves too noisy to trust.
_BEYOND_CHANCE = 0.01


@dataclass(frozen=True)
class Overdispersion:
    ratio: float  # Pearson's chi-square over its degrees of freedom.
    rows: int


def overdispersion_in(fit: Fit, sample: Sample, repeats: np.ndarray | float = 1.0) -> Overdispersion | None:
    """`repeats` are frequency weights, which make copies of a row and not a larger one."""
    cases = sample.cases / repeats
    counted = cases > 1
    df = int(counted.sum()) - fit.parameters
    if df < _FEWEST_DF:
        return None
    probability, variance, _ = logistic(fit.fitted_log_odds()[counted])
    noise = np.maximum(cases[counted] * variance, 1e-12)
    pearson = np.sum(((sample.events / repeats)[counted] - cases[counted] * probability) ** 2 / noise)
    # Where few events are expected, the statistic is more spread out than a chi-square, by this factor.
    spread = max(float(np.mean(2 + (1 - 6 * variance) / np.maximum(noise, 0.01))) / 2, 1)
    if chdtrc(df / spread, pearson / spread) >= _BEYOND_CHANCE:
        return None
    return Overdispersion(float(pearson / df), len(sample))
