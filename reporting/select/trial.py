"""A model that the search is trying, fitted quickly and roughly. The one that it settles on is then fitted exactly."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import linalg, sparse
from scipy.special import expit

from reporting.select.gains import Gains, Rules
from reporting.select.pieces import Pieces, Shape, whitened

Pair = tuple[Pieces, Pieces]
Term = tuple[Pieces] | Pair
_RIDGE = 0.05  # Keeps columns that repeat each other, or that separate a few cases, from running off.
_LONGEST_STEP = 3.0  # In any row's log-odds. Newton's method overshoots where events are rare.
_NEAR_THE_TOP = 15.0  # In deviance. What is left after a Newton step that gains less is far below any cost.
_MOST_STEPS = 15
_SERIALS = itertools.count()


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows that one search sees."""

    positions: np.ndarray  # In development.
    events: np.ndarray
    mass: np.ndarray
    _codes: dict[Pieces, np.ndarray] = field(default_factory=dict)
    _outcomes: dict[Pieces, list[np.ndarray]] = field(default_factory=dict)

    def codes(self, pieces: Pieces) -> np.ndarray:
        if pieces not in self._codes:
            self._codes[pieces] = pieces.codes.take(self.positions)
        return self._codes[pieces]

    @cached_property
    def sides(self) -> tuple[np.ndarray, np.ndarray]:
        """Which rows have an event, and which have another case."""
        return self.events > 0, self.events < self.mass

    def outcomes(self, pieces: Pieces) -> list[np.ndarray]:
        if pieces not in self._outcomes:
            self._outcomes[pieces] = [np.bincount(self.codes(pieces), side, pieces.count) for side in self.sides]
        return self._outcomes[pieces]

    def table_of(self, first: Pieces, second: Pieces, values: np.ndarray | None = None) -> np.ndarray:
        """The values, or else the mass, summed over each pair of pieces."""
        cells = self.codes(first).astype(np.intp) * second.count + self.codes(second)
        sums = np.bincount(cells, self.mass if values is None else values, first.count * second.count)
        return sums.reshape(first.count, -1)

    def deviance(self, log_odds: np.ndarray) -> float:
        losses = self.mass * (np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))) - self.events * log_odds
        return 2 * float(losses.sum(dtype=np.float64))


class Trial:
    def __init__(
        self, rows: Rows, shapes: Mapping[Pieces, Shape], pairs: Sequence[Pair], near: "Trial | None" = None
    ) -> None:
        """`near` is a model like this one, to start from."""
        self.serial = next(_SERIALS)  # Tells models apart without keeping their columns alive.
        self.rows = rows
        self.shapes = dict(shapes)
        self.pairs = list(pairs)
        terms: list[Term] = [*((pieces,) for pieces in shapes), *pairs]
        self._blocks = {term: self._block(term, near) for term in terms}
        ends = np.cumsum([1, *map(len, self._blocks.values())]).tolist()
        self._places = dict(zip(terms, map(slice, ends, ends[1:]), strict=True))
        self._columns = np.vstack([np.ones_like(rows.mass), *self._blocks.values()])
        rate = rows.events.sum() / rows.mass.sum()
        self._fit(near.log_odds if near else np.full_like(rows.mass, np.log(rate / (1 - rate))))

    def loss(self, rules: Rules) -> float:
        """The deviance, plus the cost of everything in the model."""
        mains = sum(shape.cost(rules) + rules.entry_cost(place) for place, shape in enumerate(self.shapes.values(), 1))
        pairs = sum(rules.column_cost * len(self._blocks[pair]) + rules.pair_cost for pair in self.pairs)
        return self.deviance + mains + pairs

    def partners(self, pieces: Pieces) -> list[Pieces]:
        return [other for pair in self.pairs if pieces in pair for other in pair if other is not pieces]

    def profile(self, pieces: Pieces) -> np.ndarray:
        """What the predictor's main effect adds to the log-odds in each of its pieces."""
        return self._table(pieces) @ self._coefficients[self._places[pieces,]]

    @cached_property
    def inflation(self) -> dict[Pieces, float]:
        """Each predictor's variance inflation among the main effects, leaving blanks and codes aside.

        It is the larger of the report's own measure, and that of what the predictor adds to the log-odds.
        """
        centred = self._information - np.outer(self._information[0], self._information[0]) / self._information[0, 0]
        spans = []
        directions = []
        for pieces, shape in self.shapes.items():
            amounts = whitened(shape.columns[:, : shape.width - shape.unpriced], pieces.cases)
            weighted = amounts * (pieces.cases / pieces.cases.sum())[:, None]
            span = np.zeros((len(self._coefficients), amounts.shape[1]))
            span[self._places[pieces,]] = self._table(pieces).T @ weighted
            spans.append(span)
            directions.append(span @ (weighted.T @ self.profile(pieces))[:, None])
        found = np.maximum(_inflations(spans, centred), _inflations(directions, centred)) if spans else ()
        return dict(zip(self.shapes, found, strict=True))

    def log_odds_at(self, codes: Mapping[Pieces, np.ndarray]) -> np.ndarray:
        """For other rows."""
        total = sum(self.profile(pieces)[codes[pieces]] for pieces in self.shapes) + self._coefficients[0]
        for first, second in self.pairs:
            left, right = (self.interacting(pieces) for pieces in (first, second))
            table = left @ self._coefficients[self._places[first, second]].reshape(left.shape[1], -1) @ right.T
            total += table[codes[first], codes[second]]
        return total

    def interacting(self, pieces: Pieces) -> np.ndarray:
        return whitened(self.shapes[pieces].columns, pieces.cases)

    def gains_of(self, pieces: Pieces, new_partner: Pieces | None = None) -> Gains:
        """What each of its pieces would add to the rest of the model, as if it were not in it yet."""
        partners = [*self.partners(pieces), *([new_partner] if new_partner else [])]
        codes = self.rows.codes(pieces)
        factors = np.vstack(
            [np.ones_like(self._weights), *(self._by_row(self.interacting(one), one) for one in partners)]
        )
        weighted = factors * self._weights
        starts = np.arange(len(codes) + 1, dtype=np.int32)
        # A sparse product sums the rows of each piece in one pass.
        by_piece = [sparse.csc_array((one, codes, starts), shape=(pieces.count, len(codes))) for one in weighted]
        across = np.vstack([one @ self._rows_first for one in by_piece]).astype(float)
        own = np.array([one @ np.ascontiguousarray(factors.T) for one in by_piece], dtype=float)
        score = across[:, -1]
        others = np.ones(len(self._coefficients), dtype=bool)
        for term in (term for term in self._places if pieces in term):
            others[self._places[term]] = False
        across = across[:, :-1][:, others]
        root = (
            self._root
            if others.all()
            else linalg.cholesky(self._information[np.ix_(others, others)], lower=True, check_finite=False)
        )
        solved = linalg.solve_triangular(
            root, np.column_stack([across.T, self._target[others]]), lower=True, check_finite=False
        )
        information = np.einsum("aib,ij->aibj", own, np.eye(pieces.count))
        information -= (solved[:, :-1].T @ solved[:, :-1]).reshape(information.shape)
        score = score - solved[:, -1] @ solved[:, :-1]
        return Gains(score.reshape(len(factors), -1), information, np.einsum("aia->ai", own))

    def outcomes_of(self, pieces: Pieces, new_partner: Pieces | None = None) -> np.ndarray:
        """Rows that count each piece's events and its others: in all, and within each level of its partners."""
        rows = self.rows
        counts = list(rows.outcomes(pieces))
        for partner in [*self.partners(pieces), *([new_partner] if new_partner else [])]:
            if (levels := self.shapes[partner].levels) is not None:
                by_level = levels == np.unique(levels[partner.cases > 0])[:, None]
                counts += [line for side in rows.sides for line in by_level @ rows.table_of(partner, pieces, side)]
        return np.array(counts)

    def tables_of(self, first: Pieces, second: Pieces) -> tuple[np.ndarray, np.ndarray]:
        """The residuals and the weights, summed over each pair of pieces."""
        residuals, weights = self._residuals_and_weights
        return self.rows.table_of(first, second, residuals), self.rows.table_of(first, second, weights)

    @cached_property
    def _residuals_and_weights(self) -> tuple[np.ndarray, np.ndarray]:
        probability = expit(self.log_odds.astype(float))
        return self.rows.events - self.rows.mass * probability, self.rows.mass * probability * (1 - probability)

    @cached_property
    def _rows_first(self) -> np.ndarray:
        """The columns, then the working response."""
        table = np.empty((len(self._weights), len(self._columns) + 1), dtype=np.float32)
        table[:, :-1] = self._columns.T
        table[:, -1] = self._response
        return table

    def _fit(self, log_odds: np.ndarray) -> None:
        """Reweighted least squares."""
        rows = self.rows
        for _ in range(_MOST_STEPS):
            probability = expit(log_odds)
            self._weights = rows.mass * np.maximum(probability * (1 - probability), 1e-6)
            self._response = log_odds + (rows.events - rows.mass * probability) / self._weights
            scaled = self._columns * np.sqrt(self._weights)
            self._information = (scaled @ scaled.T).astype(float)
            self._information += np.diag(_RIDGE + 1e-5 * np.diag(self._information))
            self._target = (self._columns @ (self._weights * self._response)).astype(float)
            self._root = linalg.cholesky(self._information, lower=True, check_finite=False)
            self._coefficients = linalg.cho_solve((self._root, True), self._target, check_finite=False)
            self.log_odds = self._coefficients.astype(np.float32) @ self._columns
            step = self.log_odds - log_odds
            if self._weights @ step**2 < _NEAR_THE_TOP and np.abs(step).max() < _LONGEST_STEP:
                break
            log_odds = log_odds + step.clip(-_LONGEST_STEP, _LONGEST_STEP)
        self.deviance = rows.deviance(self.log_odds)

    def _table(self, pieces: Pieces) -> np.ndarray:
        return whitened(self.shapes[pieces].all_columns, pieces.cases)

    def _by_row(self, table: np.ndarray, pieces: Pieces) -> np.ndarray:
        return np.ascontiguousarray(table.T, dtype=np.float32).take(self.rows.codes(pieces), axis=1)

    def _block(self, term: Term, near: "Trial | None") -> np.ndarray:
        if near and term in near._blocks and all(near.shapes[one] is self.shapes[one] for one in term):
            return near._blocks[term]
        if len(term) == 1:
            return self._by_row(self._table(term[0]), term[0])
        first, second = (self._by_row(self.interacting(one), one) for one in term)
        return (first[:, None] * second).reshape(-1, first.shape[1])


def _inflations(spans: list[np.ndarray], information: np.ndarray) -> np.ndarray:
    """Fox and Monette's, to the power 1/df, for each set of columns against the others."""
    columns = np.hstack(spans)
    covariance = columns.T @ information @ columns + 1e-9 * np.eye(columns.shape[1])
    inverse = np.linalg.inv(covariance)
    ends = np.cumsum([0, *(span.shape[1] for span in spans)])
    return np.exp(
        [
            sum(np.linalg.slogdet(matrix[start:end, start:end])[1] for matrix in (covariance, inverse))
            / max(end - start, 1)
            for start, end in itertools.pairwise(ends)
        ]
    )
