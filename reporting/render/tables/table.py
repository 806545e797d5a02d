"""A table's content, kept apart from how HTML, a spreadsheet or a DataFrame shows it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from reporting.interpret import formats
from reporting.render.labels import text_width
from reporting.results.outputs import Results

NOT_APPLICABLE = ""
_PAGE_WIDTH, _PADDING = 462, 7  # In the units of `text_width`.

# For each kind of column: how a page writes it, and its spreadsheet format.
KINDS: dict[str, tuple[Callable[[Any], str], str]] = {
    "text": (lambda text: text or "", "@"),
    "light": (lambda light: formats.UNDEFINED if light == "none" else light, "@"),
    "count": (formats.count, "#,##0"),
    "percent": (formats.percent, "0.00%"),
    "points": (formats.points, "0.00%"),
    "ratio": (formats.ratio, "#,##0.0000"),
    "auc": (formats.auc, "0.0000"),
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
    def css(self) -> str:
        return self.kind if self.is_text else "number"

    def written(self, value: Any) -> str:
        if isinstance(value, str) and not self.is_text:
            return value
        write = KINDS[self.kind][0]
        if not self.interval:
            return write(value)
        if value is None:
            return formats.UNDEFINED
        ends = value["estimate"], value["low"], value["high"]
        return "{} ({}\u00a0to\u00a0{})".format(
            *(formats.ratio_interval(*ends) if self.kind == "ratio" else map(write, ends))
        )


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[Column]
    rows: list[list[Any]]
    note: str = ""
    grouped: bool = False  # The first column repeats, and a page shows it once as a heading.
    most_printed: int | None = None  # Rows of one group. The spreadsheet has them all.

    def printed(self) -> list[tuple[str | None, list[list[str]], int]]:
        """Each group's name, its rows as text, and the number of rows too many to print."""
        groups = [(name, list(rows)) for name, rows in groupby(self.rows, lambda row: row[0] if self.grouped else None)]
        most = self.most_printed or (60 if self.grouped else len(self.rows))
        return [
            (name, [self._written(row)[self._first :] for row in rows[:most]], max(len(rows) - most, 0))
            for name, rows in groups
        ]

    def widths(self) -> list[float]:
        """Each printed column's share of the page, in percent. WeasyPrint's own measuring is a third of its layout."""
        columns, cells = self.columns[self._first :], []
        for group, rows, _ in self.printed():
            cells += [[f"{group}, {row[0]}" if group and len(rows) == 1 else f"    {row[0]}", *row[1:]] for row in rows]
        wide = [max(map(text_width, column)) + _PADDING for column in zip(*cells, strict=True)]
        words = [max(map(text_width, column.heading.split() or [""])) * 1.1 + _PADDING for column in columns]
        # Figures never wrap; text and headings do, where there is no room.
        least = [
            max(word, min(width, 75) if c.is_text else width)
            for c, width, word in zip(columns, wide, words, strict=True)
        ]
        for wishes in ([min(width, 300) for width in wide], [text_width(c.heading) * 1.1 + _PADDING for c in columns]):
            extra = [max(wish - width, 0) for wish, width in zip(wishes, least, strict=True)]
            granted = min(max(_PAGE_WIDTH - sum(least), 0) / (sum(extra) or 1), 1)
            least = [width + more * granted for width, more in zip(least, extra, strict=True)]
        return [round(100 * width / sum(least), 1) for width in least]

    def flat(self) -> tuple[list[Column], list[list[Any]]]:
        """One number a cell, with intervals spread over three columns."""
        columns = [
            Column(c.heading + end, c.kind)
            for c in self.columns
            for end in (("", ", low", ", high") if c.interval else ("",))
        ]
        return columns, [
            [cell for pair in zip(self.columns, row, strict=True) for cell in _spread(*pair)] for row in self.rows
        ]

    @property
    def _first(self) -> int:
        return 1 if self.grouped else 0

    def _written(self, row: list[Any]) -> list[str]:
        return [column.written(value) for column, value in zip(self.columns, row, strict=True)]


def _spread(column: Column, value: Any) -> list[Any]:
    if column.interval:
        return [value[end] if isinstance(value, dict) else None for end in ("estimate", "low", "high")]
    if isinstance(value, Precise):
        return [value.value]
    return [None if isinstance(value, str) and not column.is_text else value]


def event_rate_column(results: Results) -> Column:
    return Column("Weighted event rate" if results["summary"]["is_weighted"] else "Event rate", "percent")


def confidence_note(results: Results) -> str:
    return f"Intervals are at {results['model']['confidence'] * 100:g}% confidence."
