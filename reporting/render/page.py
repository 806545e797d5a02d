"""A document as HTML, for the screen or for print."""

from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

from markupsafe import Markup

from reporting.document.chart import Chart
from reporting.document.document import Document
from reporting.render.canvas import Drawing, Value
from reporting.render.house import House, built_in, data_url, section_templates
from reporting.render.pictures import svg_of
from reporting.render.templates import environment, filled
from reporting.results.file import plain_results


class Drawn(NamedTuple):
    svg: Markup  # Its writer has escaped every label.
    values: list[Value]


_DRAWN: WeakKeyDictionary[Chart, Drawn] = WeakKeyDictionary()  # The screen and print share each drawing.


class ChartSource:
    """Called, it gives a chart's address. A screen takes the drawing itself, whose text can then be searched."""

    def __init__(self, colour: str, medium: str) -> None:
        self.colour = colour
        self.is_inline = medium == "screen"

    def __call__(self, chart: Chart) -> str:
        return data_url("chart.svg", self.drawn(chart).svg.encode())

    def drawn(self, chart: Chart) -> Drawn:
        if chart not in _DRAWN:
            drawing = Drawing(chart, self.colour)
            _DRAWN[chart] = Drawn(Markup(svg_of(drawing)), drawing.shown_values)
        return _DRAWN[chart]


def html_of(document: Document, house: House, medium: Literal["screen", "print"]) -> str:
    chart_source = ChartSource(document.results.style.colour, medium)
    context: dict[str, Any] = {"document": document, "chart_source": chart_source, "medium": medium, "logo": house.logo}
    if house.files:
        context |= {
            "results": plain_results(document.results),
            "tables": document.exhibits.tables,
            "charts": document.exhibits.charts,
            "asset": house.asset,
            "config_text": document.config_text,
        }
    return filled("report.html", house, context)


def warm_up(house: House) -> None:
    for name in [*built_in(), *section_templates()]:
        environment(tuple(house.files.items())).get_template(name)
