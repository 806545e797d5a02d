"""Robust and clustered covariance: the sandwich times G/(G-1)."""

import numpy as np

from reporting.core.errors import InputError
from reporting.encode.design import Design
from reporting.load.sample import Sample
from reporting.model.logistic import logistic


def sandwich(design: Design, sample: Sample, coefficients: np.ndarray, bread: np.ndarray) -> np.ndarray:
    probability = logistic(design.log_odds(coefficients))[0]
    if sample.clusters is None:
        squares = sample.events * (1 - probability) ** 2 + (sample.cases - sample.events) * probability**2
        squares *= np.square(sample.unit_weights[0])
        meat = design.summed(lambda part, rows: (part.block().gram(squares[rows]),))[0]
    else:
        meat = _clustered_meat(design, sample.clusters, sample.event_mass - sample.mass * probability)
    groups = sample.cluster_count or sample.case_count
    if groups < 2:
        raise InputError("clustered errors need more than one cluster.", ("model", "cluster"))
    return bread @ meat @ bread * groups / (groups - 1)


def _clustered_meat(design: Design, clusters: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """Goes through the rows cluster by cluster, carrying the sum of the one that a block cuts in two."""
    order = np.argsort(clusters, kind="stable")
    width = design.encoding.width
    meat = np.zeros((width, width))
    carried = np.zeros(width)
    carried_cluster = None
    for rows in design.slices():
        members = order[rows]
        sums = design[members].block().grouped(residuals[members], clusters[members])
        if clusters[members[0]] == carried_cluster:
            sums[0] += carried
        else:
            meat += np.outer(carried, carried)
        meat += sums[:-1].T @ sums[:-1]
        carried = sums[-1]
        carried_cluster = clusters[members[-1]]
    return meat + np.outer(carried, carried)
