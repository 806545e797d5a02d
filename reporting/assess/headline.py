"""What page one may claim: which sample speaks for the model, whether there is a signal, and from what."""

from collections.abc import Sequence

import numpy as np

from reporting.assess.effects import Effect
from reporting.assess.performance import Performance
from reporting.assess.terms import TermTest, overall_wald_test
from reporting.fit.model import Model
from reporting.load.sample import Sample

_EVENTS_FOR_A_COEFFICIENT = 100
# Noise adds 1 to a chi-square for each coefficient. From 10 for each, it is under a tenth of what was found.
_CHI2_FOR_A_COEFFICIENT = 10


def is_optimism_negligible(model: Model, challengers: Sequence[Model], sample: Sample) -> bool:
    """Whether figures on the development rows themselves can stand for new cases."""
    models = [model, *challengers]
    if any(one.encoding.searched for one in models):
        return False
    if _independent_events(sample) < _EVENTS_FOR_A_COEFFICIENT * max(one.parameters - 1 for one in models):
        return False
    gains = [(overall_wald_test(model).chi2, model.parameters - 1)]
    for other in challengers:
        gain = 2 * abs(other.top.log_likelihood - model.top.log_likelihood)
        gains.append((gain, max(abs(other.parameters - model.parameters), 1)))
    return all(chi2 >= _CHI2_FOR_A_COEFFICIENT * coefficients for chi2, coefficients in gains)


def has_signal(result: Performance, z: float) -> bool:
    if not result.auc.low > 0.5:
        return False
    # Near 1, DeLong's error shrinks to nothing however few the cases, so a handful must also beat a shuffle.
    by_shuffling = np.sqrt((result.rows + 1) / (12 * result.events * (result.rows - result.events)))
    return bool(result.auc.estimate < 0.9 or result.auc.estimate - 0.5 > z * by_shuffling)


def drivers_among(
    terms: Sequence[TermTest], effects: Sequence[Effect], confidence: float, *, signal: bool
) -> list[str]:
    """The predictors that are clear after allowing for their number, strongest first."""
    mains = [term for term in terms if len(term.predictors) == 1]
    # A model that ranks no better than chance is itself evidence against any driver, so the bar is then higher.
    limit = (1 - confidence) / len(mains) / (1 if signal else 10)

    def is_clear(term: TermTest) -> bool:
        own = [effect for effect in effects if effect.comparison.predictor == term.term]
        # Wald's test has little power under separation or in few clusters, so one comparison may speak instead.
        speaking = [effect for effect in own if effect.is_separated or np.isnan(term.p_value)]
        return term.p_value < limit or any(effect.estimate.p_value * len(own) < limit for effect in speaking)

    return [term.term for term in sorted(filter(is_clear, mains), key=lambda term: -term.own_strength)]


def _independent_events(sample: Sample) -> float:
    """Of the rarer outcome. A cluster counts once."""
    rarer = sample.events if 2 * sample.event_count <= sample.case_count else sample.cases - sample.events
    if sample.clusters is not None:
        return float(np.count_nonzero(np.bincount(sample.clusters, rarer)))
    return float(rarer.sum())
