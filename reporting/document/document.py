"""A whole report as sections of blocks, built once for all its formats."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from reporting.config.writing import yaml_text
from reporting.document.blocks import Beside, Block, Figures, word_count
from reporting.document.chart import Chart
from reporting.document.charts import charts_of
from reporting.document.neighbours import Neighbours
from reporting.document.sections import MAKERS, Exhibits, Section
from reporting.document.table import Table
from reporting.document.tables import cover_table, data_tables, page_tables
from reporting.results.file import Results, results_text

_PLACE_OF_NOTES = 7
_FINGERPRINT_DIGITS = 10
_WORDS_ON_PAGE_ONE = 325  # With the contents, which otherwise start page two.
_WORDS_IN_AN_ENTRY = 3.5


@dataclass(frozen=True)
class Document:
    results: Results
    exhibits: Exhibits
    page_one: Section
    sections: list[Section]
    neighbours: Neighbours | None  # None for a report that is not published in a folder.

    @classmethod
    def of(cls, results: Results, neighbours: Neighbours | None = None) -> "Document":
        exhibits = Exhibits(page_tables(results), charts_of(results))
        numbering = _Numbering()
        sections = _sections(results, exhibits, results.style.length)
        page_one, *rest = (replace(one, blocks=list(map(numbering, one.blocks))) for one in sections)
        return cls(results, exhibits, page_one, rest, neighbours)

    @cached_property
    def fingerprint(self) -> str:
        """The start of the hash that the manifest has for results.json."""
        return hashlib.sha256(results_text(self.results).encode()).hexdigest()[:_FINGERPRINT_DIGITS]

    @property
    def dateline(self) -> str:
        return f"As of {self.results.as_of} · Run {self.fingerprint}"

    @property
    def reference(self) -> str:
        style = self.results.style
        return ", ".join(filter(None, [style.id, style.version and f"version {style.version}"]))

    @property
    def byline(self) -> str:
        return " · ".join(filter(None, [self.reference, self.results.style.owner, self.dateline]))

    @property
    def has_contents(self) -> bool:
        return self.results.style.length == "full"

    @property
    def has_room_for_contents(self) -> bool:
        """On page one."""
        heading = f"{self.results.title} {self.results.style.purpose or ''}"
        entries = _WORDS_IN_AN_ENTRY * len(self.sections)
        return word_count(self.page_one.blocks) + len(heading.split()) + entries <= _WORDS_ON_PAGE_ONE

    @property
    def config_text(self) -> str:
        return yaml_text(self.results.provenance.config)

    def blocks_of(self, name: str) -> list[Block]:
        return next((section.blocks for section in [self.page_one, *self.sections] if section.name == name), [])

    def data_tables(self) -> dict[str, Table]:
        """Every table whole, whatever the length. One that a section made for itself goes by the section's name."""
        tables = data_tables(self.results, self.exhibits.tables)
        named = set(map(id, self.exhibits.tables.values()))
        for section in _sections(self.results, self.exhibits, "full"):
            own = [
                block
                for block in section.blocks
                if isinstance(block, Table) and not block.is_excerpt and id(block) not in named
            ]
            for number, table in enumerate(own, 1):
                tables[f"{section.name}_{number}" if len(own) > 1 or section.name in tables else section.name] = table
        return tables

    def sheets(self) -> dict[str, Table]:
        return {"summary": cover_table(self.results)} | self.data_tables()


def _sections(results: Results, exhibits: Exhibits, length: str) -> list[Section]:
    placed = [(maker.place, maker.section_for(results, exhibits)) for maker in MAKERS if maker.length == length]
    placed += [(_PLACE_OF_NOTES, one) for one in _notes(results)]
    sections = [section for _, section in sorted(placed, key=lambda pair: pair[0])]
    tidied = (replace(one, blocks=[block for block in one.blocks if block != Figures([])]) for one in sections)
    return [section for section in tidied if section.blocks]


def _notes(results: Results) -> Iterator[Section]:
    for number, (heading, markdown) in enumerate(results.style.notes.items(), 1):
        from reporting.document.notes import blocks_in

        yield Section(f"note-{number}", heading, blocks_in(markdown), is_note=True)


class _Numbering:
    """Gives tables and charts their numbers, in the order that a reader meets them."""

    def __init__(self) -> None:
        self._tables = count(1)
        self._charts = count(1)

    def __call__(self, block: Block) -> Block:
        if isinstance(block, Table):
            return self._table(block)
        if isinstance(block, Figures):
            return Figures([self._chart(one) for one in sorted(block.charts, key=lambda one: -one.width)])
        if isinstance(block, Beside):
            inner = [self._table(one) if isinstance(one, Table) else one for one in block.blocks]
            return Beside(inner, self._chart(block.chart))
        return block

    def _table(self, table: Table) -> Table:
        return replace(table, number=next(self._tables)) if table.title else table

    def _chart(self, chart: Chart) -> Chart:
        return replace(chart, number=next(self._charts))
