"""How a search chose the predictors."""

from collections.abc import Iterator

from reporting.document.blocks import Block, Figures, Paragraph
from reporting.document.sections.section import Exhibits, section
from reporting.document.table import Column, Table
from reporting.results.model_report import ModelResults
from reporting.results.selection import Candidate

_MOST_PRINTED = 100


@section(ModelResults, "selection", "How the predictors were chosen", place=35)
def selection(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.search:
        yield from map(Paragraph, results.search.sentences)
        yield Figures(exhibits.charts["steps"])
        yield _candidates_table(results.candidates)


def _candidates_table(candidates: list[Candidate]) -> Table:
    is_dated = any(one.stability is not None for one in candidates)
    columns = [
        Column("Column"),
        Column("Information value", "three"),
        Column("Gini", "two"),
        Column("Blanks", "percent"),
        *[Column("Stability (PSI)", "three")] * is_dated,
        Column("In or out"),
    ]
    rows = [
        [one.name, one.information_value, one.gini, one.blanks, *[one.stability] * is_dated, one.reason]
        for one in candidates
    ]
    note = (
        "Those chosen come in the order that they were added, and the rest by information value. That and Gini take "
        "one column at a time, by its levels or about ten bands, so noise too scores a little."
    )
    return Table("Every candidate, in development", columns, rows, note, most_printed=_MOST_PRINTED)
