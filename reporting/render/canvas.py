"""The one chart style. Series differ by dash and marker as well as colour, so they read in greyscale.

A canvas only gathers shapes and labels, with those that look alike together; `pictures` has matplotlib draw them.
"""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from reporting.document.chart import Align, Chart, Numbers
from reporting.document.charts.scale import Scale
from reporting.document.labels import shortened, text_width, wrapped
from reporting.render.text import printable

INK = "#1c2127"
GREY = "#5d6670"
RULE = "#dfe3e7"
WHITE = "#ffffff"
_COLOURS = ("#c2570c", "#5d6670", "#00876c", "#a1508f", "#1c2127")
_DASHES = ((), (5.2, 2.1), (1.3, 1.8), (7.8, 2, 1.3, 2), (2.9, 2.9), (11.7, 2.6))
_DOT = 4.2
# The corners of each series' marker. The first is a dot.
_MARKERS = (
    (),
    ((-1.9, -1.9), (1.9, -1.9), (1.9, 1.9), (-1.9, 1.9)),
    ((0, 2.8), (-2.5, -1.4), (2.5, -1.4)),
    ((0, 2.7), (-2.7, 0), (0, -2.7), (2.7, 0)),
    ((0, -2.8), (-2.5, 1.4), (2.5, 1.4)),
    ((0, 2.5), (-2.4, 0.8), (-1.5, -2.05), (1.5, -2.05), (2.4, 0.8)),
)
Layer = Literal["band", "rule", "line", "marks", "centres", "arrows"]
LAYERS: tuple[Layer, ...] = ("band", "rule", "line", "marks", "centres", "arrows")  # From the back.
Point = tuple[float, float]


class Pen(NamedTuple):
    layer: Layer
    colour: str
    width: float = 0
    dashes: tuple[float, ...] = ()
    fill: str | None = None
    is_round: bool = False


class Label(NamedTuple):
    x: float
    y: float
    text: str
    align: Align
    colour: str
    is_bold: bool


class Value(NamedTuple):
    """Its place is in percent, from the top left."""

    left: float
    top: float
    text: str


class Drawing:
    """Positions are in points from the bottom left."""

    def __init__(self, chart: Chart, colour: str) -> None:
        self.width = chart.width
        self.height = chart.height
        self.colours = (colour, *_COLOURS)
        self.x = self.y = Scale(0, 1, [])
        self.shapes: dict[Pen, list[Sequence[Point]]] = {}
        self.labels: list[Label] = []
        self.shown_values: list[Value] = []
        chart.draw(self)

    def frame(
        self,
        x: Scale,
        y: Scale,
        x_label: str,
        y_label: str = "",
        legend: Sequence[str] = (),
        *,
        left: float | None = None,
        right: float = 13,
        markers: bool = False,
        grid: bool = True,
    ) -> None:
        """Lays out the plotting area, with its grid, labels and legend."""
        top = self._legend(legend, markers, has_lines=bool(y.ticks)) if len(legend) > 1 else self.height
        self.text(1, top - 9, shortened(y_label, self.width), colour=GREY)
        slot = (self.width - 45) / max(len(x.ticks), 1)
        x_lines = [
            wrapped(text, slot, 3) if " " in text or text_width(text) > max(slot, 42) else [text] for _, text in x.ticks
        ]
        title = wrapped(x_label, self.width - 30, 2) if x_label else []
        self.x = x
        self.y = y
        x.start = left or 7 + max((text_width(text) for _, text in y.ticks), default=0)
        x.end = self.width - right
        y.start = 7 + 9 * (len(title) + max(map(len, x_lines), default=1))
        y.end = top - (19 if y_label else 5)
        across = x([value for value, _ in x.ticks]).tolist()
        up = y([value for value, _ in y.ticks]).tolist()
        rules = [[(x.start, at), (x.end, at)] for at in up] or [[(at, y.start), (at, y.end)] for at in across]
        self._add(Pen("rule", RULE, 0.5), *(rules if grid else ()))
        ticks = ([(at, y.start), (at, y.start - 2.5)] for at in across)
        self._add(Pen("rule", GREY, 0.6), [(x.start, y.start), (x.end, y.start)], *ticks)
        for at, (_, text) in zip(up, y.ticks, strict=True):
            self.text(x.start - 4, at - 2.6, text, "right", GREY)
        for at, lines in zip(across, x_lines, strict=True):
            for row, line in enumerate(lines):
                half = text_width(line) / 2
                self.text(min(max(at, half), self.width - half), y.start - 11 - 9 * row, line, "center", GREY)
        for row, line in enumerate(reversed(title)):
            fits = text_width(line) < x.end - x.start
            self.text((x.start + x.end) / 2 if fits else self.width / 2, 3 + 9 * row, line, "center")

    def line(self, x: Numbers, y: Numbers, series: int = 0, *, markers: bool = False) -> None:
        runs: list[list[Point]] = [[]]
        for point in self._points(x, y):
            if point:
                runs[-1].append(point)
            else:
                runs.append([])
        self._add(self._line_pen(series), *(run for run in runs if len(run) > 1))
        if markers:
            self.dots(x, y, series)
        else:
            self._marks([run[0] for run in runs if len(run) == 1], series, self.colours[series])
            self._arrows(x, y, self.colours[series])

    def dots(self, x: Numbers, y: Numbers, series: int = 0, *, hollow: bool = False, colour: str | None = None) -> None:
        colour = colour or self.colours[series]
        off_scale = self._arrows(x, y, colour)
        points = [point for point in self._points(x, y) if point and point not in off_scale]
        self._marks(points, series, colour, is_hollow=hollow)

    def band(self, x: Numbers, low: Numbers, high: Numbers) -> None:
        """Solid and pale, since PDF/A readers and printers handle transparency badly."""
        parts = (round(0.84 * 255 + 0.16 * int(self.colours[0][at : at + 2], 16)) for at in (1, 3, 5))
        pale = "#" + "".join(f"{part:02x}" for part in parts)
        self._add(Pen("band", pale, fill=pale), list(filter(None, self._points([*x, *x[::-1]], [*low, *high[::-1]]))))

    def bars(self, ends: Sequence[tuple[Any, Any, Any, Any]], series: int = 0, width: float = 0.9) -> None:
        """Straight strokes between pairs of data points."""
        x = [one for end in ends for one in end[::2]]
        y = [one for end in ends for one in end[1::2]]
        points = self._points(x, y)
        pairs = zip(points[::2], points[1::2], strict=True)
        self._add(Pen("line", self.colours[series], width), *([start, end] for start, end in pairs if start and end))
        self._arrows(x, y, self.colours[series])

    def guide(self, x0: float, y0: float, x1: float, y1: float, label: str = "") -> None:
        start, end = filter(None, self._points([x0, x1], [y0, y1]))
        self._add(Pen("rule", GREY, 0.6, (1.2, 1.2)), [start, end])
        self.text(start[0] + 2, start[1] + 2, label, colour=GREY)

    def dividers(self, y: Sequence[float]) -> None:
        self._add(Pen("rule", RULE, 0.5), *([(0, at), (self.width, at)] for at in self.y(y).tolist()))

    def values(self, x: Numbers, y: Numbers, texts: Sequence[str]) -> None:
        for point, text in zip(self._points(x, y), texts, strict=True):
            if point:
                left, top = 100 * point[0] / self.width, 100 - 100 * point[1] / self.height
                self.shown_values.append(Value(round(left, 1), round(top, 1), text))

    def text(self, x: Any, y: Any, text: str, align: Align = "left", colour: str = INK, *, bold: bool = False) -> None:
        if text.strip():
            self.labels.append(Label(round(float(x), 2), round(float(y), 2), printable(text), align, colour, bold))

    def _points(self, x: Numbers, y: Numbers) -> list[Point | None]:
        pairs = zip(self.x(x).tolist(), self.y(y).tolist(), strict=True)
        return [None if math.isnan(across + up) else (across, up) for across, up in pairs]

    def _arrows(self, x: Numbers, y: Numbers, colour: str) -> list[Point]:
        """A point that is off the scale becomes an arrow at its edge. Gives those points."""
        points = []
        for across, up in zip(x, y, strict=True):
            if across is None or up is None or math.isnan(across + up):
                continue
            dx, dy = self.x.overshoot(across), self.y.overshoot(up)
            if dx or dy:
                a, b = float(self.x(across)), float(self.y(up))
                dy *= not dx
                corners = [(a + 5 * dx, b + 5 * dy), (a + 2.6 * dy, b + 2.6 * dx), (a - 2.6 * dy, b - 2.6 * dx)]
                self._add(Pen("arrows", colour, fill=colour), corners)
                points.append((a, b))
        return points

    def _marks(self, points: Sequence[Point], series: int, colour: str, *, is_hollow: bool = False) -> None:
        if corners := _MARKERS[series]:
            pen = Pen("marks", colour, 0.8 * is_hollow, fill=WHITE if is_hollow else colour)
            self._add(pen, *([(x + dx, y + dy) for dx, dy in corners] for x, y in points))
            return
        # The round ends of a stroke with no length make a dot, and are far quicker to lay out than a circle.
        strokes = [[(x - 0.01, y), (x + 0.01, y)] for x, y in points]
        self._add(Pen("marks", colour, _DOT, is_round=True), *strokes)
        self._add(Pen("centres", WHITE, _DOT - 1.6, is_round=True), *(strokes if is_hollow else ()))

    def _legend(self, names: Sequence[str], markers: bool, *, has_lines: bool) -> float:
        x = 1.0
        y = self.height - 9
        for series, name in enumerate(shortened(name, self.width - 30) for name in names):
            if x > 1 and x + 22 + text_width(name) > self.width:
                x = 1
                y -= 10
            self._add(self._line_pen(series), *[[(x, y + 2.6), (x + 18, y + 2.6)]] * has_lines)
            self._marks([(x + 9, y + 2.6)] * markers, series, self.colours[series])
            self.text(x + 21, y, name)
            x += 30 + text_width(name)
        return y - 4

    def _line_pen(self, series: int) -> Pen:
        return Pen("line", self.colours[series], 1.3, _DASHES[series])

    def _add(self, pen: Pen, *shapes: Sequence[Point]) -> None:
        if shapes:
            self.shapes.setdefault(pen, []).extend(shapes)
