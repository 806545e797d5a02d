"""Charts of how well the model predicts, development beside validation."""

from collections.abc import Callable, Iterator
from functools import partial

from reporting.document.chart import HALF_WIDTH, Canvas, Chart
from reporting.document.charts.scale import Scale
from reporting.interpret import formats
from reporting.results.model_report import ModelResults
from reporting.results.performance import Histogram, Performance, Roc

Samples = dict[str, Performance]
_HEIGHT = 160


def performance(results: ModelResults) -> Iterator[Chart]:
    samples = {name: one for name, one in results.performance.items() if one.roc.events}
    aucs = ", ".join(f"{formats.auc(one.auc.estimate)} in {formats.sample_noun(name)}" for name, one in samples.items())
    gaps = ", ".join(f"{formats.fixed(one.ks, 3)} in {formats.sample_noun(name)}" for name, one in samples.items())
    for caption, draw in (
        (f"ROC curve. The further above the diagonal, the better the ranking. AUC is {aucs}.", _draw_roc),
        (
            "Calibration. Each mark is a band of the score; on the diagonal, its probability came true.",
            _draw_calibration,
        ),
        ("Gains. The share of events caught by flagging the riskiest cases first.", _draw_gains),
        (
            f"KS. How far the share of events flagged runs ahead of the share of other cases. It peaks at {gaps}.",
            _draw_ks,
        ),
    ):
        yield Chart(caption, caption, HALF_WIDTH, _HEIGHT, partial(draw, samples))
    for name, one in samples.items():
        if name == "development" and "cross_validated" in samples:
            continue
        caption = (
            f"Score distribution in {formats.sample_noun(name)}. The less the two overlap, the better. The last step"
            " includes all higher scores."
        )
        yield Chart(caption, caption, HALF_WIDTH, _HEIGHT - 15, partial(_draw_distribution, one.histogram))


def _legend(samples: Samples) -> list[str]:
    return [formats.sample(name).capitalize() for name in samples]


def _draw_caught(samples: Samples, canvas: Canvas, along: Callable[[Roc], list[float]], label: str) -> None:
    canvas.frame(Scale.shares(1), Scale.shares(1), label, "Events flagged", _legend(samples))
    canvas.guide(0, 0, 1, 1)
    for series, one in enumerate(samples.values()):
        canvas.line(along(one.roc), one.roc.events, series)


_draw_roc = partial(_draw_caught, along=lambda roc: roc.others, label="Other cases flagged")
_draw_gains = partial(_draw_caught, along=lambda roc: roc.flagged, label="All cases flagged")


def _draw_ks(samples: Samples, canvas: Canvas) -> None:
    gaps = [one.roc.gap for one in samples.values()]
    y = Scale.shares(max(map(max, gaps)), min(0, min(map(min, gaps)) + 0.005))
    canvas.frame(Scale.shares(1), y, "All cases flagged", "Gap", _legend(samples))
    for series, (one, gap) in enumerate(zip(samples.values(), gaps, strict=True)):
        peak = gap.index(max(gap, key=abs))
        canvas.line(one.roc.flagged, gap, series)
        canvas.dots([one.roc.flagged[peak]], [gap[peak]], series)


def _draw_calibration(samples: Samples, canvas: Canvas) -> None:
    top = max(max(group.predicted, group.observed.high) for one in samples.values() for group in one.calibration.groups)
    canvas.frame(
        Scale.shares(top),
        Scale.shares(top),
        "Predicted probability",
        "Observed event rate",
        _legend(samples),
        markers=True,
    )
    canvas.guide(0, 0, canvas.x.high, canvas.y.high)
    for series, one in enumerate(samples.values()):
        groups = one.calibration.groups
        canvas.bars(
            [(group.predicted, group.observed.low, group.predicted, group.observed.high) for group in groups], series
        )
        canvas.dots([group.predicted for group in groups], [group.observed.estimate for group in groups], series)


def _draw_distribution(histogram: Histogram, canvas: Canvas) -> None:
    edges = histogram.edges
    top = max(histogram.events + histogram.others)
    canvas.frame(
        Scale.shares(edges[-1]),
        Scale.shares(top),
        "Predicted probability",
        "Share of each group",
        ["With the event", "Without"],
    )
    steps = [edge for edge in edges for _ in range(2)]
    for series, shares in enumerate((histogram.events, histogram.others)):
        canvas.line(steps, [0, *(share for share in shares for _ in range(2)), 0], series)
