"""Sets a table's columns, since WeasyPrint's own measuring is a third of its time for layout."""

from reporting.document.labels import text_width
from reporting.document.table import Column, PrintedGroup

# In the units of `text_width`.
_PAGE_WIDTH = 462
_PADDING = 7
_NARROWEST_TEXT = 75
_WIDEST_TEXT = 300
_BOLD = 1.1  # How much wider a heading is.


def column_widths(columns: list[Column], groups: list[PrintedGroup]) -> list[float]:
    """Each column's share of the page, in percent. Figures never wrap; text and headings do, where there is no room."""
    cells = [
        [f"{group.name}, {row[0]}" if group.name and len(group.rows) == 1 else f"    {row[0]}", *row[1:]]
        for group in groups
        for row in group.rows
    ]
    widest_cells = [max(map(text_width, column)) + _PADDING for column in zip(*cells, strict=True)]
    longest_words = [max(map(text_width, column.heading.split() or [""])) * _BOLD + _PADDING for column in columns]
    widths = [
        max(word, min(cell, _NARROWEST_TEXT) if column.is_text else cell)
        for column, cell, word in zip(columns, widest_cells, longest_words, strict=True)
    ]
    widths = _widened(widths, [min(cell, _WIDEST_TEXT) for cell in widest_cells])
    widths = _widened(widths, [text_width(column.heading) * _BOLD + _PADDING for column in columns])
    return [round(100 * width / sum(widths), 1) for width in widths]


def _widened(widths: list[float], wishes: list[float]) -> list[float]:
    """Shares what is left of the page among the columns that wish for more."""
    wanted = [max(wish - width, 0) for wish, width in zip(wishes, widths, strict=True)]
    granted = min(max(_PAGE_WIDTH - sum(widths), 0) / (sum(wanted) or 1), 1)
    return [width + more * granted for width, more in zip(widths, wanted, strict=True)]
