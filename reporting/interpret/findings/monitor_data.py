"""What a monitor finds wrong with its data."""

from collections.abc import Iterator

from reporting.assess.monitor.monitoring import Monitoring
from reporting.interpret import formats
from reporting.interpret.findings.data import lost_to_filter
from reporting.interpret.findings.finding import Finding, monitor_check
from reporting.interpret.findings.money import coded_amounts
from reporting.interpret.findings.notices import from_notice
from reporting.interpret.monitor import advice
from reporting.interpret.monitor.names import period_list
from reporting.interpret.vocabulary import Vocabulary

# Shares of the rows, at which there is a warning and then a critical finding.
_RISE_IN_BLANK_SCOPE = (0.05, 0.25)
_UNSCORED = (0.1, 0.5)


@monitor_check
def no_window(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if "no_window" in monitoring.verdict.doubts:
        yield Finding(
            "no_window",
            "info",
            "Nothing says how long an outcome takes to show.",
            f"Young {words.cases} may not have shown theirs, so too few events prove nothing, and nor do just enough.",
            advice.for_window(monitoring),
            size=1e6,
        )


@monitor_check
def development_rows(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    verdict = monitoring.verdict
    periods = [name for name, doubt in verdict.set_aside.items() if doubt == "familiar"]
    if periods or "familiar" in verdict.doubts:
        which = f"The {words.cases} of {period_list(periods, monitoring)}" if periods else f"These {words.cases}"
        yield Finding(
            "development_rows",
            "info",
            f"{which} are largely those that the model was built or recalibrated on, or are older.",
            "It fits them as a matter of course, so they cannot show that it still works.",
            f"Keep to later {words.cases} with where.",
            size=1e5,
        )


@monitor_check
def money(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    return coded_amounts(monitoring.ledger, words)


@monitor_check
def no_outcomes(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    untested = [period.name for period in monitoring.periods if not period.test]
    action = "Run again once outcomes are known."
    if monitoring.absent_outcome:
        action = f"The data have no column “{monitoring.absent_outcome}”. If they should, check its name."
    elif monitoring.monitor.score and not monitoring.expects_outcomes:
        action = "Name the outcome in the config, once it is known."
    elif monitoring.monitor.window:
        action += " If they are known to a later date, pass it as --as-of."
    if untested:
        yield Finding(
            "no_outcomes",
            "warning" if monitoring.expects_outcomes and len(untested) == len(monitoring.periods) else "info",
            f"There are no outcomes to test in {period_list(untested, monitoring)}.",
            "Drift is measured there, but not ranking or calibration.",
            action,
        )


@monitor_check
def blank_outcomes(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    partly_known = [period for period in monitoring.periods if period.doubt == "partly_known"]
    periods = partly_known or [period for period in monitoring.periods if period.test]
    blank = sum(period.census.blank_outcomes for period in periods)
    share = blank / (blank + sum(period.test.rows for period in periods if period.test) or 1)
    if partly_known or share > _UNSCORED[0]:
        where = f"In {formats.listed([one.name for one in periods], 4)}" if partly_known else "In the tested periods"
        yield Finding(
            "blank_outcome",
            "warning" if partly_known else "info",
            f"{where}, the outcome is blank for {formats.percent(share)} of the {words.cases}.",
            "The rest may not be like them, since one outcome often shows sooner than the other.",
            advice.FOR_BLANK_OUTCOMES
            if partly_known
            else "Nothing, if they were declined. Otherwise lengthen the window, or fill the outcomes in.",
            size=1e5,
        )


@monitor_check
def no_events(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if periods := [period.name for period in monitoring.periods if period.doubt == "no_events"]:
        yield Finding(
            "no_events",
            "warning",
            f"In {period_list(periods, monitoring)}, the rate of {words.outcome} is under a tenth of the usual.",
            "The outcomes are more likely to be missing than so good, so those periods are left out.",
            "Check the feed of outcomes, and that the window is long enough.",
            size=1e5,
            plain=f"In {period_list(periods, monitoring)} hardly any outcomes seem to have been recorded.",
        )


@monitor_check
def stale_data(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if monitoring.ended:
        yield Finding(
            "stale_data",
            "warning",
            f"The data end on {monitoring.ended}, long before this report's date.",
            "The report says nothing about how the model has done since, and the feed may have stopped.",
            "Check the extract. For a report on the past, pass --as-of; if outcomes take this long to show, set"
            " window.",
            size=1e5,
            subject="ended",
        )


@monitor_check
def rows_dropped(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if monitoring.lost_to_filter:
        yield lost_to_filter(monitoring.lost_to_filter, words)
    was, now = monitoring.scope_blank_shares
    if now > was + _RISE_IN_BLANK_SCOPE[0]:
        yield Finding(
            "rows_dropped",
            "critical" if now > was + _RISE_IN_BLANK_SCOPE[1] else "warning",
            f"The model's scope is blank for {formats.percent(now)} of the rows, which were left out. "
            f"In development it was {formats.percent(was)}.",
            "The rest may not be like them.",
            f"Check the feed of the columns in {' and '.join(monitoring.scope)}.",
            subject="scope",
        )
    worst = max(monitoring.periods, key=lambda period: period.unscored_share)
    share = worst.unscored_share
    if share <= _UNSCORED[0]:
        return
    if monitoring.monitor.score:
        lack = "have no score"
        why = "The lights describe only the rest."
        action = "Check the feed."
    elif not monitoring.baseline.counts_dropped_blanks:
        lack = "cannot be scored, for blanks"
        why = "The lights describe only the rest, and the model does not record how many blanks development had."
        action = "Check the feed. Refit the model to have its blanks monitored as drift."
    else:
        return  # Development's own blanks are on record, so a rise in them is found as drift.
    seen = f"In {worst.name}, {formats.percent(share)} of the {words.cases} {lack}."
    yield Finding(
        "rows_dropped", "critical" if share > _UNSCORED[1] else "warning", seen, why, action, subject="blanks"
    )


@monitor_check
def score_codes(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if codes := formats.listed([formats.exact(code) for code in monitoring.score_codes], 6, "or"):
        yield Finding(
            "placeholder",
            "warning",
            f"A score of {codes} stands apart from all the others, and was taken to mean no score.",
            "Taken as a score, it would count as the safest or the riskiest of all.",
            "Confirm it by listing it as special under score. If it is a real score, write special: [].",
        )


@monitor_check
def unshared_keys(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if monitoring.monitor.key and len(monitoring.periods) > 1 and monitoring.migration is None:
        yield Finding(
            "no_migration",
            "info",
            f"No value of “{monitoring.monitor.key}” is in both of the last two periods.",
            "There is no migration between grades to show.",
            "Check that the key is spelled alike in each period.",
        )


@monitor_check
def absent_columns(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if conditions := " and ".join(monitoring.unapplied_scope):
        yield Finding(
            "absent_columns",
            "warning",
            f"The data lack the columns of the model's scope, {conditions}, so it was not applied.",
            f"Any {words.cases} that the model was not built for would distort the results.",
            "Add those columns. If the extract is already filtered, set scope: all beside model.",
            subject="scope",
        )
    if monitoring.absent_weights and not monitoring.monitor.unweighted:
        yield Finding(
            "absent_columns",
            "warning",
            f"The data have no column “{monitoring.absent_weights}”, which gave the model's weights.",
            "If these rows were drawn as development's were, their rates are not the book's.",
            advice.for_weights(monitoring),
            subject=monitoring.absent_weights,
        )
    if monitoring.absent_cluster:
        yield Finding(
            "absent_columns",
            "warning",
            f"The data have no column “{monitoring.absent_cluster}”, which gave the model's clusters.",
            "Each row was taken as one independent case.",
            "Add the column, unless that is what the rows are.",
            subject=monitoring.absent_cluster,
        )


@monitor_check
def oversampled(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if "unweighted" in monitoring.verdict.doubts and not monitoring.absent_weights:
        yield Finding(
            "absent_columns",
            "warning",
            f"These {words.cases} look oversampled, as development's were, but they have no weights.",
            "If so, their rates are not the book's.",
            advice.for_weights(monitoring),
            subject="weights",
        )


@monitor_check
def notices(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    return (from_notice(notice, words) for notice in dict.fromkeys(monitoring.notices))
