"""A table's content, kept apart from how HTML, a spreadsheet or a DataFrame shows it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

from reporting.interpret import formats
from reporting.results.base import Interval

NOT_APPLICABLE = ""
REFERENCE = "reference"
_MOST_PRINTED_IN_A_GROUP = 60

# For each kind of column: how a page writes it, and its spreadsheet format.
KINDS: dict[str, tuple[Callable[[Any], str], str]] = {
    "text": (lambda text: text or "", "@"),
    "light": (lambda light: formats.UNDEFINED if light == "none" else light, "@"),
    "count": (formats.count, "#,##0"),
    "percent": (formats.percent, "0.00%"),
    "points": (formats.points, "0.00%"),
    "ratio": (formats.ratio, "#,##0.0000"),
    "impact": (partial(formats.fixed, decimals=3), "0.0000"),
    "auc": (formats.auc, "0.0000"),
    "gini": (formats.gini, "0.0000"),
    "p": (formats.p_value, "[<0.0001]0.0E+00;0.0000"),
    "figure": (formats.significant, "General"),
    "exact": (lambda cell: formats.significant(*cell), "General"),
    "value": (formats.amount, "General"),
    "one": (partial(formats.fixed, decimals=1), "#,##0.0"),
    "two": (formats.fixed, "#,##0.00"),
    "three": (partial(formats.fixed, decimals=3), "#,##0.000"),
}


class Precise(NamedTuple):
    """A cell of an `exact` column: a number, and the digits to print."""

    value: float
    digits: int


@dataclass(frozen=True)
class Column:
    heading: str
    kind: str = "text"
    interval: bool = False

    @property
    def is_text(self) -> bool:
        return self.kind in ("text", "light")

    @property
    def alignment(self) -> str:
        return self.kind if self.is_text else "number"

    def written(self, value: Any) -> str:
        if isinstance(value, str) and not self.is_text:
            return value
        write = KINDS[self.kind][0]
        if not self.interval:
            return write(value)
        if value is None or (self.kind != "ratio" and math.isnan(value.estimate)):
            return formats.UNDEFINED
        if math.isnan(value.low) and math.isnan(value.high):
            return write(value.estimate)
        estimate, low, high = formats.ratio_interval(*value.ends) if self.kind == "ratio" else map(write, value.ends)
        return f"{estimate} ({low}\u00a0to\u00a0{high})"


@dataclass(frozen=True)
class Table:
    kind: ClassVar = "table"
    title: str
    columns: list[Column]
    rows: list[list[Any]]
    note: str = ""
    grouped: bool = False  # The first column repeats, and a page shows it once as a heading.
    most_printed: int | None = None  # Rows of one group. The spreadsheet has them all.
    is_excerpt: bool = False  # It repeats part of other tables, so only pages show it.
    number: int | None = None  # Its place among those of a document.

    @property
    def caption(self) -> str:
        return f"Table {self.number}. {self.title}" if self.number else self.title

    def without(self, *headings: str) -> "Table":
        kept = [place for place, column in enumerate(self.columns) if column.heading not in headings]
        rows = [[row[place] for place in kept] for row in self.rows]
        return replace(self, columns=[self.columns[place] for place in kept], rows=rows)

    def printed(self) -> list["PrintedGroup"]:
        most = self.most_printed or (_MOST_PRINTED_IN_A_GROUP if self.grouped else len(self.rows))
        groups = []
        for name, members in groupby(self.rows, lambda row: row[0] if self.grouped else None):
            rows = list(members)
            # The rest cannot be read without the row that they are compared with.
            kept = rows[:most] + [row for row in rows[most:] if any(cell is REFERENCE for cell in row)]
            left_out = formats.counted(len(rows) - len(kept), "more rows")
            remark = f"See results.json or the xlsx format for {left_out}." if len(rows) > len(kept) else ""
            groups.append(PrintedGroup(name, list(map(self._written, kept)), remark))
        return groups

    @property
    def printed_columns(self) -> list[Column]:
        return self.columns[1:] if self.grouped else self.columns

    @property
    def printed_headings(self) -> list[str]:
        """The first column of a grouped table shows both the groups and their members."""
        first, *rest = (column.heading for column in self.columns)
        return [f"{first} and {rest[0].lower()}", *rest[1:]] if self.grouped else [first, *rest]

    @property
    def is_narrow(self) -> bool:
        """A few figures are hard to follow across a whole page."""
        return len(self.printed_columns) <= 3 and not any(
            column.is_text or column.interval for column in self.printed_columns[1:]
        )

    def flat(self) -> tuple[list[Column], list[list[Any]]]:
        """One number a cell, with intervals spread over three columns, and None for what is undefined."""
        columns = [
            Column(column.heading + end, column.kind)
            for column in self.columns
            for end in (("", ", low", ", high") if column.interval else ("",))
        ]
        rows = [[cell for pair in zip(self.columns, row, strict=True) for cell in _spread(*pair)] for row in self.rows]
        return columns, rows

    def _written(self, row: list[Any]) -> list[str]:
        cells = row[1:] if self.grouped else row
        return [column.written(value) for column, value in zip(self.printed_columns, cells, strict=True)]


class PrintedGroup(NamedTuple):
    name: str | None
    rows: list[list[str]]
    remark: str  # On the rows that were too many to print.


def _spread(column: Column, value: Any) -> list[Any]:
    if column.is_text:
        return [value]
    if column.interval:
        numbers = list(value.ends) if isinstance(value, Interval) else [None] * 3
    else:
        numbers = [value.value if isinstance(value, Precise) else value]
    return [number if isinstance(number, int | float) and math.isfinite(number) else None for number in numbers]
