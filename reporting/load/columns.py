"""Types one raw column as numbers, dates or levels."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reporting.core.errors import InputError
from reporting.core.names import fold, spelling
from reporting.core.notice import Notice
from reporting.load.dates import AmbiguousDate, dates_from_numbers, in_one_run_of_years, look_like_dates, parsed_dates
from reporting.load.levels import merged_levels
from reporting.load.numbers import AmbiguousMark, MixedUnits, dressed_numbers, has_leading_zeros, plain_numbers
from reporting.load.spellings import BLANK_WORDS, SPREADSHEET_DAY_ZERO, decimal_marks, is_blank
from reporting.load.stored_types import as_doubles, is_number_type, unwidened

# A `code` is a level in the model and a number in SQL. A `time` is a date with a time of day.
Kind = Literal["number", "text", "code", "date", "time"]
Values: TypeAlias = np.ndarray | pd.Categorical


@dataclass(kw_only=True)
class ColumnReader:
    """Keeps what it has settled, so that every batch of a stream is read alike."""

    name: str
    kind: Kind | None = None
    as_levels: bool = False
    missing: tuple[str, ...] = ()
    blanks_strays: bool = False
    decimal: str | None = None
    decimal_is_fixed: bool = False
    date_format: str | None = None
    day_zero: date = SPREADSHEET_DAY_ZERO
    value_labels: dict[Any, str] = field(default_factory=dict)
    place: Callable[[str], str] = lambda text: "the data"
    notices: list[Notice] = field(default_factory=list)

    def read(self, raw: pa.ChunkedArray) -> Values:
        if pa.types.is_dictionary(raw.type):
            if self._is_plainly_text(raw):
                stored = raw.unify_dictionaries().combine_chunks()
                return self._levels(stored.indices, stored.dictionary.cast(pa.string()))
            raw = raw.cast(raw.type.value_type)
        if self.is_labelled(raw):
            return self._labelled(raw)
        if pa.types.is_duration(raw.type):
            return self._from_numbers(raw.to_numpy() / np.timedelta64(1, "D"))
        if is_number_type(raw.type) and not self._wants_levels:
            return self._from_numbers(as_doubles(self._without_short_placeholders(raw)).to_numpy())
        if (pa.types.is_date(raw.type) or pa.types.is_timestamp(raw.type)) and self.kind in (None, "date", "time"):
            wall_clock = pc.local_timestamp(raw) if getattr(raw.type, "tz", None) else raw
            return self._settled_dates(wall_clock.to_numpy().astype("datetime64[s]"))
        return self._from_text(self._as_text(raw))

    @property
    def _wants_levels(self) -> bool:
        return self.kind in ("text", "code") or (self.as_levels and self.kind is None)

    @property
    def _placeholders(self) -> list[float]:
        return [float(value) for value in self.missing if "." in decimal_marks(value) and _is_float(value)]

    def _without_short_placeholders(self, raw: pa.ChunkedArray) -> pa.ChunkedArray:
        """A short float stores 99999999 as 100000000."""
        if not pa.types.is_float32(raw.type) or not self._placeholders:
            return raw
        return pc.if_else(pc.is_in(raw, pa.array(self._placeholders, pa.float32())), None, raw)

    def _as_text(self, raw: pa.ChunkedArray) -> pa.ChunkedArray:
        if pa.types.is_boolean(raw.type):
            return pc.if_else(raw, "1", "0") if self.kind == "number" else pc.if_else(raw, "True", "False")
        if pa.types.is_floating(raw.type):
            # Arrow would spell a long code as 1.2e+10.
            encoded = as_doubles(raw).dictionary_encode().combine_chunks()
            names = pa.array([repr(value) for value in unwidened(encoded.dictionary.to_numpy()).tolist()], pa.string())
            return pa.chunked_array([names.take(encoded.indices)])
        if pa.types.is_decimal(raw.type):
            return pc.replace_substring_regex(raw.cast(pa.string()), r"\.0+$", "")
        try:
            return raw.cast(pa.string())
        except pa.ArrowException:
            raise InputError(f"column '{self.name}' holds {raw.type} values, which cannot be modelled.") from None

    def _from_text(self, text: pa.ChunkedArray) -> Values:
        is_open = self.kind is None and not self.as_levels
        if self.kind == "number" or (is_open and _share_of_numbers(text) > 0.2):
            numbers = self._numbers(text)
            if numbers is not None:
                return self._from_numbers(numbers)
        encoded = text.dictionary_encode().combine_chunks()
        distinct = pc.utf8_trim_whitespace(encoded.dictionary)
        if self.kind in ("date", "time") or (is_open and look_like_dates(self._blanked(distinct[:200]))):
            return self._dates(encoded.indices, self._blanked(distinct))
        return self._levels(encoded.indices, distinct)

    def _numbers(self, text: pa.ChunkedArray) -> np.ndarray | None:
        """None where the column turns out to hold levels."""
        numbers = plain_numbers(text, self.decimal)
        if numbers is None:
            text = self._blanked(pc.utf8_trim_whitespace(text))
            numbers = plain_numbers(text, self.decimal)
        if numbers is None:
            try:
                numbers, self.decimal = dressed_numbers(text, self.decimal, fixed=self.decimal_is_fixed)
            except AmbiguousMark as example:
                raise InputError(
                    f"{self.place(str(example))}: '{example}' in column '{self.name}' could have a decimal mark or "
                    "a thousands mark. Set `decimal: '.'` or `decimal: ','` under `data`."
                ) from None
            except MixedUnits as examples:
                first, second = examples.args
                raise InputError(
                    f"{self.place(second)}: column '{self.name}' mixes units, as in '{first}' and '{second}'. "
                    "Put every value in one unit."
                ) from None
            strays = text.filter(pa.array(np.isnan(numbers))).drop_null()
            if self.kind is None and len(strays) * 2 > len(text) - text.null_count:
                return None
            if len(strays) and not self.blanks_strays:
                raise InputError(
                    f"{self.place(strays[0].as_py())}: column '{self.name}' should hold numbers, but has "
                    f"'{strays[0].as_py()[:40]}' (such cells: {len(strays):,}). Correct it, or list it in "
                    "`data: {missing: [...]}`. If the values are categories, set `type: categorical`."
                )
        if self.kind is None and has_leading_zeros(text, numbers):
            self.notices.append(Notice("leading_zeros", self.name))
            return None
        return numbers

    def _from_numbers(self, numbers: np.ndarray) -> np.ndarray:
        if (is_infinite := np.isinf(numbers)).any():
            if not self.blanks_strays:
                raise InputError(f"column '{self.name}' has an infinite value. Correct it, or leave it blank.")
            numbers = np.where(is_infinite, np.nan, numbers)
        numbers = unwidened(numbers)
        if self._placeholders:
            numbers = np.where(np.isin(numbers, self._placeholders), np.nan, numbers)
        if self.kind in ("date", "time"):
            dates = dates_from_numbers(numbers, self.day_zero)
            self._refuse_non_dates(numbers[np.isnat(dates) & ~np.isnan(numbers)][:1].tolist())
            return self._settled_dates(dates)
        self.kind = "number"
        return numbers

    def _levels(self, indices: pa.Array, distinct: pa.Array) -> pd.Categorical:
        if len(distinct) < 10 and {"0.000", ".000", "0,000"} & set(distinct.to_pylist()):
            distinct = pc.replace_substring_regex(distinct, r"^(\d)[.,]000$", r"\1")  # So 1.000 is not a thousand.
        if self.kind is None:
            plain = pc.match_substring_regex(self._blanked(distinct), r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?$")
            self.kind = "code" if pc.all(plain).as_py() else "text"
        blanks = set(map(fold, self.missing))
        numeric = self.kind == "code" or pc.all(pc.utf8_is_digit(self._blanked(distinct))).as_py()
        if numeric:
            blanks |= set(BLANK_WORDS) & set(pc.ascii_lower(distinct).to_pylist())
        levels, merged = merged_levels(indices.cast(pa.int32()).fill_null(-1).to_numpy(), distinct, blanks)
        if merged:
            self.notices.append(Notice("levels_merged", self.name, values=tuple(merged)))
        return levels

    def _dates(self, indices: pa.Array, distinct: pa.Array) -> np.ndarray:
        text = distinct.to_pandas().astype("str").dropna()
        dates = np.full(len(distinct) + 1, "NaT", "datetime64[s]")
        try:
            dates[text.index] = parsed_dates(text, self.date_format)
        except AmbiguousDate as example:
            raise InputError(
                f"column '{self.name}' has dates such as '{example}', whose day and month cannot be told apart. "
                "Set `date_format: '%d/%m/%Y'` or `'%m/%d/%Y'` under `data`."
            ) from None
        self._refuse_non_dates(text[np.isnat(dates[text.index])][:1].tolist())
        if len(text) and not text.str.contains(r"\d{4}").any():
            dates = in_one_run_of_years(dates)
            ends = (str(end.astype("datetime64[Y]")) for end in (np.nanmin(dates), np.nanmax(dates)))
            self.notices.append(Notice("two_digit_years", self.name, stand_in=" to ".join(ends)))
        return self._settled_dates(dates[indices.fill_null(-1).to_numpy()])

    def _refuse_non_dates(self, strays: list[Any]) -> None:
        for stray in map(spelling, map(str, strays)):
            raise InputError(
                f"{self.place(stray)}: column '{self.name}' should hold dates, but has '{stray[:40]}'. "
                "Correct it, or set `date_format` or `missing` under `data`."
            )

    def _settled_dates(self, dates: np.ndarray) -> np.ndarray:
        has_times = (dates[~np.isnat(dates)].view("int64") % 86_400).any()
        self.kind = "time" if has_times else self.kind or "date"
        return dates

    def _blanked(self, text: Any) -> Any:
        words = pa.array(["", *BLANK_WORDS, *(value.strip().lower() for value in self.missing)])
        blanks = pc.is_in(pc.ascii_lower(text), words)
        return pc.if_else(blanks, None, text) if pc.any(blanks).as_py() else text

    def _is_plainly_text(self, raw: pa.ChunkedArray) -> bool:
        """A shortcut for stored categories, which need not be spelled out row by row."""
        if self.kind not in (None, "text") or not raw.num_chunks or "string" not in str(raw.type.value_type):
            return False
        names = raw.chunk(0).dictionary
        return (
            len(names) > 0 and not pc.any(pc.match_substring_regex(names, r"^[^A-Za-z]|[0-9]{2}.*[0-9]|-[0-9]")).as_py()
        )

    def is_labelled(self, raw: pa.ChunkedArray) -> bool:
        if not self.value_labels or self.kind not in (None, "text"):
            return False
        values = set(raw.unique().drop_null().to_pylist())
        if self.as_levels or self.kind or values <= set(self.value_labels) | {""}:
            return True
        labelled = [f"{spelling(str(code))} = {label}" for code, label in self.value_labels.items() if code in values]
        if labelled:
            self.notices.append(Notice("partly_labelled", self.name, values=tuple(labelled)))
        return False

    def _labelled(self, raw: pa.ChunkedArray) -> pd.Categorical:
        encoded = raw.dictionary_encode().combine_chunks()
        blanks = set(map(fold, self.missing))
        codes = encoded.dictionary.to_pylist()
        names = ["" if fold(str(code)) in blanks else self.value_labels.get(code, str(code)) for code in codes]
        self.kind = "text"
        return self._levels(encoded.indices, pa.array(names, pa.string()))


def _share_of_numbers(text: pa.ChunkedArray) -> float:
    known = text.drop_null()
    cells = [known[row].as_py() for row in range(0, len(known), len(known) // 40 + 1)]
    cells = [cell for cell in cells if not is_blank(cell)]
    return sum(bool(decimal_marks(cell)) for cell in cells) / len(cells) if cells else 1


def _is_float(text: str) -> bool:
    return set(text) <= set("0123456789+-.eE") and not text.endswith("-")
