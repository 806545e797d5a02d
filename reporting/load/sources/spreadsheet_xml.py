"""What calamine does not tell of an .xlsx or .ods file, taken from its XML."""

import io
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from zipfile import ZipFile

Cell = tuple[int, int]  # A row and a column, counted from 0.
Merge = tuple[Cell, Cell]

_REFERENCE = rb"([A-Z]{1,3})(\d+)"
_MERGE = re.compile(rb'mergeCell ref="%b:%b"' % (_REFERENCE, _REFERENCE))
_EXTENT = re.compile(rb'dimension ref="\w+:%b"' % _REFERENCE)
_CELL = re.compile(rb'(<(?:\w+:)?c\b[^>]*? r=")%b"' % _REFERENCE)
_FORMULA = re.compile(rb"<c\b([^>]*)>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)\s*(?:<v>([^<]*)</v>)?")
_WIDEST_GAP = 50
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_LIBREOFFICE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"


@dataclass
class Marks:
    merges: list[Merge] = field(default_factory=list)
    unsaved: list[Cell] = field(default_factory=list)  # Formulas with no stored value.
    errors: list[Cell] = field(default_factory=list)


class Xlsx:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
        self.parts = {
            sheet.get("name"): posixpath.normpath(targets.get(link, "")).lstrip("/")
            for sheet in book.iterfind(".//{*}sheet")
            for attribute, link in sheet.items()
            if attribute.endswith("}id")
        }
        self.counts_from_1904 = _is_set(book, "workbookPr", "date1904")
        self.awaits_calculation = _is_set(book, "calcPr", "fullCalcOnLoad")

    def marks(self, sheet: str) -> Marks:
        marks = Marks()
        zeros: list[Cell] = []
        zeros_are_stand_ins = self.awaits_calculation  # Some writers store 0 for every formula, for Excel to work out.
        for piece in _pieces(self.archive, self.parts[sheet]):
            if b"m" in piece and b"mergeCell " in piece:  # One byte is far quicker to rule out.
                marks.merges += [(_cell(*ends[:2]), _cell(*ends[2:])) for ends in _MERGE.findall(piece)]
            for attributes, value in _FORMULA.findall(piece) if b"f" in piece and b"<f" in piece else ():
                if value not in (b"", b"0") or b't="str"' in attributes:
                    zeros_are_stand_ins = False
                elif place := re.search(rb'r="%b"' % _REFERENCE, attributes):
                    (zeros if value else marks.unsaved).append(_cell(*place.groups()))
        marks.unsaved += zeros if zeros_are_stand_ins else []
        return marks

    def compacted(self) -> io.BytesIO | None:
        """A copy with far-off cells moved in, if there are any: calamine keeps every cell of a sheet's rectangle."""
        sparse = [part for part in self.parts.values() if part in self.archive.namelist() and self._is_sparse(part)]
        if not sparse:
            return None
        copy = io.BytesIO()
        with ZipFile(copy, "w") as target:
            for part in self.archive.namelist():
                content = self.archive.read(part)
                target.writestr(part, _with_gaps_closed(content) if part in sparse else content)
        return copy

    def _is_sparse(self, part: str) -> bool:
        with self.archive.open(part) as file:
            extent = _EXTENT.search(file.read(4096))
        if extent:
            row, column = _cell(*extent.groups())
            return (row + 1) * (column + 1) > max(self.archive.getinfo(part).file_size, 1_000_000)
        return any(re.search(rb' r="[A-Z]{3}', piece) for piece in _pieces(self.archive, part))


def ods_marks(archive: ZipFile, sheet: str) -> Marks:
    marks = Marks()
    if not any(b"-spanned=" in piece or b":formula=" in piece for piece in _pieces(archive, "content.xml")):
        return marks
    is_wanted = False
    row = 0
    with archive.open("content.xml") as file:
        for event, element in ElementTree.iterparse(file, ("start", "end")):
            if event == "start" and element.tag == f"{_TABLE}table":
                is_wanted = element.get(f"{_TABLE}name") == sheet
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                if is_wanted:
                    _mark_ods_row(element, row, marks)
                    row += _count(element, "rows-repeated")
                element.clear()
    return marks


def _mark_ods_row(cells: ElementTree.Element, row: int, marks: Marks) -> None:
    column = 0
    for cell in cells:
        last = (row + _count(cell, "rows-spanned") - 1, column + _count(cell, "columns-spanned") - 1)
        if last != (row, column):
            marks.merges.append(((row, column), last))
        if cell.get(f"{_LIBREOFFICE}value-type") == "error":
            marks.errors.append((row, column))
        elif cell.get(f"{_TABLE}formula") and not cell.get(f"{_OFFICE}value-type") and not len(cell):
            marks.unsaved.append((row, column))
        column += _count(cell, "columns-repeated")


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _is_set(book: ElementTree.Element, tag: str, attribute: str) -> bool:
    return any(element.get(attribute) in ("1", "true") for element in book.iterfind(f"{{*}}{tag}"))


def _pieces(archive: ZipFile, part: str) -> Iterator[bytes]:
    """A part's XML, cut between rows."""
    rest = b""
    with archive.open(part) as file:
        while piece := file.read(1 << 20):
            whole, end, rest = (rest + piece).rpartition(b"row>")
            yield whole + end
    yield rest


def _cell(letters: bytes, row: bytes) -> Cell:
    column = 0
    for letter in letters:
        column = column * 26 + letter - ord("A") + 1
    return int(row) - 1, column - 1


def _reference(row: int, column: int) -> bytes:
    letters = ""
    while column >= 0:
        letters = chr(ord("A") + column % 26) + letters
        column = column // 26 - 1
    return f"{letters}{row + 1}".encode()


def _with_gaps_closed(xml: bytes) -> bytes:
    cells = [_cell(letters, row) for _, letters, row in _CELL.findall(xml)]
    rows = _closed_up((row for row, _ in cells), _WIDEST_GAP * 200)
    columns = _closed_up((column for _, column in cells), _WIDEST_GAP)

    def moved(letters: bytes, number: bytes) -> bytes:
        row, column = _cell(letters, number)
        return _reference(rows.get(row, row), columns.get(column, column))

    xml = _CELL.sub(lambda cell: cell[1] + moved(cell[2], cell[3]) + b'"', xml)
    return _MERGE.sub(lambda ends: b'mergeCell ref="%b:%b"' % (moved(ends[1], ends[2]), moved(ends[3], ends[4])), xml)


def _closed_up(places: Iterable[int], widest_gap: int) -> dict[int, int]:
    moved = {}
    previous = 0
    shift = 0
    for place in sorted(set(places)):
        shift += place - previous - 2 if place - previous > widest_gap else 0
        moved[place] = place - shift
        previous = place
    return moved
