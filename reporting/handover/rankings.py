"""How each database sorts a row's possible reasons.

Comparing predictors with each other needs no sort, but grows as a power of their number where steps are pasted in.
"""

from typing import NamedTuple

from reporting.model.reasons import AT_THE_AVERAGE, REASONS

RANKED = "w_ranked"
_BEST_FIRST = "ORDER BY w_adds DESC, w_place"
_SELECTED_ROW = "SELECT {adds} AS w_adds, {place} AS w_place, {reason} AS w_reason"
_RAISES_RISK = f"w_adds > {AT_THE_AVERAGE}"


class Ranking(NamedTuple):
    opening: str
    row: str  # With {adds}, {place} and {reason}.
    closing: str
    pick: str  # With {rank}, from 1, or {offset}, from 0.
    separator: str = ","
    is_table: bool = False  # Or else one value.


def by_row_number(from_nothing: str = "") -> Ranking:
    columns = (
        f"  MAX(CASE WHEN w_rank = {rank} THEN w_reason END) AS w_reason_{rank}" for rank in range(1, REASONS + 1)
    )
    numbered = f"SELECT w_reason, ROW_NUMBER() OVER ({_BEST_FIRST}) AS w_rank"
    return Ranking(
        "(SELECT\n" + ",\n".join(columns) + f"\n  FROM ({numbered} FROM (",
        _SELECTED_ROW + from_nothing,
        f") candidates WHERE {_RAISES_RISK}) numbered\n)",
        "w_reason_{rank}",
        separator=" UNION ALL",
        is_table=True,
    )


SQLITE = Ranking(
    "(SELECT JSON_GROUP_ARRAY(w_reason) FROM (SELECT w_reason FROM (",
    _SELECTED_ROW,
    f") WHERE {_RAISES_RISK} {_BEST_FIRST}))",
    f"JSON_EXTRACT({RANKED}, '$[{{offset}}]')",
    separator=" UNION ALL",
)
DUCKDB = Ranking(
    "LIST_REVERSE_SORT([",
    "STRUCT_PACK(w_adds := CAST({adds} AS DOUBLE), w_place := -{place}, w_reason := {reason})",
    "])",
    f"CASE WHEN {RANKED}[{{rank}}].{_RAISES_RISK} THEN {RANKED}[{{rank}}].w_reason END",
)
SPARK = Ranking(
    "SORT_ARRAY(ARRAY(",
    "STRUCT(CAST({adds} AS DOUBLE) AS w_adds, -{place} AS w_place, {reason} AS w_reason)",
    "), FALSE)",
    f"CASE WHEN {RANKED}[{{offset}}].{_RAISES_RISK} THEN {RANKED}[{{offset}}].w_reason END",
)
MYSQL = Ranking(
    "JSON_ARRAY(",
    "JSON_ARRAY({adds}, {reason})",
    ")",
    f"(SELECT w_reason FROM JSON_TABLE({RANKED}, '$[*]' COLUMNS (\n"
    "    w_place FOR ORDINALITY, w_adds DOUBLE PATH '$[0]', w_reason TEXT CHARACTER SET utf8mb4 PATH '$[1]'\n"
    f"  )) candidates WHERE {_RAISES_RISK} {_BEST_FIRST} LIMIT 1 OFFSET {{offset}})",
)
BIGQUERY = Ranking(
    "ARRAY(SELECT w_reason FROM UNNEST([",
    "STRUCT(CAST({adds} AS FLOAT64) AS w_adds, {place} AS w_place, {reason} AS w_reason)",
    f"]) WHERE {_RAISES_RISK} AND w_reason IS NOT NULL {_BEST_FIRST})",
    f"{RANKED}[SAFE_OFFSET({{offset}})]",
)
# Snowflake has no subquery over a row's own values, so each reason follows 42 digits that sort as its rank does.
SNOWFLAKE = Ranking(
    "ARRAY_SORT(ARRAY_CONSTRUCT_COMPACT(",
    f"IFF({{adds}} > {AT_THE_AVERAGE}, LPAD(CAST(LEAST({{adds}}, 1e19) * 1e18 AS NUMBER(38)), 38, '0')"
    " || (9999 - {place}) || {reason}, NULL)",
    "), FALSE)",
    f"SUBSTR(CAST({RANKED}[{{offset}}] AS VARCHAR), 43)",
)
