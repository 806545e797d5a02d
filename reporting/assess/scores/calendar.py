"""Which period each case is in."""

from collections.abc import Sequence
from datetime import date
from pathlib import PurePath

import numpy as np
import pandas as pd

from reporting.config.schema import Monitor, Period
from reporting.core import limits
from reporting.core.errors import InputError, Key
from reporting.load.dataset import FILE
from reporting.load.dating import length_of
from reporting.load.sample import Sample

MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_STUB = 1 / 3  # Of the usual size of a period.


def periods_of(sample: Sample, period: Period | None, files: list[str], key: Key) -> tuple[list[str], np.ndarray]:
    """Their names, and each row's place among them. With no dates, each file is a period."""
    if period:
        months_in = MONTHS_IN[period.every]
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


def season_of(name: str, period: Period | None) -> int:
    """Its month or quarter within the year, from 0. Years and files have no season."""
    return int(name.rsplit("-")[-1].removeprefix("Q")) - 1 if period and period.every != "year" else 0


def full_periods(sizes: Sequence[float]) -> list[int]:
    """The places of those that are not stubs, as a quarter is when the extract holds three days of it."""
    least = _STUB * np.median(sizes) if len(sizes) else 0
    return [place for place, size in enumerate(sizes) if size >= least]


def has_ended(latest: date, as_of: date, monitor: Monitor) -> bool:
    """The next period may end two months before it is extracted, and an extract may hold only matured cases."""
    assert monitor.period
    allowed = pd.Timestamp(latest) + pd.DateOffset(months=MONTHS_IN[monitor.period.every] + 2)
    return pd.Timestamp(as_of) > (allowed + length_of(monitor.window) if monitor.window else allowed)
