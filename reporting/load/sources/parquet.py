from collections.abc import Collection, Iterator
from pathlib import Path

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from reporting.config.schema import Data
from reporting.load.sources.table import BATCH_ROWS, SourceTable


class Parquet(SourceTable):
    def __init__(self, path: Path, data: Data, wanted: Collection[str]) -> None:
        self.file = ParquetFile(path, pre_buffer=False)
        super().__init__(path.name, self.file.schema_arrow.names)

    def read(self, columns: list[int]) -> list[pa.ChunkedArray]:
        names = [self.names[column] for column in columns]
        return self.file.read(names).select(names).columns

    def batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        if not self.file.metadata.num_rows:
            yield self.read(columns)
            return
        names = [self.names[column] for column in columns]
        for batch in self.file.iter_batches(BATCH_ROWS, columns=names):
            yield pa.Table.from_batches([batch]).select(names).columns
