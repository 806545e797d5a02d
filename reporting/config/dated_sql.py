"""Puts the report's date into a SQL condition, whether or not its placeholder was typed in quotes."""

import re
from datetime import date

AS_OF = re.compile(r"\{as_of(?::(?P<format>[^{}\n]*))?\}")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_PIECE = re.compile(
    r"""
    --[^\n]* | /\*.*?\*/
    | (?P<type>\b(?:date|timestamp)\s*)?
      (?: '(?P<text>(?:[^']|'')*)'
        | "(?P<name>[^"]*)"
        | (?P<bare>\{as_of(?::[^{}\n]*)?\}) (?P<rest_of_day>(?:-\d\d\b){0,2}) )
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


def spelled(placeholder: re.Match[str], as_of: date) -> str:
    return as_of.strftime(placeholder["format"] or "%Y-%m-%d")


def dated_condition(condition: str, as_of: date) -> str:
    def filled(text: str) -> str:
        return AS_OF.sub(lambda placeholder: spelled(placeholder, as_of).replace("'", "''"), text)

    def dated(piece: re.Match[str]) -> str:
        written = piece["text"] or piece["name"] or piece["bare"] or ""
        if not AS_OF.search(written):
            return piece[0]
        value = filled(written)
        rest = piece["rest_of_day"] or ""
        given_type = piece["type"] or ""
        if _DAY.fullmatch(value + rest):
            # Typed, since SQL takes a bare 2025-07-01 for a subtraction, and does no arithmetic on text.
            return f"{given_type or 'date '}'{value}{rest}'"
        is_number = piece["bare"] and value.isdecimal()
        is_column = piece["name"] and not AS_OF.fullmatch(written)
        return filled(piece[0]) if is_number or is_column else f"{given_type}'{value}'{rest}"

    return _PIECE.sub(dated, condition)
