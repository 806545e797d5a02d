"""What the cutoff and the grades come to."""

from collections.abc import Iterator

from reporting.assess.analysis import Analysis
from reporting.assess.decisions.decisions import Scale
from reporting.assess.scores.grades import Grade
from reporting.interpret import formats
from reporting.interpret.trend import money_sentence
from reporting.interpret.vocabulary import Vocabulary
from reporting.results.base import LIT


def measured_on(analysis: Analysis, words: Vocabulary) -> str:
    assert analysis.decisions
    sample = analysis.sample_name(analysis.decisions.sample)
    if sample == "development":
        return f"These figures are for the {words.cases} that the model was fitted to, so they flatter it."
    return f"These figures are for {formats.sample_phrase(sample)}."


def cutoff_sentence(analysis: Analysis, words: Vocabulary) -> str:
    assert analysis.decisions
    cutoff = analysis.decisions.cutoff
    opening = (
        f"The cutoff is {formats.amount(cutoff.points)} points, a probability of {formats.percent(cutoff.probability)}."
        f" In {formats.sample_phrase(analysis.sample_name(analysis.decisions.sample))} it"
    )
    if not 0 < cutoff.accepted < 1:
        return f"{opening} {'accepts' if cutoff.accepted else 'declines'} all the {words.cases}."
    if not cutoff.overall_event_rate:
        return f"{opening} accepts {formats.percent(cutoff.accepted)} of {words.cases}. That sample has no events."
    among, overall = formats.percent_pair(cutoff.event_rate, cutoff.overall_event_rate)
    return (
        f"{opening} accepts {formats.percent(cutoff.accepted)} of {words.cases}. Their event rate is {among}, against "
        f"{overall} in all, as {formats.percent(cutoff.events_declined)} of the events are declined."
    )


def strategy_sentences(analysis: Analysis, words: Vocabulary) -> Iterator[str]:
    decisions = analysis.decisions
    assert decisions
    has_cutoff = analysis.settings.cutoff is not None
    if has_cutoff:
        yield cutoff_sentence(analysis, words)
    if not has_cutoff or decisions.sample == "development":
        yield measured_on(analysis, words)
    yield (
        "Only cases whose outcome is known are covered. Any that were declined at the time may be riskier than they"
        " score."
    )
    if not analysis.settings.scorecard:
        yield "Points are on the default scale: 600 at odds of 50 to 1, and 20 more for each halving of the odds."
    if decisions.blank_amounts:
        yield f"The amount is not known for {words.cases_of(decisions.blank_amounts)}, which add nothing to the money."
    if decisions.ledger and decisions.ledger.purse.repeats == "snapshots":
        yield "The same accounts stand in many rows, so the money is that of each one's last row."
    if analysis.settings.amount and analysis.baseline.is_weighted:
        yield "The money is weighted as the cases are, to a book of as many cases as the sample has."


def cutoff_money_sentence(analysis: Analysis, words: Vocabulary) -> str | None:
    decisions = analysis.decisions
    if decisions is None or decisions.ledger is None:
        return None
    return money_sentence(
        decisions.ledger, f"of {formats.sample_phrase(analysis.sample_name(decisions.sample))}", words
    )


def grade_sentences(scale: Scale, analysis: Analysis, words: Vocabulary) -> Iterator[str]:
    largest = max(scale.shares, key=scale.shares.__getitem__)
    yield (
        f"The largest grade, {largest}, holds {formats.percent(scale.shares[largest])} of the {words.cases}. The "
        f"Herfindahl index is {formats.fixed(scale.concentration)}, as concentrated as "
        f"{formats.fixed(1 / scale.concentration, 1)} equal grades would be."
    )
    if empty := [name for name, share in scale.shares.items() if not share]:
        yield f"No {words.cases} fall in {formats.listed(empty, 10, 'or')}."
    if understated := [str(grade.name) for grade in scale.grades if grade.light in LIT]:
        yield f"By the Jeffreys test, the model understates the risk of {formats.listed(understated, 10)}."
    else:
        yield "No grade has clearly more events than predicted, though a small grade could hide them."
    yield measured_on(analysis, words)


def grade_with_rates(name: str, grade: Grade) -> str:
    observed, predicted = formats.percent_pair(grade.observed, grade.predicted)
    return name if grade.is_hidden else f"{name} ({observed} against {predicted})"
