"""Finds the columns that repeat those before them."""

from dataclasses import dataclass

import numpy as np

from reporting.encode.design import Design
from reporting.encode.encoding import Encoding
from reporting.load.sample import Sample

_UNEXPLAINED_SHARE = 1e-11  # Of a column's sum of squares. Rounding in the sums leaves about this much.
_ROWS_TO_SPARE = 20  # With no more rows than columns, every column repeats the others.


@dataclass(frozen=True)
class Redundancy:
    kept: np.ndarray
    # For each column left out, a combination of columns that is zero in every row.
    identities: dict[int, np.ndarray]

    def confounded(self, contrast: np.ndarray) -> list[int]:
        """The left-out columns that this contrast cannot be told apart from."""
        size = np.abs(contrast).max()
        return [
            c
            for c, identity in self.identities.items()
            if abs(identity @ contrast) > 1e-6 * size * np.abs(identity).max()
        ]


def redundancy_of(design: Design, gram: np.ndarray) -> Redundancy:
    """Of two columns that repeat each other, the config's later one goes; but a number's blanks and codes go first.

    They often repeat one level of a category, whose other levels would be left with no reference.
    """
    encoding = design.encoding
    order = np.argsort(encoding.mask([term for term in encoding.terms if term.is_marker]), kind="stable")
    found = redundancy_in(gram[np.ix_(order, order)])
    back = np.argsort(order)
    return Redundancy(np.sort(order[found.kept]), {int(order[c]): one[back] for c, one in found.identities.items()})


def redundancy_in(gram: np.ndarray) -> Redundancy:
    """A Cholesky factorisation that skips columns with nothing new in them."""
    root = np.zeros_like(gram)
    kept = np.zeros(len(gram), dtype=bool)
    for column in range(len(gram)):
        rest = gram[column:, column] - root[column:, :column] @ root[column, :column]
        if rest[0] > _UNEXPLAINED_SHARE * gram[column, column] and gram[column, column] > 1e-40:
            root[column:, column] = rest / np.sqrt(rest[0])
            kept[column] = True
    identities = np.eye(len(gram))[~kept]
    if len(identities):
        identities[:, kept] = -np.linalg.solve(gram[np.ix_(kept, kept)], gram[np.ix_(kept, ~kept)]).T
    return Redundancy(np.flatnonzero(kept), dict(zip(np.flatnonzero(~kept).tolist(), identities, strict=True)))


def gram_of(design: Design, mass: np.ndarray) -> np.ndarray:
    """X'WX, with each row weighed by its mass."""
    return design.summed(lambda part, rows: (part.block().gram(mass[rows]),))[0]


def repeats_where_recorded(design: Design, sample: Sample) -> dict[str, tuple[str, ...]]:
    """The first predictor that others determine wherever all of them are recorded, with those others.

    Filling blanks breaks such an identity, and the few filled rows would then set all of their coefficients.
    """
    if len(design.encoding.predictors) < 2:
        return {}
    gaps = {one.name: ~one.is_recorded(sample.column(one.name)) for one in design.encoding.predictors if one.has_gaps}
    if not gaps:
        return {}
    for name, others in _determined(design, gaps).items():
        # Complete rows may be few, or all alike, so the claim is tried again on all the rows that can test it.
        involved = design.under(design.encoding.without(set(design.encoding.by_name) - {name, *others}))
        if name in _determined(involved, gaps):
            return {name: others}
    return {}


def _determined(design: Design, gaps: dict[str, np.ndarray]) -> dict[str, tuple[str, ...]]:
    encoding = Encoding(predictors=design.encoding.predictors)
    has_gap = [gaps[name] for name in encoding.by_name if name in gaps]
    complete = ~np.logical_or.reduce([np.zeros(design.rows, dtype=bool), *has_gap])
    if complete.sum() < encoding.width + _ROWS_TO_SPARE:
        return {}
    gram = gram_of(design.under(encoding), complete.astype(float))
    redundancy = redundancy_in(gram)
    own = {name: encoding.columns_of(name) for name in encoding.by_name}
    found = {}
    for name, columns in own.items():
        if not columns[redundancy.kept].any():
            identities = [redundancy.identities[column] for column in np.flatnonzero(columns).tolist()]
            involved = np.abs(identities).max(axis=0) > 1e-6
            if others := tuple(other for other in own if other != name and involved[own[other]].any()):
                found[name] = others
    return found
