"""The stored encoding: predictors, and the terms that they make."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from reporting.core.notice import Notice
from reporting.core.record import Record
from reporting.encode.bins import Bins
from reporting.encode.levels import Levels
from reporting.encode.number import Number

AnyEncoder = Levels | Bins | Number


@dataclass(frozen=True, eq=False)
class Term:
    predictors: tuple[str, ...]  # None for the intercept, two for an interaction.
    columns: slice
    is_marker: bool = False  # It holds the effects of a number's blanks and codes.

    @property
    def name(self) -> str:
        return ":".join(self.predictors)

    @property
    def width(self) -> int:
        return self.columns.stop - self.columns.start


class Encoding(Record):
    predictors: tuple[Annotated[AnyEncoder, Field(discriminator="kind")], ...]
    interactions: tuple[tuple[str, str], ...] = ()

    def __getitem__(self, name: str) -> AnyEncoder:
        return self.by_name[name]

    @cached_property
    def by_name(self) -> dict[str, AnyEncoder]:
        return {predictor.name: predictor for predictor in self.predictors}

    @cached_property
    def terms(self) -> list[Term]:
        shapes: list[tuple[tuple[str, ...], int, bool]] = [((), 1, False)]
        for predictor in self.predictors:
            shapes.append(((predictor.name,), predictor.width, False))
            if predictor.markers:
                shapes.append(((predictor.name,), len(predictor.markers), True))
        shapes += [(pair, self[pair[0]].width * self[pair[1]].width, False) for pair in self.interactions]
        ends = np.cumsum([width for _, width, _ in shapes]).tolist()
        return [
            Term(names, slice(end - width, end), flag) for (names, width, flag), end in zip(shapes, ends, strict=True)
        ]

    @property
    def width(self) -> int:
        return self.terms[-1].columns.stop

    @property
    def searched(self) -> list[Bins | Levels]:
        """The predictors whose shape the outcome chose."""
        return [one for one in self.predictors if isinstance(one, Bins | Levels) and one.is_searched]

    @cached_property
    def numbers(self) -> dict[str, Number]:
        """The predictors that enter as a line or a curve."""
        return {one.name: one for one in self.predictors if isinstance(one, Number)}

    def terms_of(self, name: str) -> list[Term]:
        return [term for term in self.terms if name in term.predictors]

    def main_term(self, name: str) -> Term:
        return next(term for term in self.terms if term.predictors == (name,))

    def columns_of(self, name: str, *, interactions: bool = True) -> np.ndarray:
        return self.mask([t for t in self.terms if name in t.predictors and (interactions or len(t.predictors) == 1)])

    def mask(self, terms: Collection[Term]) -> np.ndarray:
        mask = np.zeros(self.width, dtype=bool)
        for term in terms:
            mask[term.columns] = True
        return mask

    def partners(self, name: str) -> list[str]:
        return [other for pair in self.interactions if name in pair for other in pair if other != name]

    def without(self, names: Collection[str]) -> "Encoding":
        return Encoding(
            predictors=tuple(predictor for predictor in self.predictors if predictor.name not in names),
            interactions=tuple(pair for pair in self.interactions if not set(pair) & set(names)),
        )

    def replacing(self, predictors: Collection[AnyEncoder]) -> "Encoding":
        """One that is left with no columns is left out."""
        merged = self.by_name | {one.name: one for one in predictors}
        whole = Encoding(predictors=tuple(merged.values()), interactions=self.interactions)
        return whole.without([one.name for one in predictors if not one.width])

    def discreet(self, notice: Notice) -> Notice:
        """The notice without any value that the model does not name itself, such as a customer's."""
        if notice.code != "levels_merged":
            return notice
        predictor = self.by_name.get(notice.subject)
        named = tuple(value for value in notice.values if predictor and predictor.named(value))
        return notice._replace(values=named) if named else Notice("spellings_merged", notice.subject)

    def to_data_scale(self) -> np.ndarray:
        """The matrix that turns coefficients into those for the data's own units."""
        matrix = np.eye(self.width)
        for term in self.terms[1:]:
            if term.is_marker:
                continue
            # A scaled column is its raw column over the scale, plus a constant.
            scales, constants = zip(*(self[name].affine for name in term.predictors), strict=True)
            matrix[term.columns, term.columns] *= np.prod(scales)
            if len(term.predictors) == 1:
                matrix[0, term.columns] = constants[0]
                continue
            first, second = (self.main_term(name) for name in term.predictors)
            matrix[0, term.columns] = np.kron(*constants)
            matrix[first.columns, term.columns] = np.kron(np.eye(first.width) * scales[0], constants[1])
            matrix[second.columns, term.columns] = np.kron(constants[0], np.eye(second.width) * scales[1])
        return matrix
