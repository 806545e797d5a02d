"""Charts that run from period to period."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from reporting.document.chart import HALF_WIDTH, Canvas, Chart, Numbers
from reporting.document.charts.performance import draw_calibration
from reporting.document.charts.scale import Scale
from reporting.document.table import Column
from reporting.interpret import formats
from reporting.results.base import Interval, Money
from reporting.results.model_report import ModelResults
from reporting.results.monitor_report import MonitorResults

_HEIGHT = 150
_MOST_MARKED = 24  # Periods. With more, markers would hide the line.
_MOST_LINES = 4
Lines = dict[str, Numbers]


def rates(results: ModelResults | MonitorResults) -> Iterator[Chart]:
    """The event rate, and then any money."""
    observed: list[Interval | None]
    if isinstance(results, MonitorResults):
        # A period that is only partly old enough would look like a collapse in lending.
        periods = [(one.name, one.predicted, None if one.too_young else one.money) for one in results.monitoring]
        observed = [one.observed for one in results.monitoring]
        which = "that can be tested"
    else:
        own = results.trend.periods if results.trend else []
        periods = [(one.name, one.predicted, one.money) for one in own]
        observed = [one.event_rate for one in own]
        which = "of all samples together"
    if not periods:
        return
    names, predicted, money = map(list, zip(*periods, strict=True))
    if any(observed) or any(map(math.isfinite, predicted)):
        caption = (
            f"The rate of {results.outcome} among the {results.cases} {which}. Bars show how far chance could move it."
        )
        is_points = isinstance(results, MonitorResults) and not results.has_probabilities
        line = ("Expected" if is_points else "Predicted", predicted)
        yield Chart(caption, caption, HALF_WIDTH, _HEIGHT, partial(_draw_rates, names, observed, line))
    if any(one and one.amount is not None for one in money):
        caption = f"The money in the {results.cases} {which}."
        yield Chart(caption, caption, HALF_WIDTH, _HEIGHT, partial(_draw_money, names, money))


def trends(results: MonitorResults) -> Iterator[Chart]:
    yield from rates(results)
    if any(_aucs(results)):
        caption = "Gini by period, with its 95% interval."
        if any(one.expected_auc for one in results.monitoring):
            caption += f" What is expected allows for how alike each period's {results.cases} are."
        yield Chart(caption, caption, HALF_WIDTH, _HEIGHT, partial(_draw_auc, results))
    if results.pooled and results.pooled.calibration:
        caption = (
            "Calibration, over all tested periods. Each mark is a band of the score; above the diagonal, risk is"
            " understated."
        )
        yield Chart(
            caption, caption, HALF_WIDTH, _HEIGHT, partial(draw_calibration, {"All tested": results.pooled.calibration})
        )


def drift(results: MonitorResults) -> Iterator[Chart]:
    periods = results.monitoring
    names = [period.name for period in periods]
    since = results.development.name
    score, *predictors = (
        (own[0].label, [one.psi for one in own]) for own in zip(*(period.drift for period in periods), strict=True)
    )
    for caption, lines in (
        (f"Drift in the score since {since}. Small periods pass the limits by chance.", [score]),
        (f"Drift in the predictors that moved most since {since}.", _largest(predictors)),
    ):
        if lines:
            yield Chart(
                caption, caption, HALF_WIDTH, _HEIGHT, partial(_draw_psi, names, dict(lines), results.limits.psi)
            )
    points = [{move.label: move.points for move in period.moves} for period in periods]
    labels = dict.fromkeys(label for own in points for label in own)
    if moves := _largest([(label, [own.get(label, math.nan) for own in points]) for label in labels]):
        caption = f"Points that the main movers have added to the mean score since {since}. Fewer mean more risk."
        yield Chart(caption, caption, HALF_WIDTH, _HEIGHT, partial(_draw_moves, names, dict(moves)))
    if results.acceptance_rule:
        caption = f"The share of each period's {results.cases} accepted, {results.acceptance_rule}."
        yield Chart(
            caption, caption, HALF_WIDTH, _HEIGHT, partial(_draw_accepted, names, [one.accepted for one in periods])
        )


def _largest(lines: list[tuple[str, list[float]]]) -> list[tuple[str, list[float]]]:
    return sorted(lines, key=lambda line: -max(map(abs, _finite(line[1])), default=0))[:_MOST_LINES]


def _finite(*lines: Numbers) -> list[float]:
    return [value for line in lines for value in line if value is not None and math.isfinite(value)]


def _draw_lines(
    names: list[str], lines: Lines, write: Callable[[float | None], str], canvas: Canvas, first: int = 0
) -> None:
    for series, (label, line) in enumerate(lines.items(), first):
        canvas.line(range(len(names)), line, series, markers=len(names) <= _MOST_MARKED)
        canvas.values(
            range(len(names)),
            line,
            [f"{name}, {label}: {write(value)}" for name, value in zip(names, line, strict=True)],
        )


def _draw_intervals(names: list[str], values: Sequence[Interval | None], column: Column, canvas: Canvas) -> None:
    estimates = [value.estimate if value else None for value in values]
    canvas.bars([(x, value.low, x, value.high) for x, value in enumerate(values) if value and math.isfinite(value.low)])
    canvas.line(range(len(names)), estimates, markers=len(names) <= _MOST_MARKED)
    texts = [f"{name}, {column.heading}: {column.written(value)}" for name, value in zip(names, values, strict=True)]
    canvas.values(range(len(names)), estimates, texts)


def _draw_rates(
    names: list[str], observed: list[Interval | None], line: tuple[str, list[float]], canvas: Canvas
) -> None:
    label, predicted = line
    top = max(_finite(predicted, [one.high for one in observed if one]))
    legend = ["Observed", label] if _finite(predicted) else []
    canvas.frame(Scale.periods(names), Scale.shares(top), "", "", legend, markers=True)
    _draw_intervals(names, observed, Column("observed", "percent", True), canvas)
    _draw_lines(names, {label.lower(): predicted}, formats.percent, canvas, 1)


def _draw_money(names: list[str], money: list[Money | None], canvas: Canvas) -> None:
    lines: Lines = {
        "In all": [one.amount if one else None for one in money],
        "With the event": [one.amount_in_events if one else None for one in money],
    }
    amounts = _finite(*lines.values())
    canvas.frame(Scale.periods(names), Scale.linear(min(0, *amounts), max(amounts)), "", "", list(lines), markers=True)
    _draw_lines(names, lines, formats.count, canvas)


def _aucs(results: MonitorResults) -> list[Interval | None]:
    """The interval of a few events would flatten all the others."""
    return [one.auc if one.has_fair_auc else None for one in results.monitoring]


def _draw_auc(results: MonitorResults, canvas: Canvas) -> None:
    names = [period.name for period in results.monitoring]
    ginis = [auc and auc.as_gini for auc in _aucs(results)]
    expected = [one.expected_auc and 2 * one.expected_auc - 1 for one in results.monitoring]
    ends = _finite([0], expected, *(one.ends for one in ginis if one))
    legend = ["Observed", "Expected"] if _finite(expected) else []
    canvas.frame(Scale.periods(names), Scale.linear(min(ends), max(ends)), "", "Gini", legend, markers=True)
    _draw_intervals(names, ginis, Column("Gini", "gini", True), canvas)
    _draw_lines(names, {"expected": expected}, formats.gini, canvas, 1)


def _draw_psi(names: list[str], lines: Lines, limits: tuple[float, float], canvas: Canvas) -> None:
    # One wild period should not flatten the limits.
    top = min(max(limits[1] * 1.2, *_finite(*lines.values())), 4 * limits[1])
    label = "PSI" if len(lines) > 1 else f"PSI of {next(iter(lines))}"
    canvas.frame(Scale.periods(names), Scale.linear(0, top), "", label, list(lines), markers=True)
    for limit, light in zip(limits, ("amber", "red"), strict=True):
        canvas.guide(canvas.x.low, limit, canvas.x.high, limit, light)
    _draw_lines(names, lines, partial(formats.fixed, decimals=3), canvas)


def _draw_moves(names: list[str], lines: Lines, canvas: Canvas) -> None:
    points = _finite([-1, 1], *lines.values())
    label = "Points" if len(lines) > 1 else f"Points from {next(iter(lines))}"
    canvas.frame(Scale.periods(names), Scale.linear(min(points), max(points)), "", label, list(lines), markers=True)
    canvas.guide(canvas.x.low, 0, canvas.x.high, 0)
    _draw_lines(names, lines, partial(formats.fixed, decimals=1), canvas)


def _draw_accepted(names: list[str], accepted: Numbers, canvas: Canvas) -> None:
    canvas.frame(Scale.periods(names), Scale.shares(1), "", "Accepted")
    _draw_lines(names, {"accepted": accepted}, formats.percent, canvas)
