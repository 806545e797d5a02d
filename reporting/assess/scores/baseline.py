"""Sums up the sample that later ones are compared with."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.special import expit

from reporting.assess.data.profiles import band_count
from reporting.assess.ranking import Ranking
from reporting.assess.scores.dependence import overall_rate_effect, share_effect
from reporting.encode.distribution import band_positions
from reporting.encode.encoding import AnyEncoder
from reporting.load.sample import Sample
from reporting.model.baseline import Bands, Baseline


def bands_of(predictor: AnyEncoder, edges: Sequence[float], sample: Sample) -> Bands:
    names, codes = predictor.banded(sample.column(predictor.name), edges)
    counts = np.bincount(codes, sample.mass, len(names)).tolist()
    return Bands(edges=tuple(edges), counts=counts, design_effect=share_effect(sample, codes))


def baseline_of(
    ranking: Ranking,
    tested_on: str,
    tested: Ranking | None,
    predictors: dict[str, Bands],
    *,
    where: str | None,
    term_means: dict[str, float] | None,
    level_variance: float | None,
    higher: Literal["safer", "riskier"] | None = None,
) -> Baseline:
    """`ranking` gives the spread of the scores, and `tested` the AUC, and the event rate if that has no outcomes."""
    sample = ranking.sample
    cuts = ranking.band_cuts(band_count(sample.case_count))
    edges = ranking.scores[cuts[1:-1]]
    if not higher:  # Halfway between two scores, so that rounding on another machine moves no case across.
        edges = (ranking.scores[cuts[1:-1] - 1] + edges) / 2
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
            edges=edges.tolist(),
            counts=np.diff(ranking.events_below[cuts] + ranking.others_below[cuts]).tolist(),
            design_effect=share_effect(sample, band_positions(ranking.row_scores, edges)) if is_clustered else 1,
        ),
        predictors=predictors,
        higher=higher,
        term_means=term_means,
        level_variance=level_variance,
    )
