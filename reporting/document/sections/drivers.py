"""What drives the outcome, and how to read it."""

from collections.abc import Iterator

from reporting.document.blocks import (
    Block,
    Figures,
    Heading,
    Paragraph,
    bold,
)
from reporting.document.sections.section import Exhibits, section
from reporting.results.model_report import ModelResults


@section(ModelResults, "drivers", "Drivers", place=20)
def drivers(results: ModelResults, exhibits: Exhibits) -> Iterator[Block]:
    yield Paragraph(
        "Predictors come strongest first. Each sentence describes an association in these data, not a cause. ",
        results.summary.caution or "",
    )
    for predictor in results.predictors:
        if predictor.sentences:
            yield Heading(predictor.label)
            yield from map(Paragraph, predictor.sentences)
    yield Heading("All the odds ratios")
    yield Figures(exhibits.charts["forest"])
    if exhibits.charts["curves"]:
        yield Heading("Probability curves")
        yield Paragraph(
            "Each line is the average probability with the other predictors as observed, inside its confidence band. "
            "Circles are the raw event rates of the ranges that their bars span, and can lie off the line where "
            "predictors move together.",
            role="lead",
        )
        yield Figures(exhibits.charts["curves"])
    if exhibits.charts["interactions"]:
        yield Heading("Interactions")
        for term in results.terms:
            if len(term.predictors) == 2 and term.sentence:
                yield Paragraph(term.sentence, role="lead")
        yield Figures(exhibits.charts["interactions"])
    yield from exhibits.any_of("scenarios", "probabilities")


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
        "takes 50% only to 67%. That is why each sentence says that it is about odds, and then gives probabilities. "
        "Where a ",
        bold("confidence interval"),
        " includes 1, the data do not show which way the effect goes. That is not evidence that there is none.",
    )
    if "ladder" in exhibits.tables:
        yield Figures(exhibits.charts["ladder"])
        yield exhibits.tables["ladder"]
