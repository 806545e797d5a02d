"""Other models on the same rows, set against the main one."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtr

from reporting.assess.interval import ChiSquare, Interval
from reporting.assess.ranking import Ranking
from reporting.fit.fit import Fit


@dataclass(frozen=True)
class Challenge:
    name: str
    dropped: list[str]
    added: list[str]
    parameters: int
    aic: float
    sample: str
    auc: Interval
    auc_difference: Interval
    verdict: Literal["better", "worse", "unclear"]
    delong_p_value: float
    likelihood_ratio: ChiSquare | None


def challenge(name: str, main: Fit, other: Fit, sample: str, own: Ranking, theirs: Ranking) -> Challenge:
    error = theirs.error_of_difference(own)
    difference = Interval.around(theirs.auc - own.auc, main.z * error)
    is_clear = error >= 1e-12 and (difference.low > 0 or difference.high < 0)
    return Challenge(
        name=name,
        dropped=[p.name for p in main.encoding.predictors if p.name not in other.encoding.by_name],
        added=[p.name for p in other.encoding.predictors if p not in main.encoding.predictors],
        parameters=other.parameters,
        aic=other.aic,
        sample=sample,
        auc=theirs.auc_interval(main.z),
        auc_difference=difference,
        verdict="unclear" if not is_clear else "better" if difference.estimate > 0 else "worse",
        delong_p_value=1.0 if error < 1e-12 else float(2 * ndtr(-np.abs(difference.estimate) / error)),
        likelihood_ratio=_likelihood_ratio(main, other),
    )


def _likelihood_ratio(main: Fit, other: Fit) -> ChiSquare | None:
    small, large = sorted((main, other), key=lambda fit: fit.parameters)
    df = large.parameters - small.parameters
    is_plain = not main.robust and main.method == other.method == "ml"
    has_own_search = main.options.chosen_among or any(
        one not in small.encoding.searched for one in large.encoding.searched
    )
    if not df or not is_plain or has_own_search or not _is_nested(small, large):
        return None
    chi2 = max(2 * (large.top.log_likelihood - small.top.log_likelihood), 0)
    return ChiSquare.of(chi2, df)


def _is_nested(small: Fit, large: Fit) -> bool:
    """Nested models are those where the larger can reproduce any log-odds of the smaller, however it is coded."""
    log_odds = small.design.log_odds(np.random.default_rng(0).uniform(1, 2, small.encoding.width))
    weighted = log_odds * large.likelihood.mass
    cross = large.design.summed(lambda part, rows: (part.block().sums(weighted[rows]),))[0][large.is_kept]
    explained = cross @ np.linalg.solve(large.gram[np.ix_(large.is_kept, large.is_kept)], cross)
    return bool(explained > (weighted @ log_odds) * (1 - 1e-10))
