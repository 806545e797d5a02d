"""Findings about the rows, and about what was done to them."""

import math
from collections.abc import Iterator

from reporting.assess.analysis import Analysis
from reporting.interpret import formats
from reporting.interpret.findings.finding import Finding, Severity, check
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.notice import Notice

# By the notice's code: the finding's code, its severity, what was seen, why it matters, and what to do.
_NOTICES: dict[str, tuple[str, Severity, str, str, str]] = {
    "constant": (
        "not_estimable",
        "warning",
        "“{subject}” does not vary in the fitted rows, so it was left out.",
        "The report says nothing about it.",
        "Check the extract, or remove it from the config.",
    ),
    "redundant": (
        "not_estimable",
        "warning",
        "“{subject}” is fully determined by {values}, so it was left out.",
        "Its effect cannot be told apart, and is included in theirs.",
        "Remove one of them from the config.",
    ),
    "totals_row": (
        "totals_row",
        "info",
        "The last row of {subject} is a totals row, and was left out.",
        "Counted as a case, it would distort every figure.",
        "Nothing, unless it was a real case.",
    ),
    "header_row": (
        "repeated_header",
        "info",
        "{subject} repeats its header in {rows}, which were left out.",
        "This happens when files are joined end to end.",
        "Check that no part was joined twice.",
    ),
    "levels_merged": (
        "levels_merged",
        "info",
        "In “{subject}”, spellings of {values} that differ only in case or spaces were merged.",
        "Kept apart, they would split one level into several.",
        "Nothing, unless they mean different things.",
    ),
    "blank_words": (
        "blank_words",
        "info",
        "In “{subject}”, {values} was kept as a level ({cases}).",
        "In a column of text it may be a real value, such as North America.",
        "If it means unknown, list it under data: missing.",
    ),
    "leading_zeros": (
        "leading_zeros",
        "info",
        "“{subject}” has leading zeros, so it was read as a code.",
        "Each value is a level of its own.",
        "If it is an amount, set type: numeric.",
    ),
    "partly_labelled": (
        "partly_labelled",
        "warning",
        "“{subject}” was read as a number, but some of its values have labels: {values}.",
        "Such values often stand for an unknown, not an amount.",
        "List them under data: missing, or set the predictor's type.",
    ),
    "legacy_encoding": (
        "legacy_encoding",
        "info",
        "{subject} is not UTF-8, and was read as Windows-1252.",
        "Text in another alphabet would look garbled; no number is affected.",
        "If names look wrong, set data: encoding.",
    ),
    "sheet_chosen": (
        "sheet_chosen",
        "info",
        "{subject} has several sheets, and {values} was read.",
        "It is the one that has the columns named in the config.",
        "To read another, set data: sheet.",
    ),
    "absent_levels": (
        "absent_levels",
        "info",
        "The config names {values} for “{subject}”, but the fitted rows have no such level.",
        "It may be misspelt, or absent from this extract.",
        "Check the spelling.",
    ),
    "empty_bins": (
        "empty_bins",
        "info",
        "In “{subject}”, the cut at {values} would leave a bin empty, so it was not made.",
        "An empty bin has no odds ratio.",
        "Move or remove the cut.",
    ),
    "fewer_knots": (
        "fewer_knots",
        "info",
        "The spline for “{subject}” has fewer knots than were asked for.",
        "Many cases share one value, so some knots fell together.",
        "Nothing, or use bins.",
    ),
}


def from_notice(notice: Notice, words: Vocabulary) -> Finding:
    values = [f"“{value}”" for value in notice.values]
    if notice.code == "unseen_level":
        place = f" of the {notice.sample} sample" if notice.sample else ""
        return Finding(
            "unseen_level",
            "warning",
            f"In {words.cases_of(notice.rows)}{place}, {words.label(notice.subject)} has a level that development "
            f"lacked: {formats.listed(values[1:])}.",
            f"They were scored as {values[0]}, which may not reflect their risk.",
            "Map the level with groups, or refit on data that have it.",
            subject=notice.subject,
        )
    code, severity, *texts = _NOTICES[notice.code]
    counts = {"rows": formats.counted(notice.rows, "rows"), "cases": words.cases_of(notice.rows)}
    seen, why, action = (text.format(subject=notice.subject, values=formats.listed(values), **counts) for text in texts)
    return Finding(code, severity, seen, why, action, 0.5, notice.subject)


@check
def notices(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    return (from_notice(notice, words) for notice in dict.fromkeys(analysis.notices))


@check
def rows_dropped(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    dropped = analysis.study.dropped
    if dropped.cases:
        kept, kept_events = dropped.cases_kept, dropped.events_kept
        before, after = (dropped.events + kept_events) / (dropped.cases + kept), kept_events / kept
        shift = abs(after - before) / min(before, 1 - before)
        z = abs(dropped.events / dropped.cases - after) / math.sqrt(
            before * (1 - before) * (1 / dropped.cases + 1 / kept)
        )
        share, biased = dropped.cases / (dropped.cases + kept), shift > 0.1 and z > 3
        rates = formats.percent_pair(before, after)
        blanks = sorted(dropped.by_predictor, key=lambda name: -dropped.by_predictor[name])
        yield Finding(
            "rows_dropped",
            "critical" if biased else "warning" if share > 0.1 else "info",
            f"Dropping blanks removed {words.cases_of(dropped.cases)} ({formats.percent(share)}) and "
            f"{formats.count(dropped.events)} of the {formats.counted(dropped.events + kept_events, 'events')}. "
            f"The event rate went from {rates[0]} to {rates[1]}. The blanks are in {words.labels(blanks, 4)}.",
            (
                "The rows left are not like the rows removed, so the model misstates the risk of the whole book."
                if biased
                else f"The model describes only {words.cases} with complete records."
            ),
            "Set missing: keep, which gives blanks an effect of their own.",
            max(shift, share) / 0.1,
        )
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
            share / 0.1,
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
            10 * columns / rarer,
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
            30 / clusters,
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
            yield Finding("leakage", "critical", seen, why, advice, 100 * giveaway.auc, name)
        elif giveaway.auc >= 0.98 and min(sample.event_count, sample.case_count - sample.event_count) >= 20:
            seen = f"The predictor {label} all but decides the outcome {alone}."
            why = "That is rare in real data, and the other odds ratios then rest on the few cases left in doubt."
            yield Finding("dominant_predictor", "warning", seen, why, advice, 5, name)
