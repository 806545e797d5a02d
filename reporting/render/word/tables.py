"""A table as Word's own, which stays editable. Cell by cell, python-docx would take seconds over a long one."""

from reporting.document.column_widths import column_widths
from reporting.document.table import Table
from reporting.render.word.markup import TWIPS_PER_POINT, run, shading
from reporting.render.word.styles import TABLE_STYLE

_ALIGNMENTS = {"text": "left", "light": "center", "number": "right"}
_LIGHTS = {"green": "#e3f1e7", "grey": "#dfe3e7", "amber": "#fbdf9d", "red": "#b3261e"}
_BOLD = "<w:b/>"
_ROWS_KEPT_TOGETHER = 12


def table_xml(table: Table, width: float, share: float) -> tuple[str, list[str]]:
    """The empty table, and its rows. `width` is in points, and `share` is how much of the page that is."""
    groups = table.printed()
    twips = [round(percent * width * TWIPS_PER_POINT / 100) for percent in column_widths(table, groups, share)]
    kinds = [column.alignment for column in table.printed_columns]
    is_short = len(table.rows) <= _ROWS_KEPT_TOGETHER

    def across(text: str, properties: str) -> str:
        span = f'<w:gridSpan w:val="{len(kinds)}"/>'
        return _row([_cell(text, "text", sum(twips), properties, bool(properties), span)])

    rows = [
        _row(
            [_cell(*own, _BOLD, True) for own in zip(table.printed_headings, kinds, twips, strict=True)],
            "<w:tblHeader/>",
        )
    ]
    for group in groups:
        if group.name is not None and len(group.rows) > 1:
            rows.append(across(group.name, _BOLD))
        for first, *rest in group.rows:
            label = (
                first if group.name is None else f"{group.name}, {first}" if len(group.rows) == 1 else f"\u2003{first}"
            )
            is_last = group is groups[-1] and [first, *rest] == group.rows[-1]
            keeps = bool(table.note) if is_last else is_short
            rows.append(_row([_cell(*own, "", keeps) for own in zip([label, *rest], kinds, twips, strict=True)]))
        if group.remark:
            rows.append(across(group.remark, ""))
    grid = "".join(f'<w:gridCol w:w="{one}"/>' for one in twips)
    frame = (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{TABLE_STYLE}"/><w:tblW w:w="{sum(twips)}" w:type="dxa"/>'
        f'<w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid></w:tbl>'
    )
    return frame, rows


def _row(cells: list[str], properties: str = "") -> str:
    return f"<w:tr><w:trPr><w:cantSplit/>{properties}</w:trPr>{''.join(cells)}</w:tr>"


def _cell(text: str, kind: str, twips: int, properties: str, keeps_with_next: bool, span: str = "") -> str:
    light = _LIGHTS.get(text) if kind == "light" else None
    if light and text in ("amber", "red"):
        properties = _BOLD + '<w:color w:val="FFFFFF"/>' * (text == "red")
    return (
        f'<w:tc><w:tcPr><w:tcW w:w="{twips}" w:type="dxa"/>{span}{shading(light) if light else ""}</w:tcPr>'
        f'<w:p><w:pPr><w:pStyle w:val="TableText"/>{"<w:keepNext/>" * keeps_with_next}'
        f'<w:jc w:val="{_ALIGNMENTS[kind]}"/></w:pPr>{run(text, properties)}</w:p></w:tc>'
    )
