"""A recalibration's tables: each has the old model beside the new."""

from typing import Any

from reporting.document.table import Column, Precise, Table
from reporting.document.tables.shared import migration_table
from reporting.interpret import formats
from reporting.results.recalibration import RecalibrationResults


def recalibration_tables(results: RecalibrationResults) -> dict[str, Table]:
    return {
        "recalibration": _line(results),
        "performance": _performance(results),
        "bands": _bands(results),
        "cutoff": _cutoff(results),
        "grades": _grades(results),
        "migration": migration_table(results.migration),
        "scorecard": _points(results),
        "coefficients": _coefficients(results),
    }


def _moved_in(results: RecalibrationResults) -> str:
    return f"in {formats.sample_phrase(results.sample_name(results.moved_sample))}"


def _line(results: RecalibrationResults) -> Table:
    line = results.recalibration
    rows = [["Intercept", line.intercept_interval], ["Slope", line.slope_interval]]
    note = "New log-odds = intercept + slope × old log-odds. Intervals are at 95% confidence."
    return Table("The calibration line", [Column("Part"), Column("Value", "three", True)], rows, note)


def _performance(results: RecalibrationResults) -> Table:
    columns = [
        Column("Sample"),
        Column("Model"),
        Column("Cases", "count"),
        Column("Observed", "percent"),
        Column("Predicted", "percent"),
        Column("Gini", "gini"),
        Column("Brier score", "figure"),
        Column("Log loss", "figure"),
    ]
    rows = [
        [
            results.sample_name(name).capitalize(),
            side,
            one.rows,
            one.event_rate,
            one.mean_probability,
            one.gini,
            one.brier,
            one.log_loss,
        ]
        for name, after in results.performance.items()
        for side, one in (("before", results.performance_before[name]), ("after", after))
    ]
    return Table("Before and after", columns, rows, "Lower is better for the Brier score and log loss.", grouped=True)


def _bands(results: RecalibrationResults) -> Table:
    columns = [
        Column("Share of cases", "percent"),
        Column("Probability before", "percent"),
        Column("Probability after", "percent"),
        Column("Points before", "one"),
        Column("Points after", "one"),
        Column("Move in points", "one"),
    ]
    rows = [
        [
            one.share,
            one.probability_before,
            one.probability,
            one.points_before,
            one.points,
            one.points - one.points_before,
        ]
        for one in results.bands
    ]
    return Table(f"Means by band of the score, safest first, {_moved_in(results)}", columns, rows)


def _cutoff(results: RecalibrationResults) -> Table:
    columns = [
        Column("Model"),
        Column("Accept from points", "one"),
        Column("Probability there", "percent"),
        Column("Accepted", "percent"),
        Column("Event rate among them", "percent"),
    ]
    rows = [
        [side, one.points, one.probability, one.accepted, one.accepted_event_rate]
        for side, one in (("Before", results.cutoff_before), ("After", results.cutoff))
    ]
    return Table(f"Acceptance, {_moved_in(results)}", columns, rows)


def _grades(results: RecalibrationResults) -> Table:
    columns = [
        Column("Grade"),
        Column("Cases before", "count"),
        Column("Cases after", "count"),
        Column("Events after", "count"),
        Column("Predicted after", "percent"),
    ]
    rows = [[one.name, one.rows_before, one.rows, one.events, one.predicted] for one in results.grades]
    return Table(f"Grades, {_moved_in(results)}", columns, rows)


def _points(results: RecalibrationResults) -> Table:
    columns = [Column("Predictor"), Column("Value"), Column("Before", "one"), Column("After", "one")]
    rows: list[list[Any]] = [[one.label, one.value, one.before, one.points] for one in results.points]
    note = "Levels and bins that are not listed keep their points. Other numbers follow the coefficients."
    return Table("Points", columns, rows, note, grouped=True)


def _coefficients(results: RecalibrationResults) -> Table:
    columns = [Column("Term"), Column("Before", "exact"), Column("After", "exact")]
    rows = [
        [one.name, Precise(one.before, one.digits), Precise(one.estimate, one.digits)]
        for one in results.model.coefficients
    ]
    return Table("Coefficients", columns, rows, "On the log-odds scale, in the data's own units.")
