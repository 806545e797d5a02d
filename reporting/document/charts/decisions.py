"""Charts of a card's bins, of cutoffs, and of impact ratios."""

import math
from collections.abc import Iterator
from functools import partial

from reporting.document.chart import FULL_WIDTH, HALF_WIDTH, Canvas, Chart
from reporting.document.charts.scale import Scale
from reporting.document.charts.trends import period_scale
from reporting.document.labels import shortened
from reporting.interpret import formats
from reporting.results.decisions import FOUR_FIFTHS, Acceptance, Cutoff, Group
from reporting.results.effects import CardBand
from reporting.results.model_report import ModelResults
from reporting.results.monitor_report import MonitorResults

_LABEL_WIDTH = 150
_LINE_HEIGHT = 11.5
_MOST_BANDS = 12
_MOST_GROUPS = 30
_MOST_LINES = 6


def characteristics(results: ModelResults) -> Iterator[Chart]:
    for one in results.scorecard.characteristics if results.scorecard else ():
        present = [band for band in one.bands if band.share]
        largest = sorted(present, key=lambda band: -band.share)[:_MOST_BANDS]
        caption = f"{one.label}: each band's share of the cases (bars) and event rate (marks), with its points above."
        if len(largest) < len(present):
            caption += " Only the largest are drawn."
        yield Chart(
            caption, caption, FULL_WIDTH, 110, partial(_draw_bands, [band for band in present if band in largest])
        )


def strategy(results: ModelResults) -> Iterator[Chart]:
    if results.decisions and results.decisions.strategy and results.cutoff:
        cutoffs = [one for one in results.decisions.strategy.cutoffs if one.accepted]
        chosen = results.cutoff if any(one.points == results.cutoff.points for one in cutoffs) else None
        mark = " The mark is the cutoff." if chosen else ""
        for caption, draw in (
            (f"The share accepted at each cutoff.{mark}", _draw_accepted),
            (f"The event rate among those accepted, against their share.{mark}", _draw_trade_off),
        ):
            if len(cutoffs) > 1:
                yield Chart(caption, caption, HALF_WIDTH, 145, partial(draw, cutoffs, chosen))


def fairness(results: ModelResults) -> Iterator[Chart]:
    judged = [one for one in results.fairness if not one.is_reference and math.isfinite(one.impact_ratio.estimate)]
    lowest = sorted(judged, key=lambda one: one.impact_ratio.estimate)[:_MOST_GROUPS]
    if groups := [one for one in judged if one in lowest]:
        caption = "Impact ratios with their intervals. The dashed lines are at four fifths and at 1."
        yield Chart(caption, caption, FULL_WIDTH, len(groups) * _LINE_HEIGHT + 36, partial(_draw_ratios, groups))


def impact_trends(results: MonitorResults) -> Iterator[Chart]:
    lines: dict[str, list[float | None]] = {}
    for place, period in enumerate(results.monitoring):
        for one in period.fairness:
            if not one.is_reference and math.isfinite(one.impact_ratio.estimate):
                lines.setdefault(one.name, [None] * len(results.monitoring))[place] = one.impact_ratio.estimate
    lowest = sorted(lines, key=lambda name: min(ratio for ratio in lines[name] if ratio is not None))[:_MOST_LINES]
    if lowest:
        caption = f"Impact ratio by period, for {formats.listed(lowest)}. The dashed lines are at four fifths and at 1."
        yield Chart(
            caption, caption, FULL_WIDTH, 165, partial(_draw_trends, results, {name: lines[name] for name in lowest})
        )


def _draw_bands(bands: list[CardBand], canvas: Canvas) -> None:
    top = max(max(band.share, band.event_rate) for band in bands)
    canvas.frame(Scale.named([band.label for band in bands], len(bands)), Scale.shares(top), "", " ")
    canvas.dots(range(len(bands)), [band.event_rate for band in bands], 1)
    for place, band in enumerate(bands):
        canvas.band([place - 0.3, place + 0.3], [0, 0], [band.share] * 2)
        canvas.text(canvas.x(place), canvas.y.end + 6, formats.amount(round(band.points or 0, 1)), "center", bold=True)


def _draw_accepted(cutoffs: list[Acceptance], chosen: Cutoff | None, canvas: Canvas) -> None:
    points = [one.points for one in cutoffs]
    canvas.frame(Scale.linear(points[0], points[-1], tight=True), Scale.shares(1), "Cutoff, in points", "Accepted")
    canvas.line(points, [one.accepted for one in cutoffs])
    if chosen:
        canvas.dots([chosen.points], [chosen.accepted], 1)


def _draw_trade_off(cutoffs: list[Acceptance], chosen: Cutoff | None, canvas: Canvas) -> None:
    rates = [one.accepted_event_rate for one in cutoffs]
    canvas.frame(Scale.shares(1), Scale.shares(max(rates)), "Accepted", "Event rate")
    canvas.line([one.accepted for one in cutoffs], rates)
    if chosen:
        canvas.dots([chosen.accepted], [chosen.accepted_event_rate], 1)


def _draw_ratios(groups: list[Group], canvas: Canvas) -> None:
    ratios = [one.impact_ratio for one in groups]
    x = Scale.linear(min(0.7, *(one.low for one in ratios)), max(1.1, *(one.high for one in ratios)))
    canvas.frame(x, Scale(0, len(groups), []), "Impact ratio", left=_LABEL_WIDTH + 6)
    heights = [len(groups) - place - 0.5 for place in range(len(groups))]
    for limit in (FOUR_FIFTHS, 1):
        canvas.guide(limit, 0, limit, len(groups))
    for one, height in zip(groups, heights, strict=True):
        canvas.text(1, canvas.y(height) - 2.6, shortened(one.name, _LABEL_WIDTH))
    canvas.bars([(one.low, height, one.high, height) for one, height in zip(ratios, heights, strict=True)])
    canvas.dots([one.estimate for one in ratios], heights)


def _draw_trends(results: MonitorResults, lines: dict[str, list[float | None]], canvas: Canvas) -> None:
    ratios = [ratio for line in lines.values() for ratio in line if ratio is not None]
    y = Scale.linear(min(0.7, *ratios), max(1.1, *ratios))
    canvas.frame(period_scale(results), y, "Period", "Impact ratio", list(lines), markers=True)
    for limit in (FOUR_FIFTHS, 1):
        canvas.guide(canvas.x.low, limit, canvas.x.high, limit)
    for series, line in enumerate(lines.values()):
        canvas.line(range(len(line)), line, series, markers=True)
