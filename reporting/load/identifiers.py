"""Columns that name a customer or an account. They are read unasked, to tell whether cases repeat."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reporting.core.headings import names_a_case
from reporting.load.sources.table import SourceTable

_MOST_READ = 4
REPEATED = 0.2  # The share of rows, from which repeats matter.
LARGEST_SHARE = 0.05  # A value that more rows have is a heap.
_MOSTLY_HEAPS = 0.25  # Of the rows. Such a column is a count or a category, whatever it is called.
RAW = "\0identifier "  # Heads the name of one as it was read.


def identifier_positions(tables: Sequence[SourceTable]) -> list[dict[str, int]]:
    """For each table, the places of those that they all have."""
    named = [name.strip() for name in tables[0].names if names_a_case(name)]
    shared = [name for name in named if all(table.names.count(name) == 1 for table in tables)][:_MOST_READ]
    return [{RAW + name: table.names.index(name) for name in shared} for table in tables]


def repeated_codes(pieces: Sequence[pa.ChunkedArray]) -> np.ndarray | None:
    """A number for each value of a column that came in those pieces, and NaN for a blank. None unless it repeats."""
    if any(pa.types.is_nested(piece.type) or pa.types.is_null(piece.type) for piece in pieces):
        return None
    if len({piece.type for piece in pieces}) > 1 or pa.types.is_dictionary(pieces[0].type):
        pieces = [piece.cast(pa.string()) for piece in pieces]
    column = pa.chunked_array([chunk for piece in pieces for chunk in piece.chunks], pieces[0].type)
    distinct = pc.unique(column).drop_null()
    if len(distinct) > (1 - REPEATED) * len(column):
        return None
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        distinct = distinct.filter(pc.not_equal(pc.utf8_trim_whitespace(distinct), ""))
    codes = pc.index_in(column, distinct).cast(pa.float64()).to_numpy()
    sizes = np.bincount(codes[~np.isnan(codes)].astype(np.intp))
    return codes if len(sizes) <= (1 - REPEATED) * sizes.sum() and has_few_heaps(sizes) else None


def has_few_heaps(sizes: np.ndarray) -> bool:
    """Takes the number of rows that have each value."""
    return bool(sizes[sizes > max(LARGEST_SHARE * sizes.sum(), 1)].sum() < _MOSTLY_HEAPS * sizes.sum())


def case_numbers(column: pd.Series) -> np.ndarray:
    """From 0, for each value. A row with a blank stands alone."""
    codes = pd.factorize(column)[0]
    return np.where(codes < 0, codes.max(initial=-1) + np.cumsum(codes < 0), codes)
