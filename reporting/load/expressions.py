"""`where` and `derive`: SQL expressions over one row, which can reach no file, network or clock."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from reporting.core import limits
from reporting.core.errors import InputError
from reporting.core.names import nearest
from reporting.core.threads import usable_cores
from reporting.load.sql_macros import MACROS

_NODES = {
    "BETWEEN",
    "CASE",
    "CAST",
    "COLUMN_REF",
    "COMPARISON",
    "CONJUNCTION",
    "CONSTANT",
    "FUNCTION",
    "OPERATOR",
    "TYPE",
}
_CLOCKS = {"current_date", "current_time", "current_timestamp", "localtime", "localtimestamp"}
_FUNCTION_NAMES = """
    + - * / % ** ^ || ~~ !~~ ~~* !~~* ~ !~ like_escape not_like_escape
    abs cbrt ceil ceiling cos exp floor greatest least ln log log10 log2 mod pi pow power round sign sin sqrt trunc
    if ifnull isfinite isnan nullif list_value list_contains
    concat concat_ws contains ends_with instr lcase left len length lower ltrim position regexp_extract
    regexp_full_match regexp_matches regexp_replace replace right rtrim split_part starts_with strpos substr
    substring trim ucase upper
    date_add date_diff date_part date_sub date_trunc datediff datepart datetrunc day dayname dayofmonth dayofweek
    dayofyear epoch hour isodow last_day make_date minute month monthname quarter strftime strptime week weekday
    year to_days to_hours to_minutes to_months to_weeks to_years
"""
_FUNCTIONS = frozenset(_FUNCTION_NAMES.split())
_SEALED: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "default_collation": "nocase",
    "ieee_floating_point_ops": False,  # Or 0 / 0 is NaN, which exceeds every number.
}


@cache
def columns_in(expression: str) -> tuple[str, ...]:
    """The columns that the expression reads. Refuses anything but arithmetic on one row."""
    if len(expression) > limits.EXPRESSION_CHARACTERS:
        raise InputError(f"is longer than the limit of {limits.EXPRESSION_CHARACTERS:,} characters.")
    try:
        tree = parsed(expression)
        if tree["error"]:
            raise InputError(f"is not valid SQL: {tree['error_message'].splitlines()[0]}. {_QUOTING}")
        return tuple(dict.fromkeys(_checked_columns(_only_expression(tree))))
    except RecursionError:
        raise InputError("is nested too deeply.") from None


def parsed(expression: str) -> dict[str, Any]:
    """DuckDB's syntax tree of `select EXPRESSION`, or its error."""
    answer = _database().cursor().execute("select json_serialize_sql(?)", [f"select {expression}"]).fetchall()
    return json.loads(answer[0][0])


_QUOTING = "Put text in 'single quotes', and a column name with spaces, or one such as \"default\", in double quotes."


def evaluated(expression: str, columns: Any, *, as_condition: bool = False, blank_on_error: bool = False) -> Any:
    """One Arrow column from an Arrow table."""
    columns_in(expression)
    import duckdb

    wrapped = f"cast(({expression}\n) as boolean)" if as_condition else f"({expression}\n)"
    try:
        rows = _database().cursor().from_arrow(columns)
        return rows.select(duckdb.SQLExpression(f"try({wrapped})" if blank_on_error else wrapped)).to_arrow_table()[0]
    except duckdb.Error as error:
        raise InputError(f"cannot be worked out: {str(error).splitlines()[0].partition('Error: ')[2]}") from None


@cache
def _database() -> Any:
    import duckdb  # Late, as most configs have no expression.

    database = duckdb.connect(config={"threads": usable_cores()} | _SEALED)
    database.execute(f"{MACROS}; set global error_on_division_by_zero = false; set lock_configuration = true")
    return database


def _only_expression(tree: dict[str, Any]) -> dict[str, Any]:
    query = tree["statements"][0]["node"] if len(tree["statements"]) == 1 else {}
    clauses = ("where_clause", "modifiers", "group_expressions", "having", "qualify", "sample")
    if len(query.get("select_list", ())) != 1 or query["from_table"]["type"] != "EMPTY" or any(map(query.get, clauses)):
        raise InputError("must be one SQL expression, not a query.")
    if query["select_list"][0].get("alias"):
        raise InputError(f"has words with no operator between them. {_QUOTING}")
    return query["select_list"][0]


def _checked_columns(node: Any) -> Iterator[str]:
    kind = node.get("class") if isinstance(node, dict) else None
    if kind == "DEFAULT":
        raise InputError('needs double quotes around the column name "default".')
    if kind and kind not in _NODES:
        raise InputError(f"may use only the columns of one row, not a {kind.lower().replace('_', ' ')}.")
    if kind == "FUNCTION" and node["function_name"] == "//":
        raise InputError("uses //, which rounds only some kinds of number. Write floor(a / b).")
    if kind == "FUNCTION" and node["function_name"].lower() not in _FUNCTIONS:
        close = nearest(node["function_name"], _FUNCTIONS, 0.8)
        advice = (
            f"Did you mean {close}()?" if close else "Only functions of one row that always give the same answer are."
        )
        raise InputError(f"uses {node['function_name']}(), which is not allowed. {advice}")
    if kind == "COLUMN_REF":
        name = ".".join(node["column_names"])
        if name.lower() in _CLOCKS:
            raise InputError(f"uses {name}, but a report must not depend on the clock. Write the date.")
        if len(node["column_names"]) > 1:
            raise InputError(f'needs double quotes around the column name "{name}".')
        yield name
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _checked_columns(child)
