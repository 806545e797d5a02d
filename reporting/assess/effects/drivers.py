"""Which predictors and effects lead a report."""

import math
from collections.abc import Sequence

import numpy as np

from reporting.assess.effects.odds_ratios import Effect
from reporting.assess.effects.search import shapes_tried
from reporting.assess.effects.terms import TermTest
from reporting.encode.values import Code
from reporting.fit.applied import Applied

# A model that ranks no better than chance is itself evidence against any driver, so the bar is then this much higher.
_STRICTER_WITHOUT_SIGNAL = 10


def drivers_among(terms: Sequence[TermTest], effects: Sequence[Effect], fit: Applied, *, signal: bool) -> list[str]:
    """The predictors that are clear after allowing for their number, and for any search. The strongest come first."""
    mains = [term for term in terms if len(term.predictors) == 1]
    if fit.method == "supplied":
        return [term.term for term in sorted(mains, key=lambda term: -term.prominence) if term.strength]
    chosen_among = fit.options.chosen_among
    level = (1 - fit.options.confidence) / (1 if signal else _STRICTER_WITHOUT_SIGNAL)

    def is_clear(term: TermTest) -> bool:
        limit = level / len(mains)
        if chosen_among:
            limit = level / max(chosen_among, len(mains)) / shapes_tried(fit.encoding[term.term])
        own = [effect for effect in effects if effect.comparison.predictor == term.term]
        # Wald's test has little power under separation or in few clusters, so one comparison may speak instead.
        speaking = [effect for effect in own if effect.is_separated or np.isnan(term.p_value)]
        return term.p_value < limit or any(effect.estimate.p_value * len(own) < limit for effect in speaking)

    return [term.term for term in sorted(filter(is_clear, mains), key=lambda term: -term.prominence)]


def ranked_predictors(terms: Sequence[TermTest], effects: Sequence[Effect], drivers: list[str]) -> list[str]:
    """The drivers, then predictors with some clear effect, then the rest: each by how far they move the log-odds."""
    clear = {effect.comparison.predictor for effect in effects if effect.is_clear}
    mains = [term for term in terms if len(term.predictors) == 1]
    mains.sort(key=lambda term: (term.term not in drivers, term.term not in clear, -term.prominence))
    return [term.term for term in mains]


def leading_effects(effects: Sequence[Effect], drivers: list[str]) -> list[Effect]:
    """The best-supported effect of each driver. Real values come before codes, and usual partners before others."""

    def support(effect: Effect) -> tuple[bool, bool, float]:
        is_about_values = not isinstance(effect.comparison.end, Code)
        return (
            is_about_values,
            not effect.comparison.is_aside,
            abs(effect.estimate.value) / (1 if effect.is_supplied else effect.estimate.error or math.inf),
        )

    by_driver = ([one for one in effects if one.comparison.predictor == name and one.is_clear] for name in drivers)
    return [max(clear, key=support) for clear in by_driver if clear]
