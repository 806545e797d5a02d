"""Excel and OpenDocument workbooks."""

import math
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import date
from functools import partial
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import IO, Any, NamedTuple

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reporting.config.schema import Data
from reporting.core.errors import InputError
from reporting.core.names import fold, letters, quoted, spelling, suggestion
from reporting.core.notice import Notice
from reporting.load.files import check_unpacked_size
from reporting.load.sources.hand_made import HandMade
from reporting.load.sources.layout import HEAD_ROWS, Layout, find_layout
from reporting.load.sources.spreadsheet_xml import Marks, Xlsx, ods_marks
from reporting.load.sources.table import BATCH_ROWS
from reporting.load.sources.worksheet import FAILURE_TYPES, Failure, rows_of, typed_column


class _Sheet(NamedTuple):
    cells: CalamineSheet
    marks: Marks
    is_visible: bool


class Workbook(HandMade):
    decimal = None

    def __init__(self, path: Path, data: Data, wanted: Collection[str]) -> None:
        self.wanted = set(map(letters, wanted))
        with path.open("rb") as file:
            sheets = self._sheets(file, path, data.sheet)
        self.sheet, layout = _best_sheet(sheets, wanted, data, path.name)
        super().__init__(path.name, layout)
        if len(sheets) > 1:
            self.notices.append(Notice("sheet_chosen", path.name, values=(self.sheet.cells.name,)))

    def _sheets(self, file: IO[bytes], path: Path, choice: str | None) -> list[_Sheet]:
        with ExitStack() as stack:
            archive = xlsx = None
            if file.read(2) == b"PK":
                archive = stack.enter_context(zipfile.ZipFile(file))
                check_unpacked_size(path, sum(item.file_size for item in archive.infolist()))
            if archive and "xl/workbook.xml" in archive.namelist():
                xlsx = Xlsx(archive)
                if compact := xlsx.compacted():
                    file = compact
                    xlsx = Xlsx(stack.enter_context(zipfile.ZipFile(compact)))
                if xlsx.counts_from_1904:
                    self.day_zero = date(1904, 1, 1)
            file.seek(0)
            # Given a path, calamine would trust its ending.
            book = stack.enter_context(CalamineWorkbook.from_filelike(file))
            is_ods = archive and "content.xml" in archive.namelist()
            marks_of = xlsx.marks if xlsx else partial(ods_marks, archive) if archive and is_ods else None
            names = _sheet_names(book, choice, path.name)
            # The XML is searched while calamine parses it, which hides the time.
            helper = stack.enter_context(ThreadPoolExecutor(1))
            searches = {name: helper.submit(marks_of, name) for name in names if marks_of}
            sheets = []
            for name, is_visible in names.items():
                cells = book.get_sheet_by_name(name, load_merged_cells=not marks_of)
                marks = searches[name].result() if marks_of else Marks(cells.merged_cell_ranges)
                sheets.append(_Sheet(cells, marks, is_visible))
            return sheets

    def place(self, column: int, text: str) -> str:
        rows = enumerate(self._rows(), self.layout.first_data_row + 1)
        number = next((number for number, row in rows if text in (str(row[column]).strip(), _text(row[column]))), None)
        return f"{self.name}, sheet '{self.sheet.cells.name}'" + (f", row {number}" if number else "")

    def _rows(self) -> Iterator[list[Any]]:
        start = self.layout.first_data_row
        return islice(rows_of(self.sheet.cells, self.sheet.marks, start), start, None)

    def _cell_batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        rows = self._rows()
        failures: Counter[tuple[int, Failure]] = Counter()
        while True:
            piece = list(islice(rows, BATCH_ROWS))
            yield [self._column(column, list(map(itemgetter(column), piece)), failures) for column in columns]
            if len(piece) < BATCH_ROWS:
                break
        for (column, failure), count in failures.items():
            notice = Notice(
                "error_cells" if failure is Failure.ERROR else "unsaved_formulas", self.names[column], count
            )
            if letters(self.names[column]) in self.wanted and notice not in self.notices:
                self.notices.append(notice)

    def _column(self, column: int, cells: Sequence[Any], failures: Counter[tuple[int, Failure]]) -> pa.ChunkedArray:
        kinds = set(map(type, cells))
        if kinds & FAILURE_TYPES:
            failed = [cell if type(cell) is Failure else Failure.ERROR for cell in cells if type(cell) in FAILURE_TYPES]
            failures.update((column, failure) for failure in failed)
            cells = [None if type(cell) in FAILURE_TYPES else cell for cell in cells]
            kinds = set(map(type, cells))
            if Failure.UNSAVED in failed and kinds == {type(None)} and letters(self.names[column]) in self.wanted:
                raise InputError(
                    f"column '{self.names[column]}' of {self.name} holds formulas whose values were never stored. "
                    "Open the workbook in a spreadsheet, and save it.",
                    ("data",),
                )
        return typed_column(cells, kinds, self.day_zero)


def _text(cell: Any) -> str:
    return "" if cell is None or type(cell) in FAILURE_TYPES else spelling(str(cell))


def _sheet_names(book: CalamineWorkbook, choice: str | None, name: str) -> dict[str, bool]:
    """The sheets to look at, and whether each is visible. A number counts only the visible ones."""
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    shown = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    if choice is None:
        return {sheet.name: sheet.name in shown for sheet in worksheets}
    by_number = {str(number): sheet for number, sheet in enumerate(shown, 1)}
    sheet = (by_number | {fold(sheet): sheet for sheet in book.sheet_names}).get(fold(choice))
    if sheet is None:
        raise InputError(f"{name} has no sheet '{choice}'. {suggestion(choice, shown)}")
    return {sheet: sheet in shown}


def _best_sheet(sheets: list[_Sheet], wanted: Collection[str], data: Data, name: str) -> tuple[_Sheet, Layout]:
    found = []
    refusals = []
    for sheet in sheets:
        if sheet.cells.height and sheet.cells.total_height >= (data.header or 0):
            head = [list(map(_text, row)) for row in islice(rows_of(sheet.cells, sheet.marks, math.inf), HEAD_ROWS)]
            try:
                found.append((sheet, find_layout(name, head, wanted, data)))
            except InputError as refusal:
                refusals.append(refusal)
    if not found:
        raise refusals[0] if refusals else InputError(f"{name} has no rows of data.")
    most, is_visible = max((layout.named, sheet.is_visible) for sheet, layout in found)
    best = [(sheet, layout) for sheet, layout in found if (layout.named, sheet.is_visible) == (most, is_visible)]
    # A sheet that describes the columns names them too, but down the page or under other headings.
    twins = [sheet.cells.name for sheet, layout in best if most > 1 or layout.names == best[0][1].names]
    if len(twins) > 1:
        raise InputError(f"several sheets of {name} have these columns: {quoted(twins)}. Set `sheet` under `data`.")
    return max(best, key=lambda pair: pair[0].cells.height)
