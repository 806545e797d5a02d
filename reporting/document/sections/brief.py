"""Two pages for a manager. Nothing here uses a statistical term."""

from collections.abc import Iterator

from reporting.document.blocks import Beside, Block, Bullets, Callout, Figures, Heading, Paragraph, Tiles, bold
from reporting.document.sections.findings import attention, response_to, serious, severity_label
from reporting.document.sections.page_one import monitor_tiles, recalibration_tiles
from reporting.document.sections.section import Exhibits, section
from reporting.document.table import Column, Table
from reporting.interpret import formats
from reporting.results.base import Report
from reporting.results.model_report import ModelResults, Studied
from reporting.results.monitor_report import MonitorResults
from reporting.results.recalibration import RecalibrationResults

_MOST_POINTS = 5
_MOST_SEGMENTS = 8


@section(ModelResults, "brief", "Brief", place=0, length="brief")
def model_brief(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    summary = results.summary
    yield Paragraph(bold(results.headline.plain_verdict), f" {attention(results)}", role="verdict")
    yield _model_tiles(results)
    yield from _over_time(results.trend.sentences if results.trend else [], results, exhibits)
    yield from _model_segments(results)
    yield Heading("What the model says" if results.is_supplied else f"What goes with {results.outcome}", 2)
    if summary.contrasts:
        caveat = "It was supplied, not found in these data." if results.is_supplied else "It shows a link, not a cause."
        yield Paragraph(
            f"Each rate is the model's estimate for {results.cases} that are otherwise alike. {caveat}", role="lead"
        )
        yield Bullets(
            [Paragraph(bold(f"{formats.capital(one.label)}."), f" {one.sentence}") for one in summary.contrasts]
        )
        yield Figures(exhibits.charts["contrasts"])
    else:
        yield Paragraph("No single factor stands out.")
    yield from _closing(results, summary.plain_scope)


@section(MonitorResults, "brief", "Brief", place=0, length="brief")
def monitor_brief(results: MonitorResults, exhibits: Exhibits) -> Iterator[Block]:
    if headline := results.headline:
        yield Paragraph(
            bold(headline.verdict), " ", " ".join([*headline.plain_grounds, headline.action]), role="verdict"
        )
    yield monitor_tiles(results, with_gini=False)
    yield from _over_time(list(filter(None, [results.acceptance_sentence])), results, exhibits)
    if results.segments:
        yield Heading(f"By {results.segments.by}", 2)
        yield Paragraph(" ".join(results.segments.sentences))
    if results.move_sentences:
        yield Heading("Why the score moved", 2)
        yield Paragraph(" ".join(results.move_sentences))
    names = [period.name for period in results.monitoring]
    span = names[0] if len(names) == 1 else f"{names[0]} to {names[-1]}"
    yield from _closing(results, " ".join([f"This covers {span}.", *filter(None, [results.summary.maturity])]))


@section(RecalibrationResults, "brief", "Brief", place=0, length="brief")
def recalibration_brief(results: RecalibrationResults, exhibits: Exhibits) -> Iterator[Block]:
    yield Paragraph(bold(results.verdict), " ", " ".join(results.headline.grounds), role="verdict")
    yield recalibration_tiles(results)
    yield Heading("What it changes", 2)
    yield Bullets.of(results.summary.moves)
    yield from _closing(results, results.summary.scope)


def _model_tiles(results: ModelResults) -> Tiles:
    """They cover the same cases as the trend and the money below them."""
    fitted = results.performance["development"]
    studied = results.summary.studied or Studied(
        rows=fitted.rows, events=fitted.events, event_rate=fitted.event_rate, accounts=None
    )
    size = (formats.count(studied.rows), f"{results.cases} studied")
    events = (formats.count(studied.events), "had the event")
    if studied.accounts:
        size = (formats.count(studied.accounts), f"{results.cases}, in {formats.counted(studied.rows, 'rows')}")
        events = (formats.count(studied.events), "rows had the event")
    rate = (formats.percent(studied.event_rate), "rate, weighted" if results.summary.is_weighted else "rate")
    return Tiles([size, events, rate])


def _over_time(sentences: list[str], results: Report, exhibits: Exhibits) -> Iterator[Block]:
    charts = exhibits.charts["rates"]
    text = " ".join(filter(None, [*sentences, results.money_sentence]))
    if text or charts:
        yield Heading("Over time" if charts else "The money", 2)
    if len(charts) == 1 and text:
        yield Beside([Paragraph(text)], charts[0])
    else:
        yield from [Paragraph(text)] * bool(text)
        yield Figures(charts)


def _model_segments(results: ModelResults) -> Iterator[Block]:
    if results.segments and (reported := sorted(results.segments.reported, key=lambda one: -one.event_rate)):
        half = _MOST_SEGMENTS // 2
        shown = reported if len(reported) <= _MOST_SEGMENTS else reported[:half] + reported[-half:]
        extent = "" if shown is reported else f": the highest and lowest of {len(reported)}"
        yield Heading(f"By {results.segments.by}", 2)
        yield Table(
            f"The rate in each segment, among the {results.cases} that its model was built on{extent}",
            [Column("Segment"), Column(formats.capital(results.cases), "count"), Column("Rate", "percent")],
            [[one.name, one.rows, one.event_rate] for one in shown],
            "" if results.segments.rates_differ else "Chance alone could give these differences.",
            is_excerpt=True,
        )


def _closing(results: Report, scope: str) -> Iterator[Block]:
    if results.changes:
        yield Heading(f"What changed since {results.changes.since}", 2)
        yield Paragraph(" ".join(results.changes.plain))
    points = list({finding.plain: finding for finding in reversed(serious(results))}.values())
    points.sort(key=results.findings.index)
    if points:
        yield Heading("What needs attention", 2)
    for finding in points[:_MOST_POINTS]:
        yield Callout(
            finding.severity, [Paragraph(severity_label(finding), f" {finding.plain}"), *response_to(finding)]
        )
    more = len(points) - _MOST_POINTS
    yield Paragraph(f"{f'The full report has {more} more. ' if more > 0 else ''}{scope}", role="note")
