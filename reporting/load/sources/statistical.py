"""SAS, SPSS and Stata files, with their value labels."""

from collections.abc import Callable, Collection, Iterator
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyreadstat

from reporting.config.schema import Data
from reporting.load.files import label_catalogues
from reporting.load.sources.table import BATCH_ROWS, SourceTable, arrow_column

_READERS: dict[str, Callable[..., Any]] = {
    ".sas7bdat": pyreadstat.read_sas7bdat,
    ".xpt": pyreadstat.read_xport,
    ".sav": pyreadstat.read_sav,
    ".zsav": pyreadstat.read_sav,
    ".dta": pyreadstat.read_dta,
}


class Statistical(SourceTable):
    def __init__(self, path: Path, data: Data, wanted: Collection[str]) -> None:
        self.path, self.encoding = path, data.encoding
        _, meta = self._read(metadataonly=True)
        super().__init__(path.name, meta.column_names)
        formats = meta.value_labels
        for catalogue in label_catalogues(path):
            formats = pyreadstat.read_sas7bcat(str(catalogue))[1].value_labels
        for column, label_set in meta.variable_to_label.items():
            if formats.get(label_set):
                self.value_labels[self.names.index(column)] = formats[label_set]

    def read(self, columns: list[int], **rows: int) -> list[pa.ChunkedArray]:
        names = [self.names[column] for column in columns]
        frame, _ = self._read(usecols=names, **rows)
        return [arrow_column(frame[name]) for name in names]

    def batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        for start in count(0, BATCH_ROWS):
            piece = self.read(columns, row_offset=start, row_limit=BATCH_ROWS)
            yield piece
            if len(piece[0]) < BATCH_ROWS:
                return

    def _read(self, **options: Any) -> Any:
        encoding = {"encoding": self.encoding} if self.encoding else {}
        return _READERS[self.path.suffix.lower()](str(self.path), **encoding, **options)
