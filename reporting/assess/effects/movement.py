"""The same effects in other fits: last month's, or each segment's."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc

from reporting.assess.effects.comparisons import Comparison, contrasts_of
from reporting.assess.effects.odds_ratios import is_estimable
from reporting.fit.applied import Applied, Estimate


def estimates_in(fit: Applied, comparisons: Sequence[Comparison]) -> list[Estimate | None]:
    """Makes each comparison afresh, so a changed reference or new quartiles do not look like a changed effect."""
    own = {index: found for index, one in enumerate(comparisons) if (found := one.within(fit.encoding))}
    contrasts = dict(zip(own, contrasts_of(list(own.values()), fit.encoding), strict=True)) if own else {}
    return [
        fit.wald(contrasts[index]) if index in own and is_estimable(fit, own[index], contrasts[index]) else None
        for index in range(len(comparisons))
    ]


def disagreement(estimates: Sequence[tuple[float, float]]) -> float:
    """The p-value of Cochran's Q, for independent estimates with their standard errors."""
    usable = [(value, error) for value, error in estimates if error > 0]
    if len(usable) < 2:
        return np.nan
    values, errors = np.array(usable).T
    centre = np.average(values, weights=(errors.min() / errors) ** 2)
    return float(chdtrc(len(values) - 1, np.sum(((values - centre) / errors) ** 2)))


def differs(estimates: Sequence[tuple[float, float]], tests: int) -> bool:
    """At 5%, allowing for the number of effects tested."""
    return bool(disagreement(estimates) * tests < 0.05)


def has_moved(before: tuple[float, float], after: Estimate, tests: int, *, is_same_sample: bool) -> bool:
    """The same cases bring no new noise, so there any move counts that is a fifth of a standard error."""
    if np.isnan(before[1] + after.error):  # A supplied coefficient changes only by an edit.
        return not np.isclose(after.value, before[0], rtol=1e-9, atol=1e-12)
    if is_same_sample:
        return abs(after.value - before[0]) > 0.2 * min(before[1], after.error)
    return differs([before, (after.value, after.error)], tests)
