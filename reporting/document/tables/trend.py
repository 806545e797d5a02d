"""A model report's tables of time."""

from typing import Any

from reporting.document.table import Column, Table
from reporting.document.tables.shared import confidence_note, event_rate_column
from reporting.interpret import formats
from reporting.results.base import Money
from reporting.results.model_report import ModelResults

MONEY = [Column("Amount", "count"), Column("Of which had the event", "count")]
_MOST_PRINTED = 120


def trend_tables(results: ModelResults) -> dict[str, Table]:
    trend = results.trend
    if trend is None:
        return {}
    columns = [
        Column("Period"),
        Column("Cases", "count"),
        Column("Events", "count"),
        Column(event_rate_column(results).heading, "percent", True),
        Column("Predicted", "percent"),
        *MONEY,
    ]
    rows = [
        [one.name, one.rows, one.events, one.event_rate, one.predicted, *money_cells(one.money)]
        for one in trend.periods
    ]
    note = f"A dash hides what would tell of a few cases. {confidence_note(results)}"
    periods = Table("Each period, all samples together", columns, rows, note, most_printed=_MOST_PRINTED)
    if not any(one.money for one in trend.periods):
        periods = periods.without(*(column.heading for column in MONEY))
    over_time = Table(
        "Odds ratios over time, all samples together",
        [Column("Effect"), *(Column(span, "ratio", True) for span in trend.spans), Column("p", "p")],
        [
            [one.subject, *(ratio or formats.UNDEFINED for ratio in one.odds_ratios), one.p_value]
            for one in trend.effects
        ],
        "p is from Cochran's test that the spans share one odds ratio, before allowing for the number of tests.",
        most_printed=_MOST_PRINTED,
    )
    return {"trend": periods, "effects_over_time": over_time}


def money_cells(money: Money | None) -> list[Any]:
    return [money.amount, money.amount_in_events] if money else [None, None]
