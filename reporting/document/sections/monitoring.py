"""A monitor's back-test and drift."""

from collections.abc import Iterator

from reporting.document.blocks import (
    Block,
    Figures,
    Paragraph,
)
from reporting.document.sections.section import Exhibits, section
from reporting.document.tables.monitor import LATEST_PERIODS
from reporting.results.monitor_report import MonitorResults


@section(MonitorResults, "backtest", "Back-test", place=20)
def backtest(results: MonitorResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.pooled:
        yield Paragraph(" ".join(results.pooled.sentences))
    yield Figures(exhibits.charts["trends"])
    yield exhibits.tables["periods"]
    if len(results.monitoring) > LATEST_PERIODS:  # Otherwise page one has them all.
        yield exhibits.tables["lights"]
    yield from exhibits.any_of("notable_grades")


@section(MonitorResults, "segments", "Segments", place=15)
def segments(results: MonitorResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.segments:
        yield Paragraph(" ".join(results.segments.sentences))
        yield exhibits.tables["segments"]


@section(MonitorResults, "drift", "Drift", place=30)
def drift(results: MonitorResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.move_sentences:
        yield Paragraph(" ".join(results.move_sentences))
    yield from exhibits.any_of("latest_moves", "notable_drift")
    if results.migration:
        yield Paragraph(results.migration.sentence)
        yield exhibits.tables["migration"]
