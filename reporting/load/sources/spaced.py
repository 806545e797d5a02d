"""Text whose cells are set apart by runs of spaces, and often aligned under their names."""

from __future__ import annotations

import re
import statistics
from collections.abc import Collection, Iterator
from itertools import islice, takewhile, zip_longest
from typing import TYPE_CHECKING

from reporting.config.schema import Data
from reporting.core.errors import InputError
from reporting.load.sources.damage import refuse_damaged_rows
from reporting.load.sources.hand_made import HandMade
from reporting.load.sources.layout import HEAD_ROWS, HEADER_WITHIN, find_layout
from reporting.load.sources.table import BATCH_ROWS
from reporting.load.sources.text_file import Record, TextFile, line_of
from reporting.load.spellings import FOOTER, RULE, evident_decimal

if TYPE_CHECKING:
    import pyarrow as pa

Span = tuple[int, int]
_WORD = re.compile(r'"(?:[^"\\]|\\.|"")*"(?!\S)|\S+')


class Spaced(HandMade):
    def __init__(self, file: TextFile, data: Data, wanted: Collection[str]) -> None:
        self.file = file
        lines = [line.rstrip().expandtabs() for line in islice(file.lines(), HEAD_ROWS)]
        self.top = header_line(lines, data, wanted) or 0
        self.spans = _aligned_columns(lines[self.top :], data)
        rows = [cells for _, cells in islice(self._records(), HEAD_ROWS)]
        super().__init__(file.name, find_layout(file.name, rows, wanted, data))
        self.decimal = evident_decimal(zip_longest(*rows[self.layout.first_data_row :][:100], fillvalue=""))

    def place(self, column: int, text: str) -> str:
        line = line_of(text, column, self._records(), self.layout.first_data_row)
        return f"{self.name}, line {line}" if line else self.name

    def _cell_batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        import pyarrow as pa

        start = self.layout.first_data_row
        refuse_damaged_rows(self.name, self._records(), self.layout, " ", start)
        rows = (cells for line, cells in self._records() if line > start and len(cells) == len(self.names))
        while True:
            piece = list(islice(rows, BATCH_ROWS))
            yield [pa.chunked_array([[row[column] or None for row in piece]], pa.string()) for column in columns]
            if len(piece) < BATCH_ROWS:
                return

    def _records(self) -> Iterator[Record]:
        for number, written in enumerate(self.file.lines(), 1):
            line = written.rstrip().expandtabs()
            if "\ufffd" in line:
                raise InputError(f"{self.file.name} is not {self.file.encoding} text. Set `encoding` under `data`.")
            if not line or RULE.fullmatch(line):
                yield number, []
            elif number <= self.top or FOOTER.fullmatch(line.strip()):
                yield number, [line.strip()]
            elif self.spans:
                yield number, _cells_under(self.spans, line)
            else:
                yield number, list(map(_unquoted, _WORD.findall(line)))


def header_line(lines: list[str], data: Data, wanted: Collection[str]) -> int | None:
    """The line that names most of the wanted columns. A title may name some, but has fewer words than a row."""
    if data.header and data.header <= len(lines):
        return data.header - 1
    if data.columns:
        return None
    names = [re.compile(rf'(?i)(?<![^\s"]){re.escape(name).replace(r"_", "[_ ]")}(?![^\s"])') for name in wanted]
    usual = statistics.median([len(line.split()) for line in lines if line.strip()] or [0])

    def merit(index: int) -> tuple[int, float]:
        return sum(bool(name.search(lines[index])) for name in names), -abs(len(lines[index].split()) - usual)

    best = max(range(len(lines[:HEADER_WITHIN])), key=merit)
    return best if merit(best)[0] else None


def _aligned_columns(lines: list[str], data: Data) -> list[Span]:
    """Where each column stands, if the lines are aligned. Only then can a cell be blank, or hold several words."""
    table = [line for line in lines[:3] if line] + list(takewhile(bool, lines[3:]))
    if len(table) > 1 and re.fullmatch(r" *[-=]+( +[-=]+)+", table[1]):
        return [found.span() for found in re.finditer(r"\S+", table[1])]
    table = [line for line in table if not RULE.fullmatch(line) and not FOOTER.fullmatch(line.strip())]
    if len(table) < 2:
        return []
    taken = "".join("x" if "".join(letters).strip() else " " for letters in zip_longest(*table, fillvalue=" "))
    spans = [found.span() for found in re.finditer("x+", taken)]
    if data.columns:
        return spans if len(spans) == len(data.columns) else []
    header, *rows = table
    spans = _with_words_together(spans, header, rows)
    names = [header[start:end].strip() for start, end in spans]
    # Columns that ran together show as a name of several words, over rows that have a word for each.
    ran_together = any(
        1 < _word_count(name) == statistics.mode(_word_count(row[start:end]) for row in rows)
        for name, (start, end) in zip(names, spans, strict=True)
    )
    words = {_word_count(row) for row in rows}
    if len(spans) < 2 or any("  " in name for name in names) or (ran_together and len(words) == 1):
        return []
    return spans


def _word_count(text: str) -> int:
    return len(_WORD.findall(text))


def _with_words_together(spans: list[Span], header: str, rows: list[str]) -> list[Span]:
    """One space can also fall inside every value of a column, or inside its name."""

    def is_part(span: Span) -> bool:
        return not header[slice(*span)].strip() or not any(row[slice(*span)].strip() for row in rows)

    together = spans[:1]
    for span in spans[1:]:
        last = together[-1]
        is_row_name = len(together) == 1 and not header[slice(*last)].strip()
        if span[0] - last[1] == 1 and not is_row_name and (is_part(last) or is_part(span)):
            together[-1] = (last[0], span[1])
        else:
            together.append(span)
    return together


def _cells_under(spans: list[Span], line: str) -> list[str]:
    """A line that is out of step gives a single cell, and so is judged as a damaged row or a note."""
    cells = [""] * len(spans)
    for word in _WORD.finditer(line):
        start, end = word.span()
        under = [column for column, (left, right) in enumerate(spans) if start < right and end > left]
        if len(under) != 1:
            return [line.strip()]
        cells[under[0]] += f" {word[0]}"
    return [_unquoted(cell.strip()) for cell in cells]


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('\\"', '"').replace('""', '"') if is_quoted else cell
