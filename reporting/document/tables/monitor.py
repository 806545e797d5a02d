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

_LATEST_PERIODS = 8
TOGETHER = "All tested"
_VERDICT = "Verdict"
_LIGHTS = {
    "score": "Score drift",
    "predictors": "Predictor drift",
    "auc": "Ranking",
    "calibration": "Calibration",
    "grades": "Grades",
    "slope": "Slope",
}
_MOST_PRINTED = 200
_CASES_FOR_GRADES = 200  # A smaller period has a handful in each grade.
_MOST_PASSED = 60  # Rows of earlier periods that passed a limit.


def monitor_tables(results: MonitorResults) -> dict[str, Table]:
    """With many periods, a page shows only the latest and those that passed a limit."""
    periods = results.monitoring
    latest = results.latest_full or periods[-1].name
    drift = drift_table("Drift", "Period", {period.name: period.drift for period in periods}, results.development.name)
    by_period = {period.name: period.grades for period in periods if period.grades}
    together = {TOGETHER: results.pooled.grades} if results.pooled and len(by_period) > 1 else {}
    if (basis := results.headline and results.headline.grades) and len(basis.periods) > 1:
        together |= {basis.name: basis.grades} if results.pooled and basis.periods != results.pooled.periods else {}
    grades = _grades(by_period | together, results.has_probabilities)
    large = [period.name for period in periods if period.back_tested >= _CASES_FOR_GRADES]
    moves = _moves(periods, results.development.name)
    on_page_one = _latest_names(periods)
    first, others = ([one for one in periods if (one.name in on_page_one) == is_shown] for is_shown in (True, False))
    return {
        "lights": _lights(results, periods, "Traffic lights"),
        "latest_lights": replace(_lights(results, first, "Traffic lights, latest periods"), is_excerpt=True),
        "earlier_lights": replace(_lights(results, others, "Traffic lights, other periods"), is_excerpt=True),
        "periods": _periods(results),
        "money": Table(
            "Money in the tested cases",
            [Column("Period"), *MONEY],
            [[period.name, *money_cells(period.money)] for period in periods if period.money],
            "The last column is the money exposed, not the money lost. A dash hides what would tell of a few cases.",
        ),
        "drift": drift,
        "notable_drift": _notable(drift, [latest], "Drift in the latest period, and wherever a limit was passed"),
        "grades": grades,
        "notable_grades": _notable_grades(grades, [*large[-1:], *(together or list(by_period)[:1])]),
        "moves": moves,
        "latest_moves": _excerpt(moves, [latest]),
        "migration": migration_table(results.migration),
        "segments": _segments(results),
    }


def _latest_names(periods: list[Period]) -> list[str]:
    """Half of them have outcomes, since with a long window the very latest all lack any."""
    tested = [one.name for one in periods if one.back_tested][-_LATEST_PERIODS // 2 :]
    others = [one.name for one in periods if one.name not in tested]
    return [*tested, *others[len(tested) - _LATEST_PERIODS :]]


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
    shown = {id(row) for row in passed[-_MOST_PASSED:]}
    rows = [row for row in table.rows if row[0] in latest or id(row) in shown]
    more = " Earlier ones are in results.json and the xlsx format." if len(passed) > _MOST_PASSED else ""
    return replace(table, title=title, rows=rows, note=table.note + more, is_excerpt=True)


def _notable_grades(table: Table, whole: list[str]) -> Table:
    if "light" not in [column.kind for column in table.columns]:
        return _excerpt(table, whole)
    return _notable(table, whole, "Grades, with any that passed a limit in another period")


def _excerpt(table: Table, groups: list[str]) -> Table:
    return replace(table, rows=[row for row in table.rows if row[0] in groups], is_excerpt=True)


def _lights(results: MonitorResults, periods: list[Period], title: str) -> Table:
    headline = results.headline
    verdict = results.pooled.lights if results.pooled and periods[-1:] == results.monitoring[-1:] else {}
    is_idle = {
        "predictors": len(results.monitoring[0].drift) < 2,
        "calibration": not results.has_probabilities and not (results.pooled and results.pooled.predicted > 0),
        "grades": not results.has_probabilities,
        "slope": verdict.get("slope") not in LIT,
    }
    keys = [key for key in _LIGHTS if not is_idle.get(key)]
    columns = [Column("Period"), Column("Cases", "count"), *(Column(_LIGHTS[key], "light") for key in keys)]
    rows = [[one.name, one.rows, *(one.lights.get(key, "none") for key in keys), one.remark] for one in periods]
    if verdict:
        rows.append([_VERDICT, NOT_APPLICABLE, *(verdict[key] for key in keys), headline.remark if headline else ""])
    note = (
        "Grey: the data cannot tell. Dash: too few outcomes, or nothing to compare with. Only a fall lights ranking,"
        " and only too many events a grade. The verdict also tests periods together."
    )
    table = Table(title, [*columns, Column("Remark")], rows, note)
    return table if any(row[-1] for row in rows) else table.without("Remark")


def _periods(results: MonitorResults) -> Table:
    predicted = "Predicted" if results.has_probabilities else "Expected"
    columns = [
        Column("Period"),
        Column("Cases tested", "count"),
        Column("Events", "count"),
        Column(predicted, "percent"),
        Column("Observed", "percent", True),
        Column("AUC", "auc", True),
        Column("Gini", "gini"),
        Column("Gini expected", "gini"),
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
            one.expected_auc and 2 * one.expected_auc - 1,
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
        rows.append([TOGETHER, *figures, NOT_APPLICABLE, NOT_APPLICABLE, NOT_APPLICABLE])
    note = "Intervals are at 95% confidence."
    if results.acceptance_rule:
        note += f" Cases are accepted {results.acceptance_rule}."
    if not results.has_probabilities:
        note += " The expected rate is that of the baseline, at the same points."
    empty = {
        predicted: not any(one.predicted > 0 for one in results.monitoring),
        "Gini expected": not any(one.expected_auc for one in results.monitoring),
        "Score PSI": all(one.lights["score"] == "none" for one in results.monitoring),
        "Accepted": not results.acceptance_rule,
    }
    absent = [heading for heading, is_empty in empty.items() if is_empty]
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
    note = (
        "A small Jeffreys p-value means that the model understates the risk of that grade. Its light also needs the"
        " gap to pass its limit. A dash hides what would tell of a case or two."
    )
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
