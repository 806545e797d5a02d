"""Charts of risk against one predictor."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import cast

from reporting.document.chart import FULL_WIDTH, HALF_WIDTH, THIRD_WIDTH, Canvas, Chart
from reporting.document.charts.rows import Mark, Row, Rows
from reporting.document.charts.scale import Scale
from reporting.document.table import Column
from reporting.interpret import formats
from reporting.results.effects import Curve, Ladder, Predictor
from reporting.results.model_report import ModelResults

_SHAPES = {
    "line": "Log-odds add: a straight line.",
    "log": "Log-odds add: straight in the logarithm.",
    "spline": "Log-odds add: the fitted spline.",
}
_PERCENT = Column("", "percent", interval=True)
_MOST_NAMES_ALONG = 4
_LARGEST_DRAWN = 1e100  # Odds can pass what an axis can hold.


def curves(results: ModelResults) -> Iterator[Chart]:
    return filter(None, (curve_of(predictor, results) for predictor in results.predictors))


def curve_of(predictor: Predictor, results: ModelResults) -> Chart | None:
    curve = next((one for one in results.curves if one.predictor == predictor.name and not one.partner), None)
    if curve is None:
        return None
    alt = f"Probability of {results.outcome} against {curve.label}, with the observed rates."
    caption = f"Risk by {predictor.label}, in {results.sample_name('development')}."
    return Chart(caption, alt, THIRD_WIDTH, 92, partial(_draw_curve, curve))


def interactions(results: ModelResults) -> Iterator[Chart]:
    for curve in (curve for curve in results.curves if curve.partner):
        caption = (
            f"Average risk by {curve.label}, for each value of {curve.partner_label}, in"
            f" {results.sample_name('development')}."
        )
        if curve.is_partial:
            caption += " Only the commonest levels are drawn."
        if _is_named(curve) and len(curve.values) > _MOST_NAMES_ALONG:
            yield _as_rows(curve).chart(caption, HALF_WIDTH)
        else:
            yield Chart(caption, caption, HALF_WIDTH, 170, partial(_draw_curve, curve))


def contrasts(results: ModelResults) -> Iterator[Chart]:
    if found := results.summary.contrasts:
        rows = []
        for one in found:
            lower, higher = formats.percent_pair(one.lower, one.higher)
            marks = [Mark(one.lower, f"{one.label}: {lower}"), Mark(one.higher, f"{one.label}: {higher}", series=1)]
            rows.append(Row(one.label, marks, f"{lower} against {higher}"))
        top = max(one.higher for one in found)
        chart = Rows(rows, lambda ticks: Scale.shares(top), f"Rate of {results.outcome}", legend=["Lower", "Higher"])
        yield chart.chart(
            f"The two rates for each factor, among the {results.cases} that the report is made from.", FULL_WIDTH
        )


def _as_rows(curve: Curve) -> Rows:
    rows = [
        Row(
            str(value),
            [
                Mark(point.estimate, f"{value}, {line.label}: {_PERCENT.written(point)}", series=series)
                for series, line in enumerate(curve.lines)
                if (point := line.probability[place])
            ],
        )
        for place, value in enumerate(curve.values)
    ]
    top = max((mark.value for row in rows for mark in row.marks), default=1)
    return Rows(rows, lambda ticks: Scale.shares(top), "Average risk", legend=[line.label for line in curve.lines])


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
            partial(Scale.shares, max(probabilities), count=3),
            "Probability stays between 0 and 100%.",
        ),
        ("Odds", odds, partial(Scale.linear, 0, top_odds, count=3), "Odds multiply, so they curve."),
        ("Log-odds", log_odds, partial(Scale.linear, min(log_odds), max(log_odds), count=3), _SHAPES[chosen.shape]),
    ):
        draw = partial(_draw_ladder, chosen, name, values, scale)
        yield Chart(caption, f"{name} against {chosen.label}.", THIRD_WIDTH, 100, draw)


def _is_named(curve: Curve) -> bool:
    return isinstance(curve.values[0], str)


def _amount_scale(values: Sequence[float], is_log: bool, width: float) -> Scale:
    if is_log and values[-1] > 5 * values[0]:
        return Scale.logarithmic(values[0], values[-1], 5)
    return Scale.linear(values[0], values[-1], tight=True, count=3 if width < HALF_WIDTH else 6)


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
    heights = [point.high if is_alone and math.isfinite(point.high) else point.estimate for point in points]
    rates = [band.event_rate for band in curve.observed]
    legend = [line.label for line in curve.lines]
    y_scale = Scale.shares(max([*heights, *rates], default=1), count=3 if is_alone else 5)
    canvas.frame(x_scale, y_scale, curve.label, "" if is_alone else "Average risk", legend, markers=is_named)
    if is_alone and len(points) == len(x) and math.isfinite(points[0].low):
        canvas.band(x, [point.low for point in points], [point.high for point in points])
    stride = 1 if is_named else 4
    for series, line in enumerate(curve.lines):
        estimates = [point.estimate if point else None for point in line.probability]
        canvas.line(x, estimates, series, markers=is_named)
        texts = [
            ", ".join(filter(None, [_rounded(value) if isinstance(value, float) else str(value), line.label]))
            + f": {_PERCENT.written(point)}"
            for value, point in zip(curve.values, line.probability, strict=True)
        ]
        canvas.values(x[::stride], estimates[::stride], texts[::stride])
    middles = [band.middle for band in curve.observed]
    canvas.dots(middles, rates, hollow=True, colour="#1c2127")
    canvas.values(
        middles,
        rates,
        [f"Observed around {_rounded(band.middle)}: {formats.percent(band.event_rate)}" for band in curve.observed],
    )


def _rounded(value: float) -> str:
    return formats.amount(float(f"{value:.4g}"))


def _draw_ladder(chosen: Ladder, name: str, values: list[float], y_scale: Callable[[], Scale], canvas: Canvas) -> None:
    canvas.frame(_amount_scale(chosen.fine_values, chosen.shape == "log", canvas.width), y_scale(), chosen.label, name)
    canvas.line(chosen.fine_values, values)
    write = formats.percent if name == "Probability" else partial(formats.significant, digits=3)
    x, y = chosen.fine_values[::4], values[::4]
    canvas.values(x, y, [f"{_rounded(amount)}: {write(value)}" for amount, value in zip(x, y, strict=True)])
