"""`groups: auto`: joins the levels whose event rates are alike."""

from collections.abc import Sequence

import numpy as np
from scipy.special import xlogy

MOST_GROUPS = 8
_COST_OF_A_GROUP = 3.3  # In log-likelihood: neighbours stay apart if they differ at about 1%.
_LONGEST_NAME = 40
_MOST_RUNS = 1000  # More levels than this start in runs of neighbours.


def alike_levels(events: np.ndarray, mass: np.ndarray) -> list[list[int]]:
    """Two or more groups of places, from the safest up. The closest neighbours are joined first."""
    order = np.argsort(events / mass, kind="stable")
    groups = [run.tolist() for run in np.array_split(order, min(len(order), _MOST_RUNS))]
    totals = np.array([[events[group].sum(), mass[group].sum()] for group in groups])
    while len(groups) > 2:
        losses = _fit(totals[:-1]) + _fit(totals[1:]) - _fit(totals[:-1] + totals[1:])
        closest = int(losses.argmin())
        if losses[closest] > _COST_OF_A_GROUP and len(groups) <= MOST_GROUPS:
            break
        groups[closest] += groups.pop(closest + 1)
        totals[closest] += totals[closest + 1]
        totals = np.delete(totals, closest + 1, axis=0)
    return groups


def group_name(members: Sequence[str]) -> str:
    """The level that a group becomes. Its largest members come first."""
    for named in range(min(len(members), _LONGEST_NAME), 0, -1):
        rest = len(members) - named
        name = " / ".join([*members[:named], *([f"{rest} more"] if rest else [])])
        if len(name) <= _LONGEST_NAME and rest != 1:
            break
    return name if rest != 1 else " / ".join(members)


def _fit(totals: np.ndarray) -> np.ndarray:
    events, mass = totals.T
    return xlogy(events, events / mass) + xlogy(mass - events, np.maximum(1 - events / mass, 0))
