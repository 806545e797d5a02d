"""Why an average probability moves less than its odds ratio suggests."""

import math
from typing import Literal, NamedTuple

from reporting.assess.effects.odds_ratios import Effect
from reporting.assess.scores.performance import Performance

_SMALLEST_RATIO = 1.5  # Below it, nobody is surprised by the probabilities.
_DAMPED = 0.6  # The log of the risk ratio, as a share of the log of the odds ratio.
_NEARLY_CERTAIN = 0.4  # The Brier score, as a share of that of a model with no predictors.


class Damping(NamedTuple):
    is_severe: bool
    cause: Literal["high_probability", "near_certainty", "other_predictors"]


def damping_of(effect: Effect, development: Performance) -> Damping | None:
    before, after = (min(max(p, 1e-300), 1 - 1e-15) for p in (effect.risk.before, effect.risk.after))
    in_odds = abs(effect.estimate.value)
    in_risk = abs(math.log(after / before))
    if in_odds < math.log(_SMALLEST_RATIO) or in_risk > _DAMPED * in_odds:
        return None
    # Severe where the odds overstate the change in risk threefold, and risk moves by under ten points.
    is_severe = in_risk < in_odds / 3 and abs(after - before) < 0.1
    # The gap has two parts: averaging over unlike cases shrinks the odds ratio, and then odds exceed probabilities.
    in_averaged_odds = abs(math.log(after / (1 - after) * (1 - before) / before))
    if in_averaged_odds - in_risk > in_odds - in_averaged_odds:
        return Damping(is_severe, "high_probability")
    is_certain = development.brier < _NEARLY_CERTAIN * development.event_rate * (1 - development.event_rate)
    return Damping(is_severe, "near_certainty" if is_certain else "other_predictors")
