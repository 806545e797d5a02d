"""A recalibration, before and after."""

from collections.abc import Iterator

from reporting.document.blocks import Block, Paragraph, Span
from reporting.document.sections.section import Exhibits, section
from reporting.results.recalibration import RecalibrationResults


@section(RecalibrationResults, "performance", "Before and after", place=20)
def performance(results: RecalibrationResults, exhibits: Exhibits) -> Iterator[Block]:
    yield from exhibits.any_of("recalibration", "performance", "bands", "cutoff", "grades", "migration")


@section(RecalibrationResults, "equation", "The new model", place=30)
def equation(results: RecalibrationResults, exhibits: Exhibits) -> Iterator[Block]:
    yield Paragraph(
        "Its model.json names its parent, whose SHA-256 is ", Span(results.model.parent_sha256, "code"), "."
    )
    yield from exhibits.any_of("scorecard", "coefficients")
