"""Finds the same case in several rows, which would let a search test itself on what it has learned by heart."""

from collections.abc import Sequence

import numpy as np

from reporting.config.schema import Select
from reporting.core.names import fold, letters
from reporting.load.dataset import Dataset
from reporting.load.sample import Sample
from reporting.select.screening import names_cases

_REPEATED = 0.2  # The share of rows, from which repeats matter.
_FEWEST_VALUES = 60  # With fewer, a column is a category or a coarse number, whose values repeat as a matter of course.
_NUMBERS_COMPARED = 3
# How alike the outcomes must be. A postcode or a branch also repeats, and does no harm.
_ALIKE_BY_IDENTIFIER = 0.2
_ALIKE_BY_NUMBERS = 0.8


def repeating_column(sample: Sample, dataset: Dataset, select: Select) -> str | None:
    """One whose equal values hold every row of a case. A search can learn by heart only the numbers that it sees."""
    sample = sample.without(np.isnan(sample.events))
    readable = [name for name in dataset.candidates.names if name not in dataset.candidates.unreadable]
    names = [name for name in readable if not dataset.frame[fold(name)].hasnans]
    searched = [name for name in names if letters(name) not in map(letters, select.exclude)]
    distinct = {name: sample.column(name).nunique() for name in names}
    varied = sorted((name for name in distinct if distinct[name] >= _FEWEST_VALUES), key=lambda name: -distinct[name])
    most_if_repeated = (1 - _REPEATED) * len(sample)
    for name in varied:
        is_repeated = distinct[name] <= most_if_repeated and names_cases(name, sample.column(name))
        if is_repeated and _likeness(sample, [name]) > _ALIKE_BY_IDENTIFIER:
            return name
    numbers = [name for name in varied if sample.column(name).dtype.kind == "f" and distinct[name] <= most_if_repeated]
    numbers = [name for name in numbers if name in searched]
    is_alike = len(numbers) >= 2 and _likeness(sample, numbers[:_NUMBERS_COMPARED]) > _ALIKE_BY_NUMBERS
    return numbers[0] if is_alike else None


def _likeness(sample: Sample, names: Sequence[str]) -> float:
    """The share of the outcome's variation that sharing these columns accounts for. 0 if few rows share them."""
    frame = sample.with_columns(names).frame
    groups = frame.groupby(list(frame.columns), sort=False).ngroup().to_numpy()
    repeats = len(sample) - groups.max() - 1
    rates = sample.events / sample.cases
    if repeats < _REPEATED * len(sample) or not rates.var():
        return 0
    within = rates - (np.bincount(groups, rates) / np.bincount(groups))[groups]
    return float(1 - within @ within / repeats / rates.var())
