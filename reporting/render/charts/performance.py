"""Charts of how well the model predicts, development beside validation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from reporting.interpret import formats
from reporting.render.charts.chart import HALF_WIDTH, Chart, charts
from reporting.render.charts.scale import Scale
from reporting.results.outputs import Results

if TYPE_CHECKING:
    from reporting.render.charts.canvas import Canvas

Samples = dict[str, dict[str, Any]]
_HEIGHT = 160


@charts("model")
def performance(results: Results) -> Iterator[Chart]:
    samples = {name: one for name, one in results["performance"].items() if one["roc"]}
    aucs = ", ".join(
        f"{formats.auc(one['auc']['estimate'])} in {formats.sample_noun(name)}" for name, one in samples.items()
    )
    gaps = ", ".join(f"{formats.fixed(one['ks'], 3)} in {formats.sample_noun(name)}" for name, one in samples.items())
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
        yield Chart(caption, caption, HALF_WIDTH, _HEIGHT - 15, partial(_draw_distribution, one["histogram"]))


def _legend(samples: Samples) -> list[str]:
    return [formats.sample(name).capitalize() for name in samples]


def _draw_caught(samples: Samples, canvas: Canvas, along: str, label: str) -> None:
    canvas.frame(Scale.shares(1), Scale.shares(1), label, "Events flagged", _legend(samples))
    canvas.guide(0, 0, 1, 1)
    for series, one in enumerate(samples.values()):
        canvas.line(one["roc"][along], one["roc"]["events"], series)


_draw_roc = partial(_draw_caught, along="others", label="Other cases flagged")
_draw_gains = partial(_draw_caught, along="flagged", label="All cases flagged")


def _draw_ks(samples: Samples, canvas: Canvas) -> None:
    gaps = [one["roc"]["gap"] for one in samples.values()]
    y = Scale.shares(max(map(max, gaps)), min(0, min(map(min, gaps)) + 0.005))
    canvas.frame(Scale.shares(1), y, "All cases flagged", "Gap", _legend(samples))
    for series, (one, gap) in enumerate(zip(samples.values(), gaps, strict=True)):
        peak = gap.index(max(gap, key=abs))
        canvas.line(one["roc"]["flagged"], gap, series)
        canvas.dots([one["roc"]["flagged"][peak]], [gap[peak]], series)


def _draw_calibration(samples: Samples, canvas: Canvas) -> None:
    top = max(
        max(group["predicted"], group["observed"]["high"])
        for one in samples.values()
        for group in one["calibration"]["groups"]
    )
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
        groups = one["calibration"]["groups"]
        canvas.bars(
            [(g["predicted"], g["observed"]["low"], g["predicted"], g["observed"]["high"]) for g in groups], series
        )
        canvas.dots(
            [group["predicted"] for group in groups], [group["observed"]["estimate"] for group in groups], series
        )


def _draw_distribution(histogram: dict[str, list[float]], canvas: Canvas) -> None:
    edges, top = histogram["edges"], max(histogram["events"] + histogram["others"])
    canvas.frame(
        Scale.shares(edges[-1]),
        Scale.shares(top),
        "Predicted probability",
        "Share of each group",
        ["With the event", "Without"],
    )
    steps = [edge for edge in edges for _ in range(2)]
    for series, key in enumerate(("events", "others")):
        canvas.line(steps, [0, *(share for share in histogram[key] for _ in range(2)), 0], series)
