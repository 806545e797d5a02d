"""A report's tables, by the names that house templates and `Report.tables` know them by."""

from typing import Any

from reporting.document.table import Column, Table
from reporting.document.tables.decisions import decision_tables, impact_table
from reporting.document.tables.drivers import driver_tables, effects_table
from reporting.document.tables.equation import equation_tables
from reporting.document.tables.monitor import monitor_tables
from reporting.document.tables.performance import performance_tables
from reporting.document.tables.recalibration import recalibration_tables
from reporting.document.tables.segments import segment_tables
from reporting.document.tables.trend import trend_tables
from reporting.results.file import Results
from reporting.results.model_report import ModelResults
from reporting.results.recalibration import RecalibrationResults


def page_tables(results: Results) -> dict[str, Table]:
    """A table with no rows is left out."""
    if isinstance(results, ModelResults):
        tables = driver_tables(results) | equation_tables(results) | performance_tables(results)
        tables |= segment_tables(results) | trend_tables(results) | decision_tables(results)
    elif isinstance(results, RecalibrationResults):
        tables = recalibration_tables(results)
    else:
        tables = monitor_tables(results) | {"fairness": impact_table(results)}
    account = [[line.label, line.rows] for line in results.rows.account]
    tables["rows"] = Table("Where every row went", [Column("Rows"), Column("Number", "count")], account)
    return {name: table for name, table in tables.items() if table.rows}


def data_tables(results: Results, on_pages: dict[str, Table]) -> dict[str, Table]:
    """For a spreadsheet or DataFrames: whole tables only, and the prose as rows."""
    tables = {name: table for name, table in on_pages.items() if not table.is_excerpt}
    findings = [[finding.severity, finding.code, finding.message, finding.response] for finding in results.findings]
    columns = [Column("Severity"), Column("Code"), Column("Message"), Column("Response")]
    tables["findings"] = Table("Findings", columns, findings).without(
        *["Response"] * (not any(row[-1] for row in findings))
    )
    if isinstance(results, ModelResults):
        tables["effects"] = effects_table(results)
    return tables


def cover_table(results: Results) -> Table:
    """What a spreadsheet says of itself."""
    named: list[list[Any]] = [
        ["Id", results.style.id],
        ["Version", results.style.version],
        ["Verdict", results.verdict],
    ]
    rows = [
        ["As of", results.as_of],
        *(row for row in named if row[1]),
        ["Scope", results.summary.scope],
        *map(list, results.methods.items()),
    ]
    rows += [[f"SHA-256 of {source.name}", source.sha256] for source in results.provenance.data]
    rows += [[f"Version of {name}", version] for name, version in results.provenance.versions.items()]
    return Table(results.title, [Column("Item"), Column("Detail")], rows)
