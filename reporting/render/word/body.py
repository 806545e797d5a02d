"""Lays blocks out in a Word file."""

import io
from collections.abc import Sequence
from itertools import groupby

from docx.document import Document as WordFile
from docx.shared import Pt, RGBColor
from docx.table import _Cell as Cell
from docx.text.paragraph import Paragraph as WordParagraph

from reporting.document.blocks import (
    Beside,
    Block,
    Bullets,
    Callout,
    Figures,
    Heading,
    Listing,
    Paragraph,
    Signature,
    Span,
    Tiles,
)
from reporting.document.chart import FULL_WIDTH, Chart
from reporting.document.table import Table
from reporting.render.canvas import Drawing
from reporting.render.pictures import png_of
from reporting.render.text import printable
from reporting.render.word.markup import append, border, elements, field, run, shading
from reporting.render.word.styles import CODE_FONT, PALE
from reporting.render.word.tables import table_xml

_STYLES = {
    "verdict": "Verdict",
    "note": "Note",
    "note versions": "Note",
    "hashes": "Note",
    "lead": "Lead",
    "quote": "Quote",
    "equation": "Equation",
}
_NO_MARGINS = '<w:tblCellMar><w:left w:w="0" w:type="dxa"/><w:right w:w="0" w:type="dxa"/></w:tblCellMar>'
_NARROW_SHARE = 0.62
Place = WordFile | Cell


class Body:
    def __init__(self, word: WordFile, width: float, colour: str) -> None:
        self.word = word
        self.width = width  # In points.
        self.colour = colour
        self._ink = RGBColor.from_string(colour[1:].upper())
        # Looking a style up by name, as python-docx does for each paragraph, searches them all.
        self._style_ids = {style.name: style.style_id for style in word.styles}

    def add(self, block: Block) -> None:
        """Links lead to other files of a folder, and so are left out."""
        match block:
            case Paragraph():
                self._paragraph(block, self.word)
            case Heading():
                self.styled("Summary Heading" if block.level == 2 else "Heading 2").add_run(printable(block.text))
            case Table():
                self._table(block)
            case Figures():
                self._figures(block.charts)
            case Beside():
                self._beside(block)
            case Tiles():
                self._tiles(block)
            case Bullets():
                self._bullets(block)
            case Callout():
                self._callout(block)
            case Listing():
                self.styled("Listing").add_run(printable(block.text.rstrip()))
            case Signature():
                self._signature(block)

    def styled(self, style: str, place: Place | None = None) -> WordParagraph:
        """A new paragraph, or a cell's first, which it is made with."""
        is_fresh = isinstance(place, Cell) and len(place.paragraphs) == 1 and not len(place.paragraphs[0]._p)
        paragraph = place.paragraphs[0] if place and is_fresh else (place or self.word).add_paragraph()
        paragraph._p.style = self._style_ids[style]
        return paragraph

    def picture(self, paragraph: WordParagraph, image: bytes, alt: str, width: float) -> None:
        shape = paragraph.add_run().add_picture(io.BytesIO(image), width=Pt(width))
        shape._inline.docPr.set("descr", printable(alt))
        for side in "TBLR":  # LibreOffice would otherwise leave a margin, and push the picture out of its cell.
            shape._inline.set(f"dist{side}", "0")

    def _paragraph(self, paragraph: Paragraph, place: Place, style: str | None = None) -> WordParagraph:
        own = self.styled(style or _STYLES.get(paragraph.role, "Normal"), place)
        for span in paragraph.spans:
            font = own.add_run(printable(span if isinstance(span, str) else span.text)).font
            if not isinstance(span, Span):
                continue
            if span.style == "bold" and paragraph.role == "driver":
                font.color.rgb = self._ink
            elif span.style in ("bold", "italic"):
                setattr(font, span.style, True)
            elif span.style in ("code", "aside"):
                font.name = CODE_FONT if span.style == "code" else None
                font.size = Pt(8)
        return own

    def _caption(self, style: str, place: Place, kind: str, number: int | None, text: str) -> None:
        """Its number is a field, so Word's own captions and lists of figures carry on from it."""
        append(
            self.styled(style, place), run(f"{kind} ") + field(f"SEQ {kind} \\* ARABIC", str(number)) + run(f". {text}")
        )

    def _table(self, table: Table) -> None:
        if table.title:
            self._caption("Caption", self.word, "Table", table.number, table.title)
        note = self.styled("Note")
        share = _NARROW_SHARE if table.is_narrow else 1
        frame, rows = table_xml(table, self.width * share, share)
        placed = elements(frame)[0]
        note._p.addprevious(placed)
        for row in rows:  # lxml takes quadratic time to move one large tree into another.
            placed.extend(elements(row))
        note.add_run(printable(table.note))
        if not table.note:
            note.paragraph_format.space_after = note.paragraph_format.space_before = Pt(0)
            note.paragraph_format.line_spacing = Pt(6)

    def _side_by_side(self, shares: Sequence[float]) -> Sequence[Cell]:
        """One row of a table with no lines."""
        table = self.word.add_table(1, len(shares))
        table.autofit = False
        table._tbl.tblPr.insert_element_before(elements(_NO_MARGINS)[0], "w:tblLook")
        row = table.rows[0]
        row._tr.get_or_add_trPr().extend(elements("<w:cantSplit/>"))
        for column, cell, share in zip(table.columns, row.cells, shares, strict=True):
            column.width = cell.width = Pt(self.width * share)
        # Two tables with nothing between them would become one.
        spacer = self.styled("Normal").paragraph_format
        spacer.space_after = Pt(0)
        spacer.line_spacing = Pt(2)
        return row.cells

    def _figure(self, chart: Chart, place: Place) -> None:
        image = png_of(Drawing(chart, self.colour))
        self.picture(self.styled("Figure", place), image, chart.alt, chart.width * min(self.width / FULL_WIDTH, 1))
        self._caption("Figure Caption", place, "Figure", chart.number, chart.caption)
        if isinstance(place, Cell):
            place.paragraphs[-1].paragraph_format.right_indent = Pt(8)
            place.paragraphs[0].paragraph_format.keep_with_next = False

    def _figures(self, charts: Sequence[Chart]) -> None:
        for width, alike in groupby(charts, lambda chart: chart.width):
            waiting = list(alike)
            across = int(FULL_WIDTH // width)
            for start in range(0, len(waiting), across):
                places: Sequence[Place] = self._side_by_side([1 / across] * across) if across > 1 else [self.word]
                for chart, place in zip(waiting[start : start + across], places, strict=False):
                    self._figure(chart, place)

    def _beside(self, block: Beside) -> None:
        """A table inside a table is awkward to edit, so it goes below."""
        paragraphs = [one for one in block.blocks if isinstance(one, Paragraph)]
        if paragraphs:
            words, chart = self._side_by_side([block.share + 0.01, 0.99 - block.share])
            for paragraph in paragraphs:
                self._paragraph(paragraph, words).paragraph_format.right_indent = Pt(12)
            self._figure(block.chart, chart)
        for table in (one for one in block.blocks if isinstance(one, Table)):
            self._table(table)
        if not paragraphs:
            self._figure(block.chart, self.word)

    def _tiles(self, tiles: Tiles) -> None:
        cells = self._side_by_side([1 / len(tiles.figures)] * len(tiles.figures))
        for cell, (figure, label) in zip(cells, tiles.figures, strict=True):
            cell._tc.get_or_add_tcPr().extend(elements(shading(PALE)))
            paragraph = self.styled("Tile", cell)
            font = paragraph.add_run(figure).font
            font.bold = True
            font.size = Pt(16)
            font.color.rgb = self._ink
            paragraph.add_run(printable(f"\n{label}"))

    def _bullets(self, bullets: Bullets) -> None:
        style = "List Bullet" if bullets.first_number is None else "List Number"
        style += f" {bullets.depth + 1}" if bullets.depth else ""
        numbering = None if bullets.first_number is None else self._restarted(style, bullets.first_number)
        for item in bullets.items:
            paragraph = self._paragraph(item, self.word, style)
            if numbering:
                paragraph._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = numbering

    def _restarted(self, style: str, first: int) -> int:
        """A numbered list would otherwise count on from the one before."""
        lists = self.word.part.numbering_part.element
        usual = lists.num_having_numId(self.word.styles[style].element.pPr.numPr.numId.val)
        own = lists.add_num(usual.abstractNumId.val)
        own.add_lvlOverride(0).add_startOverride(first)
        return own.numId

    def _callout(self, callout: Callout) -> None:
        for paragraph in callout.paragraphs:
            own = self._paragraph(paragraph, self.word, f"Finding {callout.severity.capitalize()}").paragraph_format
            own.keep_with_next = paragraph is not callout.paragraphs[-1]
        own.space_after = Pt(8)

    def _signature(self, signature: Signature) -> None:
        role, *blanks = self._side_by_side([0.16, *[0.84 / len(signature.blanks)] * len(signature.blanks)])
        paragraph = self.styled("Lead", role)
        paragraph.add_run(signature.role).bold = True
        paragraph.paragraph_format.space_before = Pt(22)
        for cell, blank in zip(blanks, signature.blanks, strict=True):
            line = self.styled("Note", cell)
            line.add_run(blank)
            line._p.get_or_add_pPr().extend(elements(f"<w:pBdr>{border('top', '#535c66', 4, 1)}</w:pBdr>"))
            line.paragraph_format.space_before = Pt(32)
            line.paragraph_format.left_indent = Pt(14)
