"""How a search chose the predictors."""

from collections.abc import Iterator
from functools import partial

from reporting.document.blocks import Block, Figures, Paragraph
from reporting.document.chart import FULL_WIDTH, Canvas, Chart
from reporting.document.labels import shortened
from reporting.document.sections.section import Exhibits, section
from reporting.document.table import Column, Table
from reporting.interpret import formats
from reporting.results.model_report import ModelResults
from reporting.results.selection import Candidate, Step

_MOST_PRINTED = 100
_LABEL_WIDTH = 150
_LINE_HEIGHT = 11.5
_MOST_STEPS_DRAWN = 40


@section(ModelResults, "selection", "How the predictors were chosen", place=35)
def selection(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.search:
        yield from map(Paragraph, results.search.sentences)
        if len(results.search.steps) > 1:
            yield Figures([_steps_chart(results.search.steps[:_MOST_STEPS_DRAWN], results)])
        yield _candidates_table(results.candidates)


def _candidates_table(candidates: list[Candidate]) -> Table:
    is_dated = any(one.stability is not None for one in candidates)
    columns = [
        Column("Column"),
        Column("Information value", "three"),
        Column("Gini", "two"),
        Column("Blanks", "percent"),
        *[Column("Stability (PSI)", "three")] * is_dated,
        Column("In or out"),
    ]
    rows = [
        [one.name, one.information_value, one.gini, one.blanks, *[one.stability] * is_dated, one.reason]
        for one in candidates
    ]
    note = (
        "Those chosen come in the order that they were added, and the rest by information value. That and Gini take "
        "one column at a time, by its levels or about ten bands, so noise too scores a little."
    )
    return Table("Every candidate", columns, rows, note, most_printed=_MOST_PRINTED)


def _steps_chart(steps: list[Step], results: ModelResults) -> Chart:
    caption = (
        "AUC as each predictor is added, from the search's own quick fits. In development it can only look better."
    )
    fair = results.headline.auc.estimate if results.headline.sample == "cross_validated" else None
    if fair is not None:
        caption += f" The dashed line is the whole model's cross-validated AUC, {formats.auc(fair)}."
    alt = "AUC in development after each predictor: " + "; ".join(
        f"{step.added} {formats.auc(step.auc['development'])}" for step in steps[:8]
    )
    return Chart(caption, alt, FULL_WIDTH, len(steps) * _LINE_HEIGHT + 48, partial(_draw_steps, steps, fair))


def _draw_steps(steps: list[Step], fair: float | None, canvas: Canvas) -> None:
    from reporting.document.charts.scale import Scale  # Late, as checking a house's templates has no use for NumPy.

    samples = list(steps[0].auc)
    aucs = [*(auc for step in steps for auc in step.auc.values()), *([] if fair is None else [fair])]
    heights = [len(steps) - place - 0.5 for place in range(len(steps))]
    legend = [name.capitalize() for name in samples]
    canvas.frame(
        Scale.linear(min(aucs), max(aucs)),
        Scale(0, len(steps), []),
        "AUC",
        legend=legend,
        left=_LABEL_WIDTH + 6,
        markers=True,
    )
    if fair is not None:
        canvas.guide(fair, 0, fair, len(steps))
    for step, height in zip(steps, heights, strict=True):
        canvas.text(1, canvas.y(height) - 2.6, shortened(step.added, _LABEL_WIDTH))
    for series, name in enumerate(samples):
        canvas.line([step.auc[name] for step in steps], heights, series, markers=True)
