"""Each effect again, from a model that has its predictor alone."""

from itertools import groupby

import numpy as np
import pandas as pd

from reporting.assess.comparisons import Comparison, contrasts_of
from reporting.config.schema import Estimation
from reporting.encode.design import Design
from reporting.encode.factors import Indicators
from reporting.errors import FitError
from reporting.fit.model import Estimate, Model, fit_model
from reporting.load.sample import Sample


def unadjusted_estimates(model: Model, sample: Sample, comparisons: list[Comparison]) -> list[Estimate | None]:
    """None for a predictor that interacts, which has no single odds ratio, and where there is no finite estimate."""
    estimates: list[Estimate | None] = []
    for name, group in groupby(comparisons, lambda comparison: comparison.predictor):
        own = list(group)
        alone = None if model.encoding.partners(name) else _fitted_alone(model, sample, name)
        if alone is None:
            estimates += [None] * len(own)
        else:
            estimates += [None if alone.is_separated(c) else alone.wald(c) for c in contrasts_of(own, alone.encoding)]
    return estimates


def _fitted_alone(model: Model, sample: Sample, name: str) -> Model | None:
    design = model.design.under(model.encoding.without(set(model.encoding.by_name) - {name}))
    factor = design.factors[name]
    if isinstance(factor, Indicators) and not model.robust:
        levels = Indicators(np.arange(factor.width + 1), factor.width)
        design = Design(design.encoding, {name: levels}, {}, factor.width + 1)
        codes = factor.codes.astype(np.intp)
        sample = Sample(
            pd.DataFrame(), *(np.bincount(codes, counts, design.rows) for counts in (sample.events, sample.cases))
        )
    try:
        return fit_model(design, sample, Estimation(confidence=model.options.confidence), robust=model.robust)
    except FitError:
        return None
