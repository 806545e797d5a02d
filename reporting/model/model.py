"""The one type that a fit gives, that model.json stores, and that scores rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

import numpy as np
import pandas as pd
from pydantic import model_validator

from reporting.core.record import Record
from reporting.encode.design import Design
from reporting.encode.encoding import Encoding, Term
from reporting.encode.factors import Numbers

_ROWS_AVERAGED_AT_ONCE = 1000  # A wide category's columns are dense while they are averaged.


class Model(Record):
    encoding: Encoding
    coefficients: tuple[float, ...]  # For the encoding's centred and scaled columns.
    column_means: tuple[float, ...]  # In development.

    @model_validator(mode="after")
    def _sizes_agree(self) -> "Model":
        if not len(self.coefficients) == len(self.column_means) == self.encoding.width:
            raise ValueError("the coefficients do not match the predictors")
        return self

    def design(self, frame: pd.DataFrame) -> Design:
        return Design.of(self.encoding, frame)

    def log_odds(self, design: Design, terms: Sequence[Term] | None = None) -> np.ndarray:
        return design.log_odds(self._coefficients, terms)

    def by_term(self, design: Design) -> Iterator[tuple[str, np.ndarray]]:
        """What each predictor, with its blanks and codes, and each interaction adds to each row's log-odds."""
        for name, terms in groupby(self.encoding.terms[1:], lambda term: term.name):
            yield name, self.log_odds(design, list(terms))

    def term_means(self, design: Design, mass: np.ndarray) -> dict[str, float]:
        return {name: float(mass @ added / mass.sum()) for name, added in self.by_term(design)}

    def recorded_means(self, name: str) -> np.ndarray:
        """The means of a predictor's main columns among its recorded values."""
        encoding = self.encoding
        markers = encoding.mask([term for term in encoding.terms_of(name) if term.is_marker])
        return encoding[name].recorded_means(self._means[encoding.main_term(name).columns], self._means[markers])

    def contribution(self, design: Design, name: str) -> np.ndarray:
        """Each row's log-odds, less what they would be with this predictor at its average among recorded values.

        Blanks and codes stay out of that average. If they were safe, every recorded value would otherwise look risky.
        """
        average = self.recorded_means(name)
        added = np.zeros(design.rows)
        for term in self.encoding.terms_of(name):
            own = self._coefficients[term.columns]
            added += design.factor(term).dot(own)
            if len(term.predictors) == 2:
                first, second = term.predictors
                table = own.reshape(self.encoding[first].width, -1)
                partner, slopes = (second, average @ table) if name == first else (first, table @ average)
                added -= design.factors[partner].dot(slopes)
            elif not term.is_marker:
                added -= average @ own
        return added

    def averaging(self, design: Design, unknown: Mapping[str, np.ndarray]) -> Iterator[tuple[np.ndarray, Design]]:
        """The rows in which some predictor is marked unknown, in batches, with its columns at their means there."""
        affected = np.flatnonzero(np.logical_or.reduce(list(unknown.values())))
        for start in range(0, len(affected), _ROWS_AVERAGED_AT_ONCE):
            rows = affected[start : start + _ROWS_AVERAGED_AT_ONCE]
            part = design[rows]
            for term in self.encoding.terms[1:]:
                if len(term.predictors) == 1 and (marked := unknown[term.name][rows]).any():
                    columns = np.where(marked, self._means[term.columns, None], part.factor(term).columns())
                    averaged = {term.name: Numbers(columns)}
                    part = (
                        replace(part, markers=part.markers | averaged)
                        if term.is_marker
                        else part.with_factors(averaged)
                    )
            yield rows, part

    @cached_property
    def _coefficients(self) -> np.ndarray:
        return np.array(self.coefficients)

    @cached_property
    def _means(self) -> np.ndarray:
        return np.array(self.column_means)
