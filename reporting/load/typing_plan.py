"""Where each needed column is in each file, and the reader that types it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from reporting.config.schema import Data
from reporting.core.errors import InputError, Problems
from reporting.core.threads import each_checked
from reporting.load.columns import ColumnReader, Kind, Values
from reporting.load.needs import Need, Needs, positions_in
from reporting.load.sources.table import SourceTable
from reporting.load.stored_types import joined


class TypingPlan:
    def __init__(self, tables: list[SourceTable], needs: Needs, data: Data) -> None:
        problems = Problems()
        self.tables = tables
        self.wanted = needs.in_source(problems)
        self.positions = [positions_in(table, self.wanted, needs, problems) for table in tables]
        problems.raise_any()
        self.readers = {name: self._reader(name, need, needs, data) for name, need in self.wanted.items()}

    @property
    def kinds(self) -> dict[str, Kind]:
        return {name: reader.kind or "text" for name, reader in self.readers.items()}

    def typed(self, raw: list[dict[str, pa.ChunkedArray]], sizes: list[int]) -> dict[str, Values]:
        """Takes each file's columns, and empties them as it goes, so that text and numbers are not both held whole."""

        def read(name: str) -> Values:
            pieces = [own.pop(name, None) for own in raw]
            pieces = [pa.chunked_array([pa.nulls(n)]) if p is None else p for p, n in zip(pieces, sizes, strict=True)]
            try:
                return self.readers[name].read(joined(self._with_own_marks(name, self._with_own_labels(name, pieces))))
            except InputError as error:
                raise InputError(str(error), self.wanted[name].key) from None

        return dict(zip(self.readers, each_checked(read, list(self.readers)), strict=True))

    def _with_own_labels(self, name: str, pieces: list[pa.ChunkedArray]) -> list[pa.ChunkedArray]:
        """Where files give one code different labels, each one's codes are read by its own."""
        reader = self.readers[name]
        places = zip(self.tables, self.positions, strict=True)
        labels = [table.value_labels.get(positions.get(name, -1), {}) for table, positions in places]
        if all(own.keys() <= reader.value_labels.keys() for own in labels):
            return pieces
        readers = [replace(reader, value_labels=reader.value_labels | own, notices=[]) for own in labels]
        if not any(
            one.is_labelled(piece) for one, piece in zip(readers, pieces, strict=True) if piece.null_count < len(piece)
        ):
            reader.notices += dict.fromkeys(notice for one in readers for notice in one.notices)
            return pieces
        reader.kind = "text"
        levels = [replace(one, kind="text").read(piece) for one, piece in zip(readers, pieces, strict=True)]
        return [pa.chunked_array([pa.array(own).cast(pa.string())]) for own in levels]

    def _with_own_marks(self, name: str, pieces: list[pa.ChunkedArray]) -> list[pa.ChunkedArray]:
        """Where files differ in their decimal mark, each one's numbers are read by its own."""
        reader = self.readers[name]
        if reader.decimal_is_fixed or len({table.decimal for table in self.tables}) == 1:
            return pieces
        own = [replace(reader, decimal=table.decimal, notices=[]) for table in self.tables]
        values = [one.read(piece) for one, piece in zip(own, pieces, strict=True)]
        if any(one.kind != "number" for one in own):
            return pieces
        return [pa.chunked_array([np.asarray(numbers)]) for numbers in values]

    def _reader(self, name: str, need: Need, needs: Needs, data: Data) -> ColumnReader:
        places = zip(self.tables, self.positions, strict=True)
        holders = [(table, positions[name]) for table, positions in places if name in positions]
        first, position = holders[0] if holders else (self.tables[0], -1)

        def place(text: str) -> str:
            found = ((table.place(column, text), table.name) for table, column in holders)
            return next((place for place, file in found if place != file), first.name)

        return ColumnReader(
            name=need.name,
            kind=need.kind or needs.stored_kinds.get(name),
            as_levels=need.as_levels or position in first.categories,
            missing=(*data.missing, *needs.missing),
            blanks_strays=need.blanks_strays,
            decimal=data.decimal or first.decimal,
            decimal_is_fixed=data.decimal is not None,
            date_format=data.date_format,
            day_zero=first.day_zero,
            value_labels=_agreed([table.value_labels.get(column, {}) for table, column in holders]),
            place=place,
        )


def _agreed(label_sets: list[dict[Any, str]]) -> dict[Any, str]:
    """The labels of the codes that no two files label differently."""
    merged = {code: label for labels in label_sets for code, label in labels.items()}
    return {code: label for code, label in merged.items() if all(own.get(code, label) == label for own in label_sets)}
