"""The report's tables as a workbook, with real numbers at full precision."""

import io
from datetime import datetime

import xlsxwriter

from reporting.document.document import Document
from reporting.document.table import KINDS
from reporting.render.house import House
from reporting.render.text import printable


def write(document: Document, house: House) -> bytes:
    results = document.results
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"title": printable(results.title), "created": datetime.fromisoformat(results.as_of)})
        title = book.add_format({"bold": True, "font_size": 13})
        head = book.add_format({"bold": True, "bottom": 1, "text_wrap": True, "valign": "top"})
        styles = {
            kind: book.add_format({"num_format": code, "valign": "top", "text_wrap": code == "@"})
            for kind, (_, code) in KINDS.items()
        }
        for name, table in document.sheets().items():
            sheet = book.add_worksheet(name.replace("_", " ").capitalize())
            (columns, rows) = table.flat()
            # write_string, unlike write, never turns text into a formula or a link.
            sheet.write_string(0, 0, printable(table.title), title)
            sheet.write_string(1, 0, table.note)
            sheet.freeze_panes(3, 0)
            for x, column in enumerate(columns):
                longest = max((len(row[x] or "") for row in rows), default=0) if column.is_text else 0
                sheet.set_column(x, x, min(max(longest + 2, 13), 100))
                sheet.write_string(2, x, printable(column.heading), head)
                for y, row in enumerate(rows, 3):
                    if isinstance(row[x], str):
                        sheet.write_string(y, x, printable(row[x]), styles["text"])
                    elif row[x] is not None:
                        sheet.write_number(y, x, row[x], styles[column.kind])
    return output.getvalue()
