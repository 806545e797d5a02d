"""What text files and worksheets share: a header that had to be found, and that may come again further down."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING

from reporting.core.notice import Notice
from reporting.load.sources.layout import Layout
from reporting.load.sources.table import SourceTable, joined_batches

if TYPE_CHECKING:
    import pyarrow as pa


class HandMade(SourceTable):
    """A repeated header comes as an empty row."""

    laid_out_by_hand = True

    def __init__(self, name: str, layout: Layout) -> None:
        super().__init__(name, layout.names)
        self.layout = layout
        self.other_headers = layout.other_headers
        self.header_in_doubt = layout.in_doubt
        self.has_rows = layout.has_rows
        self.notices += layout.notices

    @abstractmethod
    def _cell_batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]: ...

    def _cells(self, columns: list[int]) -> list[pa.ChunkedArray]:
        return joined_batches(self._cell_batches(columns))

    def read(self, columns: list[int]) -> list[pa.ChunkedArray]:
        cells = self._cells(columns)
        if self._like_header(cells, columns) is None:
            return cells
        # Only the whole row can tell a header from a case whose values are spelled like their columns.
        every = list(range(len(self.names)))
        headers = self._headers(cells if columns == every else self._cells(every), every)
        if headers is not None:
            notice = Notice("header_row", self.name, int(headers.to_numpy().sum()))
            self.notices += [] if notice in self.notices else [notice]
        return _emptied(cells, headers)

    def batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        every = list(range(len(self.names)))
        for cells in self._cell_batches(every):
            yield _emptied([cells[column] for column in columns], self._headers(cells, every))

    def _headers(self, cells: list[pa.ChunkedArray], columns: list[int]) -> pa.ChunkedArray | None:
        import pyarrow.compute as pc

        matches = self._like_header(cells, columns)
        if matches is None or len(matches) < 2:
            return None
        whole = reduce(pc.and_, matches)
        # Where every name is also a value in other rows, a row of them all is one more case.
        are_values = all(pc.sum(match).as_py() > pc.sum(whole).as_py() for match in matches)
        return None if are_values else whole

    def _like_header(self, cells: list[pa.ChunkedArray], columns: list[int]) -> list[pa.ChunkedArray] | None:
        """For each named column, the rows that hold its name. None if no row holds them all."""
        import pyarrow as pa
        import pyarrow.compute as pc

        matches = []
        for values, column in zip(cells, columns, strict=True):
            name = self.layout.written_names[column]
            if not name.strip():
                continue
            # Joined files keep their byte-order marks.
            forms = pa.array([name, name.strip(), f"\ufeff{name}", f'\ufeff"{name}"'])
            if not pa.types.is_string(values.type) and not name.isdigit():
                return None
            matches.append(pc.is_in(values.cast(pa.string()), forms))
            if not pc.any(reduce(pc.and_, matches)).as_py():
                return None
        return matches


def _emptied(cells: list[pa.ChunkedArray], rows: pa.ChunkedArray | None) -> list[pa.ChunkedArray]:
    import pyarrow.compute as pc

    return cells if rows is None else [pc.if_else(rows, None, column) for column in cells]
