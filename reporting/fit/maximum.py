"""Finds the coefficients: by maximum likelihood, with a penalty where that has no finite answer, or by Firth's."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.special import logit

from reporting.core.errors import FitError
from reporting.encode.design import Design
from reporting.fit.ascent import ascended
from reporting.fit.likelihood import Likelihood, Sums, maximised
from reporting.fit.penalty import pulled_contrasts
from reporting.fit.redundancy import gram_of, redundancy_of
from reporting.fit.separation import Separation, rows_in_pure_levels, separated_rows
from reporting.load.sample import Sample

_WARM_START_ROWS = 20_000
_FLAT = 1e-4  # Curvature this slight means a standard error of 100 on a scaled column.


class Maximum(NamedTuple):
    likelihood: Likelihood  # With any penalty.
    top: Sums
    separation: Separation | None


def best_fit(design: Design, sample: Sample, kept: np.ndarray, method: str, start: np.ndarray | None = None) -> Maximum:
    plain = Likelihood(design, sample.event_mass, sample.mass, kept)
    start = _starting_point(plain, sample) if start is None else start

    def penalised(separation: Separation | None) -> Likelihood:
        if separation is not None and method == "ml":
            raise FitError("The data are separated, so maximum likelihood has no finite estimate. Use `method: auto`.")
        return plain if separation is None else replace(plain, pulled=pulled_contrasts(plain, separation, sample.cases))

    pure = rows_in_pure_levels(plain)
    separation = Separation.of(plain, pure)
    likelihood = penalised(separation)
    top = maximised(likelihood, start, patience=20)
    # A sharp, finite top proves that nothing more is separated, so the linear program is seldom needed.
    if top is None or _is_flat(top.curvature):
        separation = Separation.of(plain, separated_rows(plain, pure))
        likelihood = penalised(separation)
        top = maximised(likelihood, start) or ascended(likelihood, start)
    if method == "firth":
        # Firth's penalty can have several maxima, and the concave fit lies nearest the highest.
        likelihood = replace(plain, firth=True)
        starts = [start] if top is None else [top.coefficients] if separation is None else [top.coefficients, start]
        tops = filter(None, (maximised(likelihood, one) for one in starts))
        top = max(tops, key=lambda sums: sums.value, default=None)
    if top is None:
        raise FitError("The fit did not converge. Remove near-copies among the predictors, or cap extreme values.")
    return Maximum(likelihood, top, separation)


def _is_flat(curvature: np.ndarray) -> bool:
    """Whether an eigenvalue is under the limit. A Cholesky factor tells that far sooner than the eigenvalues do."""
    return bool(linalg.lapack.dpotrf(curvature - _FLAT * np.eye(len(curvature)))[1])


def coefficients_for(design: Design, sample: Sample) -> np.ndarray:
    """For a refit that needs no intervals. A column that repeats others gets 0."""
    likelihood, top, _ = best_fit(design, sample, redundancy_of(design, gram_of(design, sample.mass)).kept, "auto")
    return likelihood.expanded(top.coefficients)


def _starting_point(likelihood: Likelihood, sample: Sample) -> np.ndarray:
    """For many rows, a fit to a few of them, which halves the passes over all."""
    start = np.zeros(len(likelihood.kept))
    start[0] = logit(sample.event_rate)
    if len(sample) < 5 * _WARM_START_ROWS:
        return start
    sides = np.flatnonzero(sample.events > 0), np.flatnonzero(sample.events == 0)
    strides = [len(side) // _WARM_START_ROWS + 1 for side in sides]
    picks = [side[::stride] for side, stride in zip(sides, strides, strict=True)]
    rows = np.concatenate(picks)
    scale = np.repeat(strides, list(map(len, picks)))
    few = Likelihood(
        likelihood.design[rows],
        likelihood.events[rows] * scale,
        likelihood.mass[rows] * scale,
        likelihood.kept,
        ridge=0.1 * min(strides),  # Keeps a level that the few rows miss, or separate by chance, near zero.
    )
    rough = maximised(few, start, tolerance=0.01)
    return start if rough is None else rough.coefficients
