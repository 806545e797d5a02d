"""A whole report as sections of blocks, built once for all its formats."""

from dataclasses import dataclass

from reporting.config.writing import yaml_text
from reporting.document.blocks import Block
from reporting.document.charts import charts_of
from reporting.document.sections import MAKERS, Exhibits, Section
from reporting.document.table import Table
from reporting.document.tables import cover_table, data_tables, page_tables
from reporting.results.file import Results


@dataclass(frozen=True)
class Document:
    results: Results
    exhibits: Exhibits
    page_one: Section
    sections: list[Section]

    @classmethod
    def of(cls, results: Results) -> "Document":
        exhibits = Exhibits(page_tables(results), charts_of(results))
        made = (maker.section_for(results, exhibits) for maker in sorted(MAKERS, key=lambda maker: maker.place))
        page_one, *sections = (section for section in made if section.blocks)
        return cls(results, exhibits, page_one, sections)

    @property
    def dateline(self) -> str:
        return f"As of {self.results.as_of}"

    @property
    def byline(self) -> str:
        return " · ".join(filter(None, [self.results.style.owner, self.dateline]))

    @property
    def config_text(self) -> str:
        return yaml_text(self.results.provenance.config)

    def blocks_of(self, name: str) -> list[Block]:
        return next((section.blocks for section in [self.page_one, *self.sections] if section.name == name), [])

    def data_tables(self) -> dict[str, Table]:
        """Every table whole. One that a section made for itself goes by the section's name."""
        tables = data_tables(self.results, self.exhibits.tables)
        named = set(map(id, self.exhibits.tables.values()))
        for section in self.sections:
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
