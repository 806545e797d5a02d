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
    yield Figures(exhibits.charts["trends"])
    for period in results.monitoring[-LATEST_PERIODS:]:
        yield Paragraph(period.sentence)
    yield exhibits.tables["periods"]
    if len(results.monitoring) > LATEST_PERIODS:  # Otherwise page one has them all.
        yield exhibits.tables["lights"]
    yield from exhibits.any_of("notable_grades")


@section(MonitorResults, "drift", "Drift", place=30)
def drift(results: MonitorResults, exhibits: Exhibits) -> Iterator[Block]:
    yield exhibits.tables["notable_drift"]
