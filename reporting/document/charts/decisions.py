"""Charts of a card's bins, of cutoffs, and of impact ratios."""

import math
from collections.abc import Iterator
from functools import partial

from reporting.document.chart import FULL_WIDTH, HALF_WIDTH, THIRD_WIDTH, Canvas, Chart
from reporting.document.charts.rows import Mark, Row, Rows
from reporting.document.charts.scale import Scale
from reporting.document.table import Column
from reporting.document.tables.shared import decided_in
from reporting.interpret import formats
from reporting.results.decisions import FOUR_FIFTHS, Acceptance, Cutoff
from reporting.results.effects import CardBand
from reporting.results.model_report import ModelResults
from reporting.results.monitor_report import MonitorResults

_MOST_BANDS = 12
_MOST_GROUPS = 30
_MOST_LINES = 6
_IMPACT = Column("", "impact", interval=True)


def characteristics(results: ModelResults) -> Iterator[Chart]:
    for one in results.scorecard.characteristics if results.scorecard else ():
        present = [band for band in one.bands if band.share]
        largest = sorted(present, key=lambda band: -band.share)[:_MOST_BANDS]
        which = f"the largest bands of {one.label}" if len(largest) < len(present) else one.label
        caption = f"Shares and event rates for {which}, in {results.sample_name('development')}."
        yield _band_rows([band for band in present if band in largest]).chart(caption, THIRD_WIDTH)


def strategy(results: ModelResults) -> Iterator[Chart]:
    if results.decisions and results.decisions.strategy and results.cutoff:
        cutoffs = [one for one in results.decisions.strategy.cutoffs if one.accepted]
        chosen = results.cutoff if any(one.points == results.cutoff.points for one in cutoffs) else None
        mark = " The mark is the cutoff." if chosen else ""
        for caption, draw in (
            (f"The share accepted at each cutoff, {decided_in(results)}.{mark}", _draw_accepted),
            (
                f"The event rate among those accepted, against their share, {decided_in(results)}.{mark}",
                _draw_trade_off,
            ),
        ):
            if len(cutoffs) > 1:
                yield Chart(caption, caption, HALF_WIDTH, 145, partial(draw, cutoffs, chosen))


def fairness(results: ModelResults) -> Iterator[Chart]:
    judged = [one for one in results.fairness if not one.is_reference and math.isfinite(one.impact_ratio.estimate)]
    lowest = sorted(judged, key=lambda one: one.impact_ratio.estimate)[:_MOST_GROUPS]
    if groups := [one for one in judged if one in lowest]:
        caption = (
            f"Impact ratios with their intervals, {decided_in(results)}. The dashed lines are at four fifths and at 1."
        )
        rows = [
            Row(
                one.name,
                [Mark(ratio.estimate, f"{one.name}: {_IMPACT.written(ratio)}", ratio.low, ratio.high)],
                _IMPACT.written(ratio),
            )
            for one in groups
            for ratio in [one.impact_ratio]
        ]
        low = min(0.7, *(one.impact_ratio.low for one in groups))
        high = max(1.1, *(one.impact_ratio.high for one in groups))
        yield Rows(rows, lambda ticks: Scale.linear(low, high), "Impact ratio", [FOUR_FIFTHS, 1]).chart(
            caption, FULL_WIDTH
        )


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
            caption,
            caption,
            HALF_WIDTH,
            150 + 6 * len(lowest),
            partial(_draw_trends, results, {name: lines[name] for name in lowest}),
        )


def _band_rows(bands: list[CardBand]) -> Rows:
    top = max(max(band.share, band.event_rate) for band in bands)
    rows = []
    for band in bands:
        rate = formats.percent(band.event_rate)
        text = f"{band.label}: {formats.percent(band.share)} of cases, with an event rate of {rate}"
        rows.append(Row(band.label, [Mark(band.event_rate, text, series=1)], rate, band.share))
    return Rows(rows, lambda ticks: Scale.shares(top, count=4), "Share (bar), event rate (mark)")


def _described(cutoff: Acceptance) -> str:
    accepted, rate = formats.percent(cutoff.accepted), formats.percent(cutoff.accepted_event_rate)
    return f"From {formats.amount(cutoff.points)} points: {accepted} accepted, with an event rate of {rate}"


def _draw_accepted(cutoffs: list[Acceptance], chosen: Cutoff | None, canvas: Canvas) -> None:
    points = [one.points for one in cutoffs]
    canvas.frame(Scale.linear(points[0], points[-1], tight=True), Scale.shares(1), "Cutoff, in points", "Accepted")
    canvas.line(points, [one.accepted for one in cutoffs])
    canvas.values(points, [one.accepted for one in cutoffs], list(map(_described, cutoffs)))
    if chosen:
        canvas.dots([chosen.points], [chosen.accepted], 1)


def _draw_trade_off(cutoffs: list[Acceptance], chosen: Cutoff | None, canvas: Canvas) -> None:
    rates = [one.accepted_event_rate for one in cutoffs]
    canvas.frame(Scale.shares(1), Scale.shares(max(rates)), "Accepted", "Event rate")
    canvas.line([one.accepted for one in cutoffs], rates)
    canvas.values([one.accepted for one in cutoffs], rates, list(map(_described, cutoffs)))
    if chosen:
        canvas.dots([chosen.accepted], [chosen.accepted_event_rate], 1)


def _draw_trends(results: MonitorResults, lines: dict[str, list[float | None]], canvas: Canvas) -> None:
    names = [period.name for period in results.monitoring]
    ratios = [ratio for line in lines.values() for ratio in line if ratio is not None]
    y = Scale.linear(min(0.7, *ratios), max(1.1, *ratios))
    canvas.frame(Scale.periods(names), y, "Period", "Impact ratio", list(lines), markers=True)
    for limit in (FOUR_FIFTHS, 1):
        canvas.guide(canvas.x.low, limit, canvas.x.high, limit)
    for series, (group, line) in enumerate(lines.items()):
        canvas.line(range(len(line)), line, series, markers=True)
        texts = [f"{name}, {group}: {formats.fixed(ratio, 3)}" for name, ratio in zip(names, line, strict=True)]
        canvas.values(range(len(line)), line, texts)
