"""The model's equation."""

from collections.abc import Iterator

from reporting.document.blocks import (
    LINE_BREAK,
    Block,
    Paragraph,
)
from reporting.document.sections.section import Exhibits, section
from reporting.interpret import formats
from reporting.results.model_report import Equation, ModelResults

_MOST_TERMS_WRITTEN_OUT = 12


@section(ModelResults, "equation", "Equation and diagnostics", place=80)
def equation(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    if len(results.model.coefficients) <= _MOST_TERMS_WRITTEN_OUT + 1:
        note = "A statement in square brackets counts 1 if it is true and 0 if not."
        log_odds = _log_odds(results.model)
    else:
        note = "A term that is a statement counts 1 if it is true and 0 if not."
        log_odds = "log-odds = the intercept + each coefficient below × its term"
    yield Paragraph(log_odds, LINE_BREAK, "probability = 1 / (1 + exp(−log-odds))", role="equation")
    yield Paragraph(note, role="note")
    yield from exhibits.any_of("coefficients", "inputs", "fit", "terms", "other_measures")


def _log_odds(model: Equation) -> str:
    intercept, *terms = model.coefficients
    parts = [f"log-odds = {formats.significant(model.intercept, intercept.digits)}"]
    for term in terms:
        sign = "−" if term.estimate < 0 else "+"
        size = formats.significant(abs(term.estimate), term.digits)
        parts.append(f"{sign}\u00a0{size}\u00a0×\u00a0[{term.name}]")
    return " ".join(parts)
