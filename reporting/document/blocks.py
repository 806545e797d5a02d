"""What a report is made of. A writer lays out each kind of block, and adds no words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from reporting.document.chart import Chart
from reporting.document.table import Table
from reporting.results.base import Severity


@dataclass(frozen=True)
class Span:
    """Marked text within a paragraph."""

    text: str
    style: Literal["bold", "italic", "code", "break"]


LINE_BREAK = Span("\n", "break")
Role = Literal["", "note", "lead", "driver", "equation", "hashes", "note versions"]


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
    sentences: Sequence[str]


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


Block = Paragraph | Heading | Tiles | Table | Figures | Bullets | Callout | Listing | Links | Signature
