"""Opens a text file with the reader that suits what stands between its cells."""

import csv
import re
import statistics
from collections.abc import Collection
from pathlib import Path

from reporting.config.schema import Data
from reporting.core.errors import InputError
from reporting.core.names import letters
from reporting.core.notice import Notice
from reporting.load.sources.damage import refuse_error_at_end
from reporting.load.sources.delimited import Delimited
from reporting.load.sources.layout import HEADER_WITHIN
from reporting.load.sources.spaced import Spaced, header_line
from reporting.load.sources.table import SourceTable
from reporting.load.sources.text_file import TextFile

_SEPARATORS = ["\t", ";", "|", ","]  # In order of preference: a comma may be a decimal mark.


def text_table(path: Path, data: Data, wanted: Collection[str]) -> SourceTable:
    file = TextFile(path, data.encoding)
    if re.match(r"(?i)\s*<(\?xml|!doctype|html|table|meta|head|body|style)\b", file.start):
        raise InputError(f"{file.name} is a web page or XML, not a table. Open it, and save it as .xlsx or .csv.")
    refuse_error_at_end(file)
    # Quoted cells may hold any separator.
    lines = re.sub(r'"[^"]*"', lambda cell: re.sub(r"[\s;|,]", "_", cell[0][1:-1]) or "_", file.start).split("\n")[:120]
    separator = data.separator or _separator(file.name, lines, data, wanted)
    table: SourceTable
    if separator == " " and not _has_single_spaces(lines, data, wanted):
        table = Spaced(file, data, wanted)
    else:
        table = Delimited(file, separator, data, wanted)
    if file.encoding == "cp1252" and not data.encoding:
        table.notices.append(Notice("legacy_encoding", file.name))
    return table


def _middle(lines: list[str]) -> list[str]:
    """Titles and footers stand at the ends."""
    filled = [line for line in lines if line.strip(" ")]
    return filled[len(filled) // 2 : len(filled) * 7 // 8] or filled[-1:]


def _separator(name: str, lines: list[str], data: Data, wanted: Collection[str]) -> str:
    if _is_spaced(lines, data, wanted):
        return " "
    marks = _middle([re.sub(r"[^\t;|,]", "", line) for line in lines])
    if not marks:
        return ","
    sniffer = csv.Sniffer()
    sniffer.preferred = _SEPARATORS
    try:
        return sniffer.sniff("\n".join(marks), "".join(_SEPARATORS)).delimiter
    except csv.Error:
        raise InputError(
            f"cannot tell what separates the cells of {name}, as its rows differ in length. "
            "Set `separator` under `data`."
        ) from None


def _is_spaced(lines: list[str], data: Data, wanted: Collection[str]) -> bool:
    middle = _middle(lines)
    if not middle or statistics.median(len(line.split()) for line in middle) < 2:
        return False
    if data.columns:
        return all(middle[0].count(mark) + 1 not in (len(data.columns), len(data.columns) + 1) for mark in _SEPARATORS)
    names = set(map(letters, wanted))
    if any(letters(cell) in names for line in lines[:HEADER_WITHIN] for cell in re.split(r"[\t;|,]", line)):
        return False
    # Cells such as 1,234.50 put commas in the rows, but none in the header.
    header = header_line(lines, data, wanted)
    if header is not None and len(lines[header].split()) > 1 and not re.search(r"[\t;|,]", lines[header]):
        words = len(lines[header].split())
        if "  " in lines[header] or words in (len(middle[0].split()), len(middle[0].split()) - 1):
            return True
    return not any(re.search(r"[\t;|,]", line) for line in middle) and len(lines[header or 0].split()) > 1


def _has_single_spaces(lines: list[str], data: Data, wanted: Collection[str]) -> bool:
    """Then two spaces together stand around a blank cell."""
    names = data.columns or lines[header_line(lines, data, wanted) or 0].split(" ")
    widths = {line.count(" ") + 1 for line in _middle(lines)}
    is_padded = any(line.startswith(" ") for line in _middle(lines)) and widths != {len(names)}
    has_row_names = widths == {len(names) + 1} and not any("  " in line for line in lines)
    return all(names[1:]) and not is_padded and (widths == {len(names)} or has_row_names)
