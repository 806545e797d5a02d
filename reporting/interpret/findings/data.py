"""Findings about the rows, and about what was done to them."""

from collections.abc import Iterator

from reporting.assess.analysis import Analysis
from reporting.assess.diagnostics import dropping_bias
from reporting.interpret import formats
from reporting.interpret.findings.finding import Finding, check
from reporting.interpret.findings.notices import from_notice
from reporting.interpret.vocabulary import Vocabulary


@check
def notices(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    return (from_notice(notice, words) for notice in dict.fromkeys(analysis.notices))


@check
def rows_dropped(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    dropped = analysis.study.dropped
    if not dropped or not dropped.cases:
        return
    bias = dropping_bias(dropped)
    is_biased, (before, after) = bias.shift > 0.1 and bias.z > 3, formats.percent_pair(bias.before, bias.after)
    blanks = sorted(dropped.by_predictor, key=lambda name: -dropped.by_predictor[name])
    events = f"{formats.count(dropped.events)} of the {formats.counted(dropped.events + dropped.events_kept, 'events')}"
    why = f"The model describes only {words.cases} with complete records."
    if is_biased:
        why = "The rows left are not like the rows removed, so the model misstates the risk of the whole book."
    yield Finding(
        "rows_dropped",
        "critical" if is_biased else "warning" if bias.share > 0.1 else "info",
        f"Dropping blanks removed {words.cases_of(dropped.cases)} ({formats.percent(bias.share)}) and {events}. "
        f"The event rate went from {before} to {after}. The blanks are in {words.labels(blanks, 4)}.",
        why,
        "Set missing: keep, which gives blanks an effect of their own.",
        size=max(bias.shift, bias.share) / 0.1,
    )


@check
def placeholders(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    for name, profile in analysis.profiles.items():
        if profile.placeholder:
            value, cases = profile.placeholder
            yield Finding(
                "placeholder",
                "warning",
                f"In {words.cases_of(cases)}, {words.label(name)} is {formats.amount(value)}, "
                "far from every other value.",
                "That looks like a code for unknown. Taken as an amount, it swamps the real effect.",
                "List it under data: missing.",
                size=6,
                subject=name,
            )


@check
def blank_outcomes(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    dataset = analysis.study.dataset
    if unknown := dataset.left_out.get("blank_outcome"):
        share = unknown / (dataset.rows_read - dataset.left_out.get("where", 0))
        yield Finding(
            "blank_outcome",
            "warning" if share > 0.1 else "info",
            f"The outcome is blank in {formats.counted(unknown, 'rows')} ({formats.percent(share)}), which were left"
            " out.",
            "If a blank means that nothing happened, or is likelier for some cases, the event rate is wrong.",
            "Confirm that a blank means unknown. If not, fill it with derive.",
            size=share / 0.1,
        )


@check
def few_events(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    sample, columns = analysis.study.development, analysis.overall.parameters - 1
    rarer = min(sample.event_count, sample.case_count - sample.event_count)
    if rarer < 10 * columns:
        kind = "events" if rarer == sample.event_count else "non-events"
        yield Finding(
            "few_events",
            "warning",
            f"The model has only {formats.counted(rarer, kind)} for {formats.counted(columns, 'coefficients')}, "
            "where 10 for each is the usual minimum.",
            "Odds ratios will be unstable and tend to be too extreme, and performance will look better than it is.",
            "Use more data or fewer predictors, or pool rare levels.",
            size=10 * columns / rarer,
        )


@check
def few_clusters(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    clusters = analysis.study.development.cluster_count
    if 0 < clusters < 30:
        yield Finding(
            "few_clusters",
            "warning",
            f"The clustered errors rest on only {clusters} clusters.",
            "With fewer than about 30, intervals are too narrow.",
            "Read borderline effects with caution, or cluster at a finer level.",
            size=30 / clusters,
        )


@check
def leakage(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    sample = analysis.study.development
    for name, diagnostics in analysis.diagnostics.items():
        giveaway, label = diagnostics.giveaway, words.label(name)
        advice = f"Confirm that {label} is known before the outcome is. If it is not, remove it."
        alone = f"(AUC {formats.auc(giveaway.auc)} by itself)"
        if giveaway.is_copy:
            seen = (
                f"The predictor {label} may be the outcome in disguise: it gives the outcome away for most events"
                f" {alone}."
            )
            why = (
                "If it is recorded after the event, the model will fail in use, and every other odds ratio is"
                " distorted."
            )
            yield Finding("leakage", "critical", seen, why, advice, size=100 * giveaway.auc, subject=name)
        elif giveaway.auc >= 0.98 and min(sample.event_count, sample.case_count - sample.event_count) >= 20:
            seen = f"The predictor {label} all but decides the outcome {alone}."
            why = "That is rare in real data, and the other odds ratios then rest on the few cases left in doubt."
            yield Finding("dominant_predictor", "warning", seen, why, advice, size=5, subject=name)
