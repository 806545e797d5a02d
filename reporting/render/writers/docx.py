"""The report as a Word file, with real headings, captions and tables."""

from datetime import datetime

import docx
from docx.document import Document as WordFile
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Mm

from reporting.document.document import Document
from reporting.render.house import House
from reporting.render.text import printable
from reporting.render.word.body import Body
from reporting.render.word.logo import logo_picture
from reporting.render.word.markup import append, field, run
from reporting.render.word.package import packed
from reporting.render.word.styles import set_styles

_PAPERS = {"A4": (210, 297), "Letter": (215.9, 279.4)}  # In millimetres.
_MARGIN = 18
_TAB = "<w:r><w:tab/></w:r>"
_LONGEST_PROPERTY = 255


def write(document: Document, house: House) -> bytes:
    word = docx.Document()
    style = document.results.style
    width = _set_page(word, style.paper)
    set_styles(word, style.colour, width)
    body = Body(word, width, style.colour)
    _margins(word, document)
    _opening(body, document, house)
    if document.has_contents:
        _contents(body, document)
    for number, section in enumerate(document.sections, 1):
        heading = body.styled("Heading 1")
        text = run(_numbered(number, section.heading) if document.has_contents else section.heading)
        append(
            heading,
            f'<w:bookmarkStart w:id="{number}" w:name="{_bookmark(number)}"/>{text}<w:bookmarkEnd w:id="{number}"/>',
        )
        for block in section.blocks:
            body.add(block)
    _describe(word, document)
    return packed(word)


def _set_page(word: WordFile, paper: str) -> float:
    """Gives the width of the text, in points."""
    page = word.sections[0]
    width, height = _PAPERS[paper]
    page.page_width, page.page_height = Mm(width), Mm(height)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN)
    page.header_distance = page.footer_distance = Mm(_MARGIN / 2)
    return Mm(width - 2 * _MARGIN).pt


def _margins(word: WordFile, document: Document) -> None:
    page = word.sections[0]
    page.different_first_page_header_footer = True
    append(page.header.paragraphs[0], run(document.results.title) + _TAB + run(document.reference))
    for footer in (page.footer, page.first_page_footer):
        numbers = run("Page ") + field("PAGE", "1") + run(" of ") + field("NUMPAGES", "1")
        append(footer.paragraphs[0], run(document.dateline) + _TAB + numbers)


def _opening(body: Body, document: Document, house: House) -> None:
    if house.logo:
        paragraph = body.styled("Figure")
        paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        image, width = logo_picture(house.logo)
        body.picture(paragraph, image, "Logo", width)
    for style, text in (
        ("Title", document.results.title),
        ("Subtitle", document.byline),
        ("Normal", document.results.style.purpose),
    ):
        if text:
            body.styled(style).add_run(printable(text))
    for block in document.page_one.blocks:
        body.add(block)


def _contents(body: Body, document: Document) -> None:
    """Only a word processor knows the page numbers. LibreOffice would not fill them in within a TOC field.

    Word fills them in when it prints. Asking it to do so on opening would put a question to every reader.
    """
    body.styled("TOC Heading").add_run("Contents")
    for number, section in enumerate(document.sections, 1):
        entry = run(_numbered(number, section.heading)) + _TAB + field(f"PAGEREF {_bookmark(number)} \\h")
        append(body.styled("toc 1"), f'<w:hyperlink w:anchor="{_bookmark(number)}">{entry}</w:hyperlink>')


def _numbered(number: int, heading: str) -> str:
    return f"{number}\u2002{heading}"


def _bookmark(number: int) -> str:
    return f"_Toc{number:06}"


def _describe(word: WordFile, document: Document) -> None:
    results = document.results
    properties = word.core_properties
    properties.title = printable(results.title)[:_LONGEST_PROPERTY]
    properties.author = printable(results.style.owner or "oddsreport")[:_LONGEST_PROPERTY]
    properties.identifier = printable(results.style.id or "")
    properties.version = printable(results.style.version or "")
    properties.comments = document.dateline
    properties.created = properties.modified = datetime.fromisoformat(results.as_of)
