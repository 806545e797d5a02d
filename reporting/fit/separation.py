"""Finds the rows whose outcomes can be predicted perfectly, and the coefficients that this leaves unbounded."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from reporting.core.errors import FitError
from reporting.encode.design import Design
from reporting.encode.factors import Indicators
from reporting.fit.likelihood import Likelihood
from reporting.fit.redundancy import gram_of, redundancy_in

_TOLERANCE = 1e-7  # The linear program's own.


@dataclass(frozen=True)
class Separation:
    rows: np.ndarray  # A mask of those predicted perfectly.
    directions: np.ndarray  # Each is a way to move the coefficients that changes no other row.

    @classmethod
    def of(cls, likelihood: Likelihood, rows: np.ndarray) -> "Separation | None":
        if not rows.any():
            return None
        gram = gram_of(likelihood.design, np.where(rows, 0, likelihood.mass))
        free = redundancy_in(gram[np.ix_(likelihood.kept, likelihood.kept)]).identities.values()
        directions = np.array([likelihood.expanded(one / np.abs(one).max()) for one in free])
        return cls(rows, directions) if len(directions) else None

    @property
    def columns(self) -> np.ndarray:
        return np.abs(self.directions).max(axis=0) > 1e-6

    def affects(self, contrast: np.ndarray) -> bool:
        return bool(np.abs(self.directions @ contrast).max() > 1e-6 * np.abs(contrast).max())


def rows_in_pure_levels(likelihood: Likelihood) -> np.ndarray:
    """A level or an interaction's cell with one outcome only is the usual separation, and counting finds it."""
    design = likelihood.design
    rows = np.zeros(design.rows, dtype=bool)
    pairs = [
        [design.factors[name] for name in term.predictors]
        for term in design.encoding.terms
        if len(term.predictors) == 2
    ]
    cells = [
        Indicators(
            first.codes.astype(np.intp) * (second.width + 1) + second.codes, (first.width + 1) * (second.width + 1) - 1
        )
        for first, second in pairs
        if isinstance(first, Indicators) and isinstance(second, Indicators)
    ]
    for factor in (*design.factors.values(), *design.markers.values(), *cells):
        if isinstance(factor, Indicators):
            is_pure = pure_levels(factor, likelihood)
            if is_pure.any():
                rows |= is_pure[factor.codes]
    return rows


def pure_levels(factor: Indicators, likelihood: Likelihood) -> np.ndarray:
    """By code, whether all of a level's cases have one outcome."""
    codes = factor.codes.astype(np.intp)
    events = np.bincount(codes, likelihood.events, factor.width + 1)
    return (events == 0) | (events >= np.bincount(codes, likelihood.mass, factor.width + 1) * (1 - 1e-12))


def separated_rows(likelihood: Likelihood, known: np.ndarray) -> np.ndarray:
    """All of them. Rows once separated constrain nothing more, so each round leaves them out."""
    rows = known.copy()
    while not rows.all() and (found := _rows_off_a_dividing_plane(likelihood, ~rows)).any():
        rows |= found
    return rows


def _rows_off_a_dividing_plane(likelihood: Likelihood, among: np.ndarray) -> np.ndarray:
    """Seeks coefficients that put no event below zero and no other case above it, and gives the rows not at zero.

    The linear program starts with no rows, and takes in those that its answer gets wrong.
    """
    design = likelihood.design
    kept = likelihood.kept
    has_event = among & (likelihood.events > 0)
    has_other = among & (likelihood.events < likelihood.mass)
    side = has_event.astype(float) - has_other

    def margin(part: Design, rows: slice) -> tuple[np.ndarray]:
        return (part.block().sums(side[rows]),)

    gain = design.summed(margin)[0][kept]
    constraints = sparse.csr_array((0, len(kept)))
    for _ in range(200):
        answer = linprog(-gain, A_ub=constraints, b_ub=np.zeros(constraints.shape[0]), bounds=(-1, 1))
        if not answer.success:
            break
        if -answer.fun < 1e-6:
            return np.zeros(design.rows, dtype=bool)
        direction = likelihood.expanded(answer.x)
        values = design.log_odds(direction)
        error = np.maximum(-values * has_event, values * has_other)
        wrong = np.flatnonzero(error > _TOLERANCE)
        if not len(wrong):
            return values * side > 10 * _TOLERANCE
        # The worst rows settle numbers; a spread of rows reaches every level.
        batch = 100 + 2 * len(kept)
        worst = wrong[np.argpartition(-error[wrong], min(batch, len(wrong) - 1))[:batch]]
        wrong = np.union1d(worst, wrong[:: len(wrong) // (2 * batch) + 1])
        rows = design[wrong].block().matrix()[:, kept] * np.sign(values[wrong])[:, None]
        constraints = sparse.vstack([constraints, sparse.csr_array(rows)], format="csr")
    raise FitError("The check for separation did not finish. Remove near-copies among the predictors.")
