"""A report's charts, by the names that house templates know them by."""

from reporting.document.chart import Chart
from reporting.document.charts.curves import curves, interactions, ladder
from reporting.document.charts.decisions import characteristics, fairness, impact_trends, strategy
from reporting.document.charts.forest import forest, leading
from reporting.document.charts.performance import performance
from reporting.document.charts.trends import trends
from reporting.results.file import Results
from reporting.results.monitor_report import MonitorResults
from reporting.results.recalibration import RecalibrationResults


def charts_of(results: Results) -> dict[str, list[Chart]]:
    if isinstance(results, MonitorResults):
        return {"trends": list(trends(results)), "fairness": list(impact_trends(results))}
    if isinstance(results, RecalibrationResults):
        return {}
    return {
        make.__name__: list(make(results))
        for make in (leading, forest, curves, interactions, ladder, performance, characteristics, strategy, fairness)
    }
