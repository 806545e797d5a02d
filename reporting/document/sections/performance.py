"""How well a fitted model predicts, as a whole and in segments."""

from collections.abc import Iterator
from dataclasses import replace

from reporting.document.blocks import (
    Block,
    Figures,
    Heading,
    Links,
    Paragraph,
)
from reporting.document.sections.page_one import SEGMENT_SENTENCES_ON_PAGE_ONE
from reporting.document.sections.section import Exhibits, section
from reporting.results.model_report import ModelResults
from reporting.results.monitor_report import MonitorSegments
from reporting.results.segments import Segments


@section(ModelResults, "performance", "Performance", place=30)
def performance(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    ranking, *flagging = results.summary.quality
    yield Paragraph(f"{ranking} Gini is twice the AUC, less 1.")
    yield exhibits.tables["performance"]
    yield Figures(exhibits.charts["performance"])
    under_cutoff = results.decisions.strategy.sentences if results.decisions and results.decisions.strategy else []
    yield from (Paragraph(text, role="lead") for text in flagging if text not in under_cutoff)
    yield from exhibits.any_of("confusion")
    yield replace(exhibits.tables["cutoffs"].without("Accuracy of flagging nobody"), is_excerpt=True)
    if results.challengers:
        yield Heading("Challengers")
        for challenger in results.challengers:
            yield Paragraph(challenger.sentence, role="lead")
        yield exhibits.tables["challengers"]


@section(ModelResults, "segments", "Segments", place=5)
def segments(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.segments:
        yield from map(Paragraph, results.segments.sentences[SEGMENT_SENTENCES_ON_PAGE_ONE:])
        yield segment_links(results.segments)
        yield exhibits.tables["segments"]
        yield Figures(exhibits.charts["segments"])
        yield from exhibits.any_of("segment_spread")


def segment_links(segments: Segments | MonitorSegments) -> Links:
    return Links("Reports:", {one.name: f"segments/{one.slug}/report.html" for one in segments.reported})
