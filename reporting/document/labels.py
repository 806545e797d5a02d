"""Fits labels to a width. The reader's fonts draw them, so widths are generous estimates."""

import re
import unicodedata
from functools import lru_cache

FONT_SIZE = 7.5


@lru_cache(4096)
def text_width(text: str) -> float:
    return FONT_SIZE * sum(map(_ems, text))


def shortened(text: str, width: float) -> str:
    return wrapped(text, width, 1)[0]


def wrapped(text: str, width: float, most_lines: int) -> list[str]:
    lines = [""]
    for word in re.findall(r"\S+\s?", " ".join(text.split())):
        for piece in [word] if text_width(word) <= width else word:
            if lines[-1] and text_width(lines[-1] + piece.rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    lines = [line.rstrip() for line in lines]
    if len(lines) <= most_lines:
        return lines
    # The middle goes, since labels that start alike differ at their ends.
    rest = " ".join(lines[most_lines - 1 :])
    head = ""
    tail = ""
    while text_width(f"{head}…{tail}") < width - 2 * FONT_SIZE and len(head) + len(tail) < len(rest):
        head = rest[: len(head) + 1]
        tail = rest[-len(tail) - 1 :]
    return [*lines[: most_lines - 1], f"{head}…{tail}"]


def _ems(character: str) -> float:
    if character in " \u00a0.,:;'|iltfjr()-":
        return 0.31
    if character in "MW%@mw→" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.74 if character.isupper() else 0.58
