"""Chooses the contrasts that the log-F(1,1) penalty pulls towards an odds ratio of 1."""

import numpy as np

from reporting.encode.design import Design
from reporting.encode.distribution import Distribution
from reporting.encode.encoding import Term
from reporting.encode.factors import Indicators
from reporting.fit.likelihood import Likelihood
from reporting.fit.separation import Separation, pure_levels


def pulled_contrasts(likelihood: Likelihood, separation: Separation, cases: np.ndarray) -> np.ndarray:
    """One row for each separated coefficient, scaled to a typical step in its column."""
    design = likelihood.design
    contrasts = _against_mixed_references(likelihood)
    is_separated = np.abs(contrasts @ separation.directions.T).max(axis=1) > 1e-6
    steps = np.zeros(design.encoding.width)
    for term in design.encoding.terms[1:]:
        if len(own := np.flatnonzero(is_separated[term.columns])):
            steps[term.columns.start + own] = _typical_steps(design, term, own, cases)
    return (contrasts * steps[:, None])[np.ix_(steps > 0, likelihood.kept)]


def _typical_steps(design: Design, term: Term, columns: np.ndarray, cases: np.ndarray) -> list[float]:
    """Each column's usual distance from zero, where it is not zero.

    A long tail inflates the standard deviation, which would make the penalty far too strong.
    """
    at, values = design.factor(term).entries()
    if values.dtype == bool:
        return [1.0] * len(columns)
    counts = np.broadcast_to(cases, values.shape)
    cells = ((at == column) & (values != 0) for column in columns)
    return [
        float(Distribution.of(np.abs(values[own]), counts[own]).quantiles(0.5)) if own.any() else 1.0 for own in cells
    ]


def _against_mixed_references(likelihood: Likelihood) -> np.ndarray:
    """The coefficients as they would be if no reference level had one outcome only, each in terms of the real ones.

    Against such a reference every level is separated, and all their penalties together would hand it many events.
    """
    encoding = likelihood.design.encoding
    contrasts = np.eye(encoding.width)
    for name, factor in likelihood.design.factors.items():
        if not isinstance(factor, Indicators) or not (is_pure := pure_levels(factor, likelihood))[0] or is_pure.all():
            continue
        sizes = np.bincount(factor.codes.astype(np.intp), likelihood.mass, factor.width + 1)
        stand_in = int(np.argmax(sizes * ~is_pure)) - 1
        for term in (term for term in encoding.terms if name in term.predictors):
            partner = next((other for other in term.predictors if other != name), None)
            columns = np.arange(encoding.width)[term.columns]
            is_first = term.predictors[0] == name
            by_level = columns.reshape(factor.width, -1) if is_first else columns.reshape(-1, factor.width).T
            new_base = contrasts[by_level[stand_in]]
            contrasts[encoding.main_term(partner).columns if partner else slice(0, 1)] += new_base
            contrasts[by_level] -= new_base
            contrasts[by_level[stand_in]] = -new_base
    return contrasts
