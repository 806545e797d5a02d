"""Tables of grades, cutoffs, reasons and fairness."""

from dataclasses import replace
from typing import Any

from reporting.document.table import NOT_APPLICABLE, Column, Table
from reporting.document.tables.shared import decided_in
from reporting.results.decisions import Attribute, Impact, Strategy
from reporting.results.model_report import ModelResults
from reporting.results.monitor_report import MonitorResults

_IMPACT = [
    Column("Cases", "count"),
    Column("Accepted", "percent"),
    Column("Impact ratio", "impact", True),
    Column("Reading"),
]


def decision_tables(results: ModelResults) -> dict[str, Table]:
    decisions = results.decisions
    if decisions is None:
        return {}
    tables = {
        "grades": _grades(results),
        "fairness": _impacts(results),
        "fairness_accuracy": _accuracy(results),
        "fairness_gaps": _gaps(decisions.attributes),
    }
    if decisions.strategy:
        tables |= {"strategy": _strategy(decisions.strategy), "reasons": _reasons(decisions.strategy)}
    return {name: replace(table, title=f"{table.title}, {decided_in(results)}") for name, table in tables.items()}


def impact_table(results: MonitorResults) -> Table:
    rows = [
        [one.name, period.name, *_impact_cells(one)]
        for period in results.monitoring
        for one in period.fairness
        if not one.is_reference
    ]
    note = "A ratio is the group's accepted share over the reference group's. Intervals are at 95% confidence."
    return Table(
        "Impact ratios",
        [Column("Group"), Column("Period"), *_IMPACT],
        sorted(rows, key=lambda row: row[0]),
        note,
        grouped=True,
        most_printed=240,
    )


def _impact_cells(one: Impact) -> list[Any]:
    return [one.rows, one.accepted, NOT_APPLICABLE if one.is_reference else one.impact_ratio, one.standing]


def _grades(results: ModelResults) -> Table:
    columns = [
        Column("Grade"),
        Column("Probability below", "percent"),
        Column("Cases", "count"),
        Column("Share", "percent"),
        Column("Events", "count"),
        Column("Predicted", "percent"),
        Column("Observed", "percent"),
        Column("Jeffreys p", "p"),
        Column("Light", "light"),
    ]
    rows = [
        [
            one.name,
            one.bound,
            one.rows,
            one.share,
            one.events,
            one.predicted,
            one.observed,
            one.jeffreys_p_value,
            one.light,
        ]
        for one in results.grades
    ]
    note = (
        "A small Jeffreys p-value means that the model understates the risk. A light allows for the number of grades."
    )
    return Table("The master scale", columns, rows, note)


def _strategy(strategy: Strategy) -> Table:
    columns = [
        Column("Accept from points", "value"),
        Column("Probability there", "percent"),
        Column("Accepted", "percent"),
        Column("Event rate among them", "percent"),
        Column("Events declined", "percent"),
    ]
    rows: list[list[Any]] = [
        [one.points, one.probability, one.accepted, one.accepted_event_rate, one.events_declined]
        for one in strategy.cutoffs
    ]
    if all(one.amount is None for one in strategy.cutoffs):
        return Table("What each cutoff would do", columns, rows)
    columns += [Column("Amount accepted", "count"), Column("Of which had the event", "count")]
    rows = [[*row, one.amount, one.amount_in_events] for row, one in zip(rows, strategy.cutoffs, strict=True)]
    return Table(
        "What each cutoff would do",
        columns,
        rows,
        "The last column is the money exposed, not the money lost. A dash hides what would reveal a few cases'"
        " amounts.",
    )


def _reasons(strategy: Strategy) -> Table:
    columns = [Column("Reason"), Column("Given first", "percent"), Column("Given among the four", "percent")]
    return Table(
        "Reasons, as shares of the declines", columns, [[one.reason, one.first, one.at_all] for one in strategy.reasons]
    )


def _impacts(results: ModelResults) -> Table:
    rows = [[one.attribute, one.group, *_impact_cells(one)] for one in results.fairness]
    return Table("Acceptance by group", [Column("Attribute"), Column("Group"), *_IMPACT], rows, grouped=True)


def _accuracy(results: ModelResults) -> Table:
    columns = [
        Column("Attribute"),
        Column("Group"),
        Column("Predicted", "percent"),
        Column("Observed", "percent"),
        Column("AUC", "auc", True),
        Column("Non-events declined", "percent"),
        Column("Events accepted", "percent"),
    ]
    rows = [
        [one.attribute, one.group, one.predicted, one.observed, one.auc, one.good_declined, one.bad_accepted]
        for one in results.fairness
    ]
    return Table("Accuracy by group", columns, rows, "A dash means too few cases to tell.", grouped=True)


def _gaps(attributes: list[Attribute]) -> Table:
    columns = [
        Column("Group"),
        Column("Predictor"),
        Column("Points lost", "one"),
        Column("Tells the groups apart, AUC", "auc"),
        Column("Impact ratio without it", "impact"),
        Column("Model's AUC without it", "auc"),
    ]
    rows = [
        [
            f"{one.name}: {one.explained_group}",
            part.label,
            part.points,
            part.tells_apart,
            part.ratio_without,
            part.auc_without,
        ]
        for one in attributes
        for part in one.gap
    ]
    note = "Points lost are on average, against the reference group. Only the largest parts were refitted without."
    return Table("What makes the gap", columns, rows, note, grouped=True)
