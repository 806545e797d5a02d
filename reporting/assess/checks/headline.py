"""What page one may claim: which sample speaks for the model, and whether there is a signal."""

from collections.abc import Sequence

import numpy as np

from reporting.assess.effects.terms import overall_wald_test
from reporting.assess.scores.performance import Performance
from reporting.fit.fit import Fit
from reporting.load.sample import Sample

_EVENTS_FOR_A_COEFFICIENT = 100
# Noise adds 1 to a chi-square for each coefficient. From 10 for each, it is under a tenth of what was found.
_CHI2_FOR_A_COEFFICIENT = 10


def is_optimism_negligible(fit: Fit, challengers: Sequence[Fit], sample: Sample) -> bool:
    """Whether figures on the development rows themselves can stand for new cases."""
    models = [fit, *challengers]
    if fit.options.chosen_among or any(one.encoding.searched for one in models):
        return False
    if _independent_events(sample) < _EVENTS_FOR_A_COEFFICIENT * max(one.parameters - 1 for one in models):
        return False
    gains = [(overall_wald_test(fit).chi2, fit.parameters - 1)]
    for other in challengers:
        gain = 2 * abs(other.top.log_likelihood - fit.top.log_likelihood)
        gains.append((gain, max(abs(other.parameters - fit.parameters), 1)))
    return all(chi2 >= _CHI2_FOR_A_COEFFICIENT * coefficients for chi2, coefficients in gains)


def has_signal(result: Performance, z: float) -> bool:
    if not result.auc.low > 0.5:
        return False
    # Near 1, DeLong's error shrinks to nothing however few the cases, so a handful must also beat a shuffle.
    by_shuffling = np.sqrt((result.rows + 1) / (12 * result.events * (result.rows - result.events)))
    return bool(result.auc.estimate < 0.9 or result.auc.estimate - 0.5 > z * by_shuffling)


def _independent_events(sample: Sample) -> float:
    """Of the rarer outcome. A cluster counts once."""
    rarer = sample.events if 2 * sample.event_count <= sample.case_count else sample.cases - sample.events
    if sample.clusters is not None:
        return float(np.count_nonzero(np.bincount(sample.clusters, rarer)))
    return float(rarer.sum())
