"""The report as HTML, for the screen or for print."""

from collections.abc import Callable
from typing import Any

import yaml

from reporting.render.charts import Chart
from reporting.render.house import House
from reporting.render.tables import page_tables
from reporting.render.templates import filled
from reporting.results.outputs import Results


class _AsWritten(yaml.SafeDumper):
    """Config values are all text, and need no quotes to stay so."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        return super().resolve(kind, value, implicit if value == "null" else (False, False))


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
        "config_text": yaml.dump(
            results["provenance"]["config"],
            Dumper=_AsWritten,
            sort_keys=False,
            allow_unicode=True,
            default_flow_style=None,
            width=100,
        ),
    }
    return filled("report.html", house, context)
