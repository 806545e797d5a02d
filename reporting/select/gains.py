"""What columns made from one predictor's pieces would add to the model, by the score test."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

_RIDGE = 1e-4  # Of a column's own size. What is left of a column after the others is noise below this.
_FIRST_COLUMN_DISCOUNT = 1.5  # In deviance. A weak predictor is more often real than a wrinkle in its shape is.
IsAllowed = Callable[[list[int], np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Rules:
    """What a search may do, and what it pays in deviance."""

    column_cost: float
    candidates: int
    pair_cost: float  # For each interaction.
    is_card: bool  # Numbers are binned along a trend, and nothing interacts.
    related: int = 0  # How many of the candidates are clearly related to the outcome by themselves.

    def entry_cost(self, place: int) -> float:
        """For the first predictor, the second, and so on. The best of many columns gains most by chance, but the
        more of them prove real, the likelier the next is too (Foster and Stine, 2004)."""
        return 2 * math.log(max(self.candidates / max(place, self.related), 1)) - _FIRST_COLUMN_DISCOUNT


@dataclass(frozen=True)
class Gains:
    """Scores and information for some columns, with the rest of the model allowed for.

    A predictor that interacts brings each column several times: alone, and times each column of its partners.
    Those are its copies.
    """

    score: np.ndarray  # Copies by columns.
    information: np.ndarray  # Copies by columns by copies by columns.
    size: np.ndarray  # The information before anything was allowed for, for each copy of each column.
    gained: float = 0  # By the columns already taken.

    @property
    def copies(self) -> int:
        return len(self.score)

    def of(self, columns: np.ndarray) -> "Gains":
        """For new columns made from these."""
        information = (columns.T @ (self.information @ columns).transpose(0, 2, 1, 3)).transpose(0, 2, 1, 3)
        return Gains(self.score @ columns, information, self.size @ columns**2, self.gained)

    def each(self) -> tuple[np.ndarray, np.ndarray]:
        """For each column by itself: the deviance that it would save, and the coefficient of its first copy."""
        own = np.einsum("aibi->iab", self.information) + np.eye(self.copies) * _ridge(self.size).T[:, None]
        if self.copies == 1:
            coefficients = self.score.T / own[:, 0]
        else:
            coefficients = np.linalg.solve(own, self.score.T[:, :, None])[:, :, 0]
        return self.gained + (coefficients * self.score.T).sum(axis=1), coefficients[:, 0]

    def together(self, columns: slice | Sequence[int]) -> tuple[float, np.ndarray]:
        """The deviance that they would save, and the coefficients of their first copies."""
        score = self.score[:, columns]
        own = self.information[:, columns][:, :, :, columns].reshape(score.size, score.size)
        coefficients = np.linalg.solve(own + np.diag(_ridge(self.size[:, columns]).ravel()), score.ravel())
        return self.gained + float(coefficients @ score.ravel()), coefficients[: score.shape[1]]

    def taking(self, columns: Sequence[int], *, first_copy_only: bool = False) -> "Gains":
        """What is left once those columns are in the model."""
        copies = np.arange(1 if first_copy_only else self.copies)
        places = (copies[:, None] * self.score.shape[1] + np.array(columns, dtype=int)).ravel()
        across = self.information.reshape(self.score.size, -1)[places]
        score = self.score.ravel()[places]
        inverse = np.linalg.inv(across[:, places] + np.diag(_ridge(self.size.ravel()[places])))
        coefficients = inverse @ score
        return Gains(
            self.score - (coefficients @ across).reshape(self.score.shape),
            self.information - (across.T @ (inverse @ across)).reshape(self.information.shape),
            self.size,
            self.gained + float(coefficients @ score),
        )

    def best_cuts(self, is_allowed: IsAllowed, most: int, cost: float) -> Iterator[tuple[list[int], float]]:
        """Adds the best column while it is nearly worth its cost. Gives the columns so far and their gain, each time.

        `is_allowed` is told the columns taken, and every column's coefficient.
        """
        left = self
        taken: list[int] = []
        for _ in range(most):
            best, gain = left._best(taken, is_allowed)
            # One end of a bump gains little until the other end is cut too.
            if gain - left.gained < (cost / 2 if taken else 0):
                return
            # An early cut had to serve for several, so its neighbours may now do better elsewhere.
            taken = sorted([*taken, best])
            place = taken.index(best)
            for neighbour in [*taken[:place][-1:], *taken[place + 1 :][:1]]:
                others = [column for column in taken if column != neighbour]
                moved, new_gain = self.taking(others)._best(others, is_allowed)
                if new_gain > gain:
                    taken = sorted([*others, moved])
                    gain = new_gain
            yield taken, gain
            left = self.taking(taken)

    def _best(self, taken: list[int], is_allowed: IsAllowed) -> tuple[int, float]:
        gains, coefficients = self.each()
        gains = np.where(is_allowed(taken, coefficients), gains, -np.inf)
        return int(gains.argmax()), float(gains.max())


def _ridge(size: np.ndarray) -> np.ndarray:
    return _RIDGE * size + 1e-9
