"""The tables of a monitoring report."""

from reporting.render.table import Column, Table
from reporting.results.outputs import Results

_LIGHTS = {
    "score": "Score drift",
    "predictors": "Predictor drift",
    "auc": "Ranking",
    "calibration": "Calibration",
    "grades": "Grades",
}


def monitor_tables(results: Results) -> dict[str, Table]:
    periods = results["monitoring"]
    lights = [[p["name"], p["rows"], *(p["lights"][key] for key in _LIGHTS)] for p in periods]
    light_columns = [
        Column("Period"),
        Column("Cases", "count"),
        *(Column(heading, "light") for heading in _LIGHTS.values()),
    ]
    test_columns = [
        Column("Period"),
        Column("Cases tested", "count"),
        Column("Events", "count"),
        Column("Predicted", "percent"),
    ]
    test_columns += [Column("Observed", "percent", True), Column("AUC", "auc", True), Column("Score PSI", "three")]
    drift_columns = [
        Column("Period"),
        Column("Measure"),
        Column("PSI", "three"),
        Column("Light", "light"),
        Column("Largest move"),
    ]
    drift = [[p["name"], d["label"], d["psi"], d["light"], d["largest_move"]] for p in periods for d in p["drift"]]
    grade_columns = [
        Column("Period"),
        Column("Grade"),
        Column("Cases", "count"),
        Column("Events", "count"),
        Column("Predicted", "percent"),
    ]
    grade_columns += [Column("Observed", "percent"), Column("Jeffreys p", "p"), Column("Light", "light")]
    grade_keys = ("name", "rows", "events", "predicted", "observed", "jeffreys_p_value", "light")
    grades = [[p["name"], *(grade[key] for key in grade_keys)] for p in periods for grade in p["grades"]]
    latest_tested = [p["name"] for p in periods if p["grades"]][-4:]
    untested = "A dash means that there were too few outcomes to judge."
    return {
        "latest_lights": Table(
            "Traffic lights" + ", latest periods" * (len(periods) > 8), light_columns, lights[-8:], untested
        ),
        "lights": Table("Traffic lights", light_columns, lights, untested),
        "periods": Table(
            "Predicted against observed",
            test_columns,
            [
                [p[key] for key in ("name", "back_tested", "events", "predicted", "observed", "auc", "psi")]
                for p in periods
            ],
            "Brackets hold 95% confidence intervals.",
        ),
        "drift": Table("Drift", drift_columns, drift, grouped=True),
        "notable_drift": Table(
            "Drift in the latest period, and wherever it passed a limit",
            drift_columns,
            [row for row in reversed(drift) if row[0] == periods[-1]["name"] or row[3] != "green"][:200][::-1],
            "PSI is the population stability index against development.",
            grouped=True,
            most_printed=200,
        ),
        "grades": Table("Grades", grade_columns, grades, grouped=True),
        "notable_grades": Table(
            "Grades in the latest periods, and wherever they passed a limit",
            grade_columns,
            [row for row in grades if row[0] in latest_tested or row[-1] != "green"][-200:],
            "A small Jeffreys p-value means that the model understates the risk of that grade.",
            grouped=True,
        ),
    }
