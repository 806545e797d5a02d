"""Values as a program stored them, brought to the few Arrow types that the rest of loading knows."""

from collections.abc import Collection
from datetime import date, datetime, time
from typing import Any
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_SPREADSHEET_ROUNDING = 1e-14  # It keeps 15 digits.
_PLAIN_PARTS = 16  # Wholes, halves and so on to sixteenths are exact at any width, and meant as they stand.


def arrow_column(values: Any) -> pa.ChunkedArray:
    """Python values as one typed column, or as text where their types are mixed."""
    try:
        array = pa.array(values, from_pandas=True)
        if pa.types.is_temporal(array.type) and getattr(values, "dtype", object) == object:  # noqa: E721
            array = _without_coercion(array, values)
    except (pa.ArrowException, OverflowError, TypeError):
        array = _spelled(values)
    return plain(array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array]))


def _without_coercion(array: pa.Array, values: Any) -> pa.Array:
    """Arrow goes by the first value: after a date it drops times of day, and takes a number for days since 1970."""
    known = [value for value, is_known in zip(values, array.is_valid().to_pylist(), strict=True) if is_known]
    kinds = set(map(type, known))
    if len(kinds) < 2:
        return array
    if not all(issubclass(kind, date) for kind in kinds):
        return _spelled(values)
    return pa.array([datetime.combine(v, time()) if type(v) is date else v for v in values], from_pandas=True)


def _spelled(values: Any) -> pa.Array:
    import pandas as pd

    return pa.array([None if pd.isna(value) is True else str(value) for value in values], pa.string())


def plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """UUIDs as text, and single bits as numbers."""
    if isinstance(column.type, pa.UuidType):
        stored = [value for chunk in column.chunks for value in chunk.storage.to_pylist()]
        return pa.chunked_array([[value and str(UUID(bytes=value)) for value in stored]], pa.string())
    if pa.types.is_binary(column.type) and set(column.unique()[:4].to_pylist()) <= {b"\0", b"\1", None}:
        return pc.equal(column, b"\1").cast(pa.int64())
    return column


def is_number_type(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def as_doubles(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Decimals and short floats go through text, as a direct cast of 0.95 can land beside the 0.95 of a config."""
    if pa.types.is_float16(column.type):
        column = pa.chunked_array([column.to_numpy().astype(str)])
    elif pa.types.is_decimal(column.type) or pa.types.is_float32(column.type):
        column = column.cast(pa.string())
    return column.cast(pa.float64(), safe=False)


def unwidened(numbers: np.ndarray) -> np.ndarray:
    """A short float that was saved as a long one holds 9.9 as 9.8999996185, which is below any cut at 9.9."""
    with np.errstate(over="ignore", invalid="ignore"):
        short = numbers.astype(np.float32)
        is_short = np.abs(short - numbers) <= _SPREADSHEET_ROUNDING * np.abs(numbers)
        rows = np.flatnonzero(is_short & (np.floor(short * _PLAIN_PARTS) != short * _PLAIN_PARTS))
    if not len(rows):
        return numbers
    numbers = numbers.copy()
    numbers[rows] = as_doubles(pa.chunked_array([short[rows]])).to_numpy()
    return numbers


def common_type(types: Collection[pa.DataType]) -> pa.DataType:
    """A type that can hold the values of all."""
    known = {kind for kind in types if not pa.types.is_null(kind)}
    if len(known) < 2:
        return known.pop() if known else pa.null()
    if all(map(pa.types.is_decimal, known)):
        scale = max(kind.scale for kind in known)
        precision = max(kind.precision - kind.scale for kind in known) + scale
        return pa.decimal128(precision, scale) if precision <= 38 else pa.string()
    if all(map(pa.types.is_integer, known)) and pa.uint64() not in known:
        return pa.int64()
    if all(map(is_number_type, known)):
        return pa.float64()
    if all(pa.types.is_date(kind) or (pa.types.is_timestamp(kind) and not kind.tz) for kind in known):
        return pa.timestamp("us")
    return pa.string()


def cast_to(column: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    if column.type == kind:
        return column
    if column.null_count == len(column):
        return pa.chunked_array([pa.nulls(len(column), kind)])
    return as_doubles(column) if pa.types.is_float64(kind) else column.cast(kind, safe=False)


def joined(pieces: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    common = common_type({piece.type for piece in pieces if piece.null_count < len(piece)} or {pieces[0].type})
    return pa.chunked_array([chunk for piece in pieces for chunk in cast_to(piece, common).chunks], common)
