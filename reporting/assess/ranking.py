"""Cases sorted by score, from which AUC, KS, the ROC curve and every cutoff follow."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from reporting.assess.interval import Interval
from reporting.load.sample import Sample


class Ranking:
    def __init__(self, scores: np.ndarray, sample: Sample) -> None:
        self.sample = sample
        self.row_scores = scores
        self.order = np.argsort(scores).astype(np.int32)
        self.scores = scores[self.order]
        is_new = np.append(True, self.scores[1:] != self.scores[:-1])
        self._starts = None if is_new.all() else np.flatnonzero(is_new).astype(np.int32)
        if self._starts is not None:
            self.scores = self.scores[self._starts]
        self.events = self._by_score(sample.event_mass)
        self.others = np.maximum(self._by_score(sample.mass) - self.events, 0)
        # Entry i covers the scores below scores[i]; the last covers all.
        self.events_below, self.others_below = (np.append(0, np.cumsum(x)) for x in (self.events, self.others))
        self.event_total = float(self.events_below[-1])
        self.other_total = float(self.others_below[-1])

    @property
    def has_both(self) -> bool:
        return 0 < self.sample.event_count < self.sample.case_count

    @cached_property
    def auc(self) -> float:
        return float(self.events @ next(self._placements()) / self.event_total) if self.has_both else np.nan

    @cached_property
    def auc_error(self) -> float:
        if not self.has_both:
            return np.nan
        if self.sample.clusters is not None:
            return self._error_of(self._row_placements())
        squares = (
            [self._by_score(x) for x in _squared_weights(self.sample)]
            if self.sample.is_weighted
            else [self.events, self.others]
        )
        return self._delong_error((placements - self.auc for placements in self._placements()), squares)

    def auc_interval(self, z: float) -> Interval:
        return Interval.around(self.auc, z * self.auc_error).within(0, 1)

    def error_of_difference(self, other: "Ranking") -> float:
        """The standard error of the difference in AUC between two scores for the same rows."""
        return self._error_of([a - b for a, b in zip(self._row_placements(), other._row_placements(), strict=True)])

    @cached_property
    def widest_gap(self) -> int:
        """The cut at which the shares of events and of other cases differ most."""
        gaps = self.events_below * (self.other_total / self.event_total)
        gaps -= self.others_below
        return int(np.abs(gaps, out=gaps).argmax())

    @property
    def ks(self) -> float:
        if not self.has_both:
            return np.nan
        cut = self.widest_gap
        return float(abs(self.events_below[cut] / self.event_total - self.others_below[cut] / self.other_total))

    def cuts(self, shares: np.ndarray, event_weight: float = 1) -> np.ndarray:
        """How many distinct scores it takes to reach each share of the cases."""

        def reached(cut: int) -> float:
            return event_weight * self.events_below[cut] + self.others_below[cut]

        every = range(len(self.scores) + 1)
        return np.array([bisect_left(every, share * reached(-1) * (1 - 1e-12), key=reached) for share in shares])

    def band_cuts(self, bands: int) -> np.ndarray:
        """Where bands of about equal size start and end, among the distinct scores."""
        return np.unique([0, *self.cuts(np.arange(1, bands) / bands), len(self.scores)])

    def _placements(self) -> Iterator[np.ndarray]:
        """At each score, the share of non-events that an event outranks, then of events that outrank a non-event."""
        yield (self.others / 2 + self.others_below[:-1]) / self.other_total
        yield 1 - (self.events / 2 + self.events_below[:-1]) / self.event_total

    def _row_placements(self) -> list[np.ndarray]:
        sizes = 1 if self._starts is None else np.diff(self._starts, append=len(self.order))
        group = np.empty_like(self.order)
        group[self.order] = np.repeat(np.arange(len(self.scores)), sizes)
        return [placements[group] for placements in self._placements()]

    def _error_of(self, placements: list[np.ndarray]) -> float:
        """DeLong's, or with clusters Obuchowski's where that is larger."""
        sample = self.sample
        masses = sample.event_mass, sample.mass - sample.event_mass
        deviations = [own - np.average(own, weights=mass) for own, mass in zip(placements, masses, strict=True)]
        independent = self._delong_error(deviations, _squared_weights(sample))
        if sample.clusters is None:
            return independent
        if sample.cluster_count < 2:
            return np.nan
        parts = sum(deviation * mass / mass.sum() for deviation, mass in zip(deviations, masses, strict=True))
        by_cluster = np.bincount(sample.clusters, parts)
        clustered = np.sqrt(by_cluster @ by_cluster * sample.cluster_count / (sample.cluster_count - 1))
        return float(np.maximum(independent, clustered))

    def _delong_error(self, deviations: Iterable[np.ndarray], squared_weights: list[np.ndarray]) -> float:
        counts = self.sample.event_count, self.sample.case_count - self.sample.event_count
        if min(counts) < 2:
            return np.nan
        sides = zip(deviations, squared_weights, (self.event_total, self.other_total), counts, strict=True)
        return float(np.sqrt(sum(weights @ (d * d) / total**2 * n / (n - 1) for d, weights, total, n in sides)))

    def _by_score(self, values: np.ndarray) -> np.ndarray:
        ordered = values[self.order]
        return ordered if self._starts is None else np.add.reduceat(ordered, self._starts)


class FoldRanking(Ranking):
    """Cross-validated scores. The AUC compares cases within a fold only, as each fold's model has its own level."""

    def __init__(self, scores: np.ndarray, sample: Sample, folds: np.ndarray, fitted_auc: float) -> None:
        super().__init__(scores, sample)
        self.fitted_auc = fitted_auc
        own = [np.flatnonzero(folds == fold) for fold in range(folds.max() + 1)]
        rankings = [Ranking(scores[rows], sample.rows(rows)) for rows in own]
        if not all(ranking.has_both for ranking in rankings):
            self._by_row = super()._row_placements()
        else:
            by_fold = [ranking._row_placements() for ranking in rankings]
            self._by_row = [np.concatenate(side) for side in zip(*by_fold, strict=True)]

    @cached_property
    def auc(self) -> float:
        return float(np.average(self._by_row[0], weights=self.sample.event_mass))

    @cached_property
    def auc_error(self) -> float:
        """Each case also helps to fit the other folds' models, which adds much variance where all is noise."""
        noise_share = (self.fitted_auc - self.auc) / max(self.fitted_auc - 0.5, 1e-12)
        return self._error_of(self._by_row) * float(np.sqrt(1 + np.clip(2 * noise_share, 0, 1.5)))

    def auc_interval(self, z: float) -> Interval:
        """Whatever luck one fold's model learns is absent from that fold, so noise can look worse than chance."""
        interval = super().auc_interval(z)
        return replace(interval, high=max(interval.high, 0.5))

    def error_of_difference(self, other: Ranking) -> float:
        """What tells two models apart may be all noise, however good both are, so the variance is doubled."""
        return super().error_of_difference(other) * float(np.sqrt(2))

    def _row_placements(self) -> list[np.ndarray]:
        return self._by_row


def _squared_weights(sample: Sample) -> list[np.ndarray]:
    event_weight, other_weight = sample.unit_weights
    return [sample.events * event_weight**2, (sample.cases - sample.events) * other_weight**2]


def auc_of_counts(events: np.ndarray, others: np.ndarray) -> float:
    """From their counts at each score, the lowest first."""
    return float(events @ (np.cumsum(others) - others / 2) / (events.sum() * others.sum()))
