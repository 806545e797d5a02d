"""Forest plots of odds ratios."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from reporting.document.chart import FULL_WIDTH, Canvas, Chart
from reporting.document.charts.scale import Scale
from reporting.document.labels import text_width, wrapped
from reporting.document.table import Column
from reporting.interpret import formats
from reporting.results.effects import Effect, Predictor
from reporting.results.model_report import ModelResults

_LABEL_WIDTH = 175
_FIGURES_WIDTH = 100
_LINE_HEIGHT = 11.5
_LINES_IN_A_CHART = 23
_MOST_EFFECTS = 30
_RATIO = Column("", "ratio", interval=True)


@dataclass(frozen=True)
class _Row:
    lines: list[str]
    effect: Effect | None = None
    is_heading: bool = False
    is_reference: bool = False


def leading(results: ModelResults) -> Iterator[Chart]:
    effects = [results.effects[index] for index in results.summary.leading]
    if effects:
        rows = [_Row(wrapped(effect.subject, _LABEL_WIDTH, 2), effect) for effect in effects]
        caption = "The best-supported effect of each leading predictor. Right of the dashed line, the odds are higher."
        yield _forest(rows, effects, caption, results)


def forest(results: ModelResults) -> Iterator[Chart]:
    """In pieces that share one axis, so that a long plot can break across pages."""
    pieces: list[list[_Row]] = [[]]
    for predictor in results.predictors:
        rows = _forest_rows(predictor, results.effects_of(predictor))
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
            results.effects,
            "Adjusted odds ratios, continued on the same axis." if number else caption,
            results,
        )


def _lines(rows: list[_Row]) -> int:
    return sum(len(row.lines) for row in rows)


def _forest_rows(predictor: Predictor, effects: list[Effect]) -> list[_Row]:
    if len(effects) == 1 and predictor.kind == "number":
        return [
            _Row(
                wrapped(f"{predictor.label}, {effects[0].label}", _LABEL_WIDTH - 14, 3),
                effects[0],
                is_heading=True,
            )
        ]
    # The charts of interactions show what the asides would.
    usual = [effect for effect in effects if not effect.is_aside] or effects
    strongest = sorted(usual, key=lambda effect: effect.p_value)[:_MOST_EFFECTS]
    heading = predictor.label
    if len(strongest) < len(effects):
        heading += f" ({len(strongest)} of {len(effects)})"
    rows = [_Row(wrapped(heading, _LABEL_WIDTH - 14, 4), is_heading=True)]
    kept = set(map(id, strongest))
    body = [_Row(wrapped(effect.label, _LABEL_WIDTH - 8, 4), effect) for effect in effects if id(effect) in kept]
    levels = [band.name for band in predictor.bands]
    if predictor.reference in levels:
        earlier = levels[: levels.index(predictor.reference)]
        place = 0 if predictor.interacts_with else sum(effect.to in earlier for effect in strongest)
        body.insert(place, _Row(wrapped(predictor.bands[len(earlier)].label, _LABEL_WIDTH - 8, 2), is_reference=True))
    return rows + body if effects else []


def _forest(rows: list[_Row], on_axis: list[Effect], caption: str, results: ModelResults) -> Chart:
    shown = [row.effect for row in rows if row.effect]
    alt = "Forest plot of odds ratios: " + "; ".join(
        f"{effect.subject} {_RATIO.written(effect.stated_odds_ratio)}" for effect in shown[:8]
    )
    ends = [end for effect in on_axis for end in effect.stated_odds_ratio.ends if 0 < end < math.inf]
    # One runaway interval should not squeeze the rest: bars stop at the edge, and the figures stand beside them.
    ends = ends or [1]
    low = max(min(0.9, *ends) / 1.08, 1e-3)
    high = min(max(1.1, *ends) * 1.08, 1e3)
    label_width = min(max(text_width(effect.subject) for effect in on_axis) + 14, _LABEL_WIDTH)
    height = _lines(rows) * _LINE_HEIGHT + 32
    return Chart(
        caption,
        alt,
        FULL_WIDTH,
        height,
        partial(_draw_forest, rows, label_width, (low, high), results.model.confidence),
    )


def _draw_forest(
    rows: list[_Row], label_width: float, ends: tuple[float, float], confidence: float, canvas: Canvas
) -> None:
    lines = _lines(rows)
    (low, high) = ends
    title = f"Odds ratio and {confidence * 100:g}% interval (log scale)"
    canvas.frame(
        Scale.logarithmic(low, high, 8), Scale(0, lines, []), title, left=label_width + 6, right=_FIGURES_WIDTH + 8
    )
    canvas.guide(1, 0, 1, lines)
    indent = 8 * any(row.is_heading for row in rows)
    line = lines - 0.5
    bars = []
    marks: dict[str, list[tuple[float, float]]] = {"clear": [], "unclear": [], "reference": []}
    for row in rows:
        middle = line - (len(row.lines) - 1) / 2
        for text in row.lines:
            canvas.text(1 if row.is_heading else 1 + indent, canvas.y(line) - 2.6, text, bold=row.is_heading)
            line -= 1
        if row.effect:
            estimate, lowest, highest = (
                end if math.isfinite(end) else high for end in row.effect.stated_odds_ratio.ends
            )
            bars.append((lowest, middle, highest, middle))
            marks["clear" if row.effect.clear else "unclear"].append((estimate, middle))
        elif row.is_reference:
            marks["reference"].append((1, middle))
        if row.effect or row.is_reference:
            figures = _figures(row.effect) if row.effect else "reference"
            canvas.text(canvas.width - 1, canvas.y(middle) - 2.6, figures, "right")
    canvas.bars(bars)
    for kind, points in marks.items():
        canvas.dots(
            [x for x, _ in points], [y for _, y in points], 2 if kind == "reference" else 0, hollow=kind == "unclear"
        )


def _figures(effect: Effect) -> str:
    """The estimate alone where the interval would not fit. The tables have it."""
    whole = _RATIO.written(effect.stated_odds_ratio)
    return whole if text_width(whole) <= _FIGURES_WIDTH else formats.ratio_interval(*effect.stated_odds_ratio.ends)[0]
