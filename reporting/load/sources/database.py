"""The result of a query on any SQLAlchemy URL. Nothing is ever committed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from urllib.parse import quote

import pyarrow as pa
import sqlalchemy as sql

from reporting.config.secrets import public_url, scrubbed
from reporting.errors import InputError, ReportError
from reporting.load.sources.table import SourceTable, arrow_column

_FETCH_ROWS = 50_000


def _with_one_parameter(query: str) -> str:
    """SQLAlchemy takes any :word for a parameter, even inside quotes, and misses one before a :: cast."""
    return re.sub(r"(?<![:\w]):(?!as_of\b)(?=\w)", r"\\:", query).replace(":as_of::", "(:as_of)::")


class Query(SourceTable):
    def __init__(self, url: str, query: str, folder: Path, as_of: date) -> None:
        self.url, self.folder, self.name = url, folder, public_url(url)
        self.query = sql.text(_with_one_parameter(query.strip().rstrip(";")) + "\n")
        if "as_of" in self.query.compile().params:
            self.query = self.query.bindparams(sql.bindparam("as_of", as_of, sql.Date))
        with self._connection() as connection:
            # SQL Server allows neither WITH nor ORDER BY inside a subquery.
            self.nests = connection.dialect.name != "mssql"
            probe = sql.select(sql.text("*")).select_from(self._subquery()).where(sql.false())
            super().__init__(self.name, list(connection.execute(probe if self.nests else self.query).keys()))

    def batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        chosen: sql.Select = sql.select(*(sql.column(self.names[column]) for column in columns)).select_from(
            self._subquery()
        )
        with self._connection() as connection:
            streaming = connection.execution_options(stream_results=True, max_row_buffer=_FETCH_ROWS)
            result = streaming.execute(chosen) if self.nests else streaming.execute(self.query).columns(*columns)
            while True:
                rows = result.fetchmany(_FETCH_ROWS)
                yield [arrow_column(values) for values in (zip(*rows, strict=True) if rows else [()] * len(columns))]
                if len(rows) < _FETCH_ROWS:
                    return

    def _subquery(self) -> sql.Subquery:
        return self.query.columns().subquery("extract_rows")

    @contextmanager
    def _connection(self) -> Iterator[sql.Connection]:
        try:
            engine = sql.create_engine(self._address(), poolclass=sql.NullPool, hide_parameters=True)
        except (sql.exc.ArgumentError, ValueError):
            raise InputError("`url` is not a database URL such as postgresql://user:password@host/name.") from None
        except ImportError as error:
            raise InputError(f"the driver for {self.name} is not installed: pip install {error.name}.") from None
        connected = False
        try:
            with engine.connect() as connection:
                connected = True
                yield connection.execution_options(postgresql_readonly=True)
        except sql.exc.SQLAlchemyError as error:
            reason = scrubbed(str(getattr(error, "orig", error)), self.url).strip().partition("\n")[0]
            if connected:
                raise InputError(f"the query failed on {self.name}: {reason}") from None
            raise ReportError(f"Cannot connect to {self.name}: {reason}") from None

    def _address(self) -> sql.URL:
        address = sql.make_url(self.url)
        if "@" in (address.host or ""):
            raise InputError("`url` has an @ in its password. Write it as %40.")
        if address.get_backend_name() != "sqlite" or not address.database:
            return address
        path = self.folder / address.database
        if not path.is_file():
            raise InputError(f"there is no database file {path}.")
        return address.set(database=f"file:{quote(str(path))}", query={"mode": "ro", "uri": "true"})
