"""Random parts of a sample, for a holdout or for folds. They depend on the rows' contents, never on their order."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd

from reporting.config.schema import ModelSettings
from reporting.core.names import fold
from reporting.load.sample import Sample

_MOST_DEALT_SINGLY = 50_000_000  # Cases. Past this, a table of counts is split row by row, and only about evenly.


class Part(NamedTuple):
    """How many of each row's events and cases fall in it."""

    events: np.ndarray
    cases: np.ndarray


def random_parts(sample: Sample, shares: Sequence[float], settings: ModelSettings) -> Iterator[Part]:
    """Stratified by outcome. Counted rows are split case by case, and clusters are never split."""
    random = np.random.default_rng([settings.validation.seed, len(shares)])
    keys = _row_keys(sample, list(settings.validation.drawn_by or settings.predictors), sample.weights)
    if sample.clusters is not None:
        return _whole_clusters(sample, keys, shares, random)
    # Rows alike in the main model's columns can stand for each other, so a challenger does not change its split.
    added = [name for challenger in settings.challengers.values() for name in challenger.add]
    order = np.lexsort((_row_keys(sample, added, None), keys)) if added else np.argsort(keys)
    events = _dealt(sample.events, order, shares, random)
    others = _dealt(sample.cases - sample.events, order, shares, random)
    return (Part(own, own + rest) for own, rest in zip(events, others, strict=True))


def shuffled_rows(sample: Sample, settings: ModelSettings) -> np.ndarray:
    """The rows in an order that has nothing to do with their order in the file, nor with the outcome."""
    keys = _row_keys(sample, list(settings.validation.drawn_by), sample.weights)
    by_contents = np.lexsort((sample.cases, sample.events, keys))
    return np.random.default_rng(settings.validation.seed).permutation(by_contents)


def telling_columns(frame: pd.DataFrame, names: Sequence[str]) -> tuple[str, ...]:
    """A few of the columns that tell rows apart as well as all of them do."""

    def with_column(keys: np.ndarray, name: str) -> np.ndarray:
        return _hashed(keys) ^ pd.util.hash_pandas_object(frame[fold(name)], index=False).to_numpy()

    keys = np.zeros(len(frame), dtype=np.uint64)
    most = len(pd.unique(reduce(with_column, names, keys)))
    told = 0
    chosen = []
    # Numbers come first, as they are quicker to hash.
    for name in sorted(names, key=lambda name: (frame[fold(name)].dtype.kind != "f", -frame[fold(name)].nunique())):
        further = with_column(keys, name)
        if (count := len(pd.unique(further))) > told:
            keys = further
            told = count
            chosen.append(name)
        if told >= most:
            break
    return tuple(chosen)


def _whole_clusters(
    sample: Sample, keys: np.ndarray, shares: Sequence[float], random: np.random.Generator
) -> Iterator[Part]:
    clusters = pd.factorize(sample.clusters)[0]
    cluster_keys = np.zeros(clusters.max() + 1, dtype=np.uint64)
    weighed = keys * sample.cases.astype(np.uint64) + _hashed(keys) * sample.events.astype(np.uint64)
    np.add.at(cluster_keys, clusters, weighed)
    order = np.argsort(cluster_keys)
    has_event = np.bincount(clusters, sample.events) > 0
    with_events = _dealt(has_event, order, shares, random)
    without = _dealt(~has_event, order, shares[::-1], random)
    # Each kind fills the parts from its own end, so that a few clusters still reach every part.
    for first, second in zip(with_events, list(without)[::-1], strict=True):
        rows = (first + second)[clusters]
        yield Part(sample.events * rows, sample.cases * rows)


def _dealt(
    counts: np.ndarray, order: np.ndarray, shares: Sequence[float], random: np.random.Generator
) -> Iterator[np.ndarray]:
    """For each part, how many of each row's count it gets."""
    ordered = counts[order].astype(np.int64)
    total = int(ordered.sum())
    if total > _MOST_DEALT_SINGLY:
        table = np.empty((len(counts), len(shares)))
        table[order] = random.multinomial(ordered, shares)
        return iter(table.T)
    sizes = np.diff(np.round(np.cumsum([0, *shares]) * total)).astype(np.int64)
    parts = random.permutation(np.repeat(np.arange(len(shares), dtype=np.int8), sizes))
    rows = np.repeat(order, ordered)
    return (np.bincount(rows[parts == part], minlength=len(counts)).astype(float) for part in range(len(shares)))


def _row_keys(sample: Sample, names: list[str], weights: np.ndarray | None) -> np.ndarray:
    keys = np.zeros(len(sample), dtype=np.uint64) if weights is None else _hashed(weights)
    for name in sorted(set(map(fold, names))):
        column = sample.column(name)
        if isinstance(column.dtype, pd.CategoricalDtype):
            own = _level_keys(column.cat.codes.to_numpy(), list(map(fold, column.cat.categories)), sample)
        elif column.dtype.kind == "f" and _is_flag(column.to_numpy()):
            own = _level_keys(np.nan_to_num(column.to_numpy(), nan=-1).astype(np.int8), ["0", "1"], sample)
        elif column.dtype.kind == "f":
            # Blanks and zeros each have more than one bit pattern.
            own = _hashed(np.nan_to_num(column.to_numpy(), nan=np.inf) + 0.0)
        else:
            own = _hashed(column.to_numpy())
        keys = _hashed(keys + np.uint64(1)) ^ own
    return keys


def _level_keys(codes: np.ndarray, spellings: list[str], sample: Sample) -> np.ndarray:
    """A level is known by its rank in size, so that Y and N draw the same parts as yes and no. A blank's code is -1."""
    places = codes.astype(np.intp) + 1
    cases, events = (np.bincount(places, counts, len(spellings) + 1)[1:] for counts in (sample.cases, sample.events))
    ranks = np.argsort(np.lexsort((np.array(spellings, dtype=object), -events, -cases)))
    return _hashed(np.concatenate([[-1], ranks])).take(places)


def _is_flag(values: np.ndarray) -> bool:
    return bool(((values == 0) | (values == 1) | np.isnan(values)).all())


def _hashed(values: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(values, categorize=False)
