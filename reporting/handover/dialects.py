"""What differs between databases, beyond what sqlglot sees to. In each template, {} stands for an expression."""

from dataclasses import dataclass

from reporting.core.errors import InputError
from reporting.core.names import letters, suggestion

# NaN and infinity count as blanks.
_FINITE = "CASE WHEN ABS(CAST({0} AS DOUBLE)) < 1e100 THEN CAST({0} AS DOUBLE) END"


@dataclass(frozen=True)
class Dialect:
    glot: str  # sqlglot's name for it.
    # How working values are kept out of the result: dropped from the star, by row number, in JSON, or else by the
    # join that this names.
    carrier: str
    number: str = _FINITE
    text: str = "CAST({} AS VARCHAR)"
    exact_text: str = "{}"  # So that letters with and without accents differ.
    date: str = "CAST({} AS DATE)"
    date_literal: str = "DATE {}"
    date_part: str = "EXTRACT({part} FROM {day})"
    days_between: str = "({later} - {earlier})"
    lateral_ending: str = ""
    has_upper_case_names: bool = False


DIALECTS = {
    "sqlite": Dialect(
        "sqlite",
        "rowid",
        number="CASE WHEN CAST({0} AS NUMERIC) = {0} THEN CAST({0} AS REAL) END",  # Or empty text would be 0.
        text="CAST({} AS TEXT)",
        date="DATE({})",
        date_literal="{}",
        date_part="CAST(STRFTIME('{code}', {day}) AS REAL)",
        days_between="(JULIANDAY({later}) - JULIANDAY({earlier}))",
    ),
    "duckdb": Dialect("duckdb", "EXCLUDE"),
    "postgresql": Dialect(
        "postgres",
        "CROSS JOIN LATERAL",
        number=_FINITE.replace("DOUBLE", "DOUBLE PRECISION"),
        text="CAST({} AS TEXT)",
        lateral_ending="OFFSET 0",  # Or each step is pasted into every use of it.
    ),
    "mysql": Dialect(
        "mysql",
        "json",
        number="CAST({} AS DOUBLE)",
        text="CONVERT({} USING utf8mb4)",
        days_between="DATEDIFF({later}, {earlier})",
    ),
    "spark": Dialect(
        "spark", "CROSS JOIN LATERAL", text="CAST({} AS STRING)", days_between="DATEDIFF({later}, {earlier})"
    ),
    "sqlserver": Dialect(
        "tsql",
        "CROSS APPLY",
        number="CAST({} AS FLOAT)",
        text="CAST({} AS NVARCHAR(4000))",
        exact_text="{} COLLATE Latin1_General_100_BIN2",
        date_literal="CAST({} AS DATE)",
        date_part="DATEPART({part}, {day})",
        days_between="DATEDIFF(DAY, {earlier}, {later})",
    ),
    "oracle": Dialect(
        "oracle",
        "CROSS APPLY",
        number="CAST({} AS NUMBER)",
        text="TO_CHAR({})",
        date="TRUNC({})",
        lateral_ending="FROM DUAL",
        has_upper_case_names=True,
    ),
    "snowflake": Dialect("snowflake", "EXCLUDE", has_upper_case_names=True),
    "bigquery": Dialect(
        "bigquery",
        "EXCEPT",
        number=_FINITE.replace("DOUBLE", "FLOAT64"),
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
