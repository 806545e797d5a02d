"""Page one: the answer, and as much of the reason as fits."""

from collections.abc import Iterator

from reporting.document.blocks import (
    Block,
    Callout,
    Figures,
    Heading,
    Paragraph,
    Tiles,
    bold,
)
from reporting.document.sections.findings import severity_label
from reporting.document.sections.section import Exhibits, section
from reporting.interpret import formats
from reporting.results.base import Finding, Report
from reporting.results.model_report import ModelResults
from reporting.results.monitor_report import MonitorResults
from reporting.results.recalibration import RecalibrationResults

_MOST_WORRIES = 3
_LONGEST_WORRY = 335
_SHORTENED_WORRY = 327
# Room is counted in characters, so that long labels shorten page one and it stays one page.
_ROOM = 3100
_ROOM_PER_TITLE_LETTER = 4
_ROOM_BETWEEN_TEXTS = 60
_ROOM_AROUND_A_DRIVER = 90
_ROOM_PER_POINT_OF_CHART = 7
_ROOM_SAVED_FOR_THE_CHART = 900  # Drivers after the third give way to it.


@section(ModelResults, "summary", "Summary", place=0)
def model_summary(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    summary = results.summary
    event_rate = results.performance["development"].event_rate
    yield Tiles(
        [
            (formats.count(results.rows.used), f"{results.cases} fitted"),
            (formats.count(results.rows.events), "events"),
            (formats.percent(event_rate), "event rate, weighted" if summary.is_weighted else "event rate"),
            (formats.auc(results.headline.auc.estimate), f"AUC, {formats.sample(results.headline.sample)}"),
        ]
    )
    yield Paragraph(bold(results.headline.verdict), f" {summary.scope}")
    is_critical = any(finding.severity == "critical" for finding in results.findings)
    if is_critical:
        yield from _worries(results)
    yield Heading("What drives it", 2)
    yield from _drivers(results, exhibits)
    yield Heading("How good the model is", 2)
    yield from map(Paragraph, summary.quality)
    if not is_critical:
        yield from _worries(results)


@section(MonitorResults, "monitor_summary", "Summary", place=0)
def monitor_summary(results: MonitorResults, exhibits: Exhibits) -> Iterator[Block]:
    periods = results.monitoring
    lit = sum(bool({"amber", "red"} & set(period.lights.values())) for period in periods)
    yield Tiles(
        [
            (formats.count(results.rows.used), f"{results.cases} monitored"),
            (formats.count(len(periods)), "periods" if len(periods) > 1 else "period"),
            (formats.count(lit), "with amber or red"),
            (formats.auc(results.headline_auc), "AUC" if results.headline_auc is None else "AUC, latest tested"),
        ]
    )
    if results.headline:
        yield Paragraph(
            bold(results.headline.verdict), " ", " ".join([*results.headline.grounds, results.headline.action])
        )
    yield Paragraph(results.summary.scope)
    yield Heading("Does the model still work?", 2)
    for sentence in results.summary.latest:
        yield Paragraph(sentence, role="driver")
    yield exhibits.tables["latest_lights"]
    yield from _worries(results)


@section(RecalibrationResults, "recalibration_summary", "Summary", place=0)
def recalibration_summary(results: RecalibrationResults, exhibits: Exhibits) -> Iterator[Block]:
    yield Paragraph(bold(results.verdict), " ", " ".join(results.headline.grounds))
    yield Paragraph(results.summary.scope)
    yield Paragraph(" ".join(results.summary.moves))
    yield from exhibits.tables.values()


def _drivers(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    summary = results.summary
    if not summary.drivers:
        yield Paragraph(summary.no_drivers)
        return
    room = _room_for_drivers(results)
    for place, sentences in enumerate(summary.drivers):
        length = sum(map(len, sentences))
        if place == 0 or room > length + (_ROOM_SAVED_FOR_THE_CHART if place >= 3 else 0):
            yield Paragraph(bold(sentences[0]), " " + " ".join(sentences[1:]), role="driver")
            room -= length + _ROOM_AROUND_A_DRIVER
    charts = exhibits.charts["leading"]
    if charts and room > charts[0].height * _ROOM_PER_POINT_OF_CHART:
        yield Figures(charts)
    yield Paragraph(f"These are associations, not causes. {summary.caution or ''}", role="note")


def _room_for_drivers(results: ModelResults) -> int:
    texts = [
        results.style.purpose or "",
        results.headline.verdict,
        results.summary.scope,
        results.summary.caution or "",
    ]
    texts += [finding.seen for finding in _serious(results)[:_MOST_WORRIES]]
    return _ROOM - _ROOM_PER_TITLE_LETTER * len(results.title) - sum(len(text) + _ROOM_BETWEEN_TEXTS for text in texts)


def _serious(results: Report) -> list[Finding]:
    return [finding for finding in results.findings if finding.severity != "info"]


def _worries(results: Report) -> Iterator[Block]:
    serious = _serious(results)
    yield Heading("What to worry about", 2)
    for finding in serious[:_MOST_WORRIES]:
        yield Callout(finding.severity, [Paragraph(severity_label(finding), f" {_shortened(finding.seen)}")])
    if not serious:
        yield Paragraph("None of the automatic checks raised a warning.")
    if len(serious) > _MOST_WORRIES:
        yield Paragraph(f"Section 1 has {len(serious) - _MOST_WORRIES} more, with what to do about each.")


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_WORRY else text[:_SHORTENED_WORRY].rsplit(" ", 1)[0] + "..."
