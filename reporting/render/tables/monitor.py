"""The tables of a monitoring report."""

from dataclasses import replace
from typing import Any

from reporting.render.tables.table import Column, Table
from reporting.results.outputs import Results

Periods = list[dict[str, Any]]
_LIGHTS = {
    "score": "Score drift",
    "predictors": "Predictor drift",
    "auc": "Ranking",
    "calibration": "Calibration",
    "grades": "Grades",
}
_MOST_PRINTED = 200


def monitor_tables(results: Results) -> dict[str, Table]:
    """With many periods, a page shows only the latest and those that passed a limit."""
    periods = results["monitoring"]
    lights, grades = _lights(periods), _grades(periods)
    drift = drift_table("Drift", "Period", {period["name"]: period["drift"] for period in periods})
    return {
        "lights": lights,
        "latest_lights": replace(lights, title="Traffic lights, latest periods", rows=lights.rows[-8:]),
        "periods": _periods(periods),
        "drift": drift,
        "notable_drift": _notable(drift, [periods[-1]["name"]]),
        "grades": grades,
        "notable_grades": _notable(grades, [period["name"] for period in periods if period["grades"]][-2:]),
    }


def drift_table(title: str, heading: str, groups: dict[str, list[dict[str, Any]]]) -> Table:
    columns = [
        Column(heading),
        Column("Measure"),
        Column("PSI", "three"),
        Column("Light", "light"),
        Column("Largest move"),
    ]
    rows = [
        [name, d["label"], d["psi"], d["light"], d["largest_move"]] for name, drifts in groups.items() for d in drifts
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
        table, title=f"{table.title}: the latest, and wherever a limit was passed", rows=rows[-_MOST_PRINTED:]
    )


def _lights(periods: Periods) -> Table:
    columns = [Column("Period"), Column("Cases", "count"), *(Column(heading, "light") for heading in _LIGHTS.values())]
    rows = [[period["name"], period["rows"], *(period["lights"][key] for key in _LIGHTS)] for period in periods]
    return Table("Traffic lights", columns, rows, "A dash means that there were too few outcomes to judge.")


def _periods(periods: Periods) -> Table:
    columns = {
        "name": Column("Period"),
        "back_tested": Column("Cases tested", "count"),
        "events": Column("Events", "count"),
        "predicted": Column("Predicted", "percent"),
        "observed": Column("Observed", "percent", True),
        "auc": Column("AUC", "auc", True),
        "psi": Column("Score PSI", "three"),
    }
    rows = [[period[key] for key in columns] for period in periods]
    return Table("Predicted against observed", list(columns.values()), rows, "Intervals are at 95% confidence.")


def _grades(periods: Periods) -> Table:
    columns = {
        "name": Column("Grade"),
        "rows": Column("Cases", "count"),
        "events": Column("Events", "count"),
        "predicted": Column("Predicted", "percent"),
        "observed": Column("Observed", "percent"),
        "jeffreys_p_value": Column("Jeffreys p", "p"),
        "light": Column("Light", "light"),
    }
    rows = [[period["name"], *(grade[key] for key in columns)] for period in periods for grade in period["grades"]]
    note = "A small Jeffreys p-value means that the model understates the risk of that grade."
    return Table("Grades", [Column("Period"), *columns.values()], rows, note, grouped=True)
