"""A chart's caption and size are known at once; it is drawn only when a writer hands it a canvas."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol

if TYPE_CHECKING:
    from reporting.document.charts.scale import Scale

# In points.
FULL_WIDTH = 492
HALF_WIDTH = 238
THIRD_WIDTH = 158
Numbers = Sequence[float | None]  # None leaves a gap.
Align = Literal["left", "center", "right"]


class Canvas(Protocol):
    """`text` is placed in points from the bottom left. The rest is in the units of the scales given to `frame`."""

    width: float
    x: Scale
    y: Scale

    def frame(
        self,
        x: Scale,
        y: Scale,
        x_label: str,
        y_label: str = "",
        legend: Sequence[str] = (),
        *,
        left: float | None = None,
        right: float = ...,
        markers: bool = False,
        grid: bool = True,
    ) -> None: ...

    def line(self, x: Numbers, y: Numbers, series: int = 0, *, markers: bool = False) -> None: ...

    def dots(
        self, x: Numbers, y: Numbers, series: int = 0, *, hollow: bool = False, colour: str | None = None
    ) -> None: ...

    def band(self, x: Numbers, low: Numbers, high: Numbers) -> None: ...

    def bars(self, ends: Sequence[tuple[Any, Any, Any, Any]], series: int = 0, width: float = ...) -> None: ...

    def guide(self, x0: float, y0: float, x1: float, y1: float, label: str = "") -> None: ...

    def dividers(self, y: Sequence[float]) -> None: ...

    def values(self, x: Numbers, y: Numbers, texts: Sequence[str]) -> None:
        """What a screen shows for each point when it is pointed at."""

    def text(self, x: Any, y: Any, text: str, align: Align = "left", *, bold: bool = False) -> None: ...


@dataclass(frozen=True, eq=False)
class Chart:
    caption: str
    alt: str
    width: float
    height: float
    draw: Callable[[Canvas], None]
    narrow: Chart | None = None  # What a phone shows in place of a full-width chart.
    number: int | None = None  # Its place among those of a document.

    @property
    def numbered_caption(self) -> str:
        return f"Figure {self.number}. {self.caption}" if self.number else self.caption

    @property
    def size(self) -> str:
        return {FULL_WIDTH: "full", HALF_WIDTH: "half", THIRD_WIDTH: "third"}[round(self.width)]
