"""The one chart style. Series differ by dash and marker as well as colour, so they read in greyscale.

It puts matplotlib's artists straight on the figure: an Axes, with its ticks, takes five times as long to draw.
"""

import io
import re
import unicodedata
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from reporting.document.chart import Align, Chart, Numbers
from reporting.document.charts.scale import Scale
from reporting.document.labels import FONT_SIZE, shortened, text_width, wrapped
from reporting.render.text import printable

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "oddsreport",
    "text.parse_math": False,
    "text.usetex": False,
    "font.family": "DejaVu Sans",
}
INK = "#1c2127"
GREY = "#5d6670"
RULE = "#dfe3e7"
_PAGE_FONTS = b"'Liberation Sans', Arial, Helvetica, sans-serif"
# Groups of one, turns of no degrees and a style sheet change nothing in the picture, but slow WeasyPrint.
# These depend on how matplotlib writes SVG, so its version is pinned and each has a test.
_SIMPLER = (
    (rb'<g id="\w+">\s*(<path [^>]*/>|<text [^>]*>[^<]*</text>)\s*</g>', rb"\1"),
    (rb' transform="rotate\(-0 [-\d. ]+\)">', rb">"),
    (rb"(?s)^.*?(<svg [^>]*)>\s*<defs>\s*<style.*?</defs>", rb'\1 stroke-linejoin="round">'),
    (rb"font-family: 'DejaVu Sans'", b"font-family: " + _PAGE_FONTS),
)
_COLOURS = ("#c2570c", "#5d6670", "#00876c", "#a1508f", "#1c2127")
_DASHES = ("-", (0, (4, 1.6)), (0, (1, 1.4)), (0, (6, 1.5, 1, 1.5)), (0, (2.2, 2.2)), (0, (9, 2)))
_MARKERS = "os^Dvp"


def svg_of(chart: Chart, colour: str) -> bytes:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # Text stays text in the SVG, so the page's fonts draw what matplotlib's lack.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        canvas = MatplotlibCanvas(chart.width, chart.height, colour)
        chart.draw(canvas)
        return canvas.svg()


class MatplotlibCanvas:
    """Positions are in points from the bottom left."""

    def __init__(self, width: float, height: float, colour: str) -> None:
        self.width = width
        self.height = height
        self.colours = (colour, *_COLOURS)
        self.figure = Figure((width / 72, height / 72), dpi=72, frameon=False)
        self.x = self.y = Scale(0, 1, [])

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
    ) -> None:
        """Lays out the plotting area, with its grid, labels and legend."""
        top = self._legend(legend, markers) if len(legend) > 1 else self.height
        if y_label:
            self.text(1, top - 9, shortened(y_label, self.width), colour=GREY)
        slot = (self.width - 45) / max(len(x.ticks), 1)
        x_lines = [wrapped(text, slot, 3) if " " in text or text_width(text) > slot else [text] for _, text in x.ticks]
        title = wrapped(x_label, self.width - 30, 2)
        self.x = x
        self.y = y
        x.start = left or 7 + max((text_width(text) for _, text in y.ticks), default=0)
        x.end = self.width - right
        y.start = 7 + 9 * (len(title) + max(map(len, x_lines), default=1))
        y.end = top - (19 if y_label else 4)
        if y.ticks:
            self.segments([(x.start, at, x.end, at) for at in y([value for value, _ in y.ticks])], RULE, 0.5)
        else:
            self.segments([(at, y.start, at, y.end) for at in x([value for value, _ in x.ticks])], RULE, 0.5)
        places = x([value for value, _ in x.ticks])
        self.segments(
            [(x.start, y.start, x.end, y.start), *((at, y.start, at, y.start - 2.5) for at in places)], GREY, 0.6
        )
        for value, text in y.ticks:
            self.text(x.start - 4, y(value) - 2.6, text, "right", GREY)
        for at, lines in zip(places, x_lines, strict=True):
            for row, line in enumerate(lines):
                self.text(at, y.start - 11 - 9 * row, line, "center", GREY)
        for row, line in enumerate(reversed(title)):
            self.text((x.start + x.end) / 2 if len(title) == 1 else self.width / 2, 3 + 9 * row, line, "center")

    def line(self, x: Numbers, y: Numbers, series: int = 0, *, markers: bool = False) -> None:
        self._add(Line2D(self.x(x), self.y(y), **self._look(series, markers)))

    def dots(self, x: Numbers, y: Numbers, series: int = 0, *, hollow: bool = False, colour: str | None = None) -> None:
        colour = colour or self.colours[series]
        look: dict[str, Any] = {"color": colour, "linestyle": "none", "markerfacecolor": "white" if hollow else colour}
        self._add(Line2D(self.x(x), self.y(y), **self._look(series, True) | look))

    def band(self, x: Numbers, low: Numbers, high: Numbers) -> None:
        """Solid and pale, since PDF/A readers and printers handle transparency badly."""
        pale = tuple(0.84 + 0.16 * part for part in matplotlib.colors.to_rgb(self.colours[0]))
        outline = np.column_stack([self.x([*x, *x[::-1]]), self.y([*low, *high[::-1]])])
        self._add(Polygon(outline, facecolor=pale, linewidth=0, zorder=0.5))

    def bars(self, ends: Sequence[tuple[Any, Any, Any, Any]], series: int = 0, width: float = 0.9) -> None:
        """Straight strokes between pairs of data points."""
        self.segments(
            [(self.x(a), self.y(b), self.x(c), self.y(d)) for a, b, c, d in ends], self.colours[series], width
        )

    def guide(self, x0: float, y0: float, x1: float, y1: float) -> None:
        self._add(
            Line2D(self.x([x0, x1]), self.y([y0, y1]), color=GREY, linewidth=0.6, linestyle=(0, (2, 2)), zorder=1)
        )

    def segments(self, ends: Sequence[tuple[Any, ...]], colour: str, width: float) -> None:
        points = np.array([((a, b), (c, d), (np.nan, np.nan)) for a, b, c, d in ends], dtype=float).reshape(-1, 2)
        self._add(Line2D(*points.T, color=colour, linewidth=width, solid_capstyle="butt", zorder=1))

    def text(
        self,
        x: Any,
        y: Any,
        text: str,
        align: Align = "left",
        colour: str = INK,
        *,
        bold: bool = False,
    ) -> None:
        # WeasyPrint sets SVG text one letter at a time, which reverses Arabic and Hebrew, so those become outlines.
        is_right_to_left = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
        weight = "bold" if bold else "normal"
        self._add(
            Text(
                float(x),
                float(y),
                printable(text),
                color=colour,
                fontsize=FONT_SIZE,
                fontweight=weight,
                horizontalalignment=align,
                path_effects=[Normal()] if is_right_to_left else [],
            )
        )

    def svg(self) -> bytes:
        drawn = io.BytesIO()
        FigureCanvasSVG(self.figure).print_svg(drawn, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
        svg = drawn.getvalue()
        for pattern, replacement in _SIMPLER:
            svg = re.sub(pattern, replacement, svg)
        return svg

    def _legend(self, names: Sequence[str], markers: bool) -> float:
        x = 1.0
        y = self.height - 9
        for series, name in enumerate(shortened(name, self.width - 30) for name in names):
            if x > 1 and x + 22 + text_width(name) > self.width:
                x = 1
                y = y - 10
            self._add(Line2D([x, x + 9, x + 18], [y + 2.6] * 3, markevery=[1], **self._look(series, markers)))
            self.text(x + 21, y, name)
            x += 30 + text_width(name)
        return y - 4

    def _look(self, series: int, markers: bool) -> dict[str, Any]:
        marker = {"marker": _MARKERS[series], "markersize": 3.6, "markeredgewidth": 0.8} if markers else {}
        return {"color": self.colours[series], "linestyle": _DASHES[series], "linewidth": 1.3, **marker}

    def _add(self, artist: Any) -> None:
        artist.set_transform(IdentityTransform())  # At 72 dots an inch, a dot is a point.
        self.figure.add_artist(artist)
