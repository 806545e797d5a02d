"""Finds the header and the first row of data in the top of a sheet or text file."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from reporting.config.names import fold
from reporting.errors import InputError
from reporting.load.notice import Notice
from reporting.load.spellings import decimal_marks, is_blank

HEAD_ROWS = 250
_HEADER_WITHIN = 60


@dataclass(frozen=True)
class Layout:
    names: list[str]
    other_headers: list[list[str]]
    first_data_row: int
    named: int  # How many of the wanted columns the header has.
    notices: list[Notice]


def find_layout(name: str, rows: list[list[str]], wanted: Collection[str], header: int | None) -> Layout:
    filled = [index for index, row in enumerate(rows) if any(map(str.strip, row))]
    if not filled or (header and header > len(rows)):
        raise InputError(f"{name} has no row {header} to be the `header`." if filled else f"{name} is empty.")
    wanted = set(map(fold, wanted))
    body = [rows[index] for index in filled[len(filled) // 2 :]]
    numeric = _numeric_columns(body)

    def has_number(index: int) -> bool:
        return any(decimal_marks(rows[index][column]) for column in numeric if column < len(rows[index]))

    def named(index: int) -> int:
        return len(wanted & set(map(fold, rows[index])))

    def merit(index: int) -> tuple[int, int]:
        return named(index), len({cell for cell in rows[index] if cell.strip() and not decimal_marks(cell)})

    chosen = header - 1 if header else max(filled[:_HEADER_WITHIN], key=merit)
    headers = [chosen - 1] if chosen - 1 in filled else []
    start, notices = chosen + 1, []
    # A row of units or of second names holds words where the rows below hold numbers, and none of their values.
    below = [index for index in filled if index > chosen]
    if len(below) > 2 and not has_number(below[0]):
        cells = rows[below[0]]
        words = any(not is_blank(cells[column]) for column in numeric if column < len(cells))
        known = any(a == b and a.strip() for row in body[1:] for a, b in zip(cells, row, strict=False))
        if words and not known:
            headers.append(below[0])
            start = below[0] + 1
            notices.append(Notice("second_header", name))
    width = _width(rows[chosen], [rows[index] for index in filled if index >= start])
    padded = [(rows[index] + [""] * width)[:width] for index in (chosen, *headers)]
    return Layout(padded[0], padded[1:], start, named(chosen), notices)


def _numeric_columns(body: list[list[str]]) -> list[int]:
    numbers: Counter[int] = Counter()
    for row in body[:20]:
        for column, cell in enumerate(row):
            numbers[column] += 0 if is_blank(cell) else 1 if decimal_marks(cell) else -1
    return [column for column, balance in numbers.items() if balance > 0]


def _width(header: list[str], data: list[list[str]]) -> int:
    """The header's width, unless it and the rows differ only by a separator at the end."""
    usual = Counter(map(len, data)).most_common(1)[0][0] if data else len(header)
    spare = header[usual:] + [cell for row in data for cell in row[len(header) :]]
    return len(header) if any(map(str.strip, spare)) else usual
