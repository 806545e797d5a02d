"""What every source offers: column names, and the columns themselves as Arrow arrays."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from reporting.config.names import fold, suggestion
from reporting.errors import InputError, ReportError
from reporting.load.notice import Notice

if TYPE_CHECKING:
    import pyarrow as pa

BATCH_ROWS = 200_000


class SourceTable(ABC):
    laid_out_by_hand = False  # Such tables may hold empty rows and totals.
    decimal: str | None = "."  # None where nothing in the file shows it.
    other_headers: Sequence[Sequence[str]] = ()

    def __init__(self, name: str, names: list[str]) -> None:
        self.name = name
        self.names = names
        self.notices: list[Notice] = []
        self.value_labels: dict[int, dict[Any, str]] = {}
        self.categories: dict[int, tuple[str, ...]] = {}  # Columns stored as categories, with any order that they have.

    @abstractmethod
    def batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        """The columns in pieces of a bounded size. At least one piece comes, even if it is empty."""

    def read(self, columns: list[int]) -> list[pa.ChunkedArray]:
        return [joined(list(pieces)) for pieces in zip(*self.batches(columns), strict=True)]

    def place(self, column: int, text: str) -> str:
        """Where a cell with this text stands, for a message."""
        return self.name

    @cached_property
    def _positions(self) -> list[tuple[Any, dict[str, list[int]]]]:
        lookups = []
        for key in (fold, _letters):
            for header in (self.names, *self.other_headers):
                positions: dict[str, list[int]] = {}
                for position, name in enumerate(header):
                    positions.setdefault(key(name), []).append(position)
                lookups.append((key, positions))
        return lookups

    def find(self, name: str) -> int | None:
        found = next((positions[key(name)] for key, positions in self._positions if key(name) in positions), [])
        exact = [position for position in found if self.names[position].strip() == name]
        if len(found) > 1 and len(exact) != 1:
            places = " and ".join(str(position + 1) for position in found)
            raise InputError(f"{self.name} has more than one column named '{name}' (columns {places}). Rename one.")
        return (exact or found)[0] if found else None

    def position(self, name: str, derived: Sequence[str] = ()) -> int:
        found = self.find(name)
        if found is None:
            choices = [*filter(None, map(str.strip, self.names)), *derived]
            raise InputError(f"{self.name} has no column '{name}'. {suggestion(name, choices)}")
        return found


def _letters(name: str) -> str:
    return re.sub(r"[\s_]", "", fold(name))


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Readers raise errors of many types for a damaged file; the user needs one."""
    try:
        yield
    except (ReportError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"cannot read {name}: {str(error).partition(chr(10))[0][:200]}") from error


def arrow_column(values: Any) -> pa.ChunkedArray:
    """Python values as one typed column, or as text where their types are mixed."""
    import pyarrow as pa

    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        array = pa.array([None if value is None else str(value) for value in values], pa.string())
    return array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])


def is_number_type(kind: pa.DataType) -> bool:
    import pyarrow as pa

    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def joined(pieces: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    import pyarrow as pa

    types = {piece.type for piece in pieces if piece.null_count < len(piece)} or {pieces[0].type}
    numeric = all(map(is_number_type, types))
    common = types.pop() if len(types) == 1 else pa.float64() if numeric else pa.string()
    cast = [
        p.cast(common, safe=False) if p.null_count < len(p) else pa.chunked_array([pa.nulls(len(p), common)])
        for p in pieces
    ]
    return pa.chunked_array([chunk for piece in cast for chunk in piece.chunks], common)
