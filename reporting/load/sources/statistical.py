"""SAS, SPSS and Stata files, with their value labels."""

import mmap
import re
from collections.abc import Callable, Collection, Iterator
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyreadstat

from reporting.config.schema import Data
from reporting.core.errors import InputError
from reporting.load.files import label_catalogues
from reporting.load.sources.statistical_dates import clock_of, on_clock
from reporting.load.sources.table import BATCH_ROWS, SourceTable
from reporting.load.stored_types import arrow_column

_READERS: dict[str, Callable[..., Any]] = {
    ".sas7bdat": pyreadstat.read_sas7bdat,
    ".xpt": pyreadstat.read_xport,
    ".sav": pyreadstat.read_sav,
    ".zsav": pyreadstat.read_sav,
    ".dta": pyreadstat.read_dta,
}
_CARD_BYTES = 80  # A transport file is a pack of punched cards.


class Statistical(SourceTable):
    day_zero = date(1960, 1, 1)

    def __init__(self, path: Path, data: Data, wanted: Collection[str]) -> None:
        self.path = path
        self.ending = path.suffix.lower()
        self.encoding = data.encoding
        first_row, self.meta = self._read(row_limit=1)
        super().__init__(path.name, self.meta.column_names)
        self.has_rows = len(first_row) > 0
        if self.ending == ".xpt":
            _refuse_cut_transport(path, sum(self.meta.variable_storage_width.values()))
        formats = self.meta.value_labels
        for catalogue in label_catalogues(path):
            formats = pyreadstat.read_sas7bcat(str(catalogue))[1].value_labels
        for column, label_set in self.meta.variable_to_label.items():
            if formats.get(label_set):
                self.value_labels[self.names.index(column)] = formats[label_set]

    def read(self, columns: list[int], **rows: int) -> list[pa.ChunkedArray]:
        names = [self.names[column] for column in columns]
        frame, _ = self._read(usecols=names, **rows)
        return [self._column(name, frame[name]) for name in names]

    def batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        for start in count(0, BATCH_ROWS):
            piece = self.read(columns, row_offset=start, row_limit=BATCH_ROWS)
            yield piece
            if len(piece[0]) < BATCH_ROWS:
                return

    def _column(self, name: str, values: Any) -> pa.ChunkedArray:
        storage = self.meta.readstat_variable_types[name]
        clock = clock_of(self.ending, self.meta.original_variable_types.get(name) or "")
        if clock and storage != "string":
            return pa.chunked_array([on_clock(values.to_numpy(float, na_value=float("nan")), clock)])
        # pyreadstat has widened Stata's short floats, so that 0.95 is 0.949999988.
        return arrow_column(values.astype("float32") if storage == "float" else values)

    def _read(self, **options: Any) -> Any:
        encoding = {"encoding": self.encoding} if self.encoding else {}
        # pyreadstat knows only some of the date formats.
        return _READERS[self.ending](str(self.path), disable_datetime_conversion=True, **encoding, **options)


def _refuse_cut_transport(path: Path, row_bytes: int) -> None:
    """The rows follow a header card, and spaces fill the last card. Only version 8 may state how many there are."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        start = content.find(b"HEADER RECORD*******OBS") + _CARD_BYTES
        stated = re.fullmatch(rb"OBSV8 .*! +(\d+) *", content[start - 60 : start])
        rows, spare = divmod(len(content) - start, row_bytes)
        ends_in_a_row = spare >= _CARD_BYTES or content[len(content) - spare :].strip(b" \0")
        if len(content) % _CARD_BYTES or ends_in_a_row or (stated and int(stated[1]) > rows):
            raise InputError(f"{path.name} is cut short: it ends part-way through its rows. Copy or export it again.")
