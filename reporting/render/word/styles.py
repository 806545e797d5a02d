"""The styles that a Word report uses, so that its reader can restyle it all at once."""

from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor
from docx.styles.style import ParagraphStyle

from reporting.render.canvas import INK, RULE
from reporting.render.word.markup import border, elements, shading

FONT = "Arial"
CODE_FONT = "Courier New"
TABLE_STYLE = "ReportTable"
PALE = "#f3f5f7"
_GREY = "#535c66"
_RULE = "#7c858e"
_SEVERITY_COLOURS = {"Info": "#aab2ba", "Warning": "#d98e04", "Critical": "#b3261e"}
# Word insists on the order of a paragraph's properties. These are the ones that borders and shading come before.
_AFTER_SHADING = ("w:tabs", "w:spacing", "w:ind", "w:contextualSpacing", "w:jc", "w:outlineLvl")


def set_styles(word: WordFile, colour: str, width: float) -> None:
    def style(
        name: str, size: float = 9.5, ink: str = INK, before: float = 0, after: float = 5, *, bold: bool = False
    ) -> ParagraphStyle:
        own = word.styles[name] if name in word.styles else word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        if name != "Normal":
            own.base_style = word.styles["Normal"]
        # The template's theme fonts and rules would overrule these.
        for stale in own.element.xpath("w:rPr | w:pPr/w:pBdr"):
            stale.getparent().remove(stale)
        own.font.name = FONT
        own.font.size = Pt(size)
        own.font.bold = bold
        own.font.color.rgb = RGBColor.from_string(ink[1:].upper())
        own.paragraph_format.space_before = Pt(before)
        own.paragraph_format.space_after = Pt(after)
        return own

    def decorated(own: ParagraphStyle, xml: str) -> ParagraphStyle:
        for element in elements(xml):
            own.element.get_or_add_pPr().insert_element_before(element, *_AFTER_SHADING)
        return own

    style("Normal").paragraph_format.line_spacing = 1.08
    style("Title", 20, colour, after=2, bold=True)
    style("Subtitle", ink=_GREY)
    style("Verdict", 11, before=4, after=8)
    for name, size, before in (("Heading 1", 12.5, 14), ("Summary Heading", 11, 9), ("TOC Heading", 11, 9)):
        heading = decorated(
            style(name, size, colour, before, bold=True), f"<w:pBdr>{border('bottom', colour, 4, 1)}</w:pBdr>"
        )
        heading.paragraph_format.keep_with_next = True
    word.styles["Summary Heading"].element.pPr.extend(elements('<w:outlineLvl w:val="1"/>'))
    style("Heading 2", 10, before=9, after=2, bold=True)
    style("Caption", 8.3, before=7, after=2, bold=True).paragraph_format.keep_with_next = True
    style("Figure Caption", 8, _GREY, after=6).base_style = word.styles["Caption"]
    word.styles["Figure Caption"].paragraph_format.keep_with_next = False
    style("Figure", before=4, after=0).paragraph_format.keep_with_next = True
    style("Note", 8, _GREY, before=3, after=7)
    style("Lead").paragraph_format.keep_with_next = True
    style("Table Text", 7.5, before=1, after=1).paragraph_format.line_spacing = 1
    style("Tile", 8.5, _GREY, before=4, after=4).paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    decorated(style("Equation"), shading(PALE))
    decorated(style("Listing", 7.5), shading(PALE)).font.name = CODE_FONT
    for name, rule in {
        "Quote": RULE,
        **{f"Finding {severity}": own for severity, own in _SEVERITY_COLOURS.items()},
    }.items():
        marked = decorated(style(name, after=3), f"<w:pBdr>{border('left', rule, 18, 6)}</w:pBdr>")
        marked.paragraph_format.left_indent = Pt(8)
    for name in ("Header", "Footer", "toc 1"):
        is_entry = name == "toc 1"
        stops = style(name, 9.5 if is_entry else 7.5, INK if is_entry else _GREY, after=1).paragraph_format.tab_stops
        stops.clear_all()
        stops.add_tab_stop(Pt(width), WD_TAB_ALIGNMENT.RIGHT)
    # Rules, since dots would lead to nothing until Word fills in the page numbers.
    decorated(word.styles["toc 1"], f"<w:pBdr>{border('bottom', RULE, 2, 1)}{border('between', RULE, 2, 1)}</w:pBdr>")
    word.styles.element.extend(elements(_table_style()))
    for language in word.styles.element.iter(qn("w:lang")):
        language.set(qn("w:val"), "en-GB")


def _table_style() -> str:
    rules = border("top", _RULE, 6) + border("bottom", _RULE, 6) + border("insideH", RULE, 2)
    margins = "".join(f'<w:{side} w:w="60" w:type="dxa"/>' for side in ("left", "right"))
    return (
        f'<w:style w:type="table" w:customStyle="1" w:styleId="{TABLE_STYLE}">'
        '<w:name w:val="Report Table"/><w:tblPr>'
        f"<w:tblBorders>{rules}</w:tblBorders>"
        f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr></w:style>"
    )
