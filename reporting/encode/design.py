"""Design rows: for a frame, a block at a time, and for stated values of the predictors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from reporting.core.names import fold
from reporting.core.threads import side_by_side
from reporting.encode.block import WIDEST_DENSE_TERM, Block
from reporting.encode.encoding import Encoding, Term
from reporting.encode.factors import Factor, Numbers, Product
from reporting.encode.values import Shift, Value

Rows = slice | np.ndarray
_BLOCK_CELLS = 700_000  # About 6 MB: large enough for BLAS, and small enough to stay in cache.
_BLOCKS_PER_TASK = 4  # Fewer would spend too much on handing work to threads.


Assignment = Mapping[str, Value | Shift]  # For some of the predictors.


@dataclass(frozen=True)
class Design:
    encoding: Encoding
    factors: dict[str, Factor]
    markers: dict[str, Factor]
    rows: int

    @classmethod
    def of(cls, encoding: Encoding, frame: pd.DataFrame) -> "Design":
        factors = side_by_side(lambda one: one.factor(frame[fold(one.name)]), encoding.predictors)
        markers: dict[str, Factor] = {
            one.name: one.marked(frame[fold(one.name)]) for one in encoding.predictors if one.markers
        }
        return cls(encoding, dict(zip(encoding.by_name, factors, strict=True)), markers, len(frame))

    @classmethod
    def at(cls, encoding: Encoding, assignments: Sequence[Assignment]) -> "Design":
        """One row an assignment, for the predictors that any of them names. One not set is at its reference."""
        factors: dict[str, Factor] = {}
        markers: dict[str, Factor] = {}
        for name in dict.fromkeys(name for assignment in assignments for name in assignment):
            values = [assignment.get(name) for assignment in assignments]
            factors[name] = encoding[name].stated(values)
            markers[name] = encoding[name].stated_markers(values)
        return cls(encoding, factors, markers, len(assignments))

    def __getitem__(self, rows: Rows) -> "Design":
        count = len(range(self.rows)[rows]) if isinstance(rows, slice) else len(rows)
        factors = {name: factor[rows] for name, factor in self.factors.items()}
        return Design(self.encoding, factors, {name: flags[rows] for name, flags in self.markers.items()}, count)

    def under(self, encoding: Encoding) -> "Design":
        """The same rows for a model that has only some of the predictors."""
        names = encoding.by_name
        markers = {name: flags for name, flags in self.markers.items() if name in names}
        return Design(encoding, {name: self.factors[name] for name in names}, markers, self.rows)

    def with_assignment(self, assignment: Assignment) -> "Design":
        """Every row changed to the assignment, and otherwise as observed."""
        factors = dict(self.factors)
        for name, value in assignment.items():
            stated = self.encoding[name].stated([value])
            observed = self.factors[name]
            if isinstance(value, Shift) and isinstance(stated, Numbers) and isinstance(observed, Numbers):
                factors[name] = Numbers(observed.values + stated.values)
            else:
                factors[name] = stated[np.zeros(self.rows, dtype=np.intp)]
        return replace(self, factors=factors)

    def with_factors(self, factors: Mapping[str, Factor]) -> "Design":
        return replace(self, factors={**self.factors, **factors})

    def factor(self, term: Term) -> Factor | Product:
        if term.is_marker:
            return self.markers[term.predictors[0]]
        factors = [self.factors[name] for name in term.predictors] or [Numbers(np.ones((1, self.rows)))]
        return Product(*factors) if len(factors) == 2 else factors[0]

    def block(self, terms: Sequence[Term] | None = None) -> Block:
        parts = [(term, self.factor(term)) for term in (self.encoding.terms if terms is None else terms)]
        return Block(parts, self.rows, self.encoding.width)

    def log_odds(self, coefficients: np.ndarray, terms: Sequence[Term] | None = None) -> np.ndarray:
        """Equal rows get exactly equal results."""
        total = np.zeros(self.rows)
        for rows in self.slices(1 << 15):
            part = self[rows]
            for term in self.encoding.terms if terms is None else terms:
                total[rows] += part.factor(term).dot(coefficients[term.columns])
        return total

    def slices(self, size: int | None = None) -> list[slice]:
        if size is None:
            dense = sum(term.width for term in self.encoding.terms if term.width <= WIDEST_DENSE_TERM)
            size = max(min(_BLOCK_CELLS // dense, 1 << 15), 16 * self.encoding.width)
        return [slice(start, start + size) for start in range(0, self.rows, size)]

    def summed(self, parts: Callable[["Design", Any], tuple[Any, ...]], pieces: Sequence[Rows] | None = None) -> Any:
        """Adds up `parts` over blocks of rows, so that the whole design matrix is never held.

        `parts` is given one block's design and its rows' slice, and gives back that block's share of some sums, such
        as X'WX. A block fits in the processor's cache. The order is fixed, so the number of cores changes no digit.
        """
        pieces = self.slices() if pieces is None else pieces

        def add(first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(a + b for a, b in zip(first, second, strict=True))

        def task(start: int) -> tuple[Any, ...]:
            return reduce(add, (parts(self[rows], rows) for rows in pieces[start : start + _BLOCKS_PER_TASK]))

        return reduce(add, side_by_side(task, range(0, len(pieces), _BLOCKS_PER_TASK)))


def rows_at(encoding: Encoding, assignments: Sequence[Assignment]) -> np.ndarray:
    """At the reference level or the median every column is zero, so terms that no assignment names need no work."""
    design = Design.at(encoding, assignments)
    return design.block([term for term in encoding.terms if design.factors.keys() >= set(term.predictors)]).matrix()
