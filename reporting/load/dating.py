"""Tells the rows whose date cannot place them in time, or that are too young for an outcome."""

from datetime import date

import numpy as np
import pandas as pd

from reporting.core.names import fold
from reporting.core.notice import Notice
from reporting.load.dataset import Dataset
from reporting.load.sample import Sample

# Systems write these, and dates beyond them, for "unknown" and "never".
_EARLIEST = np.datetime64("1905-01-01")
_LATEST = np.datetime64("2199-01-01")
_OUR_TIME = np.datetime64("2020-01-01")  # Of two lone dates far apart, the one nearer to this is the real one.
_LONG_GAP = np.timedelta64(15 * 365, "D")  # No book pauses this long, but 1970-01-01 and 2099-12-31 lie further off.


def days_of(sample: Sample, column: str) -> np.ndarray:
    return sample.column(column).to_numpy().astype("datetime64[D]")


def has_real_date(sample: Sample, column: str) -> np.ndarray:
    days = days_of(sample, column)
    is_filled = ~np.isnat(days)
    return is_filled & ~np.isin(days, _placeholders(np.unique(days[is_filled])))


def with_real_dates(dataset: Dataset, sample: Sample, column: str) -> Sample:
    sample = dataset.leave_out(sample, np.isnat(days_of(sample, column)), "blank_date")
    days = days_of(sample, column)
    odd = _placeholders(np.unique(days))
    if not len(odd):
        return sample
    rows = np.isin(days, odd)
    dataset.notices.append(Notice("odd_dates", column, int(rows.sum()), tuple(map(str, odd))))
    return dataset.leave_out(sample, rows, "odd_date")


def latest_day(dataset: Dataset, column: str, until: date) -> date | None:
    """In the whole extract, whichever of its rows are in use."""
    days = np.sort(pd.unique(dataset.dates_read[fold(column)].dropna().to_numpy().astype("datetime64[D]").view("i8")))
    days = days.view("datetime64[D]")
    real = np.setdiff1d(days[days <= np.datetime64(until)], _placeholders(days))
    return real[-1].item() if len(real) else None


def length_of(window: str) -> pd.DateOffset:
    count, unit = window.split()
    return pd.DateOffset(**{unit.rstrip("s") + "s": int(count)})


def last_mature_day(window: str | None, seen_until: date | None) -> date | None:
    return (pd.Timestamp(seen_until) - length_of(window)).date() if window and seen_until else None


def too_young(sample: Sample, column: str | None, last_mature: date | None) -> np.ndarray:
    if column is None or last_mature is None:
        return np.zeros(len(sample), dtype=bool)
    return days_of(sample, column) > np.datetime64(last_mature)


def _placeholders(days: np.ndarray) -> np.ndarray:
    """Among distinct, sorted days."""
    possible = days[(days >= _EARLIEST) & (days < _LATEST)]
    runs = np.split(possible, np.flatnonzero(np.diff(possible) > _LONG_GAP) + 1)
    real = max(runs, key=lambda run: (len(run), -np.abs(run - _OUR_TIME).sum()))
    return np.setdiff1d(days, real)
