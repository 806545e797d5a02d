"""Measures how the cases of any run of periods differ from the baseline's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reporting.assess.monitor.accepts import after_cutoff, first_band_cut
from reporting.assess.monitor.cases import Cases
from reporting.assess.monitor.strays import Strays, strays_of
from reporting.assess.scores.dependence import share_effect
from reporting.assess.scores.drift import Drift, drift_in
from reporting.core.threads import side_by_side
from reporting.encode.amounts import Amounts
from reporting.encode.distribution import band_positions
from reporting.encode.encoding import AnyEncoder, Encoding
from reporting.encode.values import Level
from reporting.model.baseline import Baseline


@dataclass(frozen=True)
class Shift:
    periods: list[str]
    drifts: list[Drift]  # The score's, then each predictor's.
    is_accepts: bool  # The riskiest cases are missing, so the rest are compared with the baseline's accepts.
    accepted: float  # The share of the baseline that they stand for.
    has_riskiest: bool  # The riskiest band is at least half as full as it was.
    term_means: dict[str, float] | None  # Of what they are compared with.


class _Banded(NamedTuple):
    names: Sequence[Level | int]
    codes: np.ndarray
    is_counted: np.ndarray
    counts: np.ndarray  # By period and band.


class Population:
    """A case with no score, for a blank that the model drops, counts towards the predictors' drift alone."""

    def __init__(self, cases: Cases, encoding: Encoding, baseline: Baseline) -> None:
        sample, scores, rows_by_period = cases.sample, cases.scores, cases.rows_by_period
        self._scores = scores
        self._every_case = cases
        self._encoding = encoding
        self._baseline = baseline
        self._rows = rows_by_period
        self._places = {name: place for place, name in enumerate(rows_by_period)}
        self._cases = cases.spread
        self._period_of = np.empty(len(sample), dtype=np.intp)
        for place, rows in enumerate(rows_by_period.values()):
            self._period_of[rows] = place
        # In a period with no score at all, the stand-ins' scores serve, and get no light.
        has_scores = np.bincount(self._period_of, scores.is_scored) > 0
        is_scored = scores.is_scored | ~has_scores[self._period_of]
        is_watched = np.ones(len(sample), dtype=bool) if baseline.counts_dropped_blanks else is_scored

        def banded(predictor: AnyEncoder) -> _Banded:
            edges = baseline.predictors[predictor.name].edges
            return self._counted(*predictor.banded(sample.column(predictor.name), edges), is_watched)

        def by_score(edges: Sequence[float]) -> _Banded:
            return self._counted(range(len(edges) + 1), band_positions(scores.risk, edges), is_scored)

        self._banded: dict[str | None, _Banded] = {None: by_score(baseline.score.edges)}
        self._banded |= zip(encoding.by_name, side_by_side(banded, encoding.predictors), strict=True)
        self._slice_counts = by_score(baseline.strata.edges if baseline.strata else ()).counts
        self._masses = np.bincount(self._period_of, self._cases.mass)
        self._squared_masses = np.bincount(self._period_of, self._cases.squared_mass)

    def shift(self, periods: list[str], exact_from: float = 0) -> Shift:
        """Clusters are costly to allow for, so that is done only for a PSI of `exact_from` or more."""
        places = [self._places[name] for name in periods]
        counts = {name: banded.counts[places].sum(axis=0) for name, banded in self._banded.items()}
        worth = self._masses[places].sum() / self._squared_masses[places].sum()
        baseline = self._baseline
        drifts = self._drifts(counts, worth, baseline)
        band = first_band_cut(baseline, counts[None] * worth)
        if band is not None:
            accepts = after_cutoff(baseline, band, counts, self._slice_counts[places].sum(axis=0))
            among_accepts = self._drifts(counts, worth, accepts)
            # A real cutoff also explains how the predictors have moved.
            if sum(drift.psi for drift in among_accepts[1:]) <= sum(drift.psi + drift.noise for drift in drifts[1:]):
                baseline, drifts = accepts, among_accepts
        for place, (name, banded) in enumerate(self._banded.items()):
            if self._cases.clusters is not None and drifts[place].psi >= exact_from:
                in_clusters = worth / self._effect(banded, periods)
                drifts[place] = drift_in(name, banded.names, counts[name], in_clusters, baseline)
        accepted = sum(baseline.score.counts) / sum(self._baseline.score.counts)
        before = self._baseline.score.counts
        has_riskiest = counts[None][-1] / counts[None].sum() > before[-1] / sum(before) / 2
        return Shift(periods, drifts, baseline is not self._baseline, accepted, has_riskiest, baseline.term_means)

    def strays(self, name: str | None) -> Strays | None:
        predictor = self._encoding.by_name.get(name or "")
        return strays_of(predictor, self._every_case, self._baseline.rows) if isinstance(predictor, Amounts) else None

    def term_means(self) -> dict[str, dict[str, float]]:
        """By period, and then by term."""
        mass = self._cases.mass * self._scores.is_scored
        sizes = np.bincount(self._period_of, mass)
        totals = {term: np.bincount(self._period_of, mass * added) for term, added in self._scores.by_term()}
        return {
            name: {term: total[place] / sizes[place] for term, total in totals.items() if sizes[place]}
            for name, place in self._places.items()
        }

    def _drifts(self, counts: dict[str | None, np.ndarray], worth: float, baseline: Baseline) -> list[Drift]:
        return [drift_in(name, banded.names, counts[name], worth, baseline) for name, banded in self._banded.items()]

    def _counted(self, names: Sequence[Level | int], codes: np.ndarray, is_counted: np.ndarray) -> _Banded:
        cells = self._period_of * len(names) + codes
        counts = np.bincount(cells, self._cases.mass * is_counted, len(self._rows) * len(names))
        return _Banded(names, codes, is_counted, counts.reshape(len(self._rows), -1))

    def _effect(self, banded: _Banded, periods: list[str]) -> float:
        rows = np.concatenate([self._rows[name] for name in periods])
        rows = rows[banded.is_counted[rows]]
        return share_effect(self._cases.rows(rows), banded.codes[rows])
