"""What an expression says, read from DuckDB's own parse of it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from reporting.core.names import fold
from reporting.load.expressions import columns_in, parsed

Node = dict[str, Any]
_EQUALITIES = {
    "COMPARE_EQUAL",
    "COMPARE_NOTEQUAL",
    "COMPARE_IN",
    "COMPARE_NOT_IN",
    "COMPARE_DISTINCT_FROM",
    "COMPARE_NOT_DISTINCT_FROM",
}
_KEEP_THE_WORD = {"lower", "upper", "lcase", "ucase", "trim", "ltrim", "rtrim"}
# Functions of a column and a text, as patterns of `like`.
_PATTERNS = {"contains": "%{}%", "starts_with": "{}%", "ends_with": "%{}"} | dict.fromkeys(
    ("~~", "!~~", "~~*", "!~~*"), "{}"
)


class ComparedText(NamedTuple):
    column: str
    text: str
    pattern: str | None  # As `like` would take it, where the text need not be the whole value.


def minds_blanks(expression: str) -> bool:
    return bool(re.search(r"\b(null|ifnull|nullif|coalesce|isnull|notnull)\b", expression, re.IGNORECASE))


def source_columns(expression: str, derive: Mapping[str, str]) -> set[str]:
    """The folded names of the columns that an expression rests on, followed back through those derived before it."""
    needed = set(map(fold, columns_in(expression)))
    for name, own in reversed(list(derive.items())):
        if fold(name) in needed:
            needed = needed - {fold(name)} | set(map(fold, columns_in(own)))
    return needed


def source_columns_of(name: str, derive: Mapping[str, str]) -> set[str]:
    """The same for a column, which may itself be derived."""
    if fold(name) not in map(fold, derive):
        return {fold(name)}
    return source_columns('"{}"'.format(name.replace('"', '""')), derive)


def conditions_in(where: str) -> list[str]:
    """The parts that `and` joins at the top, as they were written."""
    where = where.strip()
    parts = _parts(where)
    if parts > 1:
        # An `and` in brackets, quotes, a comment or a `between` leaves halves that do not add up to the whole.
        for word in re.finditer(r"\band\b", where, re.IGNORECASE):
            halves = where[: word.start()], where[word.end() :]
            if all(map(_parts, halves)) and sum(map(_parts, halves)) == parts:
                return [condition for half in halves for condition in conditions_in(half)]
        if where.startswith("(") and _parts(where[1:-1]) == parts:
            return conditions_in(where[1:-1])
    return [where]


def is_one_comparison(expression: str) -> bool:
    top = parsed(expression)["statements"][0]["node"]["select_list"][0]
    return top["class"] != "CONJUNCTION" and len(columns_in(expression)) == 1


def compared_texts(expression: str) -> list[ComparedText]:
    return list(dict.fromkeys(found for node in _nodes(parsed(expression)) for found in _compared_in(node)))


def _parts(expression: str) -> int:
    """How many conditions `and` joins at the top. 0 if it is not an expression."""

    def count(node: Node) -> int:
        return sum(map(count, node["children"])) if node["type"] == "CONJUNCTION_AND" else 1

    tree = parsed(expression)
    return 0 if tree["error"] else count(tree["statements"][0]["node"]["select_list"][0])


def _nodes(value: Any) -> Iterator[Node]:
    if isinstance(value, dict) and "class" in value:
        yield value
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _nodes(child)


def _operands(node: Node) -> list[Node]:
    if "left" in node:
        return [node["left"], node["right"]]
    listed = node.get("children") or [argument["expression"] for argument in node.get("arguments", [])]
    return [inner for one in listed for inner in (_operands(one) if _function(one) == "list_value" else [one])]


def _function(node: Node) -> str:
    return node.get("function_name", "").lower()


def _compared_in(node: Node) -> Iterator[ComparedText]:
    if node["type"] not in _EQUALITIES and _function(node) not in {*_PATTERNS, "nullif"}:
        return
    operands = _operands(node)
    columns = list(filter(None, map(_column, operands)))
    is_list = any(_function(inner) == "list_value" for inner in _nodes(node))
    pattern = None if is_list else _PATTERNS.get(_function(node))
    for text in filter(None, map(_text, operands)) if len(columns) == 1 else ():
        yield ComparedText(columns[0], text, pattern and pattern.format(text))


def _column(node: Node) -> str | None:
    if _function(node) in _KEEP_THE_WORD and len(_operands(node)) == 1:
        return _column(_operands(node)[0])
    return node["column_names"][-1] if node["class"] == "COLUMN_REF" else None


def _text(node: Node) -> str | None:
    if node["class"] != "CONSTANT":
        return None
    literal = node.get("literal") or {}
    return literal.get("text") if literal.get("kind") == "STRING" else None
