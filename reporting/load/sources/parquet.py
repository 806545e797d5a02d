from collections.abc import Collection, Iterator
from pathlib import Path

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from reporting.config.schema import Data
from reporting.core.names import fold
from reporting.load.files import partition_of
from reporting.load.sources.table import BATCH_ROWS, SourceTable
from reporting.load.stored_types import plain


class Parquet(SourceTable):
    """Folders such as zone=east above the file give it further columns."""

    def __init__(self, path: Path, data: Data, wanted: Collection[str]) -> None:
        self.path = path
        with self._opened() as file:
            stored = file.schema_arrow.names
            self.has_rows = file.metadata.num_rows > 0
        self.partition = {key: value for key, value in partition_of(path).items() if fold(key) not in map(fold, stored)}
        super().__init__(path.name, [*stored, *self.partition])

    def read(self, columns: list[int]) -> list[pa.ChunkedArray]:
        with self._opened() as file:
            return self._columns(file.read(self._stored(columns)), columns)

    def batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        if not self.has_rows:
            yield self.read(columns)
            return
        with self._opened() as file:
            for batch in file.iter_batches(BATCH_ROWS, columns=self._stored(columns)):
                yield self._columns(pa.Table.from_batches([batch]), columns)

    def _opened(self) -> ParquetFile:
        # In nanoseconds, Spark's times wrap round after 2262, and 9999-12-31 is a common date for "never".
        return ParquetFile(self.path, pre_buffer=False, coerce_int96_timestamp_unit="us", arrow_extensions_enabled=True)

    def _stored(self, columns: list[int]) -> list[str]:
        return [self.names[column] for column in columns if self.names[column] not in self.partition]

    def _columns(self, stored: pa.Table, columns: list[int]) -> list[pa.ChunkedArray]:
        return [
            pa.chunked_array([pa.repeat(pa.scalar(self.partition[name], pa.string()), len(stored))])
            if name in self.partition
            else plain(stored[name])
            for name in (self.names[column] for column in columns)
        ]
