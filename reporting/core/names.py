"""How names typed by a person are matched with names in the data."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

MISSING = "(missing)"
OTHER = "(other)"
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0{1,2}|(-?\d+)\.0{4,}|(-?\d)(?:\.0+)?[eE][+-]0+")
_ZERO = re.compile(r"-?0?[.,]0+|-?0(?:\.0+)?[eE][+-]\d+")  # As databases write it: .00 and 0E-10.


def spelling(text: str) -> str:
    """A level as it is reported: without outer spaces or a whole number's `.0`."""
    text = unicodedata.normalize("NFC", text).strip().strip("\ufeff\u200b")
    if whole := _WHOLE_NUMBER.fullmatch(text):
        return whole[1] or whole[2] or whole[3]
    return "0" if _ZERO.fullmatch(text) else text


def fold(text: str) -> str:
    """Equal for names that differ only in letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", spelling(text)).casefold().split())


def letters(name: str) -> str:
    """Equal also for column names that differ in spaces and underscores."""
    return re.sub(r"[\s_]", "", fold(name))


def natural_order(text: str) -> list[tuple[float, str]]:
    if re.fullmatch(r"-?\d+(\.\d+)?", text):
        return [(float(text), text)]
    parts = re.findall(r"\d+|\D+", text.casefold())
    return [(float(part), "") if part.isdecimal() else (float("inf"), part) for part in parts]


def nearest(name: str, choices: Iterable[str], closeness: float = 0.6) -> str | None:
    folded = {fold(choice): choice for choice in choices}
    close = difflib.get_close_matches(fold(name), folded, n=1, cutoff=closeness)
    return folded[close[0]] if close else None


def quoted(names: Iterable[str], most: int = 12) -> str:
    names = list(names)
    shown = ", ".join(f"'{name[:60]}'" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def suggestion(name: str, choices: Iterable[str], *, listed: bool = False) -> str:
    """The nearest choice as a question, or all of them where none is near."""
    choices = list(choices)
    close = nearest(name, choices)
    question = f"Did you mean '{close}'?" if close else ""
    return question if close and not listed else f"{question} Choose from {quoted(choices, 24)}.".strip()
