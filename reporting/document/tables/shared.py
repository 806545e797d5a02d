"""Headings and notes that several tables have."""

from reporting.document.table import Column, Table
from reporting.interpret import formats
from reporting.results.decisions import Migration
from reporting.results.model_report import ModelResults

_WIDEST_MATRIX = 10


def event_rate_column(results: ModelResults) -> Column:
    return Column("Weighted event rate" if results.summary.is_weighted else "Event rate", "percent")


def decided_in(results: ModelResults) -> str:
    """The sample of the cutoffs, grades and groups."""
    assert results.decisions
    return f"in {formats.sample_phrase(results.sample_name(results.decisions.sample))}"


def confidence_note(results: ModelResults) -> str:
    return f"Intervals are at {results.model.confidence * 100:g}% confidence."


def migration_table(migration: Migration | None) -> Table:
    """A matrix while that fits a page, and otherwise a row for each move."""
    if migration is None:
        return Table("", [], [])
    title = f"Cases by grade, from {migration.start} to {migration.end}"
    rows = list(zip(migration.grades, migration.counts, strict=True))
    if len(rows) > _WIDEST_MATRIX:
        moves = [
            [start, end, n] for start, counts in rows for end, n in zip(migration.grades, counts, strict=True) if n
        ]
        return Table(title, [Column("From"), Column("To"), Column("Cases", "count")], moves, grouped=True)
    columns = [Column("From"), *(Column(f"To {grade}", "count") for grade in migration.grades)]
    return Table(title, columns, [[start, *counts] for start, counts in rows], "The safest grade comes first.")
