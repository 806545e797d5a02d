"""A monitor's charts, period by period."""

import math
from collections.abc import Iterator
from functools import partial

from reporting.document.chart import HALF_WIDTH, Canvas, Chart
from reporting.document.charts.scale import Scale
from reporting.document.labels import text_width
from reporting.interpret import formats
from reporting.results.base import Interval
from reporting.results.monitor_report import MonitorResults, Period

_MOST_MARKED = 24  # Periods. With more, markers would hide the line.


def trends(results: MonitorResults) -> Iterator[Chart]:
    periods = results.monitoring
    tested_in = formats.sample_noun(results.development.auc_sample)
    for caption, draw, wanted in (
        ("Observed event rate with its 95% interval, against the rate that the model predicted.", _draw_rates, True),
        (
            f"AUC with its 95% interval. The dashed line is the model's own, in {tested_in}.",
            _draw_auc,
            any(period.auc for period in periods),
        ),
        ("Drift in the score. The dashed lines are the amber and red limits.", partial(_draw_psi, positions=[0]), True),
        (
            "Drift in the predictors that moved most, with the same limits.",
            partial(_draw_psi, positions=_most_moved(periods)),
            len(periods[0].drift) > 1,
        ),
    ):
        if wanted:
            yield Chart(caption, caption, HALF_WIDTH, 165, partial(draw, results))


def _most_moved(periods: list[Period]) -> list[int]:
    positions = range(1, len(periods[0].drift))
    return sorted(positions, key=lambda position: -max(period.drift[position].psi for period in periods))[:4]


def period_scale(results: MonitorResults) -> Scale:
    names = [period.name for period in results.monitoring]
    return Scale.named(names, max(int(190 / (max(map(text_width, names)) + 6)), 3))


def _draw_intervals(values: list[Interval | None], canvas: Canvas) -> None:
    canvas.bars([(x, value.low, x, value.high) for x, value in enumerate(values) if value])
    canvas.line(
        range(len(values)), [value.estimate if value else None for value in values], markers=len(values) <= _MOST_MARKED
    )


def _draw_rates(results: MonitorResults, canvas: Canvas) -> None:
    periods = results.monitoring
    top = max(max(period.predicted, period.observed.high if period.observed else 0) for period in periods)
    canvas.frame(
        period_scale(results), Scale.shares(top), "Period", "Event rate", ["Observed", "Predicted"], markers=True
    )
    _draw_intervals([period.observed for period in periods], canvas)
    canvas.line(range(len(periods)), [period.predicted for period in periods], 1, markers=len(periods) <= _MOST_MARKED)


def _draw_auc(results: MonitorResults, canvas: Canvas) -> None:
    development = results.development.auc
    ends = [end for period in results.monitoring if period.auc for end in period.auc.ends if math.isfinite(end)]
    canvas.frame(period_scale(results), Scale.linear(min(0.5, *ends), max(development, *ends)), "Period", "AUC")
    canvas.guide(canvas.x.low, development, canvas.x.high, development)
    _draw_intervals([period.auc for period in results.monitoring], canvas)


def _draw_psi(results: MonitorResults, canvas: Canvas, positions: list[int]) -> None:
    periods = results.monitoring
    limits = results.limits.psi
    lines = [[period.drift[position].psi for period in periods] for position in positions]
    labels = [periods[0].drift[position].label for position in positions]
    y = Scale.linear(0, max(limits[1] * 1.1, *map(max, lines)))
    canvas.frame(
        period_scale(results), y, "Period", "PSI" if len(labels) > 1 else f"PSI of {labels[0]}", labels, markers=True
    )
    for limit in limits:
        canvas.guide(canvas.x.low, limit, canvas.x.high, limit)
    for series, line in enumerate(lines):
        canvas.line(range(len(periods)), line, series, markers=len(periods) <= _MOST_MARKED)
