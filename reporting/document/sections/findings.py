"""What the automatic checks found, and what has changed."""

from collections.abc import Iterator

from reporting.document.blocks import (
    Block,
    Bullets,
    Callout,
    Heading,
    Paragraph,
    Span,
    bold,
)
from reporting.document.sections.section import Exhibits, section
from reporting.interpret import formats
from reporting.results.base import Changes, Finding, Report
from reporting.results.model_report import ModelResults
from reporting.results.monitor_report import MonitorResults
from reporting.results.recalibration import RecalibrationResults

_SEVERITIES = {"info": "Note.", "warning": "Warning.", "critical": "Critical."}


def severity_label(finding: Finding) -> Span:
    return bold(_SEVERITIES[finding.severity])


def serious(results: Report) -> list[Finding]:
    return [finding for finding in results.findings if finding.severity != "info"]


def attention(results: Report) -> str:
    found = serious(results)
    if not found:
        return "The automatic checks found nothing that needs attention."
    critical = sum(finding.severity == "critical" for finding in found)
    if critical:
        return (
            f"{formats.counted(critical, 'critical findings')} {'needs' if critical == 1 else 'need'} attention first."
        )
    return f"{formats.counted(len(found), 'findings')} {'needs' if len(found) == 1 else 'need'} attention."


def response_to(finding: Finding) -> list[Paragraph]:
    return [Paragraph(Span("Response.", "italic"), f" {finding.response}")] if finding.response else []


@section(Report, "findings", "Findings", place=10)
def findings(results: Report, exhibits: Exhibits) -> Iterator[Block]:
    # Findings of one kind share their advice, which is said once.
    alike: dict[tuple[str, ...], list[Finding]] = {}
    for finding in results.findings:
        alike.setdefault(
            (finding.severity, finding.code, finding.why, finding.action, finding.response or ""), []
        ).append(finding)
    for first, *others in alike.values():
        seen = [Paragraph(severity_label(first), f" {first.seen}"), *(Paragraph(one.seen) for one in others)]
        advice = Paragraph(
            f"{first.why} ", Span("What to do.", "italic"), f" {first.action} ", Span(f"[{first.code}]", "aside")
        )
        yield Callout(first.severity, [*seen, advice, *response_to(first)])
    if not results.findings:
        yield Paragraph("None of the automatic checks found anything to report.")
    for name, text in results.style.unused_responses.items():
        yield Paragraph(f"No finding of this run is “{name}”, to which the response was: {text}", role="note")


@section(ModelResults, "stability", "Stability and changes", place=60)
def stability(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    yield from exhibits.any_of("stability")
    if results.changes:
        yield from _changes(results.changes)
    absent = [*["No cases were kept back to measure stability."] * (not results.stability)]
    absent += ["There is no earlier run to compare with."] * (not results.changes)
    if absent:
        yield Paragraph(" ".join(absent))


@section(MonitorResults, "stability", "Changes", place=60)
def monitor_changes(results: MonitorResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.changes:
        yield from _changes(results.changes)


@section(RecalibrationResults, "stability", "Changes", place=60)
def recalibration_changes(results: RecalibrationResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.changes:
        yield from _changes(results.changes)


def _changes(changes: Changes) -> Iterator[Block]:
    yield Heading(f"What changed since the report as of {changes.since}")
    yield Bullets.of(changes.sentences)
