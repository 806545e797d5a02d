"""What a report is made of. A writer lays out each kind of block, and adds no words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from reporting.document.chart import FULL_WIDTH, Chart
from reporting.document.column_widths import least_width
from reporting.document.table import Table
from reporting.results.base import Severity


@dataclass(frozen=True)
class Span:
    """Marked text within a paragraph."""

    text: str
    style: Literal["bold", "italic", "code", "aside", "break"]


_WORDS_ON_AN_AXIS = 17
_LONGEST_BESIDE = 14
LINE_BREAK = Span("\n", "break")
Role = Literal["", "verdict", "note", "lead", "driver", "quote", "equation", "hashes", "note versions"]


def bold(text: str) -> Span:
    return Span(text, "bold")


@dataclass(init=False)
class Paragraph:
    kind: ClassVar = "paragraph"
    spans: tuple[str | Span, ...]
    role: Role

    def __init__(self, *spans: str | Span, role: Role = "") -> None:
        self.spans = spans
        self.role = role

    @property
    def text(self) -> str:
        return "".join(span if isinstance(span, str) else span.text for span in self.spans)


@dataclass(frozen=True)
class Heading:
    kind: ClassVar = "heading"
    text: str
    level: int = 3  # The title is 1, and a section's heading 2.


@dataclass(frozen=True)
class Tiles:
    kind: ClassVar = "tiles"
    figures: Sequence[tuple[str, str]]  # Each figure, and what it is.


@dataclass(frozen=True)
class Figures:
    kind: ClassVar = "figures"
    charts: Sequence[Chart]


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar = "bullets"
    items: Sequence[Paragraph]
    first_number: int | None = None  # None for plain bullets.
    depth: int = 0

    @classmethod
    def of(cls, sentences: Iterable[str]) -> "Bullets":
        return cls(list(map(Paragraph, sentences)))


@dataclass(frozen=True)
class Beside:
    """Text, and perhaps a small table, with a chart at their side."""

    kind: ClassVar = "beside"
    blocks: Sequence[Paragraph | Table]
    chart: Chart

    @property
    def share(self) -> float:
        """Of the page's width, for the text."""
        return 0.98 - self.chart.width / FULL_WIDTH


@dataclass(frozen=True)
class Callout:
    kind: ClassVar = "callout"
    severity: Severity
    paragraphs: Sequence[Paragraph]


@dataclass(frozen=True)
class Listing:
    """Text whose lines and spaces matter."""

    kind: ClassVar = "listing"
    text: str


@dataclass(frozen=True)
class Links:
    """To other files of the same run, so only for the screen."""

    kind: ClassVar = "links"
    label: str
    addresses: dict[str, str]


@dataclass(frozen=True)
class Signature:
    kind: ClassVar = "signature"
    role: str
    blanks: Sequence[str]


Block = Paragraph | Heading | Tiles | Table | Figures | Beside | Bullets | Callout | Listing | Links | Signature


def beside(paragraphs: Sequence[Paragraph], table: Table | None, chart: Chart | None) -> list[Block]:
    """The table goes below where it is too long or too wide to share the space."""
    tables = [table] if table else []
    if chart is None:
        return [*paragraphs, *tables]
    if table and (len(table.rows) > _LONGEST_BESIDE or least_width(table) > FULL_WIDTH - chart.width):
        return [Beside(paragraphs, chart), table] if paragraphs else [table, Figures([chart])]
    return [Beside([*paragraphs, *tables], chart)]


def word_count(blocks: Iterable[Block]) -> int:
    """About as a page shows them, a table's cells and a chart's labels included."""
    return sum(map(_words, blocks))


def _words(block: Block) -> int:
    match block:
        case Paragraph() | Heading():
            return len(block.text.split())
        case Callout(paragraphs=inner) | Bullets(items=inner):
            return word_count(inner)
        case Tiles():
            return sum(len(f"{figure} {label}".split()) for figure, label in block.figures)
        case Table():
            return len(f"{block.caption} {block.note}".split()) + (len(block.rows) + 2) * len(block.columns)
        case Figures():
            return sum(len(chart.alt.split()) + _WORDS_ON_AN_AXIS for chart in block.charts)
        case Beside():
            return word_count([*block.blocks, Figures([block.chart])])
    return 0
