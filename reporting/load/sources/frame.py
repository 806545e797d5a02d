from collections.abc import Iterator

import pandas as pd
import pyarrow as pa

from reporting.load.sources.table import BATCH_ROWS, Table, arrow_column


class Frame(Table):
    def __init__(self, frame: pd.DataFrame) -> None:
        super().__init__("the data frame", [str(name) for name in frame.columns])
        self.frame = frame

    def read(self, columns: list[int]) -> list[pa.ChunkedArray]:
        return [arrow_column(self.frame.iloc[:, column]) for column in columns]

    def batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        whole = self.read(columns)
        for start in range(0, len(self.frame) or 1, BATCH_ROWS):
            yield [column.slice(start, BATCH_ROWS) for column in whole]
