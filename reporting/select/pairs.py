"""Which pairs of predictors look as if they interact."""

import numpy as np

from reporting.select.gains import Rules
from reporting.select.pieces import Pieces
from reporting.select.trial import Pair, Trial

_COST_OF_TWO_CUTS = 6.0  # In deviance: about what the best corner of a table of noise gains over any one corner.
_CASES_FOR_AN_EFFECT = 5


def promise_of(first: Pieces, second: Pieces, trial: Trial, rules: Rules) -> float:
    """Roughly what the pair would gain beyond its cost: in its present shapes, or as the best corner of its table."""
    residuals, weights = trial.tables_of(first, second)
    promise = _best_corner(residuals, weights) - rules.column_cost - _COST_OF_TWO_CUTS
    if first in trial.shapes and second in trial.shapes:
        left, right = (np.column_stack([np.ones(one.count), trial.interacting(one)]) for one in (first, second))
        score = (left.T @ residuals @ right).ravel()
        halfway = weights @ (right[:, :, None] * right[:, None]).reshape(second.count, -1)
        squares = (left[:, :, None] * left[:, None]).reshape(first.count, -1).T @ halfway
        information = squares.reshape(left.shape[1], left.shape[1], right.shape[1], -1).transpose(0, 2, 1, 3)
        gain = score @ np.linalg.solve(information.reshape(len(score), -1) + np.eye(len(score)), score)
        promise = max(promise, gain - rules.column_cost * (left.shape[1] - 1) * (right.shape[1] - 1))
    newcomers = (first not in trial.shapes) + (second not in trial.shapes)
    entries = newcomers * (rules.column_cost + rules.entry_cost(len(trial.shapes) + 1))
    return float(promise - rules.pair_cost - entries)


def has_cases_throughout(pair: Pair, trial: Trial) -> bool:
    """Whether each combination of levels has both outcomes, and enough cases for the odds ratios stated for it."""
    needed = _CASES_FOR_AN_EFFECT
    sides = []
    for pieces in pair:
        shape = trial.shapes[pieces]
        if shape.levels is None:
            needed *= 1 + shape.width
            is_amount = np.arange(pieces.count) < pieces.ordered
            sides.append(is_amount[None])
        else:
            sides.append(shape.levels == np.unique(shape.levels[pieces.cases > 0])[:, None])
    mass, events = (sides[0] @ trial.rows.table_of(*pair, values) @ sides[1].T for values in (None, trial.rows.events))
    return bool(mass.min() >= needed and events.all() and (events < mass * (1 - 1e-6)).all())


def _best_corner(residuals: np.ndarray, weights: np.ndarray) -> float:
    """The largest test of interaction among the two-by-two tables that one cut on each side makes."""
    sums, sizes = (_quadrants(table) for table in (residuals, weights))
    sizes = sizes + 1
    contrast = np.tensordot([1, -1, -1, 1], sums / sizes, axes=1)
    return float((contrast**2 / (1 / sizes).sum(axis=0)).max(initial=0))


def _quadrants(table: np.ndarray) -> np.ndarray:
    running = table.cumsum(axis=0).cumsum(axis=1)
    corner = running[:-1, :-1]
    top = running[:-1, -1:]
    left = running[-1:, :-1]
    return np.array([corner, top - corner, left - corner, running[-1, -1] - top - left + corner])
