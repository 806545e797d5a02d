"""Charts of how well the model predicts, development beside validation."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from reporting.document.chart import HALF_WIDTH, THIRD_WIDTH, Canvas, Chart
from reporting.document.charts.scale import Scale
from reporting.document.table import Column
from reporting.interpret import formats
from reporting.results.model_report import ModelResults
from reporting.results.performance import CalibrationGroup, Histogram, Performance, Roc
from reporting.results.recalibration import RecalibrationResults

Samples = dict[str, Performance]
_RATE = Column("", "percent", interval=True)
_HEIGHT = 145
_POINTS_WITH_VALUES = 8  # One in so many.


def performance(results: ModelResults) -> Iterator[Chart]:
    samples = {name: one for name, one in results.samples.items() if one.roc.events}
    # With several samples, the legend names them.
    where = f", in {formats.sample_noun(next(iter(samples)))}" if len(samples) == 1 else ""
    for caption, draw in (
        (f"ROC curve{where}. The further above the diagonal, the better the ranking.", _draw_roc),
        (
            f"Calibration{where}. Each mark is a band of the score; on the diagonal, its probability came true.",
            _draw_calibration,
        ),
    ):
        yield Chart(caption, caption, HALF_WIDTH, _HEIGHT, partial(draw, samples))
    if (tested := results.headline_sample) not in samples:
        return
    where = f", in {formats.sample_noun(tested)}"
    alone = {tested: samples[tested]}
    for caption, drawn in (
        (f"Gains{where}: events caught by flagging the riskiest first.", partial(_draw_gains, alone)),
        (f"KS{where}: the lead of events flagged over others flagged.", partial(_draw_ks, alone)),
        (
            f"Score distribution{where}. The last step holds all above it.",
            partial(_draw_distribution, samples[tested].histogram),
        ),
    ):
        yield Chart(caption, caption, THIRD_WIDTH, _HEIGHT - 25, drawn)


def _legend(samples: Samples) -> list[str]:
    return [formats.sample(name).capitalize() for name in samples]


def _draw_caught(samples: Samples, canvas: Canvas, along: Callable[[Roc], list[float]], label: str) -> None:
    ticks = 4 if canvas.width == HALF_WIDTH else 2
    canvas.frame(Scale.shares(1, count=ticks), Scale.shares(1, count=ticks), label, "Events flagged", _legend(samples))
    canvas.guide(0, 0, 1, 1)
    for series, (name, one) in enumerate(samples.items()):
        canvas.line(along(one.roc), one.roc.events, series)
        _show_shares(canvas, name, along(one.roc), one.roc.events, ("Events flagged", label))


def _show_shares(canvas: Canvas, sample: str, x: list[float], y: list[float], labels: tuple[str, str]) -> None:
    x, y = x[_POINTS_WITH_VALUES::_POINTS_WITH_VALUES], y[_POINTS_WITH_VALUES::_POINTS_WITH_VALUES]
    texts = [
        f"{formats.sample(sample).capitalize()}. {labels[0]}: {formats.percent(up)}. {labels[1]}:"
        f" {formats.percent(across)}"
        for across, up in zip(x, y, strict=True)
    ]
    canvas.values(x, y, texts)


_draw_roc = partial(_draw_caught, along=lambda roc: roc.others, label="Other cases flagged")
_draw_gains = partial(_draw_caught, along=lambda roc: roc.flagged, label="All cases flagged")


def _draw_ks(samples: Samples, canvas: Canvas) -> None:
    gaps = [one.roc.gap for one in samples.values()]
    y = Scale.shares(max(map(max, gaps)), min(0, min(map(min, gaps)) + 0.005), count=3)
    canvas.frame(Scale.shares(1, count=2), y, "All cases flagged", "Gap", _legend(samples))
    for series, ((name, one), gap) in enumerate(zip(samples.items(), gaps, strict=True)):
        peak = gap.index(max(gap, key=abs))
        canvas.values(
            [one.roc.flagged[peak]],
            [gap[peak]],
            [f"{formats.sample(name).capitalize()}. KS: {formats.fixed(one.ks, 3)}"],
        )
        canvas.line(one.roc.flagged, gap, series)
        canvas.dots([one.roc.flagged[peak]], [gap[peak]], series)


def _draw_calibration(samples: Samples, canvas: Canvas) -> None:
    draw_calibration(
        dict(zip(_legend(samples), (one.calibration.groups for one in samples.values()), strict=True)), canvas
    )


def draw_calibration(series_by_name: dict[str, list[CalibrationGroup]], canvas: Canvas) -> None:
    top = max(max(group.predicted, group.observed.high) for groups in series_by_name.values() for group in groups)
    x, y = Scale.shares(top), Scale.shares(top)
    canvas.frame(x, y, "Predicted probability", "Observed event rate", list(series_by_name), markers=True)
    canvas.guide(0, 0, x.high, y.high)
    for series, (name, groups) in enumerate(series_by_name.items()):
        predicted = [group.predicted for group in groups]
        observed = [group.observed.estimate for group in groups]
        canvas.bars([(one.predicted, one.observed.low, one.predicted, one.observed.high) for one in groups], series)
        canvas.dots(predicted, observed, series)
        texts = [
            f"{name}. Predicted {formats.percent(one.predicted)}, observed {_RATE.written(one.observed)}"
            for one in groups
        ]
        canvas.values(predicted, observed, texts)


def _draw_distribution(histogram: Histogram, canvas: Canvas) -> None:
    edges = histogram.edges
    top = max(histogram.events + histogram.others)
    canvas.frame(
        Scale.shares(edges[-1], count=3),
        Scale.shares(top, count=3),
        "Predicted probability",
        "Share of each group",
        ["Events", "Others"],
    )
    steps = [edge for edge in edges for _ in range(2)]
    bands = [f"{formats.percent(low)} to {formats.percent(high)}" for low, high in pairwise(edges)]
    for series, (name, shares) in enumerate((("Events", histogram.events), ("Others", histogram.others))):
        texts = [f"{name}, {band}: {formats.percent(share)}" for band, share in zip(bands, shares, strict=True)]
        canvas.values([(low + high) / 2 for low, high in pairwise(edges)], shares, texts)
        canvas.line(steps, [0, *(share for share in shares for _ in range(2)), 0], series)


def recalibration(results: RecalibrationResults) -> Iterator[Chart]:
    if name := results.headline.sample:
        sides = {
            "Before": results.performance_before[name].calibration.groups,
            "After": results.performance[name].calibration.groups,
        }
        caption = (
            f"Calibration in {formats.sample_phrase(results.sample_name(name))}. Each mark is a band of the score; on "
            "the diagonal, its probability came true."
        )
        yield Chart(caption, caption, HALF_WIDTH, 165, partial(draw_calibration, sides))
