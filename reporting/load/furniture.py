"""Finds the rows of a hand-made table that are not cases: empty rows, totals and repeated headers."""

from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reporting.config.names import fold
from reporting.errors import InputError
from reporting.load.columns import ColumnReader
from reporting.load.spellings import TOTAL, decimal_marks, is_blank


def furniture(
    columns: list[pa.ChunkedArray], names: list[str], decimal: str | None, *, at_end: bool
) -> dict[str, np.ndarray]:
    """Row positions, by what they are."""
    texts = [(column, name) for column, name in zip(columns, names, strict=True) if pa.types.is_string(column.type)]
    empty = _rows_where_all([(column, ["", " "]) for column in columns])
    headers = _rows_where_all([(column, [name]) for column, name in texts]) if len(texts) > 1 else empty[:0]
    found = {"empty": empty, "header": np.setdiff1d(headers, empty), "totals": empty[:0]}
    last = np.setdiff1d(np.arange(max(len(columns[0]) - len(empty) - 2, 0), len(columns[0])), empty)
    if at_end and len(last) and last[-1] >= 2 and _is_totals(columns, int(last[-1]), decimal):
        found["totals"] = last[-1:]
    return found


def _rows_where_all(tests: list[tuple[pa.ChunkedArray, list[str]]]) -> np.ndarray:
    flags = []
    for column, values in tests:
        is_text = pa.types.is_string(column.type)
        flags.append(pc.is_in(column, pa.array([*values, None])) if is_text else column.is_null())
        if not pc.any(flags[-1]).as_py():
            return np.empty(0, dtype=np.int64)
    return np.flatnonzero(reduce(pc.and_, flags).to_numpy())


def _is_totals(columns: list[pa.ChunkedArray], row: int, decimal: str | None) -> bool:
    cells = [(column, str(column[row].as_py()).strip()) for column in columns]
    cells = [(column, cell) for column, cell in cells if not is_blank(cell)]
    labels = [(column, cell) for column, cell in cells if not decimal_marks(cell)]
    for column, label in labels:
        # A level that happens to be called Total occurs more than once.
        if TOTAL.fullmatch(label) and fold(label) not in map(fold, map(str, column.slice(0, row).unique().to_pylist())):
            return True
    sums = (_is_sum(column, row, decimal) for column, cell in cells if decimal_marks(cell))
    return len(labels) <= 1 and len(cells) > len(labels) and (row > 20 or len(cells) < len(columns)) and all(sums)


def _is_sum(column: pa.ChunkedArray, row: int, decimal: str | None) -> bool:
    def numbers(part: pa.ChunkedArray) -> np.ndarray:
        return np.asarray(ColumnReader("", "number", decimal=decimal).read(part))

    try:
        total, near = numbers(column.slice(row, 1))[0], numbers(column.slice(max(row - 50, 0), min(row, 50)))
        if np.nanmin(near, initial=0) >= 0 and total < np.nansum(near) * 0.999:
            return False
        above = numbers(column.slice(0, row))
    except InputError:
        return False
    return bool(np.count_nonzero(np.nan_to_num(above)) > 1) and bool(
        np.isclose(np.nansum(above), total, rtol=1e-4, atol=0)
    )
