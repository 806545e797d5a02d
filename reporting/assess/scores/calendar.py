"""Which period each case is in, and whether it is old enough to have an outcome."""

from datetime import date
from pathlib import PurePath

import numpy as np
import pandas as pd

from reporting.config.schema import Monitor, Period
from reporting.core import limits
from reporting.core.errors import InputError, Key
from reporting.load.dataset import FILE
from reporting.load.dating import days_of
from reporting.load.sample import Sample

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


def periods_of(sample: Sample, period: Period | None, files: list[str], key: Key) -> tuple[list[str], np.ndarray]:
    """Their names, and each row's place among them. With no dates, each file is a period."""
    if period:
        months_in = _MONTHS_IN[period.every]
        spelling = {"month": "{0}-{1:02}", "quarter": "{0}-Q{2}", "year": "{0}"}[period.every]
        places, days = pd.factorize(sample.column(period.date).to_numpy().astype("datetime64[D]").astype(np.int64))
        months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
        codes, starts = pd.factorize(months // months_in * months_in, sort=True)
        codes = codes[places]
        names = [spelling.format(1970 + start // 12, start % 12 + 1, start % 12 // 3 + 1) for start in starts]
    else:
        codes = sample.frame[FILE].to_numpy() if len(files) > 1 else np.zeros(len(sample), dtype=np.intp)
        names = ["all" if "://" in file else str(PurePath(file.removesuffix(".gz")).with_suffix("")) for file in files]
    if len(names) > limits.PERIODS:
        raise InputError(f"there are {len(names):,} periods, past the limit of {limits.PERIODS}.", key)
    return names, codes


def has_ended(latest: date, as_of: date, monitor: Monitor) -> bool:
    """The next period may end two months before it is extracted, and an extract may hold only matured cases."""
    assert monitor.period
    allowed = pd.Timestamp(latest) + pd.DateOffset(months=_MONTHS_IN[monitor.period.every] + 2)
    return pd.Timestamp(as_of) > (allowed + _length(monitor.window) if monitor.window else allowed)


def last_mature_day(monitor: Monitor, seen_until: date | None) -> date | None:
    return (pd.Timestamp(seen_until) - _length(monitor.window)).date() if monitor.window and seen_until else None


def too_young(sample: Sample, monitor: Monitor, seen_until: date | None) -> np.ndarray:
    last = last_mature_day(monitor, seen_until)
    if last is None or monitor.period is None:
        return np.zeros(len(sample), dtype=bool)
    return days_of(sample, monitor.period.date) > np.datetime64(last)


def _length(window: str) -> pd.DateOffset:
    count, unit = window.split()
    return pd.DateOffset(**{unit.rstrip("s") + "s": int(count)})
