"""Writes scored batches as CSV or Parquet."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from tempfile import TemporaryFile
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv, parquet

from reporting.core.errors import InputError
from reporting.load.stored_types import cast_to, common_type

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_HARMLESS = r"^\s*[+-][$€£ ]*[0-9.,' ]*([eE][+-]?[0-9]+)?[%€ ]*$"  # A signed number, or a bare dash.


def write_scores(batches: Iterator[pa.Table], file: IO[bytes], *, as_parquet: bool) -> int:
    """Gives the number of rows."""
    return _write_parquet(batches, file) if as_parquet else _write_csv(map(_as_inert_text, batches), file)


def _write_csv(batches: Iterator[pa.Table], file: IO[bytes]) -> int:
    first = next(batches)
    rows = 0
    with csv.CSVWriter(file, first.schema) as writer:
        for batch in chain([first], batches):
            writer.write_table(batch)
            rows += len(batch)
    return rows


def _write_parquet(batches: Iterator[pa.Table], file: IO[bytes]) -> int:
    """A file has one schema, but a later batch may need a wider one, as a NUMERIC does for more digits.

    So the rows go to a draft, which is written again whenever its schema must widen.
    """
    first = next(batches)
    schema = first.schema
    rows = 0
    with ExitStack() as stack:

        def new_draft() -> tuple[IO[bytes], parquet.ParquetWriter]:
            draft = stack.enter_context(TemporaryFile())
            return draft, stack.enter_context(parquet.ParquetWriter(draft, schema))

        draft, writer = new_draft()
        for batch in chain([first], batches):
            if (wider := _widened(schema, batch)) != schema:
                writer.close()
                schema = wider
                with draft as earlier:
                    draft, writer = new_draft()
                    for written in parquet.ParquetFile(earlier).iter_batches():
                        writer.write_table(_fitted(pa.Table.from_batches([written]), schema))
            writer.write_table(_fitted(batch, schema))
            rows += len(batch)
        writer.close()
        draft.seek(0)
        shutil.copyfileobj(draft, file)
    return rows


def _widened(schema: pa.Schema, batch: pa.Table) -> pa.Schema:
    return pa.schema(
        field if column.null_count == len(column) else field.with_type(common_type({field.type, column.type}))
        for field, column in zip(schema, batch.columns, strict=True)
    )


def _fitted(batch: pa.Table, schema: pa.Schema) -> pa.Table:
    try:
        columns = [cast_to(column, kind) for column, kind in zip(batch.columns, schema.types, strict=True)]
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        raise InputError("a column changes type part-way through the data, which Parquet cannot hold.") from None
    return pa.Table.from_arrays(columns, schema=schema)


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
