"""Each effect again, from a model that has its predictor alone."""

from itertools import groupby

import numpy as np
import pandas as pd

from reporting.assess.effects.comparisons import Comparison, contrasts_of
from reporting.config.schema import Estimation
from reporting.core.errors import FitError
from reporting.core.threads import side_by_side
from reporting.encode.design import Design
from reporting.encode.factors import Indicators
from reporting.fit.applied import Estimate
from reporting.fit.fit import Fit, fitted_to
from reporting.load.sample import Sample


def unadjusted_estimates(fit: Fit, sample: Sample, comparisons: list[Comparison]) -> list[Estimate | None]:
    """None for a predictor that interacts, which has no single odds ratio, and where there is no finite estimate."""

    def estimates(own: list[Comparison]) -> list[Estimate | None]:
        name = own[0].predictor
        alone = None if fit.encoding.partners(name) else _fitted_alone(fit, sample, name)
        if alone is None:
            return [None] * len(own)
        return [None if alone.is_separated(c) else alone.wald(c) for c in contrasts_of(own, alone.encoding)]

    groups = [list(group) for _, group in groupby(comparisons, lambda comparison: comparison.predictor)]
    return [estimate for own in side_by_side(estimates, groups) for estimate in own]


def _fitted_alone(fit: Fit, sample: Sample, name: str) -> Fit | None:
    design = fit.design.under(fit.encoding.without(set(fit.encoding.by_name) - {name}))
    if not fit.robust:
        design, sample = _collapsed(design, sample, name)
    try:
        return fitted_to(design, sample, Estimation(confidence=fit.options.confidence), robust=fit.robust)
    except FitError:
        return None


def _collapsed(design: Design, sample: Sample, name: str) -> tuple[Design, Sample]:
    """One row of counts for each distinct value, where that saves work."""
    factor = design.factors[name]
    column = sample.column(name)
    if not isinstance(factor, Indicators) and column.head(20_000).nunique() > 10_000:
        return design, sample
    codes = (
        factor.codes.astype(np.intp)
        if isinstance(factor, Indicators)
        else pd.factorize(column, use_na_sentinel=False)[0]
    )
    examples = np.zeros(codes.max() + 1, dtype=np.intp)
    examples[codes] = np.arange(len(codes))
    return design[examples], Sample(
        pd.DataFrame(), np.bincount(codes, sample.events), np.bincount(codes, sample.frequencies).astype(float)
    )
