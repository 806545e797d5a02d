"""Finds the rows of a hand-made table that are not cases: empty rows and totals."""

from functools import reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reporting.core.errors import InputError
from reporting.core.names import fold
from reporting.load.columns import ColumnReader
from reporting.load.spellings import TOTAL, decimal_marks, is_blank

# Subtotals belong to tables of counts, which are short. Among single cases, one is refused as a third outcome.
_SUBTOTALS_WITHIN = 20_000
_NO_ROWS = np.empty(0, dtype=np.int64)


class Furniture(NamedTuple):
    empty: np.ndarray
    totals: np.ndarray


def furniture(columns: list[pa.ChunkedArray], decimal: str | None, *, at_end: bool) -> Furniture:
    rows = len(columns[0])
    empty = _rows_where_all([(column, ["", " "]) for column in columns])
    empty = np.union1d(empty, _closing_notes(columns, empty)) if at_end else empty
    totals = _subtotals(columns, decimal) if rows <= _SUBTOTALS_WITHIN else _NO_ROWS
    last = np.setdiff1d(np.arange(max(rows - len(empty) - 2, 0), rows), empty)[-1:]
    if at_end and len(last) and last[0] >= 2 and _is_grand_total(columns, int(last[0]), decimal):
        totals = np.union1d(totals, last)
    return Furniture(empty, totals)


def _rows_where_all(tests: list[tuple[pa.ChunkedArray, list[str]]]) -> np.ndarray:
    """The rows in which every column is null or has one of its texts."""
    flags = []
    for column, texts in tests:
        is_text = pa.types.is_string(column.type)
        flags.append(pc.is_in(column, pa.array([*texts, None])) if is_text else column.is_null())
        if not pc.any(flags[-1]).as_py():
            return _NO_ROWS
    return np.flatnonzero(reduce(pc.and_, flags).to_numpy())


def _closing_notes(columns: list[pa.ChunkedArray], empty: np.ndarray) -> np.ndarray:
    """Lines of prose in the first column below the table, which a spreadsheet saves as full rows."""
    notes = []
    for row in range(len(columns[0]) - 1, max(len(columns[0]) - len(empty) - 20, 0), -1) if len(columns) > 2 else ():
        if np.searchsorted(empty, row) < np.searchsorted(empty, row, "right"):
            continue
        first, *rest = (column[row].as_py() for column in columns)
        if any(cell is not None for cell in rest) or " " not in str(first).strip() or decimal_marks(str(first)):
            break
        notes.append(row)
    return np.array(notes, dtype=np.int64)


def _subtotals(columns: list[pa.ChunkedArray], decimal: str | None) -> np.ndarray:
    """Rows labelled as totals, if some column bears that out. Otherwise Total is only the name of a level."""
    texts = [column for column in columns if pa.types.is_string(column.type)]
    labels = [pc.match_substring_regex(text, r"^\s*(?:\S+ )?" + TOTAL.pattern, ignore_case=True) for text in texts]
    labelled = np.logical_or.reduce([label.fill_null(False).to_numpy() for label in labels]) if texts else _NO_ROWS
    rows = np.flatnonzero(labelled)
    for column in columns if len(rows) else ():
        numbers = np.nan_to_num(_numbers(column, decimal))
        running = np.cumsum(np.where(labelled, 0, numbers))
        above = np.diff(running[rows], prepend=0)
        below = np.diff(running[rows], append=running[-1])
        is_sum = np.isclose(numbers[rows], [above, below, np.full(len(rows), running[-1])]).any(axis=0)
        if is_sum.all() and numbers[rows].max() > numbers[~labelled].max(initial=np.inf if labelled.all() else 1):
            return rows
    return _NO_ROWS


def _is_grand_total(columns: list[pa.ChunkedArray], row: int, decimal: str | None) -> bool:
    cells = [(column, str(column[row].as_py()).strip()) for column in columns]
    cells = [(column, cell) for column, cell in cells if not is_blank(cell)]
    labels = [(column, cell) for column, cell in cells if not decimal_marks(cell)]
    has_gaps = len(cells) < len(columns)
    for column, label in labels:
        # A firm called Total Logistics has a full row, and a level called Total occurs more than once.
        is_label = TOTAL.fullmatch(label) and (has_gaps or " " not in label.lower().removeprefix("grand "))
        if is_label and fold(label) not in {fold(str(value)) for value in column.slice(0, row).unique().to_pylist()}:
            return True
    sums = (_is_sum(column, row, decimal) for column, cell in cells if decimal_marks(cell))
    return len(labels) <= 1 and len(cells) > len(labels) and (row > 20 or has_gaps) and all(sums)


def _is_sum(column: pa.ChunkedArray, row: int, decimal: str | None) -> bool:
    *near, total = _numbers(column.slice(max(row - 50, 0), min(row, 50) + 1), decimal)
    if np.isnan(total) or (np.nanmin(near, initial=0) >= 0 and total < np.nansum(near) * 0.999):
        return False
    above = np.nan_to_num(_numbers(column.slice(0, row), decimal))
    return bool(np.count_nonzero(above) > 1 and np.isclose(above.sum(), total, rtol=1e-4, atol=0))


def _numbers(column: pa.ChunkedArray, decimal: str | None) -> np.ndarray:
    try:
        return np.asarray(ColumnReader(name="", kind="number", decimal=decimal).read(column))
    except InputError:
        return np.full(len(column), np.nan)
