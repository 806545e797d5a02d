"""Writes scored batches as CSV or Parquet."""

from collections.abc import Iterator
from itertools import chain
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv, parquet

from reporting.errors import InputError

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_HARMLESS = r"^\s*[+-][$€£ ]*[0-9.,' ]*([eE][+-]?[0-9]+)?[%€ ]*$"  # A signed number, or a bare dash.


def write_scores(batches: Iterator[pa.Table], file: IO[bytes], *, as_parquet: bool) -> int:
    """Gives the number of rows."""
    batches = map(_storable if as_parquet else _as_inert_text, batches)
    first, rows = next(batches), 0
    with (parquet.ParquetWriter if as_parquet else csv.CSVWriter)(file, first.schema) as writer:
        for batch in chain([first], batches):
            try:
                writer.write_table(batch if batch.schema == first.schema else batch.cast(first.schema))
            except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
                raise InputError(
                    "a column changes type part-way through the data, which Parquet cannot hold. Write CSV."
                ) from None
            rows += len(batch)
    return rows


def _storable(batch: pa.Table) -> pa.Table:
    """A column that is empty in the first batch has no type yet, and text can hold whatever comes."""
    return batch.cast(
        pa.schema([field.with_type(pa.string()) if pa.types.is_null(field.type) else field for field in batch.schema])
    )


def _as_inert_text(batch: pa.Table) -> pa.Table:
    try:
        columns = [
            column
            if pa.types.is_floating(column.type) and name in ("probability", "points")
            else _inert(column.cast(pa.string()))
            for name, column in zip(batch.column_names, batch.columns, strict=True)
        ]
    except pa.ArrowException:
        raise InputError("the data have a column that CSV cannot hold, such as a list. Write Parquet.") from None
    return pa.table(columns, names=_inert(pa.array(batch.column_names)).to_pylist())


def _inert(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """A leading apostrophe stops a spreadsheet from running the cell."""
    risky = pc.match_substring_regex(text, _FORMULA)
    if not pc.any(risky).as_py():
        return text
    risky = pc.and_not(risky, pc.match_substring_regex(text, _HARMLESS))
    return pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)
