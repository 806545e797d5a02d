"""The result of a query on any SQLAlchemy URL. Nothing is ever committed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pyarrow as pa
import sqlalchemy as sql

from reporting.config.secrets import public_url, scrubbed
from reporting.core.errors import InputError, ReportError
from reporting.load.sources.table import SourceTable
from reporting.load.stored_types import arrow_column

_FETCH_ROWS = 50_000
_MYSQL = ("mysql", "mariadb")
_MYSQL_BIT = 16  # The type's code in the protocol.


def _with_one_parameter(query: str) -> str:
    """SQLAlchemy takes any :word for a parameter, even inside quotes, and misses one before a :: cast."""
    return re.sub(r"(?<![:\w]):(?!as_of\b)(?=\w)", r"\\:", query).replace(":as_of::", "(:as_of)::")


def _from_bits(values: Sequence[Any]) -> list[Any]:
    return [int.from_bytes(value) if isinstance(value, bytes) else value for value in values]


class Query(SourceTable):
    def __init__(self, url: str, query: str, folder: Path, as_of: date) -> None:
        self.url = url
        self.folder = folder
        self.name = public_url(url)
        self.query = sql.text(_with_one_parameter(query.strip().rstrip(";")) + "\n")
        if "as_of" in self.query.compile().params:
            self.query = self.query.bindparams(sql.bindparam("as_of", as_of, sql.Date))
        with self._connection() as connection:
            # SQL Server allows neither WITH nor ORDER BY inside a subquery.
            self.nests = connection.dialect.name != "mssql"
            probe = sql.select(sql.text("*")).select_from(self._subquery()).where(sql.false())
            result = connection.execute(probe if self.nests else self.query)
            super().__init__(self.name, list(result.keys()))
            types = [column[1] for column in result.cursor.description] if connection.dialect.name in _MYSQL else []
            self.bit_columns = {column for column, code in enumerate(types) if code == _MYSQL_BIT}

    def batches(self, columns: list[int]) -> Iterator[list[pa.ChunkedArray]]:
        chosen: sql.Select = sql.select(*(sql.column(self.names[column]) for column in columns)).select_from(
            self._subquery()
        )
        with self._connection() as connection:
            streaming = connection.execution_options(stream_results=True, max_row_buffer=_FETCH_ROWS)
            result = streaming.execute(chosen) if self.nests else streaming.execute(self.query).columns(*columns)
            while True:
                rows = result.fetchmany(_FETCH_ROWS)
                cells = zip(*rows, strict=True) if rows else [()] * len(columns)
                yield [
                    arrow_column(_from_bits(values) if column in self.bit_columns else values)
                    for column, values in zip(columns, cells, strict=True)
                ]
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
                if connection.dialect.name in _MYSQL:
                    # A rollback would not undo a write to a MyISAM table.
                    connection.exec_driver_sql("set session transaction read only")
                yield connection.execution_options(postgresql_readonly=True)
        except sql.exc.SQLAlchemyError as error:
            reason = scrubbed(str(getattr(error, "orig", error)), self.url).strip().partition("\n")[0]
            reason = re.sub(r'(invalid input .*?|out of range): ".*', r"\1", reason)  # PostgreSQL quotes the cell.
            if connected:
                raise InputError(f"the query failed on {self.name}: {reason}") from None
            raise ReportError(f"Cannot connect to {self.name}: {reason}").for_publication() from None

    def _address(self) -> sql.URL:
        address = sql.make_url(self.url)
        if "@" in (address.host or ""):
            raise InputError("`url` has an @ in its password. Write it as %40.")
        if address.get_backend_name() == "postgres":  # As libpq and hosting services write it.
            return address.set(drivername=address.drivername.replace("postgres", "postgresql", 1))
        if address.drivername in _MYSQL and not find_spec("MySQLdb"):
            return address.set(drivername=f"{address.drivername}+pymysql")
        if address.get_backend_name() != "sqlite" or not address.database:
            return address
        path = self.folder / address.database
        if not path.is_file():
            raise InputError(f"there is no database file {path}.")
        return address.set(database=f"file:{quote(str(path))}", query={"mode": "ro", "uri": "true"})
