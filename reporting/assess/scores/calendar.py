"""Which period each case is in, and whether its outcome can be relied on yet."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import PurePath

import numpy as np
import pandas as pd

from reporting.assess.interval import Interval
from reporting.config.schema import Monitor, Period
from reporting.core import limits
from reporting.core.errors import InputError, Key
from reporting.load.dataset import FILE
from reporting.load.dating import days_of
from reporting.load.sample import Sample

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_STUB = 1 / 3  # Of the usual size of a period.
_MORE_BLANKS = 0.1  # In the share of a period's outcomes.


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
        names = [file if names.count(name) > 1 else name for name, file in zip(names, files, strict=True)]
    if len(names) > limits.PERIODS:
        raise InputError(f"there are {len(names):,} periods, past the limit of {limits.PERIODS}.", key)
    return names, codes


def full_periods(sizes: Sequence[float]) -> list[int]:
    """The places of those that are not stubs, as a quarter is when the extract holds three days of it."""
    least = _STUB * np.median(sizes) if len(sizes) else 0
    return [place for place, size in enumerate(sizes) if size >= least]


def partly_known(sample: Sample, period: Period | None, due: Mapping[str, np.ndarray]) -> list[str]:
    """The periods with many more blank outcomes than others have. Bad loans tend to close first."""
    is_blank = np.isnan(sample.events)
    if not is_blank.any():
        return []
    days = days_of(sample, period.date) if period else np.zeros(len(sample))
    shares = {}
    for name, rows in due.items():
        if not is_blank[rows].all():
            # Blanks that simply start at a date leave the cases before it complete.
            before = rows[days[rows] <= days[rows[~is_blank[rows]]].max()]
            shares[name] = Interval.for_rate(is_blank[before].sum(), len(before), 2)
    usual = min((share.high for share in shares.values()), default=1)
    return [name for name, share in shares.items() if share.low > usual + _MORE_BLANKS]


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
