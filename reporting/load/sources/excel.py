"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook

from reporting.config.names import fold, quoted, spelling, suggestion
from reporting.config.schema import Data
from reporting.errors import InputError
from reporting.load.files import check_unpacked_size
from reporting.load.notice import Notice
from reporting.load.sources.layout import HEAD_ROWS, Layout, find_layout
from reporting.load.sources.table import BATCH_ROWS, SourceTable, arrow_column
from reporting.load.spellings import evident_decimal


class Workbook(SourceTable):
    laid_out_by_hand = True
    decimal = None

    def __init__(self, path: Path, data: Data, wanted: Collection[str]) -> None:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_unpacked_size(path, sum(item.file_size for item in archive.infolist()))
        with CalamineWorkbook.from_path(path) as book:
            sheets = [
                book.get_sheet_by_name(name, load_merged_cells=False)
                for name in _sheet_names(book, data.sheet, path.name)
            ]
        self.sheet, self.layout = _best_sheet(sheets, wanted, data.header, path.name)
        super().__init__(path.name, self.layout.names)
        self.other_headers = self.layout.other_headers
        self.notices += self.layout.notices
        if len(sheets) > 1:
            self.notices.append(Notice("sheet_chosen", path.name, values=(self.sheet.name,)))

    def batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        rows = islice(self.sheet.iter_rows(), self.layout.first_data_row, None)
        while True:
            piece = list(islice(rows, BATCH_ROWS))
            yield [_column([row[column] for row in piece]) for column in columns]
            if len(piece) < BATCH_ROWS:
                return

    def place(self, column: int, text: str) -> str:
        rows = (number for number, row in enumerate(self.sheet.iter_rows(), 1) if str(row[column]).strip() == text)
        number = next((number for number in rows if number > self.layout.first_data_row), None)
        return f"{self.name}, sheet '{self.sheet.name}'" + (f", row {number}" if number else "")


def _column(cells: list[Any]) -> pa.ChunkedArray:
    """Where only some numbers were typed as text, the others are spelled to match, and beyond doubt."""
    texts = [cell for cell in cells if isinstance(cell, str) and cell]
    if texts:
        decimal = evident_decimal([texts[:200]]) or "."
        cells = [
            re.sub(r"\.\d{3}$", r"\g<0>0", repr(cell)).replace(".", decimal) if isinstance(cell, float) else cell
            for cell in cells
        ]
    return arrow_column([None if cell == "" else cell for cell in cells])


def _sheet_names(book: CalamineWorkbook, choice: str | None, name: str) -> list[str]:
    if choice is None:
        return book.sheet_names
    by_number = {str(number): sheet for number, sheet in enumerate(book.sheet_names, 1)}
    sheet = (by_number | {fold(sheet): sheet for sheet in book.sheet_names}).get(fold(choice))
    if sheet is None:
        raise InputError(f"{name} has no sheet '{choice}'. {suggestion(choice, book.sheet_names)}")
    return [sheet]


def _best_sheet(
    sheets: list[CalamineSheet], wanted: Collection[str], header: int | None, name: str
) -> tuple[CalamineSheet, Layout]:
    found = []
    for sheet in sheets:
        if sheet.height > (header or 0):
            head = [[spelling(str(cell)) for cell in row] for row in islice(sheet.iter_rows(), HEAD_ROWS)]
            found.append((sheet, find_layout(name, head, wanted, header)))
    if not found:
        raise InputError(f"{name} has no rows of data.")
    most = max(layout.named for _, layout in found)
    best = [(sheet, layout) for sheet, layout in found if layout.named == most]
    # A sheet that describes the columns names them too, but down the page or under other headings.
    twins = [sheet.name for sheet, layout in best if most > 1 or layout.names == best[0][1].names]
    if len(twins) > 1:
        raise InputError(f"several sheets of {name} have these columns: {quoted(twins)}. Set `sheet` under `data`.")
    return max(best, key=lambda pair: pair[0].height)
