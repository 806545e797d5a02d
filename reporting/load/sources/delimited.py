"""Delimited text. Every cell is read as text, and typed later."""

from __future__ import annotations

import codecs
import csv
import re
from collections.abc import Collection, Iterator
from itertools import islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import charset_normalizer

from reporting.config.schema import Data
from reporting.errors import InputError
from reporting.load.notice import Notice
from reporting.load.sources.layout import HEAD_ROWS, find_layout
from reporting.load.sources.table import SourceTable
from reporting.load.spellings import TOTAL, evident_decimal

if TYPE_CHECKING:
    import pyarrow as pa

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATORS = ["\t", ";", "|", ","]  # In order of preference: a comma may be a decimal mark.
_FOOTER = re.compile(
    r"\(?\d+ (rows?|records?)\b.*|# .*|```|\x1a|(end of|exported|generated|source:|notes?:).*", re.IGNORECASE
)
_BLOCK_BYTES = 1 << 22
csv.field_size_limit(_BLOCK_BYTES)


class Delimited(SourceTable):
    laid_out_by_hand = True

    def __init__(self, path: Path, data: Data, wanted: Collection[str]) -> None:
        self.path, self.name = path, path.name
        sample, self.quotes = _survey(path)
        self.encoding = _encoding(path, sample, data)
        self.separator = data.separator or self._sniffed_separator()
        head = list(islice(self._records(), HEAD_ROWS))
        # Quotes after a separator and a space are not CSV's quotes, and so arrive as part of the cell.
        self.padding = ' "' if any(cell.startswith(' "') for _, cells in head for cell in cells) else ""
        rows = [[cell.strip(self.padding) for cell in cells] for _, cells in head]
        layout = find_layout(path.name, rows, wanted, data.header)
        super().__init__(path.name, layout.names)
        self.other_headers, self.notices = layout.other_headers, layout.notices
        self.header_lines = head[layout.first_data_row - 1][0]
        self.has_rows = any(map(any, rows[layout.first_data_row :]))
        columns = zip_longest(*rows[layout.first_data_row :][:100], fillvalue="")
        self.decimal = evident_decimal(columns) or ("." if self.separator == "," else None)
        if self.encoding == "cp1252" and not data.encoding:
            self.notices.append(Notice("legacy_encoding", path.name))

    def read(self, columns: list[int]) -> list[pa.ChunkedArray]:
        return self._unpadded(next(self._tables(columns, streaming=False)))

    def batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        return map(self._unpadded, self._tables(columns, streaming=True))

    def place(self, column: int, text: str) -> str:
        lines = (line for line, cells in self._records() if text in map(str.strip, cells[column : column + 1]))
        line = next((line for line in lines if line > self.header_lines), None)
        return f"{self.name}, line {line}" if line else self.name

    def _unpadded(self, columns: list[pa.ChunkedArray]) -> list[pa.ChunkedArray]:
        import pyarrow.compute as pc

        return [pc.utf8_trim(column, self.padding) for column in columns] if self.padding else columns

    def _tables(self, columns: list[int], *, streaming: bool) -> Iterator[list[pa.ChunkedArray]]:
        import pyarrow as pa
        from pyarrow import csv as arrow_csv

        if not self.has_rows:
            yield [pa.chunked_array([], pa.string()) for _ in columns]
            return
        ragged: list[str] = []

        def skip_ragged(row: Any) -> str:
            if row.text.strip(self.separator + ' \t"'):
                ragged.append(row.text)
            return "skip" if len(ragged) < 100 else "error"

        names = [str(position) for position in range(len(self.names))]
        options = (
            arrow_csv.ReadOptions(
                column_names=names, skip_rows=self.header_lines, encoding=self.encoding, block_size=_BLOCK_BYTES
            ),
            arrow_csv.ParseOptions(
                delimiter=self.separator, newlines_in_values=self.quotes > 0, invalid_row_handler=skip_ragged
            ),
            arrow_csv.ConvertOptions(
                include_columns=[names[column] for column in columns],
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
        try:
            with pa.OSFile(str(self.path)) as file:
                if streaming:
                    for batch in arrow_csv.open_csv(file, *options):
                        yield [pa.chunked_array([column]) for column in batch.columns]
                else:
                    whole = arrow_csv.read_csv(file, *options).columns
        except (pa.ArrowInvalid, UnicodeError):
            self._refuse_damaged_rows()
            raise InputError(
                f"{self.name} is not {self.encoding} text throughout. Set `encoding` under `data`."
            ) from None
        # An odd number of quotes may mean that one has swallowed the lines after it.
        if ragged or self.quotes % 2:
            self._refuse_damaged_rows()
        if not streaming:
            yield whole

    def _refuse_damaged_rows(self) -> None:
        """Passes only the totals and notes that end a file."""
        after_gap, note = False, None
        for line, cells in self._records(strict=self.quotes % 2 == 1):
            text = self.separator.join(cells).strip(self.separator + " \t")
            is_whole = len(cells) == len(self.names)
            is_prose = after_gap and len(cells) <= 2 and text[:1].isalpha()
            if line <= self.header_lines or not text:
                after_gap = line > self.header_lines
            elif is_whole and not note:
                after_gap = False
            elif not is_whole and (is_prose or _FOOTER.fullmatch(text) or TOTAL.fullmatch(cells[0].strip())):
                note = note or (line, cells)
            else:
                line, cells = note or (line, cells)
                cause = "The row is cut short." if len(cells) < len(self.names) else "A cell may need quotes."
                raise InputError(
                    f"{self.name}, line {line}: the header has {len(self.names)} cells but this row has {len(cells)}. "
                    f"{cause} If the file is whole, set `separator` or `header` under `data`."
                )

    def _records(self, *, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        with self.path.open(encoding=self.encoding, errors="replace", newline="") as file:
            reader, line = csv.reader(file, delimiter=self.separator, strict=strict), 0
            try:
                for cells in reader:
                    line = reader.line_num
                    yield line, [cells[0].lstrip("\ufeff").strip('"'), *cells[1:]] if line == 1 and cells else cells
            except csv.Error:
                raise InputError(f"{self.name}, line {line + 1}: a quote is opened and never closed.") from None

    def _sniffed_separator(self) -> str:
        with self.path.open(encoding=self.encoding, errors="replace") as file:
            head = re.sub(r'"[^"]*"', "x", file.read(1 << 18))
        # Titles and footers stand at the ends, and only the separators matter.
        lines = [marks for line in head.split("\n")[:120] if (marks := re.sub(r"[^\t;|,]", "", line))]
        if not lines:
            return ","
        sniffer = csv.Sniffer()
        sniffer.preferred = _SEPARATORS
        middle = lines[len(lines) // 2 : len(lines) * 7 // 8] or lines[-1:]
        try:
            return sniffer.sniff("\n".join(middle), "".join(_SEPARATORS)).delimiter
        except csv.Error:
            raise InputError(
                f"cannot tell what separates the cells of {self.name}, as its rows differ in length. "
                "Set `separator` under `data`."
            ) from None


def _survey(path: Path) -> tuple[bytes, int]:
    """The first piece of the file that is not plain ASCII, which may come late, and the number of quotes."""
    sample, quotes = b"", 0
    with path.open("rb") as file:
        while piece := file.read(1 << 16) + file.readline(1 << 16):
            quotes += piece.count(b'"') if b'"' in piece else 0
            sample = sample or (b"" if piece.isascii() else piece + bytes(len(piece) % 2))  # Even, for UTF-16.
    return sample, quotes


def _encoding(path: Path, sample: bytes, data: Data) -> str:
    found = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=100).best()
    try:
        return codecs.lookup(data.encoding or (found.encoding if found else "")).name
    except LookupError:
        raise InputError(f"cannot decode {path.name}. Set `encoding` under `data`, such as cp1251.") from None
