"""Charts with a labelled row for each item. Where there is no room at its side, a label stands above its marks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from reporting.document.chart import FULL_WIDTH, HALF_WIDTH, Canvas, Chart
from reporting.document.charts.scale import Scale
from reporting.document.labels import text_width, wrapped

_WIDEST_LABEL = 185
_LINE = 9.2
_TRACK = 5.5  # The height that one interval needs.
_AXIS = 30
_TO_BASELINE = 2.6
_MOST_IN_ALT_TEXT = 8


class Mark(NamedTuple):
    value: float
    text: str  # What a screen shows for it.
    low: float = math.nan
    high: float = math.nan
    series: int = 0
    is_hollow: bool = False


class Row(NamedTuple):
    label: str
    marks: Sequence[Mark]
    figures: str = ""
    bar: float | None = None  # A pale bar, from zero.

    @property
    def tracks(self) -> int:
        """Intervals would hide each other on one line."""
        return len(self.marks) if len(self.marks) > 1 and not math.isnan(self.marks[0].low) else 1


class _Placed(NamedTuple):
    row: Row
    lines: list[str]
    top: float
    first_line: float  # These are heights of middles.
    first_track: float
    bottom: float


@dataclass(frozen=True)
class Rows:
    rows: Sequence[Row]
    scale: Callable[[int], Scale]  # Is given the most ticks that would fit.
    axis: str
    guides: Sequence[float] = ()
    legend: Sequence[str] = ()

    def chart(self, caption: str, width: float) -> Chart:
        texts = (mark.text for row in self.rows[:_MOST_IN_ALT_TEXT] for mark in row.marks[:2])
        legend_lines = (
            math.ceil(sum(30 + text_width(name) for name in self.legend) / (0.75 * width)) if self.legend[1:] else 0
        )
        axis_lines = len(wrapped(self.axis, width - 30, 2))
        height = -self._placed(width)[-1].bottom + _AXIS + 9 * (axis_lines - 1) + 11 * legend_lines
        chart = Chart(caption, f"{caption} {'; '.join(texts)}", width, height, self._draw)
        return replace(chart, narrow=self.chart(caption, HALF_WIDTH)) if width == FULL_WIDTH else chart

    @property
    def _label_width(self) -> float:
        return min(max(text_width(row.label) for row in self.rows) + 1, _WIDEST_LABEL)

    def _placed(self, width: float) -> list[_Placed]:
        """From zero downwards."""
        placed = []
        top = 0.0
        for row in self.rows:
            tracks = row.tracks * _TRACK
            if width == FULL_WIDTH:
                lines = wrapped(row.label, self._label_width, 4)
                height = max(len(lines) * _LINE, tracks) + 5
                middle = top - height / 2
                first_line, first_track = middle + (len(lines) - 1) * _LINE / 2, middle + (tracks - _TRACK) / 2
            else:
                lines = wrapped(row.label, width - text_width(row.figures) - 8, 4)
                height = len(lines) * _LINE + tracks + 4
                first_line = top - _LINE / 2 - 1.5
                first_track = top - len(lines) * _LINE - _TRACK / 2 - 1.5
            placed.append(_Placed(row, lines, top, first_line, first_track, top - height))
            top -= height
        return placed

    def _draw(self, canvas: Canvas) -> None:
        is_wide = canvas.width == FULL_WIDTH
        placed = self._placed(canvas.width)
        left = self._label_width + 10 if is_wide else 9
        right = max(text_width(row.figures) for row in self.rows) + 13 if is_wide else 11
        x = self.scale(min(int((canvas.width - left - right) / 30), 8))
        y = Scale(placed[-1].bottom, 0, [])
        canvas.frame(x, y, self.axis, legend=self.legend, left=left, right=right, markers=True, grid=is_wide)
        for guide in self.guides:
            for top, bottom in (
                [(0, y.low)] if is_wide else ((one.first_track + _TRACK / 2 + 0.5, one.bottom) for one in placed)
            ):
                canvas.guide(guide, bottom, guide, top)
        for one in placed:
            for place, line in enumerate(one.lines):
                canvas.text(1, canvas.y(one.first_line - place * _LINE) - _TO_BASELINE, line)
            level = (one.top + one.bottom) / 2 if is_wide else one.first_line
            canvas.text(canvas.width - 1, canvas.y(level) - _TO_BASELINE, one.row.figures, "right")
            _draw_marks(one, canvas)
        if not is_wide or any(row.tracks > 1 for row in self.rows):
            canvas.dividers([one.top for one in placed[1:]])


def _draw_marks(placed: _Placed, canvas: Canvas) -> None:
    row = placed.row
    if row.bar:
        canvas.band([0, row.bar], [placed.first_track - _TRACK / 2] * 2, [placed.first_track + _TRACK / 2] * 2)
    for place, mark in enumerate(row.marks):
        height = placed.first_track - _TRACK * (place if row.tracks > 1 else 0)
        if not math.isnan(mark.low):
            canvas.bars([(mark.low, height, mark.high, height)], mark.series)
        canvas.dots([mark.value], [height], mark.series, hollow=mark.is_hollow)
        canvas.values([mark.value], [height], [mark.text])
