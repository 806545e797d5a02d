"""Columns that name a customer or an account. They are read unasked, to tell whether cases repeat."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reporting.load.sources.table import SourceTable

_PEOPLE = "account|acct|applicant|borrower|client|cust|customer|household|member|patient|person|subject|user"
_PRODUCTS = "app|application|card|contract|loan|policy"  # By itself, such a word is as likely to head an amount.
_NAMES_A_CASE = re.compile(
    rf"(?i)(.*[\W_])?({_PEOPLE}|{_PRODUCTS})[\W_]?(id|key|name|nbr|no|nr|num|number|ref)|{_PEOPLE}|id|uuid|iban|ssn"
)
_MOST_READ = 4
REPEATED = 0.2  # The share of rows, from which repeats matter.
LARGEST_SHARE = 0.05  # A value that more rows have is a count or a category, whatever its column is called.
RAW = "\0identifier "  # Heads the name of one as it was read.


def is_named_for_a_case(name: str) -> bool:
    return bool(_NAMES_A_CASE.fullmatch(name.strip()))


def identifier_positions(tables: Sequence[SourceTable]) -> list[dict[str, int]]:
    """For each table, the places of those that they all have."""
    named = [name.strip() for name in tables[0].names if is_named_for_a_case(name)]
    shared = [name for name in named if all(table.names.count(name) == 1 for table in tables)][:_MOST_READ]
    return [{RAW + name: table.names.index(name) for name in shared} for table in tables]


def repeated_codes(pieces: Sequence[pa.ChunkedArray]) -> np.ndarray | None:
    """A number for each value of a column that came in those pieces. None unless it is complete, and repeats."""
    if any(piece.null_count or pa.types.is_nested(piece.type) for piece in pieces):
        return None
    if len({piece.type for piece in pieces}) > 1 or pa.types.is_dictionary(pieces[0].type):
        pieces = [piece.cast(pa.string()) for piece in pieces]
    column = pa.chunked_array([chunk for piece in pieces for chunk in piece.chunks], pieces[0].type)
    distinct = pc.unique(column)
    if len(distinct) > (1 - REPEATED) * len(column) or (pa.types.is_string(column.type) and "" in distinct.to_pylist()):
        return None
    codes = pc.index_in(column, distinct).to_numpy()
    return codes.astype(float) if np.bincount(codes).max() <= LARGEST_SHARE * len(codes) else None
