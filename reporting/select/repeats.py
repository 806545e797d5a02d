"""Finds rows that are copies of one case, which would let a search test itself on what it has learned by heart."""

from collections.abc import Sequence

import numpy as np

from reporting.core.names import fold
from reporting.load.identifiers import LARGEST_SHARE, REPEATED
from reporting.load.sample import Sample

_FEWEST_VALUES = 60  # With fewer, a column is a category or a coarse number, whose values repeat as a matter of course.
_NUMBERS_COMPARED = 3
_ALIKE = 0.8  # Of the outcome's variation, the share that lies between the sets of copies.


def telling_numbers(sample: Sample, names: Sequence[str]) -> tuple[str, ...]:
    """The most varied of the numbers that repeat. Two cases hardly share them all by chance."""
    distinct = {name: sample.column(name).nunique() for name in names if sample.column(name).dtype.kind == "f"}
    repeating = [name for name, count in distinct.items() if _FEWEST_VALUES <= count <= (1 - REPEATED) * len(sample)]
    return tuple(sorted(repeating, key=lambda name: -distinct[name])[:_NUMBERS_COMPARED])


def agree_in_the_rest(sample: Sample, compared: Sequence[str], searched: Sequence[str]) -> bool:
    """Whether rows that are equal in those columns are equal in most others too, as strangers would not be."""
    frame = sample.with_columns(searched).frame
    keys = list(map(fold, compared))
    repeats = frame.duplicated(keys).sum()
    others = [name for name in frame if name not in keys and frame[name].nunique() > 2]
    agreeing = sum(frame.duplicated([*keys, name]).sum() >= _ALIKE * repeats for name in others)
    return bool(2 * agreeing >= len(others) - 2)  # A row's own number and its date differ as a matter of course.


def copies_in(sample: Sample, names: Sequence[str]) -> np.ndarray | None:
    """A number for each set of rows that are equal in those columns. None unless many are, and share their outcome."""
    frame = sample.with_columns(names).frame
    sets = frame.groupby(list(frame.columns), sort=False, dropna=False, observed=True).ngroup().to_numpy()
    # A heap, such as of zeros, is many cases and not one.
    is_heap = np.bincount(sets)[sets] > LARGEST_SHARE * len(sets)
    sets = np.unique(np.where(is_heap, len(sets) + np.arange(len(sets)), sets), return_inverse=True)[1]
    is_known = ~np.isnan(sample.events)
    rates, known_sets = (sample.events / sample.cases)[is_known], sets[is_known]
    repeats = len(rates) - len(np.unique(known_sets))
    if repeats < REPEATED * len(rates) or not rates.var():
        return None
    within = rates - (np.bincount(known_sets, rates) / np.maximum(np.bincount(known_sets), 1))[known_sets]
    return sets if within @ within / repeats < (1 - _ALIKE) * rates.var() else None
