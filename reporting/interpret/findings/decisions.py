"""Findings about grades and fairness."""

from collections.abc import Iterator

from reporting.assess.analysis import Analysis
from reporting.assess.monitor.monitoring import Monitoring
from reporting.assess.scores.fairness import Impact
from reporting.interpret import formats
from reporting.interpret.decisions import grade_with_rates
from reporting.interpret.fairness import group_name, ratio_texts, where
from reporting.interpret.findings.finding import Finding, check, monitor_check
from reporting.interpret.monitor.names import span
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.syntax import source_columns_of
from reporting.results.base import LIT
from reporting.results.decisions import FOUR_FIFTHS

_FIRST_AMONG_WARNINGS = 5  # A size: what may be unlawful comes before what is imprecise.


@check
def protected_predictor(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    derive = analysis.settings.derive
    for attribute in analysis.settings.fairness:
        sources = source_columns_of(attribute, derive)
        if used := [name for name in analysis.fit.encoding.by_name if sources & source_columns_of(name, derive)]:
            yield Finding(
                "protected_predictor",
                "warning",
                f"“{attribute}” is listed under fairness, and the model uses it through {words.labels(used)}.",
                f"Two {words.cases} that differ only in that can get different scores.",
                "Remove it, or record why its use is allowed.",
                size=2 * _FIRST_AMONG_WARNINGS,
                subject=attribute,
            )


@check
def adverse_impact(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    if decisions := analysis.decisions:
        for impact in (impact for impact, _ in decisions.groups if impact.standing == "adverse"):
            yield _adverse(impact, f"In {formats.sample_phrase(analysis.sample_name(decisions.sample))}", words)


@monitor_check
def adverse_impact_by_period(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    """Each group's latest such period, or else all of them together."""
    spans = [([period.name for period in monitoring.periods], monitoring.impacts)]
    spans += [([period.name], period.impacts) for period in monitoring.periods]
    latest = {
        (impact.attribute, impact.group): (impact, periods)
        for periods, impacts in spans
        for impact in impacts
        if impact.standing == "adverse"
    }
    for impact, periods in latest.values():
        yield _adverse(impact, formats.capital(span(periods, monitoring)), words)
    if monitoring.latest_full.is_accepts and monitoring.latest_full.impacts:
        yield Finding(
            "accepts_alone",
            "info",
            f"The latest {words.cases} are accepts alone, so their impact ratios say nothing of fairness.",
            "Those who were declined are not in the data.",
            "Give the monitor the declined applicants too, with blank outcomes.",
        )
    for name, reference in monitoring.lost_references.items():
        yield Finding(
            "absent_levels",
            "warning",
            f"In {monitoring.periods[-1].name}, “{name}” has no “{reference}”, its reference group under fairness.",
            "Its impact ratios cannot be compared with the model's own, and the column's feed may be broken.",
            "Check how the column is filled.",
            subject=name,
        )
    for name in monitoring.absent_attributes:
        yield Finding(
            "absent_columns",
            "warning",
            f"The data have no column “{name}”, which the model lists under fairness.",
            "Its impact ratios are not being tracked.",
            "Add the column.",
            subject=name,
        )


@check
def grade_understated(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    scale = analysis.decisions.scale if analysis.decisions else None
    lit = [grade_with_rates(str(grade.name), grade) for grade in (scale.grades if scale else ()) if grade.light in LIT]
    if lit:
        yield Finding(
            "grade_understated",
            "warning",
            f"More events occurred than predicted in {'grades' if len(lit) > 1 else 'grade'} {formats.listed(lit, 4)}.",
            "By the Jeffreys test, the model understates the risk there.",
            "Review the probabilities used for those grades.",
        )


def _adverse(impact: Impact, when: str, words: Vocabulary) -> Finding:
    estimate, low, high = ratio_texts(impact)
    return Finding(
        "adverse_impact",
        "warning",
        f"{when}, {words.cases} {where(impact.attribute, impact.group, words)} are accepted at {estimate} times the "
        f"rate of those {where(impact.attribute, impact.reference, words)} (interval {low} to {high}).",
        "A ratio under four fifths is a common trigger for review. It is not a legal finding.",
        "Look at which predictors make the gap, and whether a model without them would serve.",
        size=_FIRST_AMONG_WARNINGS * min(FOUR_FIFTHS / max(impact.ratio.estimate, 0.01), 2),
        subject=group_name(impact.attribute, impact.group),
    )
