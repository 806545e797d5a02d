"""A config's `checks`, judged on the rows as they were read. No message quotes a row's values."""

from dataclasses import dataclass
from datetime import date
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reporting.config.schema import Checks, Data, Freshness
from reporting.core.errors import InputError, Key, Problems, quoting_no_data
from reporting.core.names import fold, quoted
from reporting.load.columns import ColumnReader, Values
from reporting.load.needs import Needs
from reporting.load.sources.table import SourceTable, reading
from reporting.load.stored_types import joined

# Checked columns are read under names of their own, so that checking one never changes how the model types it.
_CHECKED = "\0checked "
_OPEN_ENDED_FROM = np.datetime64("2200-01-01")  # 9999-12-31 and its like stand for no date at all.


@dataclass(frozen=True)
class SourceChecks:
    checks: Checks
    data: Data
    needs: Needs
    as_of: date

    @property
    def source_columns(self) -> dict[str, Key]:
        named: dict[str, Key] = dict.fromkeys(self.checks.unique, ("checks", "unique"))
        if self.checks.fresh:
            named[self.checks.fresh.date] = ("checks", "fresh", "date")
        return {name: key for name, key in named.items() if not self._is_derived(name)}

    def positions_in(self, table: SourceTable) -> dict[str, int]:
        problems = Problems()
        positions = {}
        for name, key in self.source_columns.items():
            with problems.gathered(*key):
                positions[_CHECKED + name] = table.position(name, list(self.needs.derive))
        problems.raise_any()
        return positions

    def enforce(self, raw: list[dict[str, pa.ChunkedArray]], typed: dict[str, Values], rows: int) -> date | None:
        """Takes each file's raw columns, and the derived ones. Gives a date up to which `fresh` is sure to hold."""

        def column(name: str) -> pa.ChunkedArray:
            if self._is_derived(name):
                return pa.chunked_array([pa.array(typed[fold(name)], from_pandas=True)])
            return joined([_plain(own[_CHECKED + name]) for own in raw])

        problems = Problems()
        fresh_until = None
        with problems.gathered("checks", "rows"), quoting_no_data():
            self._require_size(rows)
        if self.checks.unique:
            with problems.gathered("checks", "unique"), reading("the columns of the `unique` check"), quoting_no_data():
                self._require_unique([self._as_key(column(name)) for name in self.checks.unique])
        if fresh := self.checks.fresh:
            with problems.gathered("checks", "fresh"), quoting_no_data():
                fresh_until = self._require_fresh(fresh, self._days(fresh.date, column(fresh.date)))
        problems.raise_any()
        return fresh_until

    def _is_derived(self, name: str) -> bool:
        return fold(name) in map(fold, self.needs.derive)

    def _require_size(self, rows: int) -> None:
        fewest, most = self.checks.rows or (None, None)
        seen = f"the `rows` check failed: the number of rows is {rows:,}"
        if fewest is not None and rows < fewest:
            raise InputError(f"{seen}, and must be at least {fewest:,.0f}. The extract may be cut short.")
        if most is not None and rows > most:
            raise InputError(f"{seen}, and must be at most {most:,.0f}. Rows may have been loaded twice.")

    def _as_key(self, column: pa.ChunkedArray) -> pa.ChunkedArray:
        """Text stays text, since long account numbers that differ can be equal as floating-point numbers."""
        text = pc.utf8_trim_whitespace(column.cast(pa.string())) if _is_spelled_out(column.type) else column
        if not pa.types.is_string(text.type):
            return text
        blanks = pa.array(["", *(value.strip().lower() for value in self.data.missing)])
        return pc.if_else(pc.is_in(pc.utf8_lower(text), blanks), None, text)

    def _require_unique(self, parts: list[pa.ChunkedArray]) -> None:
        """A row whose key is wholly blank repeats nothing."""
        subject = quoted(self.checks.unique)
        keys = pa.table(parts, names=[str(position) for position in range(len(parts))])
        keys = keys.filter(reduce(pc.or_, (part.is_valid() for part in parts)))
        if not keys.num_rows:
            raise InputError(f"the `unique` check failed: every row is blank in {subject}.")
        if repeats := keys.num_rows - keys.group_by(keys.column_names).aggregate([]).num_rows:
            raise InputError(
                f"the `unique` check failed: an earlier row has the same {subject} for {repeats:,} of the "
                f"{len(parts[0]):,} rows. Rows may have been loaded twice, or multiplied by a join."
            )

    def _days(self, name: str, column: pa.ChunkedArray) -> np.ndarray:
        missing = (*self.data.missing, *self.needs.missing)
        reader = ColumnReader(name=name, kind="date", missing=missing, date_format=self.data.date_format)
        try:
            days = np.asarray(reader.read(column)).astype("datetime64[D]")
        except InputError:
            raise InputError(
                f"the `fresh` check failed: column '{name}' has values that are not dates, or whose day and month "
                "cannot be told apart. Correct them, or set `date_format` or `missing` under `data`."
            ) from None
        return days[days < _OPEN_ENDED_FROM]

    def _require_fresh(self, fresh: Freshness, days: np.ndarray) -> date:
        if not len(days):
            raise InputError(f"the `fresh` check failed: column '{fresh.date}' holds no dates.")
        count, unit = fresh.within.split()
        allowance = pd.DateOffset(**{unit.rstrip("s") + "s": int(count)})
        today = pd.Timestamp(self.as_of)
        # One mistyped date, far in the future, must not keep an old extract fresh.
        credible = days[days <= (today + allowance).to_datetime64()]
        latest = pd.Timestamp(credible.max() if len(credible) else days.min())
        if latest + allowance < today and latest < today - allowance:
            raise InputError(
                f"the `fresh` check failed: the latest '{fresh.date}' is {(today - latest).days:,} days before the "
                f"report's date, {self.as_of}, and must be within {fresh.within}. The extract may be an old one."
            )
        return min(latest + allowance, pd.Timestamp(date.max)).date()


NO_CHECKS = SourceChecks(Checks(), Data(), Needs(), date.min)


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column


def _is_spelled_out(kind: pa.DataType) -> bool:
    return "string" in str(kind) or pa.types.is_integer(kind)
