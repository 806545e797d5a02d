"""Finds the header and the first row of data in the top of a sheet or text file."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from reporting.config.schema import Data
from reporting.core.errors import InputError
from reporting.core.names import fold, letters
from reporting.core.notice import Notice
from reporting.load.spellings import FOOTER, RULE, decimal_marks, is_blank

HEAD_ROWS = 250
HEADER_WITHIN = 60
_NAMES_AN_IDENTIFIER = re.compile(r"(?i)(^|[\W_])(id|key|no|nr|number|account|customer|row|index)$")


@dataclass(frozen=True, kw_only=True)
class Layout:
    names: list[str]
    written_names: list[str]  # As the header has them, which `columns` may override.
    first_data_row: int
    numeric: list[int]  # The columns that hold numbers.
    has_rows: bool
    named: int  # How many of the wanted columns the header has.
    in_doubt: bool = False  # The names may be a customer's row, and so must not be shown.
    other_headers: list[list[str]] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


class _Head:
    """The top rows, and what they show of each column."""

    def __init__(self, rows: list[list[str]], wanted: Collection[str], missing: Collection[str]) -> None:
        self.rows = rows
        self.wanted = set(map(letters, wanted))
        self.missing = set(map(fold, missing))
        self.filled = [index for index, row in enumerate(rows) if any(map(str.strip, row))]
        self.body = [rows[index] for index in self.filled[len(self.filled) // 2 :]]
        balance: Counter[int] = Counter()
        for row in self.body[:20]:
            for column, cell in enumerate(row):
                balance[column] += 0 if self._is_blank(cell) else 1 if decimal_marks(cell) else -1
        self.numeric = [column for column, lead in balance.items() if lead > 0]

    def _is_blank(self, cell: str) -> bool:
        return is_blank(cell) or (bool(self.missing) and fold(cell) in self.missing)

    def _over_numbers(self, index: int) -> list[str]:
        row = self.rows[index]
        return [row[column] for column in self.numeric if column < len(row) and not self._is_blank(row[column])]

    def has_number(self, index: int) -> bool:
        return any(map(decimal_marks, self._over_numbers(index)))

    def has_word_for_number(self, index: int) -> bool:
        return not all(map(decimal_marks, self._over_numbers(index)))

    def is_like_the_body(self, index: int) -> bool:
        same_width = len(self.rows[index]) == len(self.body[0])
        return same_width and self.has_number(index) and not self.has_word_for_number(index)

    def named(self, index: int) -> int:
        return len(self.wanted & set(map(letters, self.rows[index])))

    def merit(self, index: int) -> tuple[int, int]:
        return self.named(index), len({cell for cell in self.rows[index] if cell.strip() and not decimal_marks(cell)})

    def recurs(self, index: int, column: int) -> bool:
        """Whether other rows have this cell's value, apart from copies of the row."""
        own = self.rows[index]
        return bool(own[column].strip()) and any(
            row != own and row[column : column + 1] == [own[column]] for row in self.rows[index + 1 :]
        )

    def is_case_spelled_like_names(self, index: int) -> bool:
        row = self.rows[index]
        hits = [column for column, cell in enumerate(row) if letters(cell) in self.wanted]
        if not hits or self.has_word_for_number(index) or any(decimal_marks(row[column]) for column in hits):
            return False
        follows_rows = any(len(self.rows[above]) == len(row) and all(self.rows[above]) for above in range(index))
        return (self.has_number(index) or follows_rows) and all(self.recurs(index, column) for column in hits)

    def has_cases_above(self, index: int) -> bool:
        """One row of numbers may only number the columns, unless it shares a word with the cases."""
        above = [other for other in self.filled if other < index]
        if not above or not all(map(self.is_like_the_body, above)):
            return False
        cells = enumerate(self.rows[above[0]])
        return len(above) > 1 or any(
            not decimal_marks(cell) and self.recurs(above[0], column) for column, cell in cells
        )

    def is_plainly_header(self, index: int) -> bool:
        row = self.rows[index]
        if sum(letters(cell) in self.wanted and not self.recurs(index, column) for column, cell in enumerate(row)) > 1:
            return True
        if any(self.recurs(index, column) or re.search(r"\d[-/.]\d|@", cell) for column, cell in enumerate(row)):
            return False
        if self.has_number(index) or any(self.is_like_the_body(above) for above in self.filled if above < index):
            return False
        return self.named(index) > 0 or self.has_word_for_number(index)

    def has_rows_from(self, start: int) -> bool:
        texts = (" ".join(self.rows[index]).strip() for index in self.filled if index >= start)
        return any(not FOOTER.fullmatch(text) and not RULE.fullmatch(text) for text in texts)


def find_layout(name: str, rows: list[list[str]], wanted: Collection[str], data: Data) -> Layout:
    head = _Head(rows, wanted, data.missing)
    if not head.filled or (data.header and data.header > len(rows)):
        raise InputError(
            f"{name} has no row {data.header} to be the `header`." if head.filled else f"{name} is empty."
        ).for_publication()
    if data.columns:
        return _with_given_names(name, head, data)
    chosen = data.header - 1 if data.header else max(head.filled[:HEADER_WITHIN], key=head.merit)
    layout = _under_header(name, head, chosen)
    if not data.header and (head.has_cases_above(chosen) or head.is_case_spelled_like_names(chosen)):
        return replace(layout, names=[""] * len(layout.names), other_headers=[], named=0, in_doubt=True)
    return layout


def _under_header(name: str, head: _Head, chosen: int) -> Layout:
    rows = head.rows
    headers = [chosen - 1] if chosen - 1 in head.filled else []
    start = chosen + 1
    notices = []
    below = [index for index in head.filled if index > chosen]
    if below and RULE.fullmatch("".join(rows[below[0]])):
        start = below[0] + 1
    # A row of units or of second names holds words where the rows below hold numbers, and none of their values.
    elif len(below) > 2 and not head.has_number(below[0]) and head.has_word_for_number(below[0]):
        cells = rows[below[0]]
        if not any(a == b and a.strip() for row in head.body[1:] for a, b in zip(cells, row, strict=False)):
            headers.append(below[0])
            start = below[0] + 1
            notices.append(Notice("second_header", name))
    cases = [rows[index] for index in head.filled if index >= start]
    width = _width(rows[chosen], cases)
    padded = [_padded(rows[index], width) for index in (chosen, *headers)]
    if width == len(rows[chosen]) and _has_row_names(rows[chosen], cases):
        padded = [["", *names] for names in padded]
        notices.append(Notice("row_names", name))
    return Layout(
        names=padded[0],
        written_names=padded[0],
        first_data_row=start,
        numeric=head.numeric,
        has_rows=head.has_rows_from(start),
        named=head.named(chosen),
        in_doubt=not head.is_plainly_header(chosen),
        other_headers=padded[1:],
        notices=notices,
    )


def _with_given_names(name: str, head: _Head, data: Data) -> Layout:
    names = list(data.columns)
    first = head.filled[0]
    repeats_names = [letters(cell) for cell in head.rows[first] if cell.strip()] == list(map(letters, names))
    header = data.header - 1 if data.header else first if repeats_names else None
    if header is None and len(head.filled) > 2 and head.has_word_for_number(first) and not head.has_number(first):
        raise InputError(
            f"`columns` is for a file with no header, but {name} begins with words where its other rows have numbers. "
            f"To pass over that row, set `header: {first + 1}` as well."
        )
    start = first if header is None else header + 1
    cases = [head.rows[index] for index in head.filled if index >= start]
    width = _width(names, cases)
    if cases and (width < len(names) or _usual_width(cases) != width):
        raise InputError(f"`columns` has {len(names)} names, but the rows of {name} have {_usual_width(cases)} cells.")
    return Layout(
        names=_padded(names, width),
        written_names=_padded(names if header is None else head.rows[header], width),
        first_data_row=start,
        numeric=head.numeric,
        has_rows=head.has_rows_from(start),
        named=len(head.wanted & set(map(letters, names))),
    )


def _has_row_names(header: list[str], cases: list[list[str]]) -> bool:
    """R begins each row with a name of its own, for which the header has no cell."""
    rows = [row for row in cases if len(row) == len(header) + 1]
    if len(rows) < max(len(cases) - 2, 2) or len({row[0] for row in rows}) < len(rows):
        return False
    # If the header's first name suits the unique values better, the extra cell is somewhere else.
    return not _NAMES_AN_IDENTIFIER.search(header[0].strip()) or len({row[1] for row in rows}) == len(rows)


def _padded(cells: list[str], width: int) -> list[str]:
    return (cells + [""] * width)[:width]


def _usual_width(rows: list[list[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _width(header: list[str], cases: list[list[str]]) -> int:
    """The header's width, unless it and the rows differ only by a separator at the end."""
    usual = _usual_width(cases) if cases else len(header)
    spare = header[usual:] + [cell for row in cases for cell in row[len(header) :]]
    return len(header) if any(map(str.strip, spare)) else usual
