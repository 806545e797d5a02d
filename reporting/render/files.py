"""One report's results as the files that were asked for."""

from collections.abc import Collection

from reporting.render.charts import Chart, charts_of
from reporting.render.house import House, built_in, data_url
from reporting.render.html import report_html
from reporting.render.pdf import pdf_bytes
from reporting.render.templates import environment
from reporting.results.outputs import Results


def rendered(results: Results, house: House, formats: Collection[str]) -> dict[str, bytes]:
    files, charts = {}, charts_of(results)
    drawn: dict[Chart, str] = {}

    def source(chart: Chart) -> str:
        if chart not in drawn:
            drawn[chart] = data_url("chart.svg", chart.svg(results["style"]["colour"]))
        return drawn[chart]

    if "html" in formats:
        files["report.html"] = report_html(results, house, charts, source, "screen").encode()
    if "pdf" in formats:
        files["report.pdf"] = pdf_bytes(report_html(results, house, charts, source, "print"))
    if "xlsx" in formats:
        from reporting.render.xlsx import workbook_bytes

        files["report.xlsx"] = workbook_bytes(results)
    return files


def warm_up(house: House, formats: Collection[str]) -> None:
    """Loads libraries, fonts and templates before there is anything to render."""
    Chart("", "", 10, 10, lambda canvas: canvas.text(0, 0, "a")).svg("#000000")
    for name in built_in():
        environment(tuple(house.files.items())).get_template(name)
    if "pdf" in formats:
        pdf_bytes('<html lang="en"><p style="font-family: Liberation Sans">a<b>a</b>')
