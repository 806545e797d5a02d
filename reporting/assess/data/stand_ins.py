"""The values in later data that the model had to replace."""

from collections.abc import Iterator

import numpy as np

from reporting.core.names import fold
from reporting.core.notice import Code, Notice
from reporting.encode.amounts import capped
from reporting.encode.encoder import UNSEEN
from reporting.encode.encoding import Encoding
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.encode.levels import Levels
from reporting.encode.number import Number
from reporting.load.levels import as_levels, level_counts
from reporting.load.sample import Sample

_TIMES_THE_POOLED_SHARE = 3  # A level this much commoner than any pooled one was is new, or as good as new.


def stand_ins(encoding: Encoding, sample: Sample, development: Sample | int) -> Iterator[Notice]:
    """`development` is that sample where it is at hand, and otherwise its number of cases."""
    for predictor in encoding.predictors:
        column = sample.column(predictor.name)
        if not predictor.saw_blanks and (cases := sample.cases[column.isna().to_numpy()].sum()):
            yield Notice("unseen_blanks", predictor.name, round(cases))
        if isinstance(predictor, Levels):
            yield from _unseen_levels(predictor, sample, development)
            continue
        if cases := sample.cases[predictor.is_new(column)].sum():
            yield Notice("unseen_codes", predictor.name, round(cases))
        if isinstance(predictor, Number) and predictor.log:
            not_positive = capped(predictor.amounts(column), predictor.cap) <= 0
            if cases := sample.cases[not_positive].sum():
                yield Notice("no_logarithm", predictor.name, round(cases))


def _unseen_levels(predictor: Levels, sample: Sample, development: Sample | int) -> Iterator[Notice]:
    column = sample.column(predictor.name)
    rows = np.flatnonzero(predictor.positions(column) == UNSEEN)
    if not len(rows):
        return
    counts = level_counts(as_levels(column.iloc[rows]), sample.cases[rows])
    if predictor.pooled_below and isinstance(development, Sample):
        pooled = set(map(fold, level_counts(as_levels(development.column(predictor.name)))))
        counts = {level: cases for level, cases in counts.items() if fold(level) not in pooled}
    elif predictor.pooled_below and isinstance(development, int):
        expected = predictor.pooled_below * sample.case_count / development
        fewest = max(_TIMES_THE_POOLED_SHARE * expected, SMALLEST_LEVEL)
        counts = {level: cases for level, cases in counts.items() if cases >= fewest}
    if counts:
        # A rare level may be a person's name.
        named = tuple(sorted(level for level, cases in counts.items() if cases >= SMALLEST_LEVEL))
        code: Code = "unseen_level" if named else "unseen_rare_level"
        yield Notice(code, predictor.name, round(sum(counts.values())), named, predictor.unseen_level)
