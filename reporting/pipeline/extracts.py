"""Describes the extract that a report is made from."""

from datetime import date

import numpy as np

from reporting.assess.data.extracts import describe
from reporting.core.names import fold
from reporting.load.dataset import FILE, Dataset
from reporting.results.manifest import Extract


def extract_of(dataset: Dataset, watched: list[str], until: tuple[str, date] | None = None) -> Extract:
    """`until` is a date column, and the last day of it that counts."""
    frame = dataset.frame[sorted(set(dataset.frame.columns) - {FILE})]
    if until:
        column, last_day = until
        frame = frame[~(frame[fold(column)].to_numpy().astype("datetime64[D]") > np.datetime64(last_day))]
    return describe(frame, {name: fold(name) for name in watched}, dataset.rows_read, len(dataset.files))
