"""How well a fitted model predicts, as a whole and in segments."""

from collections.abc import Iterator

from reporting.document.blocks import (
    Block,
    Figures,
    Heading,
    Links,
    Paragraph,
)
from reporting.document.sections.section import Exhibits, section
from reporting.results.model_report import ModelResults


@section(ModelResults, "performance", "Performance", place=30)
def performance(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    yield from exhibits.any_of("performance", "confusion")
    yield Figures(exhibits.charts["performance"])
    yield exhibits.tables["cutoffs"]
    if results.challengers:
        yield Heading("Challengers")
        for challenger in results.challengers:
            yield Paragraph(challenger.sentence)
        yield exhibits.tables["challengers"]


@section(ModelResults, "segments", "Segments", place=50)
def segments(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.segments:
        yield from map(Paragraph, results.segments.sentences)
        yield Links("Reports:", {one.name: f"segments/{one.slug}/report.html" for one in results.segments.reported})
        yield from exhibits.any_of("segments", "segment_spread")
