"""What drives the outcome, and how to read it."""

from collections.abc import Iterator

from reporting.document.blocks import (
    Block,
    Figures,
    Heading,
    Paragraph,
    beside,
    bold,
)
from reporting.document.sections.section import Exhibits, section
from reporting.interpret import formats
from reporting.results.model_report import ModelResults

_MOST_WORDED = 60


@section(ModelResults, "drivers", "Drivers", place=20)
def drivers(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    # Late, as checking a house's templates has no use for NumPy.
    from reporting.document.charts.curves import curve_of
    from reporting.document.charts.forest import forest_of
    from reporting.document.tables.drivers import lesser_predictors, predictor_table

    yield Paragraph(" ".join(_caveats(results)), role="lead")
    for predictor in results.predictors[:_MOST_WORDED]:
        lead, *rest = predictor.sentences or [""]
        chart = curve_of(predictor, results) or forest_of(predictor, results)
        yield Heading(formats.capital(predictor.label))
        paragraph = Paragraph(bold(lead), " " + " ".join(rest), role="driver")
        yield from beside([paragraph] * bool(lead), predictor_table(predictor, results), chart)
    if lesser := results.predictors[_MOST_WORDED:]:
        yield Heading("The weaker predictors")
        yield lesser_predictors(lesser, results)
    if exhibits.charts["interactions"]:
        yield Heading("Interactions")
        if tests := [term.sentence for term in results.terms if term.sentence and not results.is_supplied]:
            yield Paragraph(" ".join(tests), role="lead")
        yield Figures(exhibits.charts["interactions"])
    yield from exhibits.any_of("scenarios")


def _caveats(results: ModelResults) -> Iterator[str]:
    held = ", with the other predictors held constant" * (len(results.predictors) > 1)
    if results.is_supplied:
        yield f"These ratios were supplied, not fitted, and so have no intervals. Each is the model's{held}."
    else:
        yield f"These are associations, not causes{held}."
    yield f"Average risk is the model's, over all {results.cases}."
    if any(curve.observed for curve in results.curves):
        yield "Circles are observed rates."
    yield from filter(None, [results.summary.caution])


@section(ModelResults, "refit", "Does it still hold?", place=22)
def refit(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.refit:
        yield Paragraph(" ".join(results.refit.sentences))
        yield from exhibits.any_of("refit")


@section(ModelResults, "trend", "Over time", place=25)
def trend(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    if results.trend:
        yield Paragraph(" ".join(filter(None, [*results.trend.sentences, results.money_sentence])), role="lead")
        yield Figures(exhibits.charts["rates"])
        yield exhibits.tables["trend"]
        yield Heading("Do the effects hold?")
        yield Paragraph(" ".join(results.trend.effect_sentences))
        yield from exhibits.any_of("effects_over_time")


@section(ModelResults, "reading", "How to read odds", place=90)
def reading(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    yield Paragraph(
        "A ",
        bold("probability"),
        " is the share of cases that have the event. The ",
        bold("odds"),
        " set those cases against the rest: a probability of 20% is odds of 20 to 80, or 0.25. An ",
        bold("odds ratio"),
        " divides one group's odds by another's. At 1 the two are alike; at 2 the odds double; at 0.5 they halve.",
    )
    yield Paragraph(
        "An odds ratio is not a ratio of probabilities. Doubling the odds takes a probability of 1% to nearly 2%, but "
        "takes 50% only to 67%. "
        "Where a ",
        bold("confidence interval"),
        " includes 1, the data do not show which way the effect goes. That is not evidence that there is none.",
    )
    if "ladder" in exhibits.tables:
        yield Figures(exhibits.charts["ladder"])
        yield exhibits.tables["ladder"]
