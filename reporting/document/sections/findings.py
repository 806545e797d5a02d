"""What the automatic checks found, and what has changed."""

from collections.abc import Iterator

from reporting.document.blocks import (
    LINE_BREAK,
    Block,
    Bullets,
    Callout,
    Heading,
    Paragraph,
    Span,
    bold,
)
from reporting.document.sections.section import Exhibits, section
from reporting.results.base import Changes, Finding, Report
from reporting.results.model_report import ModelResults
from reporting.results.monitor_report import MonitorResults

_SEVERITIES = {"info": "Note.", "warning": "Warning.", "critical": "Critical."}


def severity_label(finding: Finding) -> Span:
    return bold(_SEVERITIES[finding.severity])


@section(Report, "findings", "Findings", place=10)
def findings(results: Report, exhibits: Exhibits) -> Iterator[Block]:
    for finding in results.findings:
        seen = Paragraph(severity_label(finding), f" {finding.seen}")
        advice = Paragraph(
            Span("Why it matters.", "italic"),
            f" {finding.why}",
            LINE_BREAK,
            Span("What to do.", "italic"),
            f" {finding.action}",
        )
        yield Callout(finding.severity, [seen, advice])
    if not results.findings:
        yield Paragraph("None of the automatic checks found anything to report.")


@section(ModelResults, "stability", "Stability and changes", place=60)
def stability(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    unmeasured = Paragraph("No cases were kept back from the fit, so stability was not measured.")
    yield exhibits.tables.get("stability") or unmeasured
    if results.changes:
        yield from _changes(results.changes)
    else:
        yield Paragraph("There is no earlier run to compare with.")


@section(MonitorResults, "stability", "Changes", place=60)
def monitor_changes(results: MonitorResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.changes:
        yield from _changes(results.changes)


def _changes(changes: Changes) -> Iterator[Block]:
    yield Heading(f"What changed since the report as of {changes.since}")
    yield Bullets(changes.sentences)
