"""A monitor's back-test and drift."""

from collections.abc import Iterator

from reporting.document.blocks import (
    Block,
    Figures,
    Heading,
    Paragraph,
)
from reporting.document.sections.performance import segment_links
from reporting.document.sections.section import Exhibits, section
from reporting.results.monitor_report import MonitorResults


@section(MonitorResults, "segments", "Segments", place=5)
def segments(results: MonitorResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.segments:
        yield segment_links(results.segments)
        yield exhibits.tables["segments"]


@section(MonitorResults, "backtest", "Back-test", place=20)
def backtest(results: MonitorResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.pooled and len(results.pooled.periods) > 1:
        yield Paragraph(" ".join(results.pooled.sentences))
    elif results.pooled:
        yield from map(Paragraph, results.pooled.sentences[2:])
    yield from map(Paragraph, [*results.summary.latest, *filter(None, [results.money_sentence])])
    yield Figures(exhibits.charts["trends"])
    yield exhibits.tables["periods"]
    yield from exhibits.any_of("earlier_lights", "notable_grades", "money")


@section(MonitorResults, "drift", "Drift", place=30)
def drift(results: MonitorResults, exhibits: Exhibits) -> Iterator[Block]:
    if not any(
        period.lights["score"] != "none" or period.lights["predictors"] != "none" for period in results.monitoring
    ):
        return
    yield Figures(exhibits.charts["drift"])
    yield exhibits.tables["notable_drift"]
    if results.move_sentences:
        yield Heading("Why the score moved")
        yield Paragraph(" ".join(results.move_sentences), role="lead")
        yield exhibits.tables["latest_moves"]
    if results.migration:
        yield Heading("Migration between grades")
        yield Paragraph(results.migration.sentence, role="lead")
        yield exhibits.tables["migration"]
