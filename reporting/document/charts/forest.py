"""Forest plots of odds ratios."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

from reporting.document.chart import FULL_WIDTH, THIRD_WIDTH, Chart
from reporting.document.charts.rows import Mark, Row, Rows
from reporting.document.charts.scale import Scale
from reporting.document.labels import text_width
from reporting.document.table import REFERENCE, Column
from reporting.interpret import formats
from reporting.results.base import Interval
from reporting.results.effects import Effect, Predictor
from reporting.results.model_report import ModelResults
from reporting.results.segments import SegmentEffect

_MOST_EFFECTS = 11
_WIDEST_FIGURES = 100
_MOST_SEGMENTS_APART = 5
_TRACKS_IN_A_CHART = 40
_MOST_SEGMENT_EFFECTS = 120
_WIDEST_RATIO = 1e3  # One runaway interval should not squeeze the rest.
_RATIO = Column("", "ratio", interval=True)


def leading(results: ModelResults) -> Iterator[Chart]:
    effects = [results.effects[index] for index in results.summary.leading]
    if effects:
        rows = [Row(one.subject, [_effect_mark(one)], _figures(one.stated_odds_ratio)) for one in effects]
        caption = (
            f"The leading effects, in {results.sample_name('development')}. Right of the dashed line, the odds are"
            " higher."
        )
        yield _rows(rows, _axis(results)).chart(caption, FULL_WIDTH)


def forest(results: ModelResults) -> Iterator[Chart]:
    return filter(None, (forest_of(predictor, results) for predictor in results.predictors))


def forest_of(predictor: Predictor, results: ModelResults) -> Chart | None:
    effects = results.effects_of(predictor)
    # The charts of interactions show what the asides would.
    usual = [effect for effect in effects if not effect.is_aside] or effects
    strongest = sorted(usual, key=lambda one: -abs(one.log_odds_ratio) if results.is_supplied else one.p_value)[
        :_MOST_EFFECTS
    ]
    kept = set(map(id, strongest))
    shown = [effect for effect in effects if id(effect) in kept]
    if not shown:
        return None
    rows = [
        Row(one.label, [_effect_mark(one)], formats.ratio_interval(*one.stated_odds_ratio.ends)[0]) for one in shown
    ]
    levels = [band.name for band in predictor.bands]
    if predictor.reference in levels and not predictor.interacts_with:
        earlier = levels[: levels.index(predictor.reference)]
        label = predictor.bands[len(earlier)].label
        rows.insert(
            sum(one.to in earlier for one in shown), Row(label, [Mark(1, f"{label}: {REFERENCE}", series=2)], REFERENCE)
        )
    extent = f": {len(shown)} of its {len(effects)}" if len(shown) < len(effects) else ""
    caption = f"Odds ratios for {predictor.label}{extent}, in {results.sample_name('development')}."
    return _rows(rows, "Odds ratio (log scale)").chart(caption, THIRD_WIDTH)


def segments(results: ModelResults) -> Iterator[Chart]:
    """In pieces, so that a long plot can break across pages."""
    if results.segments is None or len(results.segments.reported) < 2:
        return
    names = [one.name for one in results.segments.reported]
    is_few = len(names) <= _MOST_SEGMENTS_APART
    effects = [one for one in results.segments.effects if one.by_segment][:_MOST_SEGMENT_EFFECTS]
    rows = [_segment_row(one, names, is_few) for one in effects]
    ratios = [one for row in rows for mark in row.marks for one in (mark.value, mark.low, mark.high)]
    legend = names if is_few else ["A segment", "The whole book"]
    caption = (
        f"Each segment's odds ratios{', with intervals' * is_few}, in development. The figure is the whole book's."
    )
    size = _TRACKS_IN_A_CHART // (len(names) if is_few else 2)
    for start in range(0, len(rows), size):
        piece = Rows(rows[start : start + size], _scale(ratios), "Odds ratio (log scale)", [1], legend)
        yield piece.chart("Odds ratios by segment, continued on the same axis." if start else caption, FULL_WIDTH)


def _segment_row(effect: SegmentEffect, names: list[str], is_few: bool) -> Row:
    def text(name: str, ratio: Interval) -> str:
        return f"{name}, {effect.subject}: {_RATIO.written(ratio)}"

    if is_few:
        marks = [
            Mark(one.estimate, text(name, one), one.low, one.high, names.index(name))
            for name, one in effect.by_segment.items()
        ]
    else:
        marks = [Mark(one.estimate, text(name, one)) for name, one in effect.by_segment.items()]
        marks.append(Mark(effect.overall.estimate, text("The whole book", effect.overall), series=1))
    return Row(effect.subject, marks, formats.ratio(effect.overall.estimate))


def _effect_mark(effect: Effect) -> Mark:
    ratio = effect.stated_odds_ratio
    # An end that is unbounded is stored as undefined.
    high = math.inf if math.isnan(ratio.high) and not math.isnan(ratio.low) else ratio.high
    estimate = math.inf if math.isnan(ratio.estimate) else ratio.estimate
    return Mark(estimate, f"{effect.subject}: {_RATIO.written(ratio)}", ratio.low, high, is_hollow=not effect.clear)


def _rows(rows: list[Row], axis: str) -> Rows:
    return Rows(
        rows, _scale(one for row in rows for mark in row.marks for one in (mark.value, mark.low, mark.high)), axis, [1]
    )


def _scale(ratios: Iterable[float]) -> partial[Scale]:
    ends = [one for one in ratios if 0 < one < math.inf] or [1]
    low = max(min(0.9, *ends) / 1.08, 1 / _WIDEST_RATIO)
    return partial(Scale.logarithmic, low, min(max(1.1, *ends) * 1.08, _WIDEST_RATIO))


def _axis(results: ModelResults) -> str:
    interval = "" if results.is_supplied else f" and {results.model.confidence * 100:g}% interval"
    return f"Odds ratio{interval} (log scale)"


def _figures(ratio: Interval) -> str:
    """The estimate alone where the interval would not fit. The tables have it."""
    whole = _RATIO.written(ratio)
    return whole if text_width(whole) <= _WIDEST_FIGURES else formats.ratio_interval(*ratio.ends)[0]
