"""A chart's caption and size are known at once; it is drawn only when asked."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reporting.results.outputs import Results

if TYPE_CHECKING:
    from reporting.render.charts.canvas import Canvas

FULL_WIDTH, HALF_WIDTH, THIRD_WIDTH = 492, 238, 158  # In points.


@dataclass(frozen=True)
class Chart:
    caption: str
    alt: str
    width: float
    height: float
    draw: Callable[["Canvas"], None]

    @property
    def size(self) -> str:
        return {FULL_WIDTH: "full", HALF_WIDTH: "half", THIRD_WIDTH: "third"}[round(self.width)]

    def svg(self, colour: str) -> bytes:
        import matplotlib

        from reporting.render.charts.canvas import STYLE, Canvas

        with matplotlib.rc_context(STYLE), warnings.catch_warnings():
            # Text stays text in the SVG, so the page's fonts draw what matplotlib's lack.
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
            canvas = Canvas(self.width, self.height, colour)
            self.draw(canvas)
            return canvas.svg()


Maker = Callable[[Results], Iterable[Chart]]
MAKERS: dict[str, dict[str, Maker]] = {"model": {}, "monitor": {}}


def charts(kind: str) -> Callable[[Maker], Maker]:
    """Templates find the function's charts under its name."""

    def register(maker: Maker) -> Maker:
        MAKERS[kind][maker.__name__] = maker
        return maker

    return register
