"""Text in an expression that matches none of its column's values, and so quietly does nothing."""

import re
from collections.abc import Iterator, Mapping

import pandas as pd

from reporting.core.errors import InputError
from reporting.core.names import fold, nearest
from reporting.core.notice import Notice
from reporting.load.columns import Kind, Values
from reporting.load.syntax import ComparedText, compared_texts

_CLOSE = 0.8  # difflib's ratio. One slip in five letters is closer than this; "rent" and "real" are not.
_MOST_VALUES_SEARCHED = 5_000  # More are identifiers, of which some are always close to any other.


def unmatched_texts(
    expression: str, columns: Mapping[str, Values], kinds: Mapping[str, Kind], *, refuse_slips: bool
) -> Iterator[Notice]:
    compared = [one for one in compared_texts(expression) if kinds[fold(one.column)] == "text"]
    named = {one.text.lower() for one in compared}
    for one in compared:
        column = columns[fold(one.column)]
        assert isinstance(column, pd.Categorical)
        values = column.categories
        if not len(values) or _matches(one, values):
            continue
        unnamed = values[~values.str.lower().isin(named)].tolist() if len(values) <= _MOST_VALUES_SEARCHED else []
        if refuse_slips and (meant := _meant_by(one, unnamed)):
            raise InputError(
                f"compares '{one.column}' with '{one.text}', which is none of its values. Did you mean '{meant}'? "
                f"If '{one.text}' is right and only absent this time, name '{meant}' in the expression too."
            )
        yield Notice("unmatched_text", one.column, values=(one.text,))


def _matches(compared: ComparedText, values: pd.Index) -> bool:
    if compared.pattern is None:
        return bool((values.str.lower() == compared.text.lower()).any())
    wildcards = {"%": ".*", "_": "."}
    pattern = "".join(wildcards.get(letter) or re.escape(letter) for letter in compared.pattern)
    return bool(values.str.fullmatch(pattern, case=False).any())


def _meant_by(compared: ComparedText, values: list[str]) -> str | None:
    text = fold(compared.text.strip("%") if compared.pattern else compared.text)
    alike = [value for value in values if _marks(fold(value)) == _marks(text) and not _are_opposites(fold(value), text)]
    swapped = (value for value in alike if len(text) > 2 and sorted(fold(value)) == sorted(text))
    return nearest(text, alike, _CLOSE) or next(swapped, None)


def _marks(text: str) -> list[str]:
    """What tells B4 from B5, BBB- from BBB and Class C from Class B. A change in these is no misspelling."""
    return re.findall(r"\d+|[+<>=]|-(?!\w)|\b(?:[^\W\d]|[ivx]+)\b", text)


def _are_opposites(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    return bool(
        re.fullmatch(rf"(?:un|in|im|ir|il|non|not|no|dis|de|ex|pre|re|sub|fe)[\W_]?{re.escape(shorter)}", longer)
    )
