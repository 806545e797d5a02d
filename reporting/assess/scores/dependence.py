"""How much less a clustered sample says than as many independent cases would: design effects.

None is taken as less than 1. With few clusters the estimate is noisy, and chance must not narrow an interval.
"""

import numpy as np
from scipy import sparse
from scipy.special import chdtri

from reporting.load.sample import Sample

_CLUSTERS_TO_SHARE_A_MISS = 10
_TAIL = 0.002  # About where the product's tests decide, once they allow for their number.


def rate_effects(sample: Sample, bands: np.ndarray, probability: np.ndarray) -> tuple[np.ndarray, float]:
    """For each band's event rate, and for a chi-square test of them all against the probabilities."""
    count = int(bands.max()) + 1
    if sample.clusters is None:
        return np.ones(count), 1.0
    sizes = _by_cluster(sample, bands, count, sample.mass)
    mass = np.maximum(sizes.sum(axis=0), 1e-100)
    clusters = mass**2 / np.maximum((sizes * sizes).sum(axis=0), 1e-200)  # Kish's effective number in each band.
    residuals = sample.event_mass - sample.mass * probability
    # A miss that many clusters share is real, and is taken out. One that a few share may be their own.
    shared_miss = np.where(clusters >= _CLUSTERS_TO_SHARE_A_MISS, np.bincount(bands, residuals, count) / mass, 0)
    by_cluster = _by_cluster(sample, bands, count, residuals - sample.mass * shared_miss[bands])
    # With the shared miss gone, chance alone would give the variance of the corrected probabilities.
    corrected = np.clip(probability + shared_miss[bands], 0, 1)
    independent = np.bincount(bands, sample.squared_mass * corrected * (1 - corrected), count)
    inflation = _relative((by_cluster.T @ by_cluster).toarray(), independent, sample)
    return np.maximum(np.diag(inflation), 1), _for_a_test(inflation, int(np.count_nonzero(independent > 0)))


def overall_rate_effect(sample: Sample, probability: np.ndarray) -> float:
    if sample.clusters is None:
        return 1.0
    return rate_effects(sample, np.zeros(len(sample), dtype=np.intp), probability)[1]


def relative_variance(sample: Sample) -> float:
    """Of the event rate, as a share of its square."""
    rate = sample.event_rate
    size = sample.case_count * sample.effective_share / overall_rate_effect(sample, np.full(len(sample), rate))
    return (1 - rate) / rate / size


def share_effect(sample: Sample, bands: np.ndarray) -> float:
    """For a chi-square test of the bands' shares of the cases."""
    if sample.clusters is None:
        return 1.0
    count = int(bands.max()) + 1
    by_cluster = _by_cluster(sample, bands, count, sample.mass)
    sizes = by_cluster.sum(axis=1)
    shares = by_cluster.sum(axis=0) / sizes.sum()
    # The cross-products of (counts - size * shares), multiplied out so that the table stays sparse.
    cross = np.outer(sizes @ by_cluster, shares)
    covariance = (by_cluster.T @ by_cluster).toarray() - cross - cross.T + sizes @ sizes * np.outer(shares, shares)
    inflation = _relative(covariance, shares * sample.squared_mass.sum(), sample)
    return _for_a_test(inflation, int(np.count_nonzero(shares)) - 1)


def _by_cluster(sample: Sample, bands: np.ndarray, count: int, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values, (sample.cluster_places, bands)), shape=(sample.cluster_count, count))


def _relative(covariance: np.ndarray, independent: np.ndarray, sample: Sample) -> np.ndarray:
    spread = np.sqrt(np.where(independent > 0, independent, np.inf))
    return covariance / spread / spread[:, None] * sample.cluster_count / max(sample.cluster_count - 1, 1)


def _for_a_test(inflation: np.ndarray, df: int) -> float:
    """Rao and Scott's second-order correction, as the one divisor that gives the same far tail."""
    total = np.trace(inflation)
    squares = np.sum(inflation**2)
    if df < 1 or not total > 0:
        return 1.0
    return max(float(squares / total * chdtri(total**2 / squares, _TAIL) / chdtri(df, _TAIL)), 1.0)
