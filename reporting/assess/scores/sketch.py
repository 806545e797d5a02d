"""Recognises the rows that a model was built on, from sums over many of them (a count sketch)."""

from collections.abc import Sequence

import numpy as np

from reporting.encode.encoding import Encoding
from reporting.load.sample import Sample
from reporting.model.baseline import Sketch

_ROWS_IN_A_SUM = 20
_MOST_SUMS = 1024
_FEWEST_SUMS = 16
_MOST_TWINS = 0.2  # With more, the predictors take too few values to tell one case from another.
_SURE = 4  # In standard errors.
_FAMILIAR = 1 / 3  # Of a period's rows. A holdout leaves about two thirds of its rows in development.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def row_hashes(encoding: Encoding, sample: Sample) -> np.ndarray:
    """Of the predictors' values, the same however a file spells or orders them."""
    hashes = np.zeros(len(sample), dtype=np.uint64)
    for predictor in encoding.predictors:
        column = sample.column(predictor.name)
        values = column.to_numpy(float) if predictor.reads_numbers else predictor.banded(column, ())[1]
        hashes ^= np.nan_to_num(values.astype(np.float32) + 0, nan=-0.0, copy=False).view(np.uint32)
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(29)
    return hashes * _MIXER


def sketch_of(encoding: Encoding, sample: Sample) -> Sketch | None:
    distinct, counts = np.unique(row_hashes(encoding, sample), return_counts=True)
    twin_share = float(1 - np.count_nonzero(counts == 1) / len(sample))
    size = min(len(distinct) // _ROWS_IN_A_SUM, _MOST_SUMS)
    if size < _FEWEST_SUMS or twin_share > _MOST_TWINS:
        return None
    return Sketch(sums=_sums(distinct, size).astype(int).tolist(), rows=len(distinct), twin_share=twin_share)


def familiar_periods(sketch: Sketch, hashes: Sequence[np.ndarray]) -> int:
    """How many periods there are up to the end of a run that is largely the sketched rows. `hashes` has each one's."""
    stored = np.array(sketch.sums)
    distinct = [np.unique(own, return_counts=True)[0] for own in hashes]
    sums = np.cumsum([np.zeros(len(stored)), *(_sums(own, len(stored)) for own in distinct)], axis=0)
    rows = np.cumsum([0, *map(len, distinct)])
    shared = sums @ stored - sketch.twin_share * rows
    surplus = shared - _FAMILIAR * rows
    end = int(np.argmax(surplus - np.minimum.accumulate(surplus)))
    start = int(np.argmin(surplus[: end + 1]))
    error = np.linalg.norm(sums[end] - sums[start]) * np.sqrt(sketch.rows / len(stored))
    return end if shared[end] - shared[start] > _SURE * error else 0


def _sums(hashes: np.ndarray, size: int) -> np.ndarray:
    signs = (hashes >> np.uint64(63)).astype(float) * 2 - 1
    return np.bincount(((hashes >> np.uint64(31)) % np.uint64(size)).astype(np.intp), signs, size)
