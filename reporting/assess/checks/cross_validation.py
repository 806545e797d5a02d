"""Scores each case by a model that has not seen it, repeating every step that looked at the outcome."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from reporting.config.schema import ModelSettings
from reporting.core.errors import ReportError
from reporting.core.threads import side_by_side
from reporting.encode.design import Design
from reporting.encode.encoding import Encoding
from reporting.fit.fit import Fit
from reporting.fit.maximum import best_fit
from reporting.fit.redundancy import gram_of, redundancy_of
from reporting.load.sample import Sample
from reporting.load.splitting import Part, random_parts

FOLDS = 5
# Makes afresh, from part of the development cases, each choice that the outcome made. None if it made none.
Relearn = Callable[[Part], Encoding] | None


@dataclass(frozen=True)
class Folds:
    development: Sample
    parts: list[Part]

    @classmethod
    def of(cls, development: Sample, settings: ModelSettings) -> "Folds | None":
        """None if leaving a fold out would leave only one outcome to fit."""
        parts = [part for part in random_parts(development, [1 / FOLDS] * FOLDS, settings) if part.cases.any()]
        for part in parts:
            if not 0 < development.event_count - part.events.sum() < development.case_count - part.cases.sum():
                return None
        return cls(development, parts)

    def tested(self) -> tuple[Sample, np.ndarray]:
        """The folds' cases one after another, without their columns, and each row's fold."""
        own = [np.flatnonzero(part.cases) for part in self.parts]
        sample = replace(
            self.development.with_columns(()).rows(np.concatenate(own)),
            events=np.concatenate([part.events[rows] for part, rows in zip(self.parts, own, strict=True)]),
            cases=np.concatenate([part.cases[rows] for part, rows in zip(self.parts, own, strict=True)]),
        )
        return sample, np.repeat(np.arange(len(own), dtype=np.int8), list(map(len, own)))

    def log_odds(self, fit: Fit, relearn: Relearn) -> np.ndarray | None:
        """For the rows of `tested`. None if a fold cannot be fitted."""
        try:
            scores = list(side_by_side(lambda part: self._held_out(part, fit, relearn), self.parts))
        except ReportError:
            return None
        return np.concatenate(scores) + fit.rate_correction

    def _held_out(self, part: Part, fit: Fit, relearn: Relearn) -> np.ndarray:
        whole = self.development
        rest = Part(whole.events - part.events, whole.cases - part.cases)
        training = whole.with_columns(()).with_counts(*rest)
        design = Design.of(relearn(rest), whole.frame) if relearn else fit.design
        fitted = design[np.flatnonzero(rest.cases)]
        kept = redundancy_of(fitted, gram_of(fitted, training.mass)).kept
        # The start only saves steps. The maximum is the training rows' own.
        is_same_problem = not relearn and fit.separation is None and np.array_equal(kept, fit.likelihood.kept)
        start = fit.top.coefficients if is_same_problem else None
        method = "firth" if fit.method == "firth" else "auto"
        likelihood, top, _ = best_fit(fitted, training, kept, method, start)
        return design[np.flatnonzero(part.cases)].log_odds(likelihood.expanded(top.coefficients))
