"""Finds the columns that repeat those before them."""

from dataclasses import dataclass

import numpy as np

_UNEXPLAINED_SHARE = 1e-11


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


def redundancy_in(gram: np.ndarray) -> Redundancy:
    """A Cholesky factorisation, in the config's order, that skips columns with nothing new in them."""
    root, kept = np.zeros_like(gram), np.zeros(len(gram), dtype=bool)
    for column in range(len(gram)):
        rest = gram[column:, column] - root[column:, :column] @ root[column, :column]
        if rest[0] > _UNEXPLAINED_SHARE * gram[column, column] and gram[column, column] > 1e-40:
            root[column:, column], kept[column] = rest / np.sqrt(rest[0]), True
    identities = np.eye(len(gram))[~kept]
    if len(identities):
        identities[:, kept] = -np.linalg.solve(gram[np.ix_(kept, kept)], gram[np.ix_(kept, ~kept)]).T
    return Redundancy(np.flatnonzero(kept), dict(zip(np.flatnonzero(~kept).tolist(), identities, strict=True)))
