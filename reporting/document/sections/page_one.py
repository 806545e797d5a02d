"""Page one: the answer, and as much of the reason as fits."""

import math
from collections.abc import Iterator

from reporting.document.blocks import Block, Callout, Figures, Heading, Paragraph, Tiles, beside, bold, word_count
from reporting.document.sections.findings import attention, serious, severity_label
from reporting.document.sections.section import Exhibits, section
from reporting.interpret import formats
from reporting.results.base import Report
from reporting.results.model_report import ModelResults
from reporting.results.monitor_report import MonitorResults
from reporting.results.recalibration import RecalibrationResults

_MOST_WORRIES = 3
_LONGEST_WORRY = 30  # In words.
SEGMENT_SENTENCES_ON_PAGE_ONE = 3
_ROOM = 315  # In words, so that long labels shorten page one and it stays one page.
_DRIVERS_BEFORE_THE_CHART = 2
_ROOM_FOR_THE_CONTENTS = 40


@section(ModelResults, "summary", "Summary", place=0)
def model_summary(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    opening: list[Block] = [
        Paragraph(bold(results.verdict), f" {attention(results)}", role="verdict"),
        _model_tiles(results),
    ]
    if results.segments:
        opening += _segments(results.segments.sentences[:SEGMENT_SENTENCES_ON_PAGE_ONE])
    worries = list(_worries(results))
    scope: list[Block] = [Heading("What was modelled", 2), Paragraph(results.summary.scope)]
    if results.decisions and results.decisions.strategy and results.decisions.strategy.has_cutoff:
        scope.append(Paragraph(results.decisions.strategy.sentences[0]))
    heading = f"{results.title} {results.style.purpose or ''}"
    room = _ROOM - len(heading.split()) - word_count([*opening, *worries, *scope])
    drivers = list(_drivers(results, exhibits, room))
    is_critical = any(finding.severity == "critical" for finding in results.findings)
    yield from [*opening, *(worries + drivers if is_critical else drivers + worries), *scope]


@section(MonitorResults, "monitor_summary", "Summary", place=0)
def monitor_summary(results: MonitorResults, exhibits: Exhibits) -> Iterator[Block]:
    if headline := results.headline:
        yield Paragraph(bold(headline.verdict), " ", " ".join([*headline.grounds, headline.action]), role="verdict")
    yield monitor_tiles(results, with_gini=True)
    if results.segments:
        yield from _segments(results.segments.sentences)
    yield exhibits.tables["latest_lights"]
    yield from _worries(results)
    yield Heading("What was monitored", 2)
    yield Paragraph(results.summary.scope)


@section(RecalibrationResults, "recalibration_summary", "Summary", place=0)
def recalibration_summary(results: RecalibrationResults, exhibits: Exhibits) -> Iterator[Block]:
    yield Paragraph(bold(results.verdict), " ", " ".join(results.headline.grounds), role="verdict")
    yield recalibration_tiles(results)
    yield Heading("What it changes", 2)
    yield from beside(
        list(map(Paragraph, results.summary.moves)), None, next(iter(exhibits.charts["calibration"]), None)
    )
    yield from _worries(results)
    yield Heading("What was recalibrated", 2)
    yield Paragraph(results.summary.scope)


def monitor_tiles(results: MonitorResults, *, with_gini: bool) -> Tiles:
    """They give the figures that the verdict rests on."""
    headline = results.headline
    tiles = [(formats.count(results.rows.used), f"{results.cases} monitored")]
    if headline and (level := headline.level):
        predicted, observed = formats.percent_pair(level.predicted, level.observed.estimate)
        if math.isfinite(level.predicted):
            tiles.append((predicted, f"{'predicted' if results.has_probabilities else 'expected'}, {level.name}"))
        tiles.append((observed, f"observed, {level.name}"))
    if headline and (ranking := headline.ranking) and ranking.auc and with_gini:
        tiles.append((formats.gini(ranking.auc.gini), f"Gini, {ranking.name}"))
    periods = len(results.monitoring)
    return Tiles([*tiles, (formats.count(periods), "periods" if periods > 1 else "period")][:4])


def recalibration_tiles(results: RecalibrationResults) -> Tiles:
    before, after = formats.percent_pair(*results.recalibration.mean_probability)
    was, now = formats.percent_pair(results.cutoff_before.accepted, results.cutoff.accepted)
    return Tiles(
        [(before, "predicted before"), (after, "predicted after"), (was, "accepted before"), (now, "accepted after")]
    )


def _model_tiles(results: ModelResults) -> Tiles:
    own = results.sample_name("development")
    tested = formats.sample_noun(results.headline_sample)
    rate = "weighted event rate" if results.summary.is_weighted else "event rate"
    return Tiles(
        [
            (formats.count(results.rows.used), f"{results.cases}, {own}"),
            (formats.percent(results.performance["development"].event_rate), f"{rate}, {own}"),
            (formats.gini(results.headline.auc.gini), f"Gini, {tested}"),
            (formats.auc(results.headline.auc.estimate), f"AUC, {tested}"),
        ]
    )


def _segments(sentences: list[str]) -> list[Block]:
    return [Heading("How the segments compare", 2), Paragraph(" ".join(sentences))]


def _drivers(results: ModelResults, exhibits: Exhibits, room: int) -> Iterator[Block]:
    summary = results.summary
    yield Heading("What drives it", 2)
    if not summary.drivers:
        yield Paragraph(summary.no_drivers)
        return
    if results.is_supplied:
        caveat = "These are what the supplied model says, not findings from these data."
    else:
        caveat = "These are associations, not causes" + (
            ", with the other predictors held constant." if results.predictors[1:] else "."
        )
    note = Paragraph(caveat + " The data chose their shapes, which flatters them." * bool(summary.caution), role="note")
    first, *others = (Paragraph(bold(lead), " " + " ".join(rest), role="driver") for lead, *rest in summary.drivers)
    chart = Figures(exhibits.charts["leading"])
    room -= word_count([first, note])
    has_chart = word_count([*others[: _DRIVERS_BEFORE_THE_CHART - 1], chart]) <= room
    room -= word_count([chart]) * has_chart
    yield first
    for place, paragraph in enumerate(others, 2):
        room -= word_count([paragraph])
        if room >= (0 if place <= _DRIVERS_BEFORE_THE_CHART else _ROOM_FOR_THE_CONTENTS):
            yield paragraph
    yield from [chart] * has_chart
    yield note


def _worries(results: Report) -> Iterator[Block]:
    found = serious(results)
    if found:
        yield Heading("What needs attention", 2)
    for finding in found[:_MOST_WORRIES]:
        yield Callout(finding.severity, [Paragraph(severity_label(finding), f" {_shortened(finding.seen)}")])
    if len(found) > _MOST_WORRIES:
        yield Paragraph(f"Findings has {len(found) - _MOST_WORRIES} more, with what to do about each.", role="note")


def _shortened(text: str) -> str:
    words = text.split()
    return text if len(words) <= _LONGEST_WORRY + 8 else " ".join(words[:_LONGEST_WORRY]).rstrip(",.:") + "…"
