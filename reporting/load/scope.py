"""A model's scope: the conditions of its `where` that say which cases it is for, and not which sample was drawn."""

import re
from collections.abc import Mapping

from reporting.core.names import fold
from reporting.load.columns import Kind
from reporting.load.expressions import columns_in
from reporting.load.outcome import EventRule
from reporting.load.syntax import conditions_in, source_columns, source_columns_of

_YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?:0[1-9]|1[0-2])"
# Dates also come as text or as numbers: '2024-07', '2024Q3', 20240701, or 2024 beside a column called vintage.
_DATE_VALUE = re.compile(rf"'{_YEAR}(?:[-/]{_MONTH}|[- ]?[QH]\d)|\b{_YEAR}{_MONTH}(?:[0-2]\d|3[01])\b", re.IGNORECASE)
_YEAR_VALUE = re.compile(rf"\b{_YEAR}{_MONTH}?\b")
_DATE_NAME = re.compile(r"(?:^|[\W_])(?:year|yr|month|quarter|vintage|cohort|period|date|dt|yyyy\w*)(?:$|[\W_])")
_AMOUNT_NAME = re.compile(
    r"(?:^|[\W_])per[\W_]|amount|amt|balance|cost|income|limit|pay|price|rent|revenue|salary|sales|spend"
)


def scope_of(
    where: str | None, derive: Mapping[str, str], kinds: Mapping[str, Kind], rule: EventRule
) -> tuple[str, ...]:
    outcome = source_columns_of(rule.column, derive) | source_columns_of(rule.trials or rule.column, derive)

    def is_scope(condition: str) -> bool:
        sources = source_columns(condition, derive)
        is_dated = (
            any(kinds.get(name) in ("date", "time") for name in sources)
            or _DATE_VALUE.search(condition)
            or (_YEAR_VALUE.search(condition) and any(map(_names_a_date, columns_in(condition))))
        )
        return bool(sources) and not is_dated and not sources & outcome

    return tuple(filter(is_scope, conditions_in(where))) if where else ()


def _names_a_date(name: str) -> bool:
    return bool(_DATE_NAME.search(fold(name))) and not _AMOUNT_NAME.search(fold(name))
