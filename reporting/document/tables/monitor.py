"""The tables of a monitoring report."""

from dataclasses import replace

from reporting.document.table import Column, Table
from reporting.results.base import Drift
from reporting.results.monitor_report import MonitorResults, Period

LATEST_PERIODS = 8
_LIGHTS = {
    "score": "Score drift",
    "predictors": "Predictor drift",
    "auc": "Ranking",
    "calibration": "Calibration",
    "grades": "Grades",
}
_MOST_PRINTED = 200


def monitor_tables(results: MonitorResults) -> dict[str, Table]:
    """With many periods, a page shows only the latest and those that passed a limit."""
    periods = results.monitoring
    lights = _lights(periods)
    grades = _grades(periods)
    drift = drift_table("Drift", "Period", {period.name: period.drift for period in periods})
    return {
        "lights": lights,
        "latest_lights": replace(
            lights, title="Traffic lights, latest periods", rows=lights.rows[-LATEST_PERIODS:], is_excerpt=True
        ),
        "periods": _periods(periods),
        "drift": drift,
        "notable_drift": _notable(drift, [periods[-1].name]),
        "grades": grades,
        "notable_grades": _notable(grades, [period.name for period in periods if period.grades][-2:]),
    }


def drift_table(title: str, heading: str, groups: dict[str, list[Drift]]) -> Table:
    columns = [
        Column(heading),
        Column("Measure"),
        Column("PSI", "three"),
        Column("Light", "light"),
        Column("Largest move"),
    ]
    rows = [
        [name, drift.label, drift.psi, drift.light, drift.largest_move]
        for name, drifts in groups.items()
        for drift in drifts
    ]
    note = (
        "PSI is the population stability index against development. A light is green unless the change is "
        "beyond chance."
    )
    return Table(title, columns, rows, note, grouped=True, most_printed=_MOST_PRINTED)


def _notable(table: Table, latest: list[str]) -> Table:
    light = [column.kind for column in table.columns].index("light")
    rows = [row for row in table.rows if row[0] in latest or row[light] != "green"]
    return replace(
        table,
        title=f"{table.title}: the latest, and wherever a limit was passed",
        rows=rows[-_MOST_PRINTED:],
        is_excerpt=True,
    )


def _lights(periods: list[Period]) -> Table:
    columns = [Column("Period"), Column("Cases", "count"), *(Column(heading, "light") for heading in _LIGHTS.values())]
    rows = [[period.name, period.rows, *(period.lights[key] for key in _LIGHTS)] for period in periods]
    return Table("Traffic lights", columns, rows, "A dash means that there were too few outcomes to judge.")


def _periods(periods: list[Period]) -> Table:
    columns = [
        Column("Period"),
        Column("Cases tested", "count"),
        Column("Events", "count"),
        Column("Predicted", "percent"),
        Column("Observed", "percent", True),
        Column("AUC", "auc", True),
        Column("Score PSI", "three"),
    ]
    rows = [
        [period.name, period.back_tested, period.events, period.predicted, period.observed, period.auc, period.psi]
        for period in periods
    ]
    return Table("Predicted against observed", columns, rows, "Intervals are at 95% confidence.")


def _grades(periods: list[Period]) -> Table:
    columns = [
        Column("Period"),
        Column("Grade"),
        Column("Cases", "count"),
        Column("Events", "count"),
        Column("Predicted", "percent"),
        Column("Observed", "percent"),
        Column("Jeffreys p", "p"),
        Column("Light", "light"),
    ]
    rows = [
        [
            period.name,
            grade.name,
            grade.rows,
            grade.events,
            grade.predicted,
            grade.observed,
            grade.jeffreys_p_value,
            grade.light,
        ]
        for period in periods
        for grade in period.grades
    ]
    note = "A small Jeffreys p-value means that the model understates the risk of that grade."
    return Table("Grades", columns, rows, note, grouped=True)
