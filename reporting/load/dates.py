"""Text and numbers as dates."""

from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reporting.core.errors import InputError
from reporting.load.months import months_in, with_english_months
from reporting.load.spellings import DAY_COUNTS, SPREADSHEET_DAY_ZERO

_TIME = r"[ T:](\d{1,2}:\d{2}(?::\d{2}(?:\.\d+)?)?(?: ?[AaPp][Mm])?) ?(?:Z|UTC|[+-]\d{2}:?\d{0,2})?$"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_WORD = r"[^ -@]{3}"  # Letters of any alphabet.
_WORD_AND_YEAR = rf"{_WORD}.*\d\d|^\d{{4}}.*{_WORD}.*\d"
_DAY_OR_CENTURY = r"^\d\d?\D+\d\d|(?:19|20)\d\d"
_LOOKS_LIKE_DATE = (
    rf"(?i)^(?:\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}|(?:19|20)\d\d[-/](?:0\d|1[012])|\d{{1,2}}/(?:19|20)\d\d"
    rf"|(?:\d{{1,4}}[-/. ]*)?{_MONTH}[-/., ]*\d[\d, -]*)(?:[ T:]\d{{1,2}}:\d\d.*)?$"
)
_UNAMBIGUOUS = ("%Y %m %d", "%Y %m", "%m %Y", "%d %b %Y", "%b %d %Y", "%b %Y", "%d %b %y", "%b %y", "%Y %b %d")


class AmbiguousDate(Exception):
    """Day and month could be either way round. Holds an example."""


def look_like_dates(text: pa.Array) -> bool:
    if _share(text, r"\d\d") <= 0.5:  # The other patterns take longer to compile than most columns take to read.
        return False
    if _share(text, _LOOKS_LIKE_DATE) > 0.5:
        return True
    if _share(text, _WORD_AND_YEAR) <= 0.5 or _share(with_english_months(text), _LOOKS_LIKE_DATE) <= 0.5:
        return False
    # Products called Pro 13 and Pro 14 are not the Czech December.
    return len(set(months_in(text).values())) > 2 or _share(text, _DAY_OR_CENTURY) > 0.5


def _share(text: pa.Array, pattern: str) -> float:
    return pc.mean(pc.match_substring_regex(text, pattern)).as_py() or 0


def in_one_run_of_years(dates: np.ndarray) -> np.ndarray:
    """Two-digit years from 69 are read as the 1900s. Birth dates run across that line, so cut at the widest gap."""
    series = pd.Series(dates)
    years = np.unique(series.dt.year.dropna())
    gaps = np.diff(years, append=years[0] + 100)
    return series.mask(series.dt.year > years[gaps.argmax()], series - pd.DateOffset(years=100)).to_numpy()


def parsed_dates(text: pd.Series, date_format: str | None) -> np.ndarray:
    """NaT for text that is not a date. A time keeps its wall-clock value."""
    if not date_format or "%b" in date_format.lower():
        text = pd.Series(with_english_months(pa.array(text)), dtype="str")
        date_format = date_format and date_format.replace("%B", "%b").replace(" de ", " ")
    if date_format:
        try:
            given = _parsed(text, date_format)
        except ValueError:
            raise InputError(f"`date_format: {date_format}` is not valid. Write it like %d/%m/%Y.") from None
        if given.notna().any():
            return given.fillna(_parsed(text.str.replace(_TIME, "", regex=True), date_format)).to_numpy()
    if text.str.fullmatch(r"\d+(\.\d+)?").all():
        return dates_from_numbers(text.astype(float).to_numpy())
    clock = text.str.replace(rf"^.*?{_TIME}|^.*$", r"\1", regex=True)
    codes, days = pd.factorize(text.str.replace(_TIME, "", regex=True))
    clock_codes, clocks = pd.factorize(clock)
    times = _first_fitting(pd.Series(clocks), ("%H:%M:%S", "%H:%M", "%H:%M:%S.%f", "%I:%M:%S %p", "%I:%M %p"))
    since_midnight = (times - times.dt.normalize()).fillna(pd.Timedelta(0)).to_numpy()
    return (_days(pd.Series(days))[codes] + since_midnight[clock_codes]).astype("datetime64[s]")


def dates_from_numbers(numbers: np.ndarray, day_zero: date = SPREADSHEET_DAY_ZERO) -> np.ndarray:
    """Numbers such as 20250701, 202507 and 2025, or day counts."""
    known = numbers[~np.isnan(numbers)]
    if len(known) and known.min() > DAY_COUNTS[0] and known.max() < DAY_COUNTS[1]:
        return np.datetime64(day_zero, "s") + (numbers * 86_400).round().astype("timedelta64[s]")
    codes, distinct = pd.factorize(numbers, use_na_sentinel=False)
    text = pd.Series([f"{number:.0f}" for number in distinct], dtype="str")
    formats = {4: "%Y", 6: "%Y%m"}
    return _parsed(text, formats.get(len(f"{known.max(initial=0):.0f}"), "%Y%m%d")).to_numpy()[codes]


def _days(text: pd.Series) -> np.ndarray:
    words = text.str.replace(r"([A-Za-z]{3,})", r" \1 ", regex=True).str.replace(r"[-/., ]+", " ", regex=True)
    words = words.str.strip()
    dates = _first_fitting(words, _UNAMBIGUOUS)
    rest = dates.isna()
    day_first = _first_fitting(words[rest], ("%d %m %Y", "%d %m %y"))
    month_first = _first_fitting(words[rest], ("%m %d %Y", "%m %d %y"))
    lead = day_first.notna().sum() - month_first.notna().sum()
    doubtful = text[rest][day_first.notna() & month_first.notna() & (day_first != month_first)]
    if lead == 0 and len(doubtful) and "." not in doubtful.iloc[0]:  # Dates with points put the day first.
        raise AmbiguousDate(doubtful.iloc[0])
    return dates.fillna(day_first if lead >= 0 else month_first).to_numpy()


def _first_fitting(text: pd.Series, formats: tuple[str, ...]) -> pd.Series:
    dates = _parsed(text, formats[0])
    for date_format in formats[1:]:
        if dates.isna().any():
            dates = dates.fillna(_parsed(text[dates.isna()], date_format))
    return dates


def _parsed(text: pd.Series, date_format: str) -> pd.Series:
    dates = pd.to_datetime(text, format=date_format, errors="coerce", utc=True)
    return dates.dt.tz_localize(None).astype("datetime64[s]")
