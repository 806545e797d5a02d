"""Delimited text. Every cell is read as text, and typed later."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, Any

from reporting.config.schema import Data
from reporting.core.errors import InputError
from reporting.core.names import letters
from reporting.load.sources.damage import lines_and_quotes, quotes_may_span_rows, refuse_damaged_rows
from reporting.load.sources.hand_made import HandMade
from reporting.load.sources.layout import HEAD_ROWS, find_layout
from reporting.load.sources.text_file import BLOCK_BYTES, TextFile, line_of
from reporting.load.spellings import evident_decimal

if TYPE_CHECKING:
    import pyarrow as pa


class Delimited(HandMade):
    def __init__(self, file: TextFile, separator: str, data: Data, wanted: Collection[str]) -> None:
        self.file = file
        self.separator = separator
        head = list(islice(file.records(separator), HEAD_ROWS))
        # Quotes after a separator and a space are not CSV's quotes, and so arrive as part of the cell.
        self.padding = ' "' if any(cell.startswith(' "') for _, cells in head for cell in cells) else ""
        rows = [[cell.strip(self.padding) for cell in cells] for _, cells in head]
        super().__init__(file.name, find_layout(file.name, rows, wanted, data))
        start = self.layout.first_data_row
        self.header_lines = head[start - 1][0] if start else 0
        shown = evident_decimal(zip_longest(*rows[start:][:100], fillvalue=""))
        self.decimal = shown or ("." if separator == "," else None)
        has_row_names = any(notice.code == "row_names" for notice in self.notices)
        may_be_split = separator == "," and shown != "." and '\n"' not in file.start
        if has_row_names and may_be_split and not _numbers_a_wanted_column(rows[start:], self.names[1], wanted):
            raise InputError(
                f"the rows of {self.name} have one cell more than its header: a row name from R, or half of a number "
                "with a decimal comma. For row names, put a comma at the start of the header."
            )

    def place(self, column: int, text: str) -> str:
        line = line_of(text, column, self.file.records(self.separator), self.header_lines)
        return f"{self.name}, line {line}" if line else self.name

    def _cells(self, columns: list[int]) -> list[pa.ChunkedArray]:
        return self._unpadded(next(self._tables(columns, streaming=False)))

    def _cell_batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        return map(self._unpadded, self._tables(columns, streaming=True))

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
                column_names=names, skip_rows=self.header_lines, encoding=self.file.encoding, block_size=BLOCK_BYTES
            ),
            arrow_csv.ParseOptions(
                delimiter=self.separator, newlines_in_values=self.file.has_quotes, invalid_row_handler=skip_ragged
            ),
            arrow_csv.ConvertOptions(
                include_columns=[names[column] for column in columns],
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
        rows = 0
        try:
            with pa.OSFile(str(self.file.path)) as file:
                if streaming:
                    for batch in arrow_csv.open_csv(file, *options):
                        rows += len(batch)
                        yield [pa.chunked_array([column]) for column in batch.columns]
                else:
                    whole = arrow_csv.read_csv(file, *options).columns
                    rows = len(whole[0])
        except (pa.ArrowInvalid, UnicodeError):
            self._refuse_damage(rows, has_ragged_rows=True)
            raise InputError(
                f"{self.name} is not {self.file.encoding} text throughout. Set `encoding` under `data`."
            ) from None
        self._refuse_damage(rows, has_ragged_rows=bool(ragged))
        if not streaming:
            yield whole

    def _refuse_damage(self, rows: int, *, has_ragged_rows: bool) -> None:
        """Python reads the file again only if there is cause, as it is slow."""
        lines, quotes = lines_and_quotes(self.file.path) if self.file.has_quotes else (0, 0)
        is_odd = quotes % 2 == 1
        has_long_rows = quotes > 0 and lines != self.header_lines + rows
        if (
            has_ragged_rows
            or is_odd
            or (has_long_rows and quotes_may_span_rows(self.file.path, self.separator, len(self.names)))
        ):
            records = self.file.records(self.separator, strict=is_odd)
            refuse_damaged_rows(self.name, records, self.layout, self.separator, self.header_lines)


def _numbers_a_wanted_column(rows: list[list[str]], first_name: str, wanted: Collection[str]) -> bool:
    """Whether the first cells count 1, 2, 3 under a name that the config uses, and so cannot be its values."""
    counts_up = all(row[0] == str(number) for number, row in enumerate(filter(None, rows), 1))
    return counts_up and letters(first_name) in map(letters, wanted)
