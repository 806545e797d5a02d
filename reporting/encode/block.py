"""Some rows of the design, with the products that every sum over rows is built from."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from reporting.encode.encoding import Term
from reporting.encode.factors import Factor, Product

WIDEST_DENSE_TERM = 48


class Block:
    """Narrow terms are held dense, for BLAS. Wide ones are held sparse, so that 500 levels cost little more than 5."""

    def __init__(self, parts: Sequence[tuple[Term, Factor | Product]], rows: int, width: int) -> None:
        self.rows = rows
        self.width = width
        narrow = [(term, factor) for term, factor in parts if term.width <= WIDEST_DENSE_TERM]
        self.dense_at = np.array([c for term, _ in narrow for c in range(width)[term.columns]], dtype=np.intp)
        self.dense = np.empty((len(self.dense_at), rows))
        start = 0
        for term, factor in narrow:
            self.dense[start : start + term.width] = factor.columns()
            start += term.width
        wide = [(term.columns.start, *factor.entries()) for term, factor in parts if term.width > WIDEST_DENSE_TERM]
        self.sparse: sparse.csr_array | None = None
        if wide:
            at = np.concatenate([start + columns for start, columns, _ in wide]).T
            values = np.concatenate([values for _, _, values in wide], dtype=float).T
            row_starts = np.arange(rows + 1, dtype=np.int32) * at.shape[1]
            self.sparse = sparse.csr_array((values.ravel(), at.ravel(), row_starts), shape=(rows, width))

    def dot(self, coefficients: np.ndarray) -> np.ndarray:
        product = coefficients[self.dense_at] @ self.dense
        return product if self.sparse is None else product + self.sparse @ coefficients

    def sums(self, weights: np.ndarray) -> np.ndarray:
        """Weighted column sums: one set for a vector of weights, or one for each row of a matrix."""
        total = np.zeros((*weights.shape[:-1], self.width)) if self.sparse is None else weights @ self.sparse
        # Unlike @, np.dot lets other threads run even when its result is small.
        total[..., self.dense_at] += np.dot(weights, self.dense.T)
        return total

    def gram(self, weights: np.ndarray) -> np.ndarray:
        """X'WX, for weights that are not negative."""
        rooted = self.dense * np.sqrt(weights)
        if self.sparse is None and len(self.dense_at) == self.width:
            return np.dot(rooted, rooted.T)
        gram = np.zeros((self.width, self.width))
        if self.sparse is not None:
            weighted = sparse.csr_array(self.sparse.T * weights)
            gram += (weighted @ self.sparse).toarray()
            cross = weighted @ self.dense.T
            gram[:, self.dense_at] += cross
            gram[self.dense_at] += cross.T
        gram[np.ix_(self.dense_at, self.dense_at)] += rooted @ rooted.T
        return gram

    def quadratic(self, matrix: np.ndarray) -> np.ndarray:
        """x'Mx for each row, for a symmetric M."""
        inner = matrix[np.ix_(self.dense_at, self.dense_at)] @ self.dense
        if self.sparse is None:
            return np.einsum("ij,ij->j", inner, self.dense)
        inner += 2 * (self.sparse @ matrix[:, self.dense_at]).T
        at = self.sparse.indices.reshape(self.rows, -1)
        values = self.sparse.data.reshape(self.rows, -1)
        wide = np.einsum("ij,ijk,ik->i", values, matrix[at[:, :, None], at[:, None, :]], values)
        return np.einsum("ij,ij->j", inner, self.dense) + wide

    def matrix(self) -> np.ndarray:
        """Rows by columns, for the few rows that describe an effect."""
        matrix = np.zeros((self.rows, self.width)) if self.sparse is None else self.sparse.toarray()
        matrix[:, self.dense_at] = self.dense.T
        return matrix

    def grouped(self, weights: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """Weighted column sums for each run of equal, sorted group codes."""
        starts = np.append(np.flatnonzero(np.diff(groups, prepend=groups[0] - 1)), self.rows)
        members = sparse.csr_array((weights, np.arange(self.rows), starts))
        total = np.zeros((len(starts) - 1, self.width)) if self.sparse is None else (members @ self.sparse).toarray()
        total[:, self.dense_at] = members @ self.dense.T
        return total
