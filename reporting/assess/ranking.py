"""Cases sorted by score, from which AUC, KS, the ROC curve and every cutoff follow."""

from functools import cached_property

import numpy as np

from reporting.load.sample import Sample


class Ranking:
    def __init__(self, scores: np.ndarray, sample: Sample) -> None:
        self.sample, self.row_scores, self.order = sample, scores, np.argsort(scores)
        ordered = scores[self.order]
        self._starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
        self.scores = ordered[self._starts]
        self.events = self._by_score(sample.event_mass)
        self.others = np.maximum(self._by_score(sample.mass) - self.events, 0)
        # Entry i covers the scores below scores[i]; the last covers all.
        self.events_below, self.others_below = (np.append(0, np.cumsum(x)) for x in (self.events, self.others))
        self.event_total, self.other_total = float(self.events_below[-1]), float(self.others_below[-1])

    @property
    def has_both(self) -> bool:
        return 0 < self.sample.event_count < self.sample.case_count

    @cached_property
    def auc(self) -> float:
        return float(self.events @ self._placements()[0] / self.event_total) if self.has_both else np.nan

    @cached_property
    def auc_error(self) -> float:
        if not self.has_both:
            return np.nan
        squares = (
            [self._by_score(x) for x in _squared_weights(self.sample)]
            if self.sample.is_weighted
            else [self.events, self.others]
        )
        return self._delong_error([placements - self.auc for placements in self._placements()], squares)

    def error_of_difference(self, other: "Ranking") -> float:
        """DeLong's standard error of the difference in AUC between two scores for the same rows."""
        deviations = [
            a - b - self.auc + other.auc for a, b in zip(self._row_placements(), other._row_placements(), strict=True)
        ]
        return self._delong_error(deviations, _squared_weights(self.sample))

    @property
    def ks(self) -> float:
        if not self.has_both:
            return np.nan
        return float(np.abs(self.events_below / self.event_total - self.others_below / self.other_total).max())

    def cuts(self, shares: np.ndarray) -> np.ndarray:
        """How many distinct scores it takes to reach each share of the cases."""
        running = self.events_below + self.others_below
        return np.searchsorted(running, shares * running[-1] * (1 - 1e-12))

    def band_cuts(self, bands: int) -> np.ndarray:
        """Where bands of about equal size start and end, among the distinct scores."""
        return np.unique([0, *self.cuts(np.arange(1, bands) / bands), len(self.scores)])

    def _placements(self) -> tuple[np.ndarray, np.ndarray]:
        """At each score, the share of non-events that an event outranks, and of events that outrank a non-event."""
        return (self.others_below[:-1] + self.others / 2) / self.other_total, 1 - (
            self.events_below[:-1] + self.events / 2
        ) / self.event_total

    def _row_placements(self) -> list[np.ndarray]:
        group = np.empty_like(self.order)
        group[self.order] = np.repeat(np.arange(len(self.scores)), np.diff(self._starts, append=len(self.order)))
        return [placements[group] for placements in self._placements()]

    def _delong_error(self, deviations: list[np.ndarray], squared_weights: list[np.ndarray]) -> float:
        counts = self.sample.event_count, self.sample.case_count - self.sample.event_count
        if min(counts) < 2:
            return np.nan
        sides = zip(deviations, squared_weights, (self.event_total, self.other_total), counts, strict=True)
        return float(np.sqrt(sum(weights @ (d * d) / total**2 * n / (n - 1) for d, weights, total, n in sides)))

    def _by_score(self, values: np.ndarray) -> np.ndarray:
        ordered = values[self.order]
        return ordered if len(self._starts) == len(ordered) else np.add.reduceat(ordered, self._starts)


def _squared_weights(sample: Sample) -> list[np.ndarray]:
    event_weight, other_weight = sample.unit_weights
    return [sample.events * event_weight**2, (sample.cases - sample.events) * other_weight**2]
