"""Tells whether the data are truly separated, by a linear program."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from reporting.encode.design import Design
from reporting.errors import FitError
from reporting.fit.likelihood import Likelihood

_TOLERANCE = 1e-7


def separating_direction(likelihood: Likelihood) -> np.ndarray | None:
    """Coefficients that put no event below zero and no other case above it, and some case off it; else None.

    The program starts with no rows, and takes in those that its answer gets wrong.
    """
    design, kept = likelihood.design, likelihood.kept
    has_event, has_other = likelihood.events > 0, likelihood.events < likelihood.mass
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
            return None
        direction = likelihood.expanded(answer.x)
        values = design.log_odds(direction)
        error = np.maximum(-values * has_event, values * has_other)
        wrong = np.flatnonzero(error > _TOLERANCE)
        if not len(wrong):
            return np.where(np.abs(direction) > _TOLERANCE, direction, 0)
        # The worst rows settle numbers; a spread of rows reaches every level.
        batch = 100 + 2 * len(kept)
        worst = wrong[np.argpartition(-error[wrong], min(batch, len(wrong) - 1))[:batch]]
        wrong = np.union1d(worst, wrong[:: len(wrong) // (2 * batch) + 1])
        rows = design[wrong].block().matrix()[:, kept] * np.sign(values[wrong])[:, None]
        constraints = sparse.vstack([constraints, sparse.csr_array(rows)], format="csr")
    raise FitError(
        "The check for separation did not finish. Remove near-copies among the predictors, or set `method: firth`."
    )
