"""Tells a file of scores, from this release or an earlier one, from any other file."""

import re
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from reporting.core.output_file import opening_of

_ADDED = r'"probability","points",("grade",)?("decision",)?("reason_\d+",)+"notes"'
# Every name is quoted. Excel and pandas drop the quotes, so a copy that someone has worked on is theirs.
_HEADER = re.compile(rf'((?:"[^"]*")+,)*{_ADDED}\r?\n')


def are_acceptance_cases(opening: str) -> bool:
    """They end in the same columns. Once they have been scored, their own probability is renamed."""
    return opening.startswith('"tested_for",') and '"probability_input"' not in opening.partition("\n")[0]


def holds_scores(path: Path) -> bool:
    try:
        metadata = parquet.read_metadata(path)
    except (pa.ArrowException, OSError):
        header = _HEADER.match(opening_of(path))
        return bool(header and not are_acceptance_cases(header[0]))
    schema = metadata.schema.to_arrow_schema()
    is_ours = metadata.created_by.startswith("parquet-cpp-arrow") and b"pandas" not in (metadata.metadata or {})
    names = ",".join(f'"{name}"' for name in schema.names)
    return is_ours and bool(re.search(f"{_ADDED}$", names))
