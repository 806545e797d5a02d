"""One sheet's cells as a person sees them: a merged cell has its value throughout, and a failed formula has none."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from enum import Enum
from typing import Any

import pyarrow as pa
from python_calamine import CalamineSheet, CellError

from reporting.load.sources.spreadsheet_xml import Marks
from reporting.load.spellings import DAY_COUNTS, TOTAL, evident_decimal
from reporting.load.stored_types import arrow_column


class Failure(Enum):
    ERROR = "error"
    UNSAVED = "unsaved"


FAILURE_TYPES = {CellError, Failure}


def rows_of(sheet: CalamineSheet, marks: Marks, first_data_row: float) -> Iterator[list[Any]]:
    """Above the data, a merge is filled only downwards, or its columns would share a name."""
    rows = sheet.iter_rows(preserve_errors=True, empty_as_none=True)
    if not (marks.merges or marks.unsaved or marks.errors):
        yield from rows
        return
    left = sheet.start[1] if sheet.start else 0  # Calamine keeps the empty rows above a table, but not the columns.
    overrides: dict[int, dict[int, Any]] = defaultdict(dict)
    for failure, cells in ((Failure.UNSAVED, marks.unsaved), (Failure.ERROR, marks.errors)):
        for number, column in cells:
            overrides[number][column - left] = failure
    merges = defaultdict(list)
    for (top, first), (bottom, last) in marks.merges:
        if 0 <= first - left < sheet.width:
            merges[top].append((min(bottom, sheet.total_height), first - left, min(last - left, sheet.width - 1)))
    for number, row in enumerate(rows):
        for column, value in overrides.pop(number, {}).items():
            if 0 <= column < len(row):
                row[column] = value
        for bottom, first, last in merges.get(number, ()):
            value = row[first]
            is_alone = sum(cell is not None for cell in row) < 2
            if is_alone and last > first:  # A title or a note.
                continue
            is_label = number < first_data_row or TOTAL.match(str(value))
            columns = range(first, first + 1 if is_label else last + 1)
            row[columns.start : columns.stop] = [value] * len(columns)
            for below in range(number + 1, bottom + 1):
                overrides[below] |= dict.fromkeys(columns, value)
        yield row


def typed_column(cells: Sequence[Any], kinds: set[type], day_zero: date) -> pa.ChunkedArray:
    """`kinds` are the types of the cells."""
    if kinds & {date, datetime} and kinds & {int, float}:
        cells = _with_day_counts_as_dates(cells, day_zero)
        kinds = set(map(type, cells))
    if kinds - {type(None)} in ({bool, float}, {bool, int}):
        cells = [None if cell is None else float(cell) for cell in cells]
    if str in kinds and "" in cells:
        cells = [None if cell == "" else cell for cell in cells]
        kinds = set(map(type, cells))
    if float in kinds and kinds & {str, date, datetime}:
        # Where only some numbers were typed as text, the others are spelled to match, and beyond doubt.
        decimal = evident_decimal([[cell for cell in cells if isinstance(cell, str)][:200]]) or "."
        cells = [_spelled(cell, decimal) if isinstance(cell, float) else cell for cell in cells]
    return arrow_column(cells)


def _spelled(number: float, decimal: str) -> str:
    return re.sub(r"\.\d{3}$", r"\g<0>0", repr(number).removesuffix(".0")).replace(".", decimal)


def _with_day_counts_as_dates(cells: Sequence[Any], day_zero: date) -> Sequence[Any]:
    """A date that lost its format shows as a day count. But an amount may have gained one, so the dates must lead."""
    numbers = sum(type(cell) in (int, float) for cell in cells)
    if numbers > sum(isinstance(cell, date) for cell in cells):
        return cells
    midnight = datetime.fromordinal(day_zero.toordinal())
    return [
        midnight + timedelta(seconds=round(cell * 86_400))
        if type(cell) in (int, float) and DAY_COUNTS[0] < cell < DAY_COUNTS[1]
        else cell
        for cell in cells
    ]
