"""Sets a table's columns, since WeasyPrint's own measuring is a third of its time for layout."""

from reporting.document.labels import text_width
from reporting.document.table import PrintedGroup, Table

# In the units of `text_width`.
_PAGE_WIDTH = 462
_PHONE_WIDTH = 190
_PADDING = 7
_NARROWEST_TEXT = 75
_WIDEST_TEXT = 300
_BOLD = 1.1  # How much wider a heading is.


def column_widths(table: Table, groups: list[PrintedGroup], share: float = 1) -> list[float]:
    """Each column's percent of a table that has this share of the page. Text and headings wrap; figures never do."""
    room = _PAGE_WIDTH * share
    widest = _widest_cells(groups)
    widths = _widened(_least(table, widest), [min(cell, _WIDEST_TEXT) for cell in widest], room)
    widths = _widened(widths, [text_width(heading) * _BOLD + _PADDING for heading in table.printed_headings], room)
    return [round(100 * width / sum(widths), 1) for width in widths]


def is_wide(table: Table, groups: list[PrintedGroup]) -> bool:
    """Whether a phone has no room for its columns side by side."""
    return sum(_least(table, _widest_cells(groups))) > _PHONE_WIDTH


def least_width(table: Table) -> float:
    return sum(_least(table, _widest_cells(table.printed())))


def _widest_cells(groups: list[PrintedGroup]) -> list[float]:
    cells = [
        [f"{group.name}, {row[0]}" if len(group.rows) == 1 else f"    {row[0]}", *row[1:]] if group.name else row
        for group in groups
        for row in group.rows
    ]
    return [max(map(text_width, column)) + _PADDING for column in zip(*cells, strict=True)]


def _least(table: Table, widest: list[float]) -> list[float]:
    words = [max(map(text_width, heading.split() or [""])) * _BOLD + _PADDING for heading in table.printed_headings]
    return [
        max(min(word, _NARROWEST_TEXT), min(cell, _NARROWEST_TEXT) if column.is_text else cell)
        for column, cell, word in zip(table.printed_columns, widest, words, strict=True)
    ]


def _widened(widths: list[float], wishes: list[float], room: float) -> list[float]:
    """Shares what is left of the room among the columns that wish for more."""
    wanted = [max(wish - width, 0) for wish, width in zip(wishes, widths, strict=True)]
    granted = min(max(room - sum(widths), 0) / (sum(wanted) or 1), 1)
    return [width + more * granted for width, more in zip(widths, wanted, strict=True)]
