"""The tables of a monitoring report."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from reporting.document.table import NOT_APPLICABLE, Column, Table
from reporting.document.tables.shared import migration_table
from reporting.document.tables.trend import MONEY, money_cells
from reporting.results.base import LIT, Drift
from reporting.results.monitor_report import Grade, MonitoredSegment, MonitorResults, Period
from reporting.results.segments import SkippedSegment

LATEST_PERIODS = 8
TOGETHER = "All tested"
_LIGHTS = {
    "score": "Score drift",
    "predictors": "Predictor drift",
    "auc": "Ranking",
    "calibration": "Calibration",
    "grades": "Grades",
}
_MOST_PRINTED = 200
_CASES_FOR_GRADES = 200  # A smaller period has a handful in each grade.
_MOST_PASSED = 60  # Rows of earlier periods that passed a limit.


def monitor_tables(results: MonitorResults) -> dict[str, Table]:
    """With many periods, a page shows only the latest and those that passed a limit."""
    periods = results.monitoring
    drift = drift_table("Drift", "Period", {period.name: period.drift for period in periods}, results.development.name)
    by_period = {period.name: period.grades for period in periods if period.grades}
    together = {TOGETHER: results.pooled.grades} if results.pooled and len(by_period) > 1 else {}
    grades = _grades(by_period | together, results.has_probabilities)
    large = [period.name for period in periods if period.back_tested >= _CASES_FOR_GRADES]
    moves = _moves(periods, results.development.name)
    return {
        "lights": _lights(results, periods, "Traffic lights"),
        "latest_lights": replace(
            _lights(results, periods[-LATEST_PERIODS:], "Traffic lights, latest periods"), is_excerpt=True
        ),
        "earlier_lights": replace(
            _lights(results, periods[:-LATEST_PERIODS], "Traffic lights, earlier periods"), is_excerpt=True
        ),
        "periods": _periods(results),
        "money": Table(
            "Money in the tested cases",
            [Column("Period"), *MONEY],
            [[period.name, *money_cells(period.money)] for period in periods if period.money],
            "The last column is the money exposed, not the money lost. A dash hides what would tell of a few cases.",
        ),
        "drift": drift,
        "notable_drift": _notable(
            drift, [periods[-1].name], "Drift in the latest period, and wherever a limit was passed"
        ),
        "grades": grades,
        "notable_grades": _excerpt(grades, [*large[-1:], TOGETHER if together else next(iter(by_period), "")]),
        "moves": moves,
        "latest_moves": _excerpt(moves, [periods[-1].name]),
        "migration": migration_table(results.migration),
        "segments": _segments(results),
    }


def drift_table(title: str, heading: str, groups: dict[str, list[Drift]], baseline: str) -> Table:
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
    note = f"PSI is the population stability index against {baseline}. Grey is past a limit, but within chance."
    return Table(title, columns, rows, note, grouped=True, most_printed=_MOST_PRINTED)


def _notable(table: Table, latest: list[str], title: str) -> Table:
    light = [column.kind for column in table.columns].index("light")
    passed = [row for row in table.rows if row[0] not in latest and row[light] in LIT]
    rows = passed[-_MOST_PASSED:] + [row for row in table.rows if row[0] in latest]
    more = " Earlier ones are in results.json and the xlsx format." if len(passed) > _MOST_PASSED else ""
    return replace(table, title=title, rows=rows, note=table.note + more, is_excerpt=True)


def _excerpt(table: Table, groups: list[str]) -> Table:
    return replace(table, rows=[row for row in table.rows if row[0] in groups], is_excerpt=True)


def _lights(results: MonitorResults, periods: list[Period], title: str) -> Table:
    keys = [key for key in _LIGHTS if results.has_probabilities or key not in ("calibration", "grades")]
    keys = [key for key in keys if key != "predictors" or len(results.monitoring[0].drift) > 1]
    columns = [Column("Period"), Column("Cases", "count"), *(Column(_LIGHTS[key], "light") for key in keys)]
    rows = [[period.name, period.rows, *(period.lights[key] for key in keys)] for period in periods]
    if (pooled := results.pooled) and len(pooled.periods) > 1 and periods[-1:] == results.monitoring[-1:]:
        rows.append([TOGETHER, pooled.rows, *(pooled.lights[key] for key in keys)])
    note = (
        "Grey is past a limit but within chance, or rests on incomplete outcomes. A dash means too few outcomes, or"
        " nothing to compare with."
    )
    return Table(title, columns, rows, note)


def _periods(results: MonitorResults) -> Table:
    columns = [
        Column("Period"),
        Column("Cases tested", "count"),
        Column("Events", "count"),
        Column("Predicted", "percent"),
        Column("Observed", "percent", True),
        Column("AUC", "auc", True),
        Column("Gini", "gini"),
        Column("Score PSI", "three"),
        Column("Accepted", "percent"),
    ]
    rows: list[list[Any]] = [
        [
            one.name,
            one.back_tested,
            one.events,
            one.predicted,
            one.observed,
            one.auc,
            one.auc and one.auc.gini,
            one.psi,
            one.accepted,
        ]
        for one in results.monitoring
    ]
    if (pooled := results.pooled) and len(pooled.periods) > 1:
        figures = [
            pooled.rows,
            pooled.events,
            pooled.predicted,
            pooled.observed,
            pooled.auc,
            pooled.auc and pooled.auc.gini,
        ]
        rows.append([TOGETHER, *figures, NOT_APPLICABLE, NOT_APPLICABLE])
    note = "Intervals are at 95% confidence."
    if results.acceptance_rule:
        note += f" Cases are accepted {results.acceptance_rule}."
    absent = [*["Predicted"] * (not results.has_probabilities), *["Accepted"] * (not results.acceptance_rule)]
    title = "Predicted against observed" if results.has_probabilities else "Event rate and ranking"
    return Table(title, columns, rows, note).without(*absent)


def _grades(groups: dict[str, list[Grade]], has_probabilities: bool) -> Table:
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
        [name, one.name, one.rows, one.events, one.predicted, one.observed, one.jeffreys_p_value, one.light]
        for name, grades in groups.items()
        for one in grades
    ]
    if not has_probabilities:
        return Table("Event rates by band", columns, rows, grouped=True).without("Predicted", "Jeffreys p", "Light")
    note = "A small Jeffreys p-value means that the model understates the risk of that grade."
    return Table("Grades", columns, rows, note, grouped=True)


def _moves(periods: Sequence[Period], baseline: str) -> Table:
    columns = [Column("Period"), Column("Predictor"), Column("Points", "one"), Column("Log-odds", "three")]
    rows: list[list[Any]] = []
    for period in (period for period in periods if period.moves):
        largest_first = sorted(period.moves, key=lambda move: -abs(move.log_odds))
        rows += [[period.name, move.label, move.points, move.log_odds] for move in largest_first]
        rows.append(
            [period.name, "in all", sum(one.points for one in period.moves), sum(one.log_odds for one in period.moves)]
        )
    note = "Fewer points, and higher log-odds, mean more risk."
    return Table(f"What each predictor has added to the mean score since {baseline}", columns, rows, note, grouped=True)


def _segments(results: MonitorResults) -> Table:
    if results.segments is None:
        return Table("", [], [])
    columns = [
        Column("Segment"),
        Column("Cases", "count"),
        Column("Predicted", "percent"),
        Column("Observed", "percent", True),
        Column("Gini", "gini"),
        Column("Verdict"),
    ]
    rows = list(map(_segment_row, results.segments.segments))
    table = Table(f"Segments by {results.segments.by}, over all tested periods", columns, rows)
    return table if results.has_probabilities else table.without("Predicted")


def _segment_row(one: MonitoredSegment | SkippedSegment) -> list[Any]:
    if isinstance(one, SkippedSegment):
        return [one.name, *[None] * 4, one.skipped]
    return [one.name, one.rows, one.predicted, one.observed, one.auc and one.auc.gini, one.verdict]
