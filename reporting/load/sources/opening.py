"""Opens a source with the reader that its ending or first bytes call for."""

import pkgutil
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from reporting.config.reading import Config
from reporting.config.schema import Data
from reporting.core.errors import InputError, Problems
from reporting.load.files import file_hash, is_parquet, partition_of, source_files, unpacked
from reporting.load.sources.table import SourceTable, reading

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Each reader is "module:class" in this package. Other endings are told by their first bytes.
_BY_ENDING = {
    ".sas7bdat": "statistical:Statistical",
    ".xpt": "statistical:Statistical",
    ".sav": "statistical:Statistical",
    ".zsav": "statistical:Statistical",
    ".dta": "statistical:Statistical",
}


@contextmanager
def opened(config: Config, key: tuple[str, ...], wanted: Collection[str]) -> Iterator[list[SourceTable]]:
    """One table for each file of the source under this config key."""
    data = config.sources()[key]
    problems = Problems()
    tables: list[SourceTable] = []
    with TemporaryDirectory(prefix="oddsreport-") as scratch:
        with problems.gathered(*key):
            if data.url:
                from reporting.load.sources.database import Query

                url = config.filled(data.url, (*key, "url"))
                tables = [Query(url, data.query or "", config.tree.folder((*key, "url")), config.as_of)]
            elif data.path:
                tables = _file_tables(source_files(config, data, key), data, wanted, Path(scratch))
            for table in tables:
                if data.columns and not table.laid_out_by_hand:
                    raise InputError(
                        f"`columns` is for text or a worksheet with no header, but {table.name} has names."
                    )
        problems.raise_any()
        yield tables


def _file_tables(files: dict[str, Path], data: Data, wanted: Collection[str], scratch: Path) -> list[SourceTable]:
    tables = []
    contents = {}
    for number, (name, path) in enumerate(files.items()):
        with reading(name):
            if path.suffix.lower() in (".gz", ".zip"):
                (folder := scratch / str(number)).mkdir()
                path = unpacked(path, folder)
            table = pkgutil.resolve_name(f"{__package__}.{_reader(path, data)}")(path, data, wanted)
        table.name = name
        tables.append(table)
        if table.has_rows:
            contents[name] = path
        # Spark and Hive leave empty parts in a sound table.
        elif len(files) > 1 and not (re.match(r"part-|\d{6}_\d", path.name) and is_parquet(path)):
            raise InputError(
                f"{name} has no rows of data. Extract it again, or remove it if none are due."
            ).for_publication()
    _refuse_copies(contents)
    return tables


def _reader(path: Path, data: Data) -> str:
    """Named, not imported, so that a run pays only for the reader that it uses."""
    ending = path.suffix.lower()
    with path.open("rb") as file:
        start = file.read(16)
    if not start:
        raise InputError(f"{path.name} is empty.").for_publication()
    if start.startswith(b"SQLite format 3"):
        raise InputError(f"for SQLite, write `data: {{url: sqlite:///{data.path}, query: select ...}}`.")
    if ending in _BY_ENDING:
        return _BY_ENDING[ending]
    if is_parquet(path):
        return "parquet:Parquet"
    # Many systems give text the ending .xls, so that Excel opens it.
    return "excel:Workbook" if start.startswith(_WORKBOOK_STARTS) else "text:text_table"


def _refuse_copies(files: dict[str, Path]) -> None:
    alike = defaultdict(list)
    for name, path in files.items():
        partition = partition_of(path) if is_parquet(path) else {}
        alike[path.stat().st_size, *partition.items()].append(name)
    for names in alike.values():
        first_with: dict[str, str] = {}
        for name in names if len(names) > 1 else ():
            if (first := first_with.setdefault(file_hash(files[name]), name)) != name:
                raise InputError(
                    f"{name} is an exact copy of {first}, so its rows would count twice. Remove one."
                ).for_publication()
