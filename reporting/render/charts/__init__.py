"""Charts. To add one, yield it from a function under `@charts` in the module that suits it."""

from reporting.render.charts import effects, performance, trends
from reporting.render.charts.chart import MAKERS, Chart
from reporting.results.outputs import Results

__all__ = ["Chart", "charts_of", "effects", "performance", "trends"]


def charts_of(results: Results) -> dict[str, list[Chart]]:
    return {name: list(maker(results)) for name, maker in MAKERS[results["kind"]].items()}
