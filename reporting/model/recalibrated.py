"""A stored model with a new calibration line. The line goes into the coefficients, so nothing else need know of it."""

import numpy as np

from reporting.model.baseline import Baseline
from reporting.model.stored import Parent, StoredModel


def with_line(model: StoredModel, parent: Parent, level_variance: float) -> StoredModel:
    """It keeps its parent's baseline, since its ranking was learned there."""
    coefficients = parent.slope * np.array(model.coefficients)
    coefficients[0] += parent.intercept
    equation = {name: parent.slope * value for name, value in model.equation.items()}
    equation["Intercept"] += parent.intercept
    changes = {
        "coefficients": tuple(coefficients.tolist()),
        "equation": equation,
        "origin": "recalibrated",
        "parent": parent,
        "threshold": model.flagged_from,
        "development": _baseline(model.development, parent, level_variance),
    }
    return StoredModel.model_validate({name: getattr(model, name) for name in StoredModel.model_fields} | changes)


def _baseline(old: Baseline, parent: Parent, level_variance: float) -> Baseline:
    edges = tuple(parent.intercept + parent.slope * edge for edge in old.score.edges)
    term_means = old.term_means and {name: parent.slope * mean for name, mean in old.term_means.items()}
    score = old.score.model_copy(update={"edges": edges})
    return old.model_copy(update={"score": score, "term_means": term_means, "level_variance": level_variance})
