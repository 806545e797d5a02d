"""A monitor's charts, period by period."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from reporting.interpret import formats
from reporting.render.charts.chart import HALF_WIDTH, Chart, charts
from reporting.render.charts.scale import Scale
from reporting.render.labels import text_width
from reporting.results.outputs import Results

if TYPE_CHECKING:
    from reporting.render.charts.canvas import Canvas


@charts("monitor")
def trends(results: Results) -> Iterator[Chart]:
    periods = results["monitoring"]
    tested_in = formats.sample_noun(results["development"]["auc_sample"])
    for caption, draw, wanted in (
        ("Observed event rate with its 95% interval, against the rate that the model predicted.", _draw_rates, True),
        (
            f"AUC with its 95% interval. The dashed line is the model's own, in {tested_in}.",
            _draw_auc,
            any(p["auc"] for p in periods),
        ),
        ("Drift in the score. The dashed lines are the amber and red limits.", partial(_draw_psi, positions=[0]), True),
        (
            "Drift in the predictors that moved most, with the same limits.",
            partial(_draw_psi, positions=_most_moved(periods)),
            True,
        ),
    ):
        if wanted:
            yield Chart(caption, caption, HALF_WIDTH, 165, partial(draw, results))


def _most_moved(periods: list[dict[str, Any]]) -> list[int]:
    positions = range(1, len(periods[0]["drift"]))
    return sorted(positions, key=lambda position: -max(period["drift"][position]["psi"] for period in periods))[:4]


def _periods(results: Results) -> Scale:
    names = [period["name"] for period in results["monitoring"]]
    return Scale.named(names, max(int(190 / (max(map(text_width, names)) + 6)), 3))


def _draw_intervals(results: Results, key: str, canvas: Canvas) -> None:
    values = [period[key] for period in results["monitoring"]]
    canvas.bars([(x, value["low"], x, value["high"]) for x, value in enumerate(values) if value])
    canvas.line(range(len(values)), [value and value["estimate"] for value in values], markers=len(values) <= 24)


def _draw_rates(results: Results, canvas: Canvas) -> None:
    periods = results["monitoring"]
    top = max(max(period["predicted"], (period["observed"] or {}).get("high", 0)) for period in periods)
    canvas.frame(_periods(results), Scale.shares(top), "Period", "Event rate", ["Observed", "Predicted"], markers=True)
    _draw_intervals(results, "observed", canvas)
    canvas.line(range(len(periods)), [period["predicted"] for period in periods], 1, markers=len(periods) <= 24)


def _draw_auc(results: Results, canvas: Canvas) -> None:
    development = results["development"]["auc"]
    ends = [end for period in results["monitoring"] for end in (period["auc"] or {}).values() if end is not None]
    canvas.frame(_periods(results), Scale.linear(min(0.5, *ends), max(development, *ends)), "Period", "AUC")
    canvas.guide(canvas.x.low, development, canvas.x.high, development)
    _draw_intervals(results, "auc", canvas)


def _draw_psi(results: Results, canvas: Canvas, positions: list[int]) -> None:
    periods, limits = results["monitoring"], results["limits"]["psi"]
    lines = [[period["drift"][position]["psi"] for period in periods] for position in positions]
    labels = [periods[0]["drift"][position]["label"] for position in positions]
    y = Scale.linear(0, max(limits[1] * 1.1, *map(max, lines)))
    canvas.frame(
        _periods(results), y, "Period", "PSI" if len(labels) > 1 else f"PSI of {labels[0]}", labels, markers=True
    )
    for limit in limits:
        canvas.guide(canvas.x.low, limit, canvas.x.high, limit)
    for series, line in enumerate(lines):
        canvas.line(range(len(periods)), line, series, markers=len(periods) <= 24)
