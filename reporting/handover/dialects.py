"""What differs between databases, beyond what sqlglot sees to. In each template, {} stands for an expression."""

from dataclasses import dataclass
from typing import NamedTuple

from reporting.core.errors import InputError
from reporting.core.names import letters, suggestion
from reporting.handover import rankings
from reporting.handover.rankings import Ranking
from reporting.handover.texts import SPACE_PATTERN, SPACES

# NaN and infinity count as blanks.
_FINITE = "CASE WHEN ABS(CAST({} AS DOUBLE)) < 1e100 THEN CAST({} AS DOUBLE) END"
_NUMBER_PATTERN = "'^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,3})? *$'"
_MYSQL_NUMBER = f"CASE WHEN {{}} REGEXP {_NUMBER_PATTERN} THEN CAST({{}} AS DOUBLE) END"  # Or a word would be 0.
_SQLITE_NUMBER = "CASE WHEN CAST({} AS NUMERIC) = {} THEN CAST({} AS REAL) END"  # Likewise.
_ESCAPED_SPACE_PATTERN = SPACE_PATTERN.replace("\\", "\\\\")
_LISTED_SPACES = r"[\t-\r\u001c-\u0020\u0085\u00a0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]"
_ORACLE_SPACES = r"[[:space:]' || TO_CHAR(UNISTR('\00A0\2007\200B\202F\FEFF')) || ']"
_COMMON_SPACES = (9, 10, 13, 160, 8203, 8239, 12288, 65279)


class Spacing(NamedTuple):
    trimmed: str
    single_spaced: str  # And trimmed.


def _by_pattern(space: str, flags: str = "") -> Spacing:
    return Spacing(
        f"REGEXP_REPLACE({{}}, '^{space}+|{space}+$', ''{flags})", f"TRIM(REGEXP_REPLACE({{}}, '{space}+', ' '{flags}))"
    )


def _without_runs(text: str, opening: str, closing: str, plus: str) -> str:
    """Each space becomes a pair of marks, and the marks inside a run cancel."""
    pair = f"{opening} {plus} {closing}"
    return f"TRIM(REPLACE(REPLACE(REPLACE({text}, ' ', {pair}), {closing} {plus} {opening}, ''), {pair}, ' '))"


def _sqlite_spacing() -> Spacing:
    text = trimmed = f"TRIM({{}}, CHAR({', '.join(str(ord(space)) for space in SPACES)}))"
    for code in _COMMON_SPACES:
        text = f"REPLACE({text}, CHAR({code}), ' ')"
    return Spacing(trimmed, _without_runs(text, "CHAR(1)", "CHAR(2)", "||"))


def _sql_server_spacing() -> Spacing:
    spaces = " + ".join(f"NCHAR({code})" for code in _COMMON_SPACES)
    plain = f"TRANSLATE({{}}, {spaces}, SPACE({len(_COMMON_SPACES)}))"
    return Spacing(f"TRIM(N' ' + {spaces} FROM {{}})", _without_runs(plain, "NCHAR(1)", "NCHAR(2)", "+"))


@dataclass(frozen=True)
class Dialect:
    glot: str  # sqlglot's name for it.
    # How working values are kept out of the result: dropped from the star, by row number, in JSON, or else by the
    # join that this names.
    carrier: str
    ranking: Ranking
    spacing: Spacing
    double: str = "DOUBLE"
    number: str = _FINITE
    number_if_any: str = "TRY_CAST(CAST({} AS STRING) AS DOUBLE)"  # NULL for a word.
    text: str = "CAST({} AS VARCHAR)"  # In a collation where letters with and without accents differ.
    lowered: str = "LOWER({})"
    exponential: str = "EXP({})"
    date: str = "CAST({} AS DATE)"
    date_literal: str = "DATE {}"
    date_part: str = "EXTRACT({part} FROM {day})"
    days_between: str = "({later} - {earlier})"
    lateral_ending: str = ""
    has_upper_case_names: bool = False

    def template(self, name: str) -> str:
        """For one of `formula.Special`."""
        return getattr(self.spacing if name in Spacing._fields else self, name)


DIALECTS = {
    "sqlite": Dialect(
        "sqlite",
        "rowid",
        rankings.SQLITE,
        _sqlite_spacing(),
        double="REAL",
        number=_SQLITE_NUMBER,
        number_if_any=_SQLITE_NUMBER,
        text="CAST({} AS TEXT)",
        date="DATE({})",
        date_literal="{}",
        date_part="CAST(STRFTIME('{code}', {day}) AS REAL)",
        days_between="(JULIANDAY({later}) - JULIANDAY({earlier}))",
    ),
    "duckdb": Dialect("duckdb", "EXCLUDE", rankings.DUCKDB, _by_pattern(SPACE_PATTERN, ", 'g'")),
    "postgresql": Dialect(
        "postgres",
        "CROSS JOIN LATERAL",
        rankings.by_row_number(),
        _by_pattern(_LISTED_SPACES, ", 'g'"),
        double="FLOAT8",
        number=_FINITE.replace("DOUBLE", "FLOAT8"),
        number_if_any=f"CASE WHEN {{}}::TEXT ~ {_NUMBER_PATTERN} THEN {{}}::TEXT::FLOAT8 END",
        text='CAST({} AS TEXT) COLLATE "C"',  # Or a Turkish database would lower I to a letter without a dot.
        lateral_ending="OFFSET 0",  # Or each step is pasted into every use of it.
    ),
    "mysql": Dialect(
        "mysql",
        "json",
        rankings.MYSQL,
        _by_pattern(_ESCAPED_SPACE_PATTERN),
        number=_MYSQL_NUMBER,
        number_if_any=_MYSQL_NUMBER,
        text="CONVERT({} USING utf8mb4) COLLATE utf8mb4_bin",
        days_between="DATEDIFF({later}, {earlier})",
    ),
    "spark": Dialect(
        "spark",
        "CROSS JOIN LATERAL",
        rankings.SPARK,
        _by_pattern(_ESCAPED_SPACE_PATTERN),
        text="CAST({} AS STRING)",
        days_between="DATEDIFF({later}, {earlier})",
    ),
    "sqlserver": Dialect(
        "tsql",
        "CROSS APPLY",
        rankings.by_row_number(),
        _sql_server_spacing(),
        double="FLOAT",
        number="CAST({} AS FLOAT)",
        number_if_any="TRY_CAST({} AS FLOAT)",
        text="CAST({} AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2",
        date_literal="CAST({} AS DATE)",
        date_part="DATEPART({part}, {day})",
        days_between="DATEDIFF(DAY, {earlier}, {later})",
    ),
    "oracle": Dialect(
        "oracle",
        "CROSS APPLY",
        rankings.by_row_number(" FROM DUAL"),
        _by_pattern(_ORACLE_SPACES),
        double="BINARY_DOUBLE",  # A NUMBER overflows near e^290.
        number="CAST({} AS NUMBER)",
        number_if_any="CAST({} AS NUMBER DEFAULT NULL ON CONVERSION ERROR)",
        text="TO_CHAR({})",
        exponential="EXP(CAST({} AS BINARY_DOUBLE))",
        date="TRUNC({})",
        lateral_ending="FROM DUAL",
        has_upper_case_names=True,
    ),
    "snowflake": Dialect(
        "snowflake", "EXCLUDE", rankings.SNOWFLAKE, _by_pattern(_LISTED_SPACES), has_upper_case_names=True
    ),
    "bigquery": Dialect(
        "bigquery",
        "EXCEPT",
        rankings.BIGQUERY,
        _by_pattern(_ESCAPED_SPACE_PATTERN),
        double="FLOAT64",
        number=_FINITE.replace("DOUBLE", "FLOAT64"),
        number_if_any="SAFE_CAST(CAST({} AS STRING) AS FLOAT64)",
        text="CAST({} AS STRING)",
        days_between="DATE_DIFF({later}, {earlier}, DAY)",
    ),
}
_ALSO_CALLED = {
    "postgres": "postgresql",
    "mariadb": "mysql",
    "tsql": "sqlserver",
    "mssql": "sqlserver",
    "sparksql": "spark",
    "databricks": "spark",
}


def dialect_named(name: str) -> Dialect:
    key = letters(name).replace("-", "")
    key = _ALSO_CALLED.get(key, key)
    if key not in DIALECTS:
        raise InputError(f"There is no dialect '{name}'. {suggestion(name, DIALECTS, listed=True)}")
    return DIALECTS[key]
