"""A report's charts, by the names that house templates know them by."""

from reporting.document.chart import Chart
from reporting.document.charts.curves import contrasts, curves, interactions, ladder
from reporting.document.charts.decisions import characteristics, fairness, impact_trends, strategy
from reporting.document.charts.forest import forest, leading, segments
from reporting.document.charts.performance import performance, recalibration
from reporting.document.charts.selection import steps
from reporting.document.charts.trends import drift, rates, trends
from reporting.results.file import Results
from reporting.results.monitor_report import MonitorResults
from reporting.results.recalibration import RecalibrationResults

_OF_A_MODEL = (
    leading, contrasts, forest, curves, interactions, ladder, rates, performance, steps, characteristics, strategy,
    fairness, segments,
)  # fmt: skip


def charts_of(results: Results) -> dict[str, list[Chart]]:
    if isinstance(results, MonitorResults):
        charts = {make.__name__: list(make(results)) for make in (rates, trends, drift)}
        return charts | {"fairness": list(impact_trends(results))}
    if isinstance(results, RecalibrationResults):
        return {"calibration": list(recalibration(results))}
    return {make.__name__: list(make(results)) for make in _OF_A_MODEL}
