"""How groups fare, in sentences that draw no legal conclusion."""

from collections.abc import Iterator

from reporting.assess.analysis import Analysis
from reporting.assess.decisions.gaps import ROWS_OF_A_KIND, STANDS_IN, Gap
from reporting.assess.scores.fairness import FEWEST_TO_TELL, Accuracy, Impact, Standing
from reporting.config.schema import Scorecard
from reporting.core.names import MISSING, OTHER, fold
from reporting.interpret import formats
from reporting.interpret.decisions import measured_on
from reporting.interpret.vocabulary import Vocabulary
from reporting.model.points import PointsScale

STANDINGS: dict[Standing, str] = {
    "reference": "reference",
    "cannot_tell": "cannot tell",
    "adverse": "under four fifths",
    "lower": "lower",
    "similar": "no clear gap",
    "higher": "higher",
}
_JUDGEMENTS: dict[Standing, str] = {
    "cannot_tell": "The data cannot tell whether the true ratio is 1, or under four fifths.",
    "adverse": "That is under four fifths, and the gap is beyond chance.",
    "lower": "The gap is beyond chance.",
    "similar": "There is no clear gap.",
    "higher": "The gap, in its favour, is beyond chance.",
}
_MOST_NAMED = 3


def group_name(attribute: str, group: str) -> str:
    return f"{attribute}: {group}"


def where(attribute: str, group: str, words: Vocabulary) -> str:
    value = {MISSING: "blank", OTHER: "one of the rare values"}.get(group, f"“{group}”")
    return f"where {words.label(attribute)} is {value}"


def opening(analysis: Analysis, words: Vocabulary) -> Iterator[str]:
    decisions = analysis.decisions
    assert decisions
    cutoff = decisions.cutoff
    if analysis.settings.cutoff is not None:
        yield f"A case counts as accepted from {formats.amount(cutoff.points)} points up."
    else:
        yield f"A case counts as accepted below a probability of {formats.percent(cutoff.probability)}."
        if not analysis.settings.threshold:
            yield (
                "That is only the event rate, so set the threshold or cutoff that will be used: the ratios depend"
                " on it."
            )
    yield "A group's impact ratio is its accepted share over the reference group's."
    if not all(options.reference for options in analysis.settings.fairness.values()):
        yield "By default that is the most accepted group of a fair size, and the readings allow for that choice."
    yield measured_on(analysis, words)
    yield "They are not a legal finding: a gap may be lawful, and having none does not show that the model is."


def impact_sentence(impact: Impact, reference_share: float, words: Vocabulary, confidence: float) -> str:
    own = formats.capital(where(impact.attribute, impact.group, words))
    ratio = impact.ratio
    if not ratio.high >= 0:
        return f"{own}, the data cannot tell: that group or the reference has too few {words.cases}, or none accepted."
    accepted, theirs = formats.percent_pair(impact.accepted, reference_share)
    estimate, low, high = ratio_texts(impact)
    return (
        f"{own}, {accepted} of {words.cases} are accepted, against {theirs} "
        f"{where(impact.attribute, impact.reference, words)}: an impact ratio of {estimate} "
        f"({formats.confidence(confidence)} {low} to {high}). {_JUDGEMENTS[impact.standing]}"
    )


def ratio_texts(impact: Impact) -> list[str]:
    """With a third decimal, so that a ratio just under four fifths does not read as 0.80."""
    return [formats.fixed(end, 3) for end in (impact.ratio.estimate, impact.ratio.low, impact.ratio.high)]


def attribute_sentences(
    groups: list[tuple[Impact, Accuracy]], gap: Gap | None, analysis: Analysis, words: Vocabulary
) -> Iterator[str]:
    reference, theirs = next(pair for pair in groups if pair[0].standing == "reference")
    if len(groups) == 1:
        yield f"All the {words.cases} are in one group, so there is nothing to compare."
    for impact, accuracy in groups:
        sentences = []
        if impact is not reference:
            sentences.append(impact_sentence(impact, reference.accepted, words, analysis.settings.model.confidence))
        if impact.standing in ("adverse", "lower") and accuracy.good_declined >= 0 and theirs.good_declined >= 0:
            own, other = formats.percent_pair(accuracy.good_declined, theirs.good_declined)
            sentences.append(f"Of its {words.cases} without the event, {own} are declined, against {other}.")
        if accuracy.is_miscalibrated:
            predicted, observed = formats.percent_pair(accuracy.predicted, accuracy.observed.estimate)
            way = "overstates" if accuracy.predicted > accuracy.observed.estimate else "understates"
            sentences.append(
                f"The model {way} the risk {where(impact.attribute, impact.group, words)}: it predicts {predicted}, "
                f"and {observed} had the event."
            )
        if sentences:
            yield " ".join(sentences)
    if gap:
        yield " ".join(_gap_sentences(gap, analysis, words))


def gap_points(log_odds: float, analysis: Analysis) -> float:
    """How many points fewer."""
    return -PointsScale(analysis.settings.scorecard or Scorecard()).factor * log_odds


def term_label(term: tuple[str, ...], words: Vocabulary) -> str:
    return " × ".join(map(words.label, term))


def _gap_sentences(gap: Gap, analysis: Analysis, words: Vocabulary) -> Iterator[str]:
    points = gap_points(gap.log_odds, analysis)
    double = formats.amount((analysis.settings.scorecard or Scorecard()).double)
    yield (
        f"{formats.capital(where(gap.attribute, gap.group, words))}, {words.cases} score"
        f" {formats.fixed(abs(points), 1)} points {'fewer' if points > 0 else 'more'} on average, where {double} points"
        " halve the odds."
    )
    against = [
        f"{term_label(part.term, words)} ({formats.fixed(gap_points(part.log_odds, analysis), 1)})"
        for part in gap.parts[:_MOST_NAMED]
        if gap_points(part.log_odds, analysis) >= 0.05
    ]
    if against:
        yield f"They lose the most points to {formats.listed(against)}."
    others = [part for part in gap.parts if fold(part.term[0]) != fold(gap.attribute)]
    if stand_ins := [words.label(part.term[0]) for part in others if (part.tells_apart or 0) >= STANDS_IN]:
        yield (
            f"The two groups can be told apart fairly well by {formats.listed(stand_ins)}, which may therefore stand in"
            f" for {words.label(gap.attribute)}."
        )
    else:
        yield (
            f"No {'single' if others == gap.parts else 'other'} predictor tells the two groups apart well enough to"
            f" stand in for {words.label(gap.attribute)}."
        )
    for part in gap.parts:
        if part.without:
            yield (
                f"Refitted without {words.label(part.term[0])}, and accepting as many in all, the ratio would go from"
                f" {formats.fixed(gap.whole_model.ratio, 3)} to {formats.fixed(part.without.ratio, 3)}, and the AUC"
                f" from {formats.auc(gap.whole_model.auc)} to {formats.auc(part.without.auc)}."
            )


def fairness_methods(analysis: Analysis) -> Iterator[str]:
    if not (analysis.decisions and analysis.decisions.groups):
        return
    yield "An impact ratio's interval is on the log scale, and allows for any weights and clusters."
    yield f"A group of under {FEWEST_TO_TELL} cases is not judged. Under four fifths is reported only where the ratio"
    yield "differs from 1 after Bonferroni's adjustment for the number of groups."
    if analysis.decisions.gaps:
        yield f"A predictor stands in for a group if its bands tell that from the reference with an AUC of {STANDS_IN}."
    if any(gap.is_thinned for gap in analysis.decisions.gaps):
        yield f"Gaps and refits use at most {ROWS_OF_A_KIND:,} rows of each group and outcome, spaced along the score."
