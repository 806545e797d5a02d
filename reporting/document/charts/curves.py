"""Charts of risk against one predictor."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import cast

from reporting.document.chart import FULL_WIDTH, HALF_WIDTH, THIRD_WIDTH, Canvas, Chart
from reporting.document.charts.scale import Scale
from reporting.results.effects import Curve, Ladder
from reporting.results.model_report import ModelResults

_SHAPES = {
    "line": "Log-odds add: a straight line.",
    "log": "Log-odds add: straight in the logarithm.",
    "spline": "Log-odds add: the fitted spline.",
}
_LARGEST_DRAWN = 1e100  # Odds can pass what an axis can hold.


def curves(results: ModelResults) -> Iterator[Chart]:
    rank = [predictor.name for predictor in results.predictors]
    plain = [curve for curve in results.curves if not curve.partner]
    width, height = (HALF_WIDTH, 150) if len(plain) in (1, 2, 4) else (THIRD_WIDTH, 125)
    for curve in sorted(plain, key=lambda curve: rank.index(curve.predictor)):
        alt = f"Probability of {results.outcome} against {curve.label}, with its band and the observed rates."
        yield Chart(f"Probability by {curve.label}.", alt, width, height, partial(_draw_curve, curve))


def interactions(results: ModelResults) -> Iterator[Chart]:
    for curve in (curve for curve in results.curves if curve.partner):
        caption = f"Average probability by {curve.label}, with a line for each value of {curve.partner_label}."
        if curve.is_partial:
            caption += " Only the commonest levels are drawn."
        width = FULL_WIDTH if _is_named(curve) and len(curve.values) > 5 else HALF_WIDTH
        yield Chart(caption, caption, width, 185, partial(_draw_curve, curve))


def ladder(results: ModelResults) -> Iterator[Chart]:
    chosen = results.leading_ladder
    if chosen is None:
        return
    probabilities = [point.probability.estimate for point in chosen.fine]
    odds = [point.odds if math.isfinite(point.odds) else math.nan for point in chosen.fine]
    log_odds = [point.log_odds for point in chosen.fine]
    top_odds = min(max(filter(math.isfinite, odds), default=1), _LARGEST_DRAWN)
    for name, values, scale, caption in (
        (
            "Probability",
            probabilities,
            partial(Scale.shares, max(probabilities)),
            "Probability stays between 0 and 100%.",
        ),
        ("Odds", odds, partial(Scale.linear, 0, top_odds, count=4), "Odds multiply, so they curve."),
        ("Log-odds", log_odds, partial(Scale.linear, min(log_odds), max(log_odds), count=4), _SHAPES[chosen.shape]),
    ):
        draw = partial(_draw_ladder, chosen, name, values, scale)
        yield Chart(caption, f"{name} against {chosen.label}.", THIRD_WIDTH, 115, draw)


def _is_named(curve: Curve) -> bool:
    return isinstance(curve.values[0], str)


def _amount_scale(values: Sequence[float], is_log: bool, width: float) -> Scale:
    if is_log and values[-1] > 5 * values[0]:
        return Scale.logarithmic(values[0], values[-1], 5)
    return Scale.linear(values[0], values[-1], tight=True, count=4 if width < HALF_WIDTH else 6)


def _draw_curve(curve: Curve, canvas: Canvas) -> None:
    is_named = _is_named(curve)
    if is_named:
        x: Sequence[float] = range(len(curve.values))
        x_scale = Scale.named(list(map(str, curve.values)), len(curve.values))
    else:
        x = cast(list[float], curve.values)
        x_scale = _amount_scale(x, curve.log_axis, canvas.width)
    is_alone = len(curve.lines) == 1
    points = [point for line in curve.lines for point in line.probability if point]
    heights = [point.high if is_alone else point.estimate for point in points]
    rates = [band.event_rate for band in curve.observed]
    legend = [line.label for line in curve.lines]
    canvas.frame(
        x_scale, Scale.shares(max([*heights, *rates], default=1)), curve.label, "Probability", legend, markers=is_named
    )
    if is_alone and len(points) == len(x):
        canvas.band(x, [point.low for point in points], [point.high for point in points])
    for series, line in enumerate(curve.lines):
        canvas.line(x, [point.estimate if point else None for point in line.probability], series, markers=is_named)
    canvas.bars([(band.low, band.event_rate, band.high, band.event_rate) for band in curve.observed], 2, 0.5)
    canvas.dots([band.middle for band in curve.observed], rates, hollow=True, colour="#1c2127")


def _draw_ladder(chosen: Ladder, name: str, values: list[float], y_scale: Callable[[], Scale], canvas: Canvas) -> None:
    canvas.frame(_amount_scale(chosen.fine_values, chosen.shape == "log", canvas.width), y_scale(), chosen.label, name)
    canvas.line(chosen.fine_values, values)
