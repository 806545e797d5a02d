"""A stored model with a new calibration line. The line goes into the coefficients, so nothing else need know of it."""

import numpy as np

from reporting.model.baseline import Baseline, Sketch
from reporting.model.stored import Parent, StoredModel


def with_line(model: StoredModel, parent: Parent, level_variance: float, sketch: Sketch | None) -> StoredModel:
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
        "development": _baseline(model.development, parent, level_variance, sketch),
    }
    return StoredModel.model_validate({name: getattr(model, name) for name in StoredModel.model_fields} | changes)


def _baseline(old: Baseline, parent: Parent, level_variance: float, sketch: Sketch | None) -> Baseline:
    def moved(edges: tuple[float, ...]) -> dict[str, object]:
        return {"edges": tuple(parent.intercept + parent.slope * edge for edge in edges)}

    changes: dict[str, object] = {
        "score": old.score.model_copy(update=moved(old.score.edges)),
        "level_variance": level_variance,
    }
    if old.term_means:
        changes["term_means"] = {name: parent.slope * mean for name, mean in old.term_means.items()}
    if old.strata:
        means = {name: tuple(parent.slope * mean for mean in own) for name, own in old.strata.term_means.items()}
        changes["strata"] = old.strata.model_copy(update=moved(old.strata.edges) | {"term_means": means})
    if old.record:
        changes["record"] = old.record.model_copy(update=moved(old.record.edges))
    if sketch:
        changes["sketches"] = (*old.sketches, sketch)
    return old.model_copy(update=changes)
