"""What every source offers: column names, and the columns themselves as Arrow arrays."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

from reporting.core.errors import InputError, Problem, ReportError
from reporting.core.names import fold, letters, suggestion
from reporting.core.notice import Notice
from reporting.load.spellings import SPREADSHEET_DAY_ZERO

if TYPE_CHECKING:
    import pyarrow as pa

BATCH_ROWS = 200_000


class SourceTable(ABC):
    laid_out_by_hand = False  # Such tables may hold empty rows and totals.
    decimal: str | None = "."  # None where nothing in the file shows it.
    other_headers: Sequence[Sequence[str]] = ()
    header_in_doubt = False  # The names may be a customer's row, and so must not be shown.
    has_rows = True
    day_zero: date = SPREADSHEET_DAY_ZERO  # For dates that are stored as plain day counts.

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
        return joined_batches(self.batches(columns))

    def place(self, column: int, text: str) -> str:
        """Where a cell with this text stands, for a message."""
        return self.name

    @cached_property
    def _positions(self) -> list[tuple[Any, dict[str, list[int]]]]:
        lookups = []
        for key in (fold, letters):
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
        if found is None and self.header_in_doubt:
            raise InputError(
                f"{self.name} has no column '{name}', and may have no header. If it has none, name its "
                f"{len(self.names)} columns with `data: {{columns: [...]}}`. If it has one, check the name, or set "
                "`header`."
            )
        if found is None:
            choices = [*filter(None, map(str.strip, self.names)), *derived]
            lack = f"{self.name} has no column '{name}'."
            raise InputError([Problem(f"{lack} {suggestion(name, choices)}", None, public=lack)])
        return found


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Readers raise errors of many types for a damaged file; the user needs one."""
    try:
        yield
    except (ReportError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"cannot read {name}: {str(error).partition(chr(10))[0][:200]}") from error


def joined_batches(batches: Iterable[list[pa.ChunkedArray]]) -> list[pa.ChunkedArray]:
    from reporting.load.stored_types import joined

    return [joined(list(pieces)) for pieces in zip(*batches, strict=True)]
