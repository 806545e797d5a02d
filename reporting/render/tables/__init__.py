"""All of a report's tables, by name."""

from reporting.render.tables.drivers import driver_tables
from reporting.render.tables.equation import equation_tables
from reporting.render.tables.monitor import monitor_tables
from reporting.render.tables.performance import performance_tables
from reporting.render.tables.segments import segment_tables
from reporting.render.tables.table import Column, Table
from reporting.results.outputs import Results

_MAKERS = {"model": (driver_tables, equation_tables, performance_tables, segment_tables), "monitor": (monitor_tables,)}
_EXCERPTS = ("latest_lights", "notable_drift", "notable_grades")


def page_tables(results: Results) -> dict[str, Table]:
    tables = {name: table for make in _MAKERS[results["kind"]] for name, table in make(results).items()}
    account = [[line["label"], line["rows"]] for line in results["rows"]["account"]]
    tables["rows"] = Table("Where every row went", [Column("Rows"), Column("Number", "count")], account)
    return {name: table for name, table in tables.items() if table.rows}


def data_tables(results: Results) -> dict[str, Table]:
    """For a spreadsheet or DataFrames: whole tables only, and the prose as rows."""
    findings = [[one["severity"], one["code"], one["message"]] for one in results["findings"]]
    tables = {name: table for name, table in page_tables(results).items() if name not in _EXCERPTS}
    tables["findings"] = Table("Findings", [Column("Severity"), Column("Code"), Column("Message")], findings)
    if results["kind"] == "model":
        columns = [
            Column("Predictor"),
            Column("Comparison"),
            Column("Odds ratio", "ratio", True),
            Column("p", "p"),
            Column("Sentence"),
        ]
        rows = [
            [e["predictor"], e["label_per"], e["odds_ratio"], e["p_value"], e["sentence"]] for e in results["effects"]
        ]
        tables["effects"] = Table("Effects", columns, rows)
    return tables
