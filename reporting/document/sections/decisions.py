"""From a score to a decision: the card, the cutoff, grades and fairness."""

from collections.abc import Iterator
from dataclasses import replace

from reporting.document.blocks import Block, Figures, Heading, Paragraph
from reporting.document.sections.section import Exhibits, section
from reporting.document.table import Column, Table
from reporting.interpret import formats
from reporting.results.effects import Characteristic
from reporting.results.model_report import ModelResults
from reporting.results.monitor_report import MonitorResults

_MOST_BANDS_PRINTED = 60


@section(ModelResults, "scorecard", "Scorecard", place=40)
def scorecard(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    card = results.scorecard
    if card is None:
        return
    yield Paragraph(f"{card.sentence} {results.summary.caution or ''}")
    yield exhibits.tables["scorecard"]
    if card.characteristics:
        yield Heading("Each predictor's bands, in development")
        yield Paragraph("Weight of evidence is positive where the event is rarer than overall.", role="lead")
    for one, chart in zip(card.characteristics, exhibits.charts["characteristics"], strict=True):
        yield _bands_table(one, is_rounded=card.is_rounded)
        yield Figures([chart])
    shown = {one.label for one in card.characteristics}
    if rows := [row for row in exhibits.tables["bands"].rows if row[0] not in shown]:
        yield replace(exhibits.tables["bands"], rows=rows, is_excerpt=True)


@section(ModelResults, "cutoff", "Cutoff", place=42)
def cutoff(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.decisions and results.decisions.strategy:
        yield Paragraph(" ".join(results.decisions.strategy.sentences))
        yield Figures(exhibits.charts["strategy"])
        yield from exhibits.any_of("strategy", "reasons")


@section(ModelResults, "grades", "Grades", place=44)
def grades(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.decisions and results.grades:
        yield Paragraph(" ".join(results.decisions.grade_sentences))
        yield exhibits.tables["grades"]


@section(ModelResults, "fairness", "Fairness", place=46)
def fairness(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.decisions and results.fairness:
        yield Paragraph(" ".join(results.decisions.fairness_sentences))
        for attribute in results.decisions.attributes:
            yield Heading(attribute.name)
            yield from map(Paragraph, attribute.sentences)
        yield Figures(exhibits.charts["fairness"])
        yield from exhibits.any_of("fairness", "fairness_accuracy", "fairness_gaps")


@section(MonitorResults, "fairness", "Fairness", place=46)
def monitored_fairness(results: MonitorResults, exhibits: Exhibits) -> Iterator[Block]:
    if "fairness" in exhibits.tables:
        references = dict.fromkeys(
            one.name for period in results.monitoring for one in period.fairness if one.is_reference
        )
        yield Paragraph(
            "A case counts as accepted by the approved model's own cutoff or threshold. The reference is "
            f"{formats.listed(list(references))}. These figures are not a legal finding."
        )
        yield Figures(exhibits.charts["fairness"])
        yield exhibits.tables["fairness"]


def _bands_table(one: Characteristic, *, is_rounded: bool) -> Table:
    columns = [
        Column("Band"),
        Column("Share", "percent"),
        Column("Event rate", "percent"),
        Column("Weight of evidence", "three"),
        Column("Points", "count" if is_rounded else "one"),
    ]
    rows = [
        [
            band.label,
            band.share,
            band.event_rate,
            band.weight_of_evidence,
            "not scored" if band.points is None else band.points,
        ]
        for band in one.bands
    ]
    note = "Its interactions add further points." if one.interacts else ""
    return Table(one.label, columns, rows, note, most_printed=_MOST_BANDS_PRINTED, is_excerpt=True)
