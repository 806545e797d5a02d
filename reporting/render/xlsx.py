"""The report's tables as a workbook, with real numbers at full precision."""

import io
from datetime import datetime

import xlsxwriter

from reporting.render.tables import data_tables
from reporting.render.tables.table import KINDS, Column, Table
from reporting.render.text import printable
from reporting.results.outputs import Results


def workbook_bytes(results: Results) -> bytes:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"title": printable(results["title"]), "created": datetime.fromisoformat(results["as_of"])})
        title = book.add_format({"bold": True, "font_size": 13})
        head = book.add_format({"bold": True, "bottom": 1, "text_wrap": True, "valign": "top"})
        styles = {
            kind: book.add_format({"num_format": code, "valign": "top", "text_wrap": code == "@"})
            for kind, (_, code) in KINDS.items()
        }
        for name, table in ({"summary": _summary(results)} | data_tables(results)).items():
            sheet, (columns, rows) = book.add_worksheet(name.replace("_", " ").capitalize()), table.flat()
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


def _summary(results: Results) -> Table:
    provenance = results["provenance"]
    rows = [["As of", results["as_of"]], ["Scope", results["summary"]["scope"]], *map(list, results["methods"].items())]
    rows += [[f"SHA-256 of {one['name']}", one["sha256"]] for one in provenance["data"]]
    rows += [[f"Version of {name}", version] for name, version in provenance["versions"].items()]
    return Table(results["title"], [Column("Item"), Column("Detail")], rows)
