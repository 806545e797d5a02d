"""Tells a file of scores, from this release or an earlier one, from any other file."""

import re
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from reporting.core.output_file import opening_of

_ADDED = r'"probability","points",("grade",)?("decision",)?("reason_\d+",)+"notes"'
# Every name is quoted. Excel and pandas drop the quotes, so a copy that someone has worked on is theirs.
_HEADER = re.compile(rf'((?:"[^"]*")+,)*{_ADDED}\r?\n')


def holds_scores(path: Path) -> bool:
    try:
        schema = parquet.read_schema(path)
    except (pa.ArrowException, OSError):
        return bool(_HEADER.match(opening_of(path)))
    names = ",".join(f'"{name}"' for name in schema.names)
    return schema.pandas_metadata is None and bool(re.search(f"{_ADDED}$", names))
