"""The report as HTML, for the screen or for print."""

from collections.abc import Callable

import yaml

from reporting.render.charts import Chart
from reporting.render.house import House
from reporting.render.tables import page_tables
from reporting.render.templates import filled
from reporting.results.outputs import Results


def report_html(
    results: Results, house: House, charts: dict[str, list[Chart]], source: Callable[[Chart], str], medium: str
) -> str:
    """`source` gives each chart's URL; `medium` is `screen` or `print`."""
    context = {
        "results": results,
        "tables": page_tables(results),
        "charts": charts,
        "chart_source": source,
        "medium": medium,
        "logo": house.logo,
        "asset": house.asset,
        "config_text": yaml.safe_dump(
            results["provenance"]["config"], sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
        ),
    }
    return filled("report.html", house, context)
