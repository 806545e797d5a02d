"""Charts of what drives the outcome."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from reporting.render.charts.chart import FULL_WIDTH, HALF_WIDTH, THIRD_WIDTH, Chart, charts
from reporting.render.charts.scale import Scale
from reporting.render.labels import text_width, wrapped
from reporting.render.tables.drivers import effects_by_predictor, leading_ladder
from reporting.render.tables.table import Column
from reporting.results.outputs import Results

if TYPE_CHECKING:
    from reporting.render.charts.canvas import Canvas

_LABEL_WIDTH, _FIGURES_WIDTH, _LINE_HEIGHT = 175, 100, 11.5
_LINES_IN_A_CHART = 23
_MOST_EFFECTS = 30
_RATIO = Column("", "ratio", interval=True)


@dataclass(frozen=True)
class _Row:
    lines: list[str]
    effect: dict[str, Any] | None = None
    is_heading: bool = False
    is_reference: bool = False


@charts("model")
def leading(results: Results) -> Iterator[Chart]:
    effects = [results["effects"][index] for index in results["summary"]["leading"]]
    if effects:
        rows = [_Row(wrapped(effect["subject"], _LABEL_WIDTH, 2), effect) for effect in effects]
        caption = "The best-supported effect of each leading predictor. Right of the dashed line, the odds are higher."
        yield _forest(rows, effects, caption, results)


@charts("model")
def forest(results: Results) -> Iterator[Chart]:
    """In pieces that share one axis, so that a long plot can break across pages."""
    pieces: list[list[_Row]] = [[]]
    for predictor, effects in effects_by_predictor(results):
        rows = _forest_rows(predictor, effects)
        if _lines(rows) <= _LINES_IN_A_CHART / 2 and _lines(pieces[-1] + rows) > _LINES_IN_A_CHART:
            pieces.append([])
        for row in rows:
            # A heading goes to the next piece rather than end this one, and is repeated there if its rows run on.
            if _lines([*pieces[-1], row]) + (3 if row.is_heading and not row.effect else 0) > _LINES_IN_A_CHART:
                pieces.append([] if row.is_heading else [rows[0]])
            pieces[-1].append(row)
    caption = (
        "Adjusted odds ratios with their intervals, on a log axis. A hollow mark means that the interval includes 1."
    )
    for number, rows in enumerate(filter(None, pieces)):
        yield _forest(
            rows,
            results["effects"],
            "Adjusted odds ratios, continued on the same axis." if number else caption,
            results,
        )


@charts("model")
def curves(results: Results) -> Iterator[Chart]:
    rank = [predictor["name"] for predictor in results["predictors"]]
    plain = sorted(
        (curve for curve in results["curves"] if not curve["partner"]), key=lambda curve: rank.index(curve["predictor"])
    )
    for curve in plain:
        alt = f"Probability of {results['outcome']} against {curve['label']}, with its band and the observed rates."
        width, height = (THIRD_WIDTH, 125) if len(plain) not in (1, 2, 4) else (HALF_WIDTH, 150)
        yield Chart(f"Probability by {curve['label']}.", alt, width, height, partial(_draw_curve, curve))


@charts("model")
def interactions(results: Results) -> Iterator[Chart]:
    for curve in (curve for curve in results["curves"] if curve["partner"]):
        caption = f"Average probability by {curve['label']}, with a line for each value of {curve['partner_label']}."
        if curve["is_partial"]:
            caption += " Only the commonest levels are drawn."
        width = FULL_WIDTH if isinstance(curve["values"][0], str) and len(curve["values"]) > 5 else HALF_WIDTH
        yield Chart(caption, caption, width, 185, partial(_draw_curve, curve))


@charts("model")
def ladder(results: Results) -> Iterator[Chart]:
    if chosen := leading_ladder(results):
        straight = {"line": "a straight line", "log": "straight in the logarithm", "spline": "the fitted spline"}[
            chosen["shape"]
        ]
        for name, values, caption in (
            (
                "Probability",
                [one["probability"]["estimate"] for one in chosen["fine"]],
                "Probability stays between 0 and 100%.",
            ),
            ("Odds", [one["odds"] for one in chosen["fine"]], "Odds multiply, so they curve."),
            ("Log-odds", [one["log_odds"] for one in chosen["fine"]], f"Log-odds add: {straight}."),
        ):
            yield Chart(
                caption,
                f"{name} against {chosen['label']}.",
                THIRD_WIDTH,
                115,
                partial(_draw_ladder, chosen, name, values),
            )


def _lines(rows: list[_Row]) -> int:
    return sum(len(row.lines) for row in rows)


def _forest_rows(predictor: dict[str, Any], effects: list[dict[str, Any]]) -> list[_Row]:
    if len(effects) == 1 and predictor["kind"] == "number":
        return [
            _Row(
                wrapped(f"{predictor['label']}, {effects[0]['label']}", _LABEL_WIDTH - 14, 3),
                effects[0],
                is_heading=True,
            )
        ]
    strongest = sorted(effects, key=lambda effect: effect["p_value"])[:_MOST_EFFECTS]
    heading = predictor["label"]
    if len(strongest) < len(effects):
        heading += f" ({len(strongest)} of {len(effects)})"
    rows = [_Row(wrapped(heading, _LABEL_WIDTH - 14, 4), is_heading=True)]
    body = [_Row(wrapped(e["label"], _LABEL_WIDTH - 8, 4), e) for e in effects if e in strongest]
    levels = [band["name"] for band in predictor["bands"]]
    if predictor["reference"] in levels:
        earlier = levels[: levels.index(predictor["reference"])]
        place = 0 if predictor["interacts_with"] else sum(effect["to"] in earlier for effect in strongest)
        body.insert(
            place, _Row(wrapped(predictor["bands"][len(earlier)]["label"], _LABEL_WIDTH - 8, 2), is_reference=True)
        )
    return rows + body if effects else []


def _forest(rows: list[_Row], on_axis: list[dict[str, Any]], caption: str, results: Results) -> Chart:
    shown = [row.effect for row in rows if row.effect]
    alt = "Forest plot of odds ratios: " + "; ".join(
        f"{e['subject']} {_RATIO.written(e['stated_odds_ratio'])}" for e in shown[:8]
    )
    ends = [end for effect in on_axis for end in effect["stated_odds_ratio"].values() if end]
    # One runaway interval should not squeeze the rest: bars stop at the edge, and the figures stand beside them.
    ends = ends or [1]
    low, high = max(min(0.9, *ends) / 1.08, 1e-3), min(max(1.1, *ends) * 1.08, 1e3)
    label_width = min(max(text_width(effect["subject"]) for effect in on_axis) + 14, _LABEL_WIDTH)
    height = _lines(rows) * _LINE_HEIGHT + 32
    return Chart(
        caption,
        alt,
        FULL_WIDTH,
        height,
        partial(_draw_forest, rows, label_width, (low, high), results["model"]["confidence"]),
    )


def _draw_forest(
    rows: list[_Row], label_width: float, ends: tuple[float, float], confidence: float, canvas: Canvas
) -> None:
    lines, (low, high) = _lines(rows), ends
    title = f"Odds ratio and {confidence * 100:g}% interval (log scale)"
    canvas.frame(
        Scale.logarithmic(low, high, 8), Scale(0, lines, []), title, left=label_width + 6, right=_FIGURES_WIDTH + 8
    )
    canvas.guide(1, 0, 1, lines)
    indent, line, bars = 8 * any(row.is_heading for row in rows), lines - 0.5, []
    marks: dict[str, list[tuple[float, float]]] = {"clear": [], "unclear": [], "reference": []}
    for row in rows:
        middle = line - (len(row.lines) - 1) / 2
        for text in row.lines:
            canvas.text(1 if row.is_heading else 1 + indent, canvas.y(line) - 2.6, text, bold=row.is_heading)
            line -= 1
        if row.effect:
            ratio = {end: high if value is None else value for end, value in row.effect["stated_odds_ratio"].items()}
            bars.append((ratio["low"], middle, ratio["high"], middle))
            marks["clear" if row.effect["clear"] else "unclear"].append((ratio["estimate"], middle))
        elif row.is_reference:
            marks["reference"].append((1, middle))
        if row.effect or row.is_reference:
            figures = _RATIO.written(row.effect["stated_odds_ratio"]) if row.effect else "reference"
            if text_width(figures) > _FIGURES_WIDTH:
                figures = figures.partition(" (")[0]  # The tables have the interval.
            canvas.text(canvas.width - 1, canvas.y(middle) - 2.6, figures, "right")
    canvas.bars(bars)
    for kind, points in marks.items():
        canvas.dots(
            [x for x, _ in points], [y for _, y in points], 2 if kind == "reference" else 0, hollow=kind == "unclear"
        )


def _x_scale(values: list[Any], log: bool, width: float) -> Scale:
    if isinstance(values[0], str):
        return Scale.named(values, len(values))
    if log and values[-1] > 5 * values[0]:
        return Scale.logarithmic(values[0], values[-1], 5)
    return Scale.linear(values[0], values[-1], tight=True, count=4 if width < HALF_WIDTH else 6)


def _draw_curve(curve: dict[str, Any], canvas: Canvas) -> None:
    is_named, lines = isinstance(curve["values"][0], str), curve["lines"]
    x = list(range(len(curve["values"]))) if is_named else curve["values"]
    heights = [
        point["estimate" if len(lines) > 1 else "high"] for line in lines for point in line["probability"] if point
    ]
    top = max([*heights, *(band["event_rate"] for band in curve["observed"])], default=1)
    legend = [line["label"] for line in lines]
    canvas.frame(
        _x_scale(curve["values"], curve["log_axis"], canvas.width),
        Scale.shares(top),
        curve["label"],
        "Probability",
        legend,
        markers=is_named,
    )
    for series, line in enumerate(lines):
        if len(lines) == 1 and all(line["probability"]):
            canvas.band(x, *([point[end] for point in line["probability"]] for end in ("low", "high")))
        canvas.line(x, [point and point["estimate"] for point in line["probability"]], series, markers=is_named)
    bands = curve["observed"]
    canvas.bars([(band["low"], band["event_rate"], band["high"], band["event_rate"]) for band in bands], 2, 0.5)
    canvas.dots(
        [band["middle"] for band in bands], [band["event_rate"] for band in bands], hollow=True, colour="#1c2127"
    )


def _draw_ladder(chosen: dict[str, Any], name: str, values: list[float], canvas: Canvas) -> None:
    top = max((value for value in values if value is not None), default=1)
    y = (
        Scale.shares(top)
        if name == "Probability"
        else Scale.linear(0 if name == "Odds" else min(values), min(top, 1e100), count=4)
    )
    canvas.frame(_x_scale(chosen["fine_values"], chosen["shape"] == "log", canvas.width), y, chosen["label"], name)
    canvas.line(chosen["fine_values"], values)
