"""From a score to a decision: the card, the cutoff, grades and fairness."""

from collections.abc import Iterator
from dataclasses import replace

from reporting.document.blocks import Block, Figures, Heading, Paragraph, beside
from reporting.document.sections.section import Exhibits, section
from reporting.document.table import Column, Table
from reporting.interpret import formats
from reporting.results.effects import Characteristic
from reporting.results.model_report import ModelResults
from reporting.results.monitor_report import MonitorResults

_MOST_BANDS_PRINTED = 200


@section(ModelResults, "scorecard", "Scorecard", place=40)
def scorecard(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    card = results.scorecard
    if card is None:
        return
    yield Paragraph(card.sentence, role="lead")
    # Each row of the card stands once: with its band's figures, where it has bands.
    shown = {one.label for one in card.characteristics}
    points = exhibits.tables["scorecard"]
    yield replace(points, rows=[row for row in points.rows if row[0] not in shown], is_excerpt=True)
    sample = results.sample_name("development")
    for one, chart in zip(card.characteristics, exhibits.charts["characteristics"], strict=True):
        yield from beside([], _bands_table(one, sample, is_rounded=card.is_rounded), chart)
    bands = exhibits.tables["bands"]
    if rows := [row for row in bands.rows if row[0] not in shown]:
        yield replace(bands, rows=rows, is_excerpt=True)
    else:
        yield Paragraph(f"Weight of evidence. {bands.note}", role="note")


@section(ModelResults, "cutoff", "Cutoff", place=42)
def cutoff(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.decisions and results.decisions.strategy:
        yield Paragraph(" ".join(results.decisions.strategy.sentences), role="lead")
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


def _bands_table(one: Characteristic, sample: str, *, is_rounded: bool) -> Table:
    columns = [
        Column("Band"),
        Column("Points", "count" if is_rounded else "one"),
        Column("Share", "percent"),
        Column("Event rate", "percent"),
        Column("Weight of evidence", "three"),
    ]
    rows = [
        [
            band.label,
            "not scored" if band.points is None else band.points,
            band.share,
            band.event_rate,
            band.weight_of_evidence,
        ]
        for band in one.bands
    ]
    note = "Its interactions add further points." if one.interacts else ""
    return Table(
        f"Points for {one.label}, with its bands in {sample}",
        columns,
        rows,
        note,
        most_printed=_MOST_BANDS_PRINTED,
        is_excerpt=True,
    )
