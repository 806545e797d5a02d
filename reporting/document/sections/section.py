"""How a function becomes a section of the report."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from reporting.document.blocks import Block
from reporting.document.chart import Chart
from reporting.document.table import Table
from reporting.results.base import Report

Length = Literal["full", "brief"]
Kind = TypeVar("Kind", bound=Report)
Blocks = Callable[[Kind, "Exhibits"], Iterable[Block]]


@dataclass(frozen=True)
class Exhibits:
    """The tables and charts that house templates can also ask for by name."""

    tables: dict[str, Table]
    charts: dict[str, list[Chart]]

    def any_of(self, *names: str) -> list[Table]:
        return [self.tables[name] for name in names if name in self.tables]


@dataclass(frozen=True)
class Section:
    name: str  # Its anchor, and the template NAME.html that a house can override.
    heading: str
    blocks: list[Block]
    is_note: bool = False  # The analyst's own, which has no template.


@dataclass(frozen=True)
class Maker:
    kind: type[Report]
    name: str
    heading: str
    place: int
    blocks: Blocks[Any]
    length: Length

    def section_for(self, results: Report, exhibits: Exhibits) -> Section:
        blocks = list(self.blocks(results, exhibits)) if isinstance(results, self.kind) else []
        return Section(self.name, self.heading, blocks)


MAKERS: list[Maker] = []
_LAYOUT_TEMPLATES = ("report", "header", "parts", "index")


def section(
    kind: type[Kind], name: str, heading: str, *, place: int, length: Length = "full"
) -> Callable[[Blocks[Kind]], Blocks[Kind]]:
    """Adds the blocks to every report of that kind and length, in order of `place`. No blocks, no section."""

    def register(blocks: Blocks[Kind]) -> Blocks[Kind]:
        rivals = (one for one in MAKERS if issubclass(one.kind, kind) or issubclass(kind, one.kind))
        if name in (*_LAYOUT_TEMPLATES, *(one.name for one in rivals)):
            raise ValueError(f"the name '{name}' is taken")
        MAKERS.append(Maker(kind, name, heading, place, blocks, length))
        return blocks

    return register
