"""Headings and notes that several tables have."""

from reporting.document.table import Column
from reporting.results.model_report import ModelResults


def event_rate_column(results: ModelResults) -> Column:
    return Column("Weighted event rate" if results.summary.is_weighted else "Event rate", "percent")


def confidence_note(results: ModelResults) -> str:
    return f"Intervals are at {results.model.confidence * 100:g}% confidence."
