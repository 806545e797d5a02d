"""Opens a source with the reader that its file name calls for."""

import pkgutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from reporting.config.reading import Config
from reporting.errors import InputError, Problems
from reporting.load.files import source_files, unpacked
from reporting.load.sources.table import SourceTable, reading

# Named, not imported, so that a run pays only for the reader that it uses. Any other ending is delimited text.
_READERS = {
    "excel:Workbook": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "parquet:Parquet": (".parquet", ".pq"),
    "statistical:Statistical": (".sas7bdat", ".xpt", ".sav", ".zsav", ".dta"),
}


@contextmanager
def opened(config: Config, key: tuple[str, ...], wanted: Collection[str]) -> Iterator[list[SourceTable]]:
    """One table for each file of the source under this config key."""
    data, problems = config.sources()[key], Problems()
    tables: list[SourceTable] = []
    with TemporaryDirectory(prefix="oddsreport-") as scratch:
        with problems.gathered(*key):
            if data.url:
                from reporting.load.sources.database import Query

                url, folder = config.filled(data.url, (*key, "url")), config.document.folder((*key, "url"))
                tables.append(Query(url, data.query or "", folder, config.as_of))
            for number, (name, path) in enumerate(source_files(config, data, key).items() if data.path else []):
                with reading(name):
                    if path.suffix.lower() in (".gz", ".zip"):
                        (folder := Path(scratch, str(number))).mkdir()
                        path = unpacked(path, folder)
                    if path.suffix.lower() in (".db", ".sqlite", ".sqlite3"):
                        raise InputError(
                            f"for SQLite, write `data: {{url: sqlite:///{data.path}, query: select ...}}`."
                        )
                    reader = next(
                        (r for r, ends in _READERS.items() if path.suffix.lower() in ends), "delimited:Delimited"
                    )
                    tables.append(pkgutil.resolve_name(f"{__package__}.{reader}")(path, data, wanted))
                    tables[-1].name = name
        problems.raise_any()
        yield tables
