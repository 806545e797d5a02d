"""Findings about the rows, and about what was done to them."""

from collections.abc import Iterator
from dataclasses import replace

from reporting.assess.analysis import Analysis
from reporting.assess.data.giveaway import AUC_OF_A_COPY
from reporting.encode.encoder import BLANKS_FOR_AN_EFFECT
from reporting.interpret import formats
from reporting.interpret.findings.finding import Finding, check
from reporting.interpret.findings.notices import from_notice
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.losses import Loss

_MANY_LOST = 0.1  # Of the rows. Past this, the model no longer plainly describes the whole book.
_EVENTS_FOR_A_COEFFICIENT = 10  # The usual rule of thumb.
_FEWEST_CLUSTERS = 30  # Below it, the sandwich is markedly too narrow.
_DOMINANT_AUC = 0.98  # One column alone hardly ranks this well unless it was recorded afterwards.


@check
def notices(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    return (from_notice(notice, words) for notice in dict.fromkeys(analysis.notices))


@check
def rows_dropped(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    if loss := analysis.study.lost_to_filter:
        yield lost_to_filter(loss, words)
    if loss := analysis.study.lost_to_blanks:
        action = "Set missing: keep, which gives blanks an effect of their own."
        if analysis.is_supplied:
            action = "Say what the model does with blanks: give them a coefficient, or the predictor a fill."
        yield _loss(loss, "Dropping blanks removed", action, words)


def lost_to_filter(loss: Loss, words: Vocabulary) -> Finding:
    action = "Say in where what a blank should do, with is null or is not null."
    return replace(_loss(loss, "Blanks in the filter (where) removed", action, words), subject="where")


def _loss(loss: Loss, opening: str, action: str, words: Vocabulary) -> Finding:
    before, after = formats.percent_pair(loss.rate_before, loss.rate_after)
    events = f"{formats.count(loss.events)} of the {formats.counted(loss.events + loss.events_kept, 'events')}"
    columns = f" The blanks are in {words.labels(loss.columns, 4)}." if loss.columns else ""
    why = f"The model describes only {words.cases} with complete records."
    if loss.is_biased:
        why = "The rows left are not like the rows removed, so the model misstates the risk of the whole book."
    return Finding(
        "rows_dropped",
        "critical" if loss.is_biased else "warning" if loss.share > _MANY_LOST else "info",
        f"{opening} {words.cases_of(loss.cases)} ({formats.percent(loss.share)}) and {events}. "
        f"The event rate went from {before} to {after}.{columns}",
        why,
        action,
        size=max(loss.shift, loss.share) / _MANY_LOST,
    )


@check
def filled_blanks(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    filled = [
        f"{formats.count(profile.blanks)} in {words.label(name)}"
        for name, profile in analysis.profiles.items()
        if 0 < profile.blanks < BLANKS_FOR_AN_EFFECT and not analysis.is_supplied
    ]
    if filled:
        yield Finding(
            "few_blanks",
            "info",
            f"Some blanks were filled with the median or the most frequent level: {formats.listed(filled, 30)}.",
            f"Fewer than {BLANKS_FOR_AN_EFFECT} are too few for an effect of their own.",
            "Nothing, or set missing: drop.",
        )


@check
def dates_as_numbers(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    for name, profile in analysis.profiles.items():
        if profile.is_dates and name in analysis.fit.encoding.numbers:
            yield Finding(
                "date_as_number",
                "warning",
                f"The predictor {words.label(name)} looks like a date, but enters as an amount.",
                "Such numbers jump at each month's and year's end, and every later date lies outside the model's"
                " range.",
                "Use it under validation, or derive an age or a season from it.",
                size=6,
                subject=name,
            )


@check
def overdispersion(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    if found := analysis.overdispersion:
        yield Finding(
            "overdispersion",
            "warning",
            f"The counts vary {formats.fixed(found.ratio, 1)} times as much as chance allows, so each row was taken "
            "as one cluster.",
            f"The rows differ in ways that the predictors miss. Intervals that took the {words.cases} as independent "
            "would be too narrow.",
            "Look for a missing predictor or interaction. If rows belong together, set cluster under model.",
        )


@check
def oversampled_validation(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    validation = analysis.settings.validation
    if validation.data and validation.oversampled is None and analysis.validation_tilt != 1:
        rate = formats.percent(analysis.study.samples["validation"].event_rate)
        yield Finding(
            "oversampled_validation",
            "warning",
            f"The validation file's event rate is {rate}, like development's, so it was taken to be "
            "oversampled and was weighted to match.",
            "If it does come from the population, that hides a real change in the event rate.",
            "Set oversampled under validation to true or false.",
        )


@check
def blank_outcomes(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    dataset = analysis.study.dataset
    if unknown := dataset.left_out.get("blank_outcome"):
        share = unknown / (
            dataset.rows_read - dataset.left_out.get("where", 0) - dataset.left_out.get("where_blank", 0)
        )
        yield Finding(
            "blank_outcome",
            "warning" if share > _MANY_LOST else "info",
            f"The outcome is blank in {formats.counted(unknown, 'rows')} ({formats.percent(share)}), which were left"
            " out.",
            "If a blank means that nothing happened, or is likelier for some cases, the event rate is wrong.",
            "Confirm that a blank means unknown. If not, fill it with derive.",
            size=share / _MANY_LOST,
        )


@check
def few_events(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    sample = analysis.study.development
    columns = analysis.fit.parameters - 1
    rarer = sample.rarer_count
    if not analysis.is_supplied and rarer < _EVENTS_FOR_A_COEFFICIENT * columns:
        kind = "events" if rarer == sample.event_count else "non-events"
        yield Finding(
            "few_events",
            "critical" if rarer < columns else "warning",
            f"The model has only {formats.counted(rarer, kind)} for {formats.counted(columns, 'coefficients')}, "
            "where 10 for each is the usual minimum.",
            "Odds ratios will be unstable and tend to be too extreme.",
            "Use more data or fewer predictors, or pool rare levels.",
            size=_EVENTS_FOR_A_COEFFICIENT * columns / rarer,
        )


@check
def few_clusters(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    clusters = analysis.study.development.cluster_count
    if 0 < clusters < _FEWEST_CLUSTERS:
        yield Finding(
            "few_clusters",
            "warning",
            f"The clustered errors rest on only {clusters} clusters.",
            "With fewer than about 30, intervals are too narrow.",
            "Read borderline effects with caution, or cluster at a finer level.",
            size=_FEWEST_CLUSTERS / clusters,
        )


@check
def leakage(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    sample = analysis.study.development
    for name, diagnostics in analysis.diagnostics.items():
        giveaway = diagnostics.giveaway
        label = words.label(name)
        advice = f"Confirm that {label} is known before the outcome is. If it is not, remove it."
        alone = f"(AUC {formats.auc(giveaway.auc)} by itself)"
        if giveaway.is_copy:
            rarer = "events" if 2 * sample.event_count <= sample.case_count else "non-events"
            is_most = giveaway.auc >= AUC_OF_A_COPY
            extent = f"most {words.cases}" if is_most else f"{giveaway.share_given_away:.0%} of the {rarer}"
            seen = (
                f"The predictor {label} may be the outcome in disguise: it gives the outcome away for {extent} {alone}."
            )
            why = (
                "If it is recorded after the event, the model will fail in use, and every other odds ratio is"
                " distorted."
            )
            yield Finding("leakage", "critical", seen, why, advice, size=100 * giveaway.auc, subject=name)
        elif giveaway.auc >= _DOMINANT_AUC and sample.rarer_count >= 20:
            seen = f"The predictor {label} all but decides the outcome {alone}."
            why = "That is rare in real data, and the other odds ratios then rest on the few cases left in doubt."
            yield Finding("dominant_predictor", "warning", seen, why, advice, size=5, subject=name)
