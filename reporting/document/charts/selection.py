"""The chart of a search's steps."""

from collections.abc import Iterator

from reporting.document.chart import FULL_WIDTH, Chart
from reporting.document.charts.rows import Mark, Row, Rows
from reporting.document.charts.scale import Scale
from reporting.interpret import formats
from reporting.results.model_report import ModelResults

_MOST_STEPS = 40


def steps(results: ModelResults) -> Iterator[Chart]:
    shown = results.search.steps[:_MOST_STEPS] if results.search else []
    if len(shown) < 2:
        return
    caption = (
        "AUC as each predictor is added, from the search's own quick fits. In development it can only look better."
    )
    fair = [results.headline.auc.estimate] if results.headline.sample == "cross_validated" else []
    if fair:
        caption += f" The dashed line is the whole model's cross-validated AUC, {formats.auc(fair[0])}."
    rows = [
        Row(
            step.added,
            [
                Mark(auc, f"{step.added}, {name}: {formats.auc(auc)}", series=series)
                for series, (name, auc) in enumerate(step.auc.items())
            ],
            " and ".join(map(formats.auc, step.auc.values())),
        )
        for step in shown
    ]
    aucs = [*(auc for step in shown for auc in step.auc.values()), *fair]
    legend = [name.capitalize() for name in shown[0].auc]
    yield Rows(rows, lambda ticks: Scale.linear(min(aucs), max(aucs)), "AUC", fair, legend).chart(caption, FULL_WIDTH)
