"""A document as HTML, for the screen or for print."""

from typing import Any, Literal
from weakref import WeakKeyDictionary

from reporting.document.chart import Chart
from reporting.document.document import Document
from reporting.render.canvas import svg_of
from reporting.render.house import House, built_in, data_url, section_templates
from reporting.render.templates import environment, filled
from reporting.results.file import plain_results

_DRAWN: WeakKeyDictionary[Chart, str] = WeakKeyDictionary()  # The screen and print share each drawing.


def html_of(document: Document, house: House, medium: Literal["screen", "print"]) -> str:
    def chart_source(chart: Chart) -> str:
        if chart not in _DRAWN:
            _DRAWN[chart] = data_url("chart.svg", svg_of(chart, document.results.style.colour))
        return _DRAWN[chart]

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
    svg_of(Chart("", "", 10, 10, lambda canvas: canvas.text(0, 0, "a")), "#000000")
    for name in [*built_in(), *section_templates()]:
        environment(tuple(house.files.items())).get_template(name)
