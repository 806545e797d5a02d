"""Reads the needed columns of a source, types them, and applies `derive` and `where`."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reporting.config.names import fold, spelling
from reporting.config.schema import Data
from reporting.errors import InputError, Problems
from reporting.load.columns import ColumnReader, Kind, Values
from reporting.load.furniture import furniture
from reporting.load.needs import Need, Needs, naming_expression, positions_in
from reporting.load.notice import Notice
from reporting.load.sources.table import Table, joined, reading

FILE = "\0file"  # The column that tells which file a row came from.


@dataclass
class Dataset:
    frame: pd.DataFrame  # Its columns have folded names.
    source_kinds: dict[str, Kind]
    files: list[str]
    rows_read: int
    left_out: dict[str, int] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    code_labels: dict[str, dict[str, str]] = field(default_factory=dict)
    is_segment: bool = False

    def copy(self) -> "Dataset":
        return replace(self, left_out=dict(self.left_out))

    def segment(self, rows: np.ndarray) -> "Dataset":
        frame = self.frame.take(rows).reset_index(drop=True)
        return replace(self, frame=frame, rows_read=len(frame), left_out={}, is_segment=True)

    def leave_out(self, rows: np.ndarray, reason: str) -> None:
        if rows.any():
            self.left_out[reason] = self.left_out.get(reason, 0) + int(rows.sum())
            self.frame = self.frame[~rows].reset_index(drop=True)

    def content_hash(self) -> str:
        rows = pd.util.hash_pandas_object(self.frame, index=False).to_numpy()
        return hashlib.sha256(rows.tobytes() + repr((self.rows_read, *self.frame.columns)).encode()).hexdigest()


def read_dataset(tables: list[Table], needs: Needs, data: Data) -> Dataset:
    reader = _Reader(tables, needs, data)
    pieces: dict[str, list[pa.ChunkedArray]] = {name: [] for name in reader.columns}
    sizes: list[int] = []
    notices: list[Notice] = []
    for table, positions in zip(tables, reader.positions, strict=True):
        raw = _cases_of(table, sorted(set(positions.values())), notices)
        sizes.append(len(next(iter(raw.values()))))
        for name in pieces:
            pieces[name].append(raw[positions[name]] if name in positions else pa.chunked_array([pa.nulls(sizes[-1])]))
        del raw
    if not sum(sizes):
        raise InputError(f"{tables[0].name} has no rows of data.", ("data",))
    columns = reader.typed({name: joined(pieces.pop(name)) for name in list(pieces)})
    kinds = {name: column.kind or "text" for name, column in reader.columns.items()}
    keep = reader.derive_and_filter(columns, strict=True)
    columns = {name: columns[name] for name in needs.columns if name in columns}
    if len(tables) > 1:
        columns[FILE] = np.repeat(np.arange(len(tables), dtype=np.int32), sizes)
    notices += [notice for name in columns if name in reader.columns for notice in reader.columns[name].notices]
    labels = {
        name: {spelling(str(code)): label for code, label in column.value_labels.items()}
        for name, column in reader.columns.items()
    }
    frame = pd.DataFrame(columns, copy=False)
    dataset = Dataset(frame, kinds, [table.name for table in tables], sum(sizes), {}, notices, labels)
    dataset.leave_out(~keep, "where")
    if not keep.any():
        raise InputError(f"`where` leaves none of the {sum(sizes):,} rows.", ("where",))
    pa.default_memory_pool().release_unused()
    return dataset


def stream(tables: list[Table], needs: Needs, data: Data) -> Iterator[tuple[pa.Table, pd.DataFrame, np.ndarray]]:
    """Batches of every raw column, with the needed ones typed, and a mark on the rows that are not cases."""
    for table in tables:
        reader = _Reader([table], needs, data)
        with reading(table.name):
            batches = table.batches(list(range(len(table.names))))
            following = next(batches, None)
        while (raw := following) is not None:
            with reading(table.name):
                following = next(batches, None)
            not_cases = np.zeros(len(raw[0]), dtype=bool)
            if table.laid_out_by_hand:
                for rows in furniture(raw, table.names, table.decimal, at_end=following is None).values():
                    not_cases[rows] = True
            needed = {name: raw[position] for name, position in reader.positions[0].items()}
            if not_cases.any():
                needed = {name: pc.if_else(not_cases, None, column) for name, column in needed.items()}
            columns = reader.typed(needed)
            reader.derive_and_filter(columns, strict=False)
            yield pa.table(raw, names=table.names), pd.DataFrame(columns, copy=False), not_cases


def _cases_of(table: Table, positions: list[int], notices: list[Notice]) -> dict[int, pa.ChunkedArray]:
    # The first column is where a totals row has its label, and where an otherwise blank case has its number.
    positions = sorted({0, *positions}) if table.laid_out_by_hand or not positions else positions
    with reading(table.name):
        columns = table.read(positions)
    notices += table.notices
    if table.laid_out_by_hand:
        found = furniture(columns, [table.names[position] for position in positions], table.decimal, at_end=True)
        notices += [
            Notice(f"{kind}_row", table.name, len(found[kind])) for kind in ("totals", "header") if len(found[kind])
        ]
        if any(map(len, found.values())):
            keep = np.ones(len(columns[0]), dtype=bool)
            keep[np.concatenate(list(found.values()))] = False
            columns = [column.filter(keep) for column in columns]
    return dict(zip(positions, columns, strict=True))


class _Reader:
    def __init__(self, tables: list[Table], needs: Needs, data: Data) -> None:
        problems = Problems()
        self.tables, self.needs, self.data = tables, needs, data
        self.wanted = needs.in_source(problems)
        self.positions = [positions_in(table, self.wanted, needs, problems) for table in tables]
        problems.raise_any()
        self.columns = {name: self._column_reader(name, need) for name, need in self.wanted.items()}
        self.derived_kinds: dict[str, Kind] = {}

    def _column_reader(self, name: str, need: Need) -> ColumnReader:
        holders = [
            (table, found[name]) for table, found in zip(self.tables, self.positions, strict=True) if name in found
        ]
        marks = [self.data.decimal, *(table.decimal for table, _ in holders)]
        decimal = next(filter(None, marks), None)
        return ColumnReader(
            need.name,
            need.kind or self.needs.stored_kinds.get(name),
            need.as_levels,
            (*self.data.missing, *self.needs.missing),
            decimal or (None if any(table.laid_out_by_hand for table, _ in holders) else "."),
            self.data.decimal is not None,
            self.data.date_format,
            holders[0][0].value_labels.get(holders[0][1], {}) if holders else {},
            partial(_place, holders),
        )

    def typed(self, raw: dict[str, pa.ChunkedArray]) -> dict[str, Values]:
        """Empties `raw` as it goes, so that text and numbers are not both held whole."""
        problems, columns = Problems(), {}
        with ThreadPoolExecutor(2) as pool:
            futures = {
                name: pool.submit(lambda name: self.columns[name].read(raw.pop(name)), name) for name in list(raw)
            }
        for name, future in futures.items():
            with problems.gathered(*self.wanted[name].key):
                columns[name] = future.result()
        problems.raise_any()
        return columns

    def derive_and_filter(self, columns: dict[str, Values], *, strict: bool) -> np.ndarray:
        """Adds the derived columns, and gives the rows that `where` keeps."""
        for name, expression in self.needs.derive.items():
            with naming_expression(name):
                result = self._evaluated(expression, columns, as_condition=False, blank_on_error=True)
                if strict and result.null_count == len(result):
                    self._evaluated(expression, columns, as_condition=False)
            if pa.types.is_floating(result.type):
                result = pc.if_else(pc.is_finite(result), result, None)
            need = self.needs.columns.get(fold(name), Need(name, ()))
            kind = need.kind or ("text" if "string" in str(result.type) else None)
            reader = ColumnReader(name, kind, need.as_levels, decimal=".")
            columns[fold(name)] = reader.read(result)
            self.derived_kinds[fold(name)] = reader.kind or "text"
        if not self.needs.where:
            return np.ones(len(next(iter(columns.values()))), dtype=bool)
        with naming_expression(""):
            return self._evaluated(self.needs.where, columns, as_condition=True).fill_null(False).to_numpy()

    def _evaluated(self, expression: str, columns: dict[str, Values], **options: bool) -> pa.ChunkedArray:
        from reporting.load.expressions import columns_in, evaluated

        arrays = {"(row)": pa.nulls(len(next(iter(columns.values()))), pa.int8())}
        for name in {name.lower(): name for name in columns_in(expression)}.values():
            kind = self.derived_kinds.get(fold(name)) or self.columns[fold(name)].kind
            arrays[name] = _for_sql(columns[fold(name)], kind)
        return evaluated(expression, pa.table(arrays), **options)


def _for_sql(values: Values, kind: Kind | None) -> pa.Array:
    if isinstance(values, pd.Categorical):
        names = pd.to_numeric(values.categories, errors="coerce") if kind == "code" else values.categories
        return pa.array(names, None if kind == "code" else pa.string(), from_pandas=True).take(
            pa.array(values.codes, mask=values.codes < 0)
        )
    return pa.array(values.astype("datetime64[D]") if kind == "date" else values, from_pandas=True)


def _place(holders: list[tuple[Table, int]], text: str) -> str:
    places = ((table.place(position, text), table.name) for table, position in holders)
    return next((place for place, name in places if place != name), holders[0][0].name)
