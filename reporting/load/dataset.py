"""The needed columns of a source, typed, derived and filtered: whole, or as a stream."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reporting.config.schema import Data, Predictor
from reporting.core.errors import InputError
from reporting.core.names import fold, spelling
from reporting.core.notice import Notice
from reporting.load.checks import NO_CHECKS, SourceChecks
from reporting.load.columns import Kind
from reporting.load.derivation import Derivation
from reporting.load.furniture import furniture
from reporting.load.identifiers import RAW, identifier_positions, repeated_codes
from reporting.load.needs import Needs
from reporting.load.sample import Sample
from reporting.load.sources.table import SourceTable, reading
from reporting.load.syntax import source_columns_of
from reporting.load.typing_plan import TypingPlan

COPIES = "\0copies"  # The column that numbers the cases, where no column of the data can serve as the cluster.
FILE = "\0file"  # The column that tells which file a row came from.
OUT_OF_SCOPE = "\0out of scope"  # In a stream, marks the rows that a model's scope rules out.


@dataclass(frozen=True)
class Undecided:
    """The rows for which `where` is neither true nor false."""

    condition: str
    frame: pd.DataFrame
    columns: tuple[str, ...]  # Those whose blanks make it so.


@dataclass(frozen=True)
class Candidates:
    """The columns that were read in case they should serve as predictors."""

    names: tuple[str, ...] = ()
    unreadable: dict[str, str] = field(default_factory=dict)  # With the reader's message, which may quote a cell.
    banded: frozenset[str] = frozenset()  # Read as levels, since they hold values such as 3+ among numbers.
    with_strays: frozenset[str] = frozenset()  # Read as numbers, with their few other cells taken as blank.

    @property
    def irregular(self) -> set[str]:
        """Those that a config cannot name without saying how to read them."""
        return {*self.unreadable, *self.banded, *self.with_strays}

    def options_for(self, name: str) -> Predictor:
        return Predictor(
            type="categorical" if name in self.banded else None, strays="blank" if name in self.with_strays else None
        )


@dataclass(kw_only=True)
class Dataset:
    """Columns go by their folded names throughout."""

    frame: pd.DataFrame
    files: list[str]
    rows_read: int
    left_out: dict[str, int] = field(default_factory=dict)  # Rows, by reason.
    notices: list[Notice]
    source_kinds: dict[str, Kind]
    code_labels: dict[str, dict[str, str]]
    level_orders: dict[str, tuple[str, ...]]
    absent: set[str]  # Optional columns that no file has. They are all blank.
    undecided: Undecided | None = None
    is_segment: bool = False
    dates_read: pd.DataFrame  # The columns of dates, before any row was left out.
    fresh_until: date | None = None  # The `fresh` check holds for reports up to this date.
    candidates: Candidates = field(default_factory=Candidates)
    identifiers: tuple[str, ...] = ()  # The columns that name a customer or an account, and repeat.
    found_cluster: str | None = None  # The one taken as the cluster, where the config names none.

    def without_columns(self, names: set[str]) -> "Dataset":
        """With nothing left that tells of them. The names are folded."""
        return replace(
            self,
            frame=self.frame.drop(columns=list(names), errors="ignore"),
            notices=[notice for notice in self.notices if fold(notice.subject) not in names],
            source_kinds={name: kind for name, kind in self.source_kinds.items() if name not in names},
        )

    def copy(self) -> "Dataset":
        return replace(self, left_out=dict(self.left_out), notices=list(self.notices))

    def segment(self, rows: np.ndarray) -> "Dataset":
        frame = self.frame.take(rows).reset_index(drop=True)
        return replace(self, frame=frame, rows_read=len(frame), left_out={}, undecided=None, is_segment=True)

    def leave_out(self, sample: Sample, rows: np.ndarray, reason: str) -> Sample:
        """The sample without these rows, which go into the account."""
        self.count_out(rows, reason)
        return sample.without(rows)

    def count_out(self, rows: np.ndarray, reason: str) -> None:
        if rows.any():
            self.left_out[reason] = self.left_out.get(reason, 0) + int(rows.sum())

    def content_hash(self) -> str:
        rows = pd.util.hash_pandas_object(self.frame, index=False).to_numpy()
        return hashlib.sha256(rows.tobytes() + repr((self.rows_read, *self.frame.columns)).encode()).hexdigest()


def read_dataset(tables: list[SourceTable], needs: Needs, data: Data, checks: SourceChecks = NO_CHECKS) -> Dataset:
    plan = TypingPlan(tables, needs, data)
    notices: list[Notice] = []
    unasked = identifier_positions(tables)
    raw = [
        _cases_of(table, positions | checks.positions_in(table) | more, notices)
        for table, positions, more in zip(tables, plan.positions, unasked, strict=True)
    ]
    sizes = [size for _, size in raw]
    if not sum(sizes):
        raise InputError(f"{tables[0].name} has no rows of data.", ("data",)).for_publication()
    identifiers = {
        name.removeprefix(RAW): codes
        for name in unasked[0]
        if (codes := repeated_codes([pieces.pop(name) for pieces, _ in raw])) is not None
    }
    columns = plan.typed([pieces for pieces, _ in raw], sizes)
    derivation = Derivation(needs, columns, plan.kinds)
    derivation.derive(whole=True)
    fresh_until = checks.enforce([pieces for pieces, _ in raw], columns, sum(sizes))
    absent = set(plan.readers).difference(*plan.positions)
    absent |= {fold(name) for name in needs.derive if source_columns_of(name, needs.derive) & absent}
    scope = needs.usable_scope(absent)
    derivation.check_filters(scope)
    wanted, undecided = derivation.verdicts(needs.where)
    if not wanted.any():
        raise InputError(f"`where` leaves none of the {sum(sizes):,} rows.", ("where",)).for_publication()
    in_scope, scope_is_blank = derivation.verdicts(scope)
    keep = wanted & in_scope
    if not keep.any():
        raise InputError(
            f"none of the {wanted.sum():,} rows is in the model's scope: {' and '.join(needs.scope)}. "
            "To take them all the same, set `scope: all` beside `model`.",
            ("data",),
        )
    left_out = {
        "where": ~wanted & ~undecided,
        "where_blank": undecided,
        "scope": wanted & ~in_scope & ~scope_is_blank,
        "scope_blank": wanted & scope_is_blank,
    }
    notices += [notice for reader in plan.readers.values() for notice in reader.notices] + derivation.notices(keep)
    frame = pd.DataFrame({name: columns[name] for name in needs.columns}, copy=False)
    frame = frame.assign(**{fold(name): codes for name, codes in identifiers.items() if fold(name) not in frame})
    if len(tables) > 1:
        frame[FILE] = np.repeat(np.arange(len(tables), dtype=np.int32), sizes)
    pa.default_memory_pool().release_unused()
    return Dataset(
        frame=frame if keep.all() else frame[keep].reset_index(drop=True),
        dates_read=frame.select_dtypes("datetime"),
        files=[table.name for table in tables],
        rows_read=sum(sizes),
        left_out={reason: int(rows.sum()) for reason, rows in left_out.items() if rows.any()},
        notices=notices,
        source_kinds=plan.kinds,
        code_labels={
            name: {spelling(str(code)): label for code, label in reader.value_labels.items()}
            for name, reader in plan.readers.items()
        },
        level_orders={name: tables[0].categories.get(position, ()) for name, position in plan.positions[0].items()},
        absent=absent,
        identifiers=tuple(identifiers),
        fresh_until=fresh_until,
        undecided=(
            Undecided(needs.where, frame[undecided], derivation.blank_columns(needs.where, undecided))
            if needs.where and undecided.any()
            else None
        ),
    )


def stream(tables: list[SourceTable], needs: Needs, data: Data) -> Iterator[tuple[pa.Table, pd.DataFrame, np.ndarray]]:
    """Batches of every raw column, with the needed ones typed, and a mark on the rows that are not cases."""
    for table in tables:
        plan = TypingPlan([table], needs, data)
        with reading(table.name):
            batches = table.batches(list(range(len(table.names))))
            following = next(batches, None)
        while (raw := following) is not None:
            with reading(table.name):
                following = next(batches, None)
            not_cases = _not_cases(table, raw, [], at_end=following is None)
            needed = {name: raw[position] for name, position in plan.positions[0].items()}
            if not_cases.any():
                needed = {name: pc.if_else(not_cases, None, column) for name, column in needed.items()}
            columns = plan.typed([needed], [len(not_cases)])
            derivation = Derivation(needs, columns, plan.kinds)
            derivation.derive(whole=False)
            in_scope, _ = derivation.verdicts(needs.usable_scope(set(plan.readers) - set(plan.positions[0])))
            columns[OUT_OF_SCOPE] = ~in_scope
            yield pa.table(raw, names=table.names), pd.DataFrame(columns, copy=False), not_cases


def _cases_of(
    table: SourceTable, positions: dict[str, int], notices: list[Notice]
) -> tuple[dict[str, pa.ChunkedArray], int]:
    # The first column is where a totals row has its label, and where an otherwise blank case has its number.
    read = sorted({0, *positions.values()} if table.laid_out_by_hand or not positions else set(positions.values()))
    with reading(table.name):
        columns = table.read(read)
    notices += table.notices
    not_cases = _not_cases(table, columns, notices, at_end=True)
    if not_cases.any():
        columns = [column.filter(~not_cases) for column in columns]
    return {name: columns[read.index(position)] for name, position in positions.items()}, len(columns[0])


def _not_cases(
    table: SourceTable, columns: list[pa.ChunkedArray], notices: list[Notice], *, at_end: bool
) -> np.ndarray:
    marks = np.zeros(len(columns[0]), dtype=bool)
    if table.laid_out_by_hand:
        found = furniture(columns, table.decimal, at_end=at_end)
        marks[np.concatenate(found)] = True
        if len(found.totals):
            notices.append(Notice("totals_row", table.name, len(found.totals)))
    return marks
