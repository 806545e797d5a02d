from collections.abc import Iterator

import pandas as pd
import pyarrow as pa

from reporting.load.sources.table import BATCH_ROWS, SourceTable
from reporting.load.stored_types import arrow_column


class Frame(SourceTable):
    def __init__(self, frame: pd.DataFrame) -> None:
        super().__init__("the data frame", [str(name) for name in frame.columns])
        self.frame = frame
        for position, dtype in enumerate(frame.dtypes):
            if isinstance(dtype, pd.CategoricalDtype):
                self.categories[position] = tuple(map(str, dtype.categories)) if dtype.ordered else ()

    def read(self, columns: list[int]) -> list[pa.ChunkedArray]:
        return [arrow_column(_plain(self.frame.iloc[:, column])) for column in columns]

    def batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        whole = self.read(columns)
        for start in range(0, len(self.frame) or 1, BATCH_ROWS):
            yield [column.slice(start, BATCH_ROWS) for column in whole]


def _plain(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.rename_categories(str)
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    return column.astype("str") if isinstance(column.dtype, pd.IntervalDtype) else column
