"""Sums up the sample that later ones are compared with."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

import numpy as np
from scipy.special import expit

from reporting.assess.data.profiles import band_count
from reporting.assess.ranking import Ranking
from reporting.assess.scores.dependence import overall_rate_effect, share_effect
from reporting.encode.distribution import band_positions
from reporting.encode.encoding import AnyEncoder, Encoding
from reporting.load.sample import Sample
from reporting.model.baseline import Bands, Baseline, Sketch, Strata, TrackRecord

_MOST_SLICES = 40
_CASES_IN_A_SLICE = 25
_ROWS_FOR_STRATA = 50_000
Terms = Callable[[np.ndarray], Iterable[tuple[str, np.ndarray]]]  # What each term adds to the log-odds of some rows.


def bands_of(predictor: AnyEncoder, edges: Sequence[float], sample: Sample) -> Bands:
    names, codes = predictor.banded(sample.column(predictor.name), edges)
    counts = np.bincount(codes, sample.mass, len(names)).tolist()
    return Bands(edges=tuple(edges), counts=counts, design_effect=share_effect(sample, codes))


def baseline_of(
    ranking: Ranking,
    tested_on: str,
    tested: Ranking | None,
    encoding: Encoding,
    predictors: dict[str, Bands],
    terms: Terms,
    *,
    where: str | None,
    term_means: dict[str, float] | None,
    level_variance: float | None,
    higher: Literal["safer", "riskier"] | None = None,
    sketch: Sketch | None = None,
) -> Baseline:
    """`ranking` gives the spread of the scores, and `tested` the AUC, and the event rate if that has no outcomes."""
    sample = ranking.sample
    cuts = ranking.band_cuts(band_count(sample.case_count))
    edges = (ranking.scores[cuts[1:-1]] if higher else _edges_at(cuts, ranking)).tolist()
    is_clustered = sample.clusters is not None
    outcomes = tested.sample if tested and not sample.event_count else sample
    return Baseline(
        rows=sample.case_count,
        events=outcomes.event_count,
        event_rate=outcomes.event_rate,
        rate_design_effect=overall_rate_effect(sample, expit(ranking.row_scores)) if is_clustered else 1,
        auc=tested.auc if tested else None,
        auc_error=tested.auc_error if tested and np.isfinite(tested.auc_error) else None,
        auc_sample=tested_on,
        effective_share=sample.effective_share,
        is_weighted=sample.is_weighted,
        where=where,
        counts_dropped_blanks=True,
        score=Bands(
            edges=edges,
            counts=np.diff(ranking.events_below[cuts] + ranking.others_below[cuts]).tolist(),
            design_effect=share_effect(sample, band_positions(ranking.row_scores, edges)) if is_clustered else 1,
        ),
        predictors=predictors,
        higher=higher,
        term_means=term_means,
        level_variance=level_variance,
        strata=_strata(ranking, encoding, predictors, terms),
        record=_record(tested) if tested else None,
        sketches=(sketch,) if sketch else (),
    )


def _edges_at(cuts: np.ndarray, ranking: Ranking) -> np.ndarray:
    """Halfway between two scores, so that rounding on another machine moves no case across."""
    return (ranking.scores[cuts[1:-1] - 1] + ranking.scores[cuts[1:-1]]) / 2


def _slice_cuts(ranking: Ranking) -> np.ndarray:
    return ranking.band_cuts(int(np.clip(ranking.sample.case_count // _CASES_IN_A_SLICE, 2, _MOST_SLICES)))


def _record(tested: Ranking) -> TrackRecord:
    cuts = _slice_cuts(tested)
    return TrackRecord(
        edges=_edges_at(cuts, tested).tolist(),
        events=np.diff(tested.events_below[cuts]).tolist(),
        others=np.diff(tested.others_below[cuts]).tolist(),
        reach=(tested.scores[0], tested.scores[-1]),
    )


def _strata(ranking: Ranking, encoding: Encoding, predictors: dict[str, Bands], terms: Terms) -> Strata:
    edges = _edges_at(_slice_cuts(ranking), ranking)
    rows = np.sort(ranking.order[:: len(ranking.order) // _ROWS_FOR_STRATA + 1])
    sample = ranking.sample.with_columns(encoding.by_name).rows(rows)
    slices = np.searchsorted(edges, ranking.row_scores[rows], "right")
    count = len(edges) + 1
    sizes = np.bincount(slices, sample.mass, count)

    def table(predictor: AnyEncoder) -> tuple[tuple[int, ...], ...]:
        names, codes = predictor.banded(sample.column(predictor.name), predictors[predictor.name].edges)
        counts = np.bincount(slices * len(names) + codes, sample.mass, count * len(names))
        return tuple(map(tuple, counts.round().astype(int).reshape(count, -1).tolist()))

    return Strata(
        edges=edges.tolist(),
        counts=sizes.round().astype(int).tolist(),
        predictors={predictor.name: table(predictor) for predictor in encoding.predictors},
        term_means={
            name: (np.bincount(slices, sample.mass * added, count) / np.maximum(sizes, 1e-300)).round(5).tolist()
            for name, added in terms(rows)
        },
    )
