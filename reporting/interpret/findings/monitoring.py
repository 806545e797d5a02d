"""A monitor's findings. Amber is a warning, and red is critical."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from reporting.assess.scores.backtest import BackTest
from reporting.assess.scores.drift import worst_light
from reporting.assess.scores.monitoring import Monitoring
from reporting.assess.scores.periods import PeriodResult
from reporting.interpret import formats
from reporting.interpret.drift import movement
from reporting.interpret.findings.data import lost_to_filter
from reporting.interpret.findings.finding import Finding, monitor_check
from reporting.interpret.findings.notices import from_notice
from reporting.interpret.monitoring import auc_clause, baseline_name, grade_name, span
from reporting.interpret.vocabulary import Vocabulary
from reporting.results.base import LIT, Light

# Shares of the rows, at which there is a warning and then a critical finding.
_RISE_IN_BLANK_SCOPE = (0.05, 0.25)
_UNSCORED = (0.1, 0.5)
_POOLED = 5e4  # A size: what holds over all the periods comes before what holds in one.
_LARGEST_IN_A_PERIOD = 9  # Each later period adds 10 to a finding's size, so that recent trouble comes above old.


class Trouble(NamedTuple):
    """What is said of a light, whichever period it is in."""

    code: str
    why: str
    action: str


_MISSES = {
    1: (
        "understates",
        Trouble("poor_calibration", "Prices and provisions built on it would be too low.", "Recalibrate."),
    ),
    -1: (
        "overstates",
        Trouble(
            "poor_calibration",
            "Prices and provisions built on it would be too high, unless some outcomes have yet to show.",
            "Check that outcomes are complete, then consider recalibrating.",
        ),
    ),
}


@monitor_check
def drift(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    trouble = Trouble(
        "drift",
        f"The model is being used on {words.cases} unlike those of {baseline_name(monitoring)}.",
        "Check whether the population or the way the data are recorded has changed.",
    )
    for position, first in enumerate(monitoring.periods[0].drift):
        drifts = [period.drift[position] for period in monitoring.periods]
        worst = _latest_worst(monitoring, [one.light for one in drifts])
        way = worst.drift[position].direction if worst else 0
        for is_opposite in (False, True):
            lights = [one.light if (one.direction * way < 0) == is_opposite else "none" for one in drifts]
            if period := _latest_worst(monitoring, lights):
                moved = period.drift[position]
                subject = (first.predictor or "") + " the other way" * is_opposite
                clause = movement(moved, words, monitoring.baseline)
                yield _lit(trouble, clause, period, monitoring, lights, size=moved.psi, subject=subject)


@monitor_check
def ranking(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    why = f"The model ranks {words.cases} less well than it did."
    trouble = Trouble("performance_drop", why, "Look for drift that explains it, and consider a refit.")
    return _back_test(trouble, lambda test: test.auc_light, lambda test: auc_clause(test, monitoring), monitoring)


@monitor_check
def no_signal(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if monitoring.pooled and monitoring.verdict.is_useless and not monitoring.verdict.worse:
        pooled = monitoring.pooled
        yield Finding(
            "no_signal",
            "critical",
            f"{formats.capital(span(pooled.periods, monitoring))}, {auc_clause(pooled.test, monitoring)}.",
            "An AUC of 0.5 is chance, and below that the ranking is the wrong way round.",
            "Check which way the score runs, and which outcome is the event.",
            size=_POOLED,
        )


@monitor_check
def calibration(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    amber = monitoring.monitor.limits.calibration[0]
    for direction, (subject, trouble) in _MISSES.items():

        def light(test: BackTest, direction: int = direction) -> Light:
            return test.calibration_light if test.direction == direction else "none"

        def clause(test: BackTest, verb: str = subject) -> str:
            predicted, observed = formats.percent_pair(test.predicted, test.observed.estimate)
            return f"the model {verb} risk: it predicted an event rate of {predicted}, and {observed} was observed"

        # Where the rest say otherwise, too few events in the latest periods are told as immaturity alone.
        latest = monitoring.verdict.latest
        is_short_at_the_end = latest and latest.test.observed.estimate < latest.test.predicted / (1 + amber)
        skipped = monitoring.immature if is_short_at_the_end and monitoring.verdict.status == "understates" else []
        for finding in _back_test(trouble, light, clause, monitoring, subject, skipped if direction < 0 else ()):
            is_red_in_grades = direction > 0 and monitoring.pooled and monitoring.pooled.lights["grades"] == "red"
            yield replace(finding, severity="critical") if is_red_in_grades else finding


@monitor_check
def slope(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    pooled = monitoring.pooled
    if pooled and pooled.slope and pooled.slope_light in LIT:
        extent = "too spread out" if pooled.slope.estimate < 1 else "too alike"
        yield Finding(
            "poor_calibration",
            "critical" if pooled.slope_light == "red" else "warning",
            f"{formats.capital(span(pooled.periods, monitoring))}, the probabilities are {extent}: the calibration "
            f"slope is {formats.fixed(pooled.slope.estimate)}, where 1 is right.",
            f"The safest and the riskiest {words.cases} are misjudged in opposite directions.",
            "Recalibrate, with method: slope under recalibrate.",
            size=_POOLED / 2,
            subject="slope",
        )


@monitor_check
def grades(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    def clause(test: BackTest) -> str:
        lit = [
            "{} ({} against {})".format(
                grade_name(one.name, monitoring), *formats.percent_pair(one.observed, one.predicted)
            )
            for one in test.grades
            if one.light in LIT
        ]
        kind = "grades" if monitoring.monitor.grade or monitoring.has_master_scale else "score bands"
        kind = kind if len(lit) > 1 else formats.singular(kind)
        return f"more events occurred than predicted in {kind} {formats.listed(lit, 3)}"

    why = "By the Jeffreys test, the model understates the risk there."
    trouble = Trouble("grade_understated", why, "Review the probabilities used for those grades.")
    return _back_test(trouble, lambda test: worst_light([one.light for one in test.grades]), clause, monitoring)


@monitor_check
def immature_periods(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if periods := formats.listed(monitoring.immature):
        yield Finding(
            "immature_periods",
            "warning",
            f"There are far fewer events than expected in {periods}, at the end of the data.",
            f"Recent {words.cases} may not have had time to show the event, which flatters the back-test.",
            "Set window to the time that an outcome takes to show.",
            size=1e6,
        )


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
            f"There are no outcomes to test in {formats.listed(untested)}.",
            "Drift is measured there, but not ranking or calibration.",
            action,
        )


@monitor_check
def blank_outcomes(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    partly_known = [period for period in monitoring.periods if period.is_partly_known]
    periods = partly_known or [period for period in monitoring.periods if period.test]
    blank = sum(period.blank_outcomes for period in periods)
    share = blank / (blank + sum(period.test.rows for period in periods if period.test) or 1)
    if partly_known or share > _UNSCORED[0]:
        where = f"In {formats.listed([one.name for one in periods], 4)}" if partly_known else "In the tested periods"
        yield Finding(
            "blank_outcome",
            "warning" if partly_known else "info",
            f"{where}, the outcome is blank for {formats.percent(share)} of the {words.cases}.",
            "The rest may not be like them, since one outcome often shows sooner than the other.",
            "Set window to the time that an outcome takes to show, or fill the outcomes in.",
            size=1e5,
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
    # Where development's own blanks are on record, a rise in them is found as drift.
    if share > _UNSCORED[0] and monitoring.monitor.score:
        yield Finding(
            "rows_dropped",
            "critical" if share > _UNSCORED[1] else "warning",
            f"In {worst.name}, {formats.percent(share)} of the {words.cases} have no score.",
            "The lights describe only the rest.",
            "Check the feed.",
            subject="blanks",
        )
    elif share > _UNSCORED[0] and not monitoring.baseline.counts_dropped_blanks:
        yield Finding(
            "rows_dropped",
            "critical" if share > _UNSCORED[1] else "warning",
            f"In {worst.name}, {formats.percent(share)} of the {words.cases} cannot be scored, for blanks.",
            "The lights describe only the rest, and the model does not record how many blanks development had.",
            "Check the feed. Refit the model to have its blanks monitored as drift.",
            subject="blanks",
        )


@monitor_check
def score_codes(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if codes := formats.listed([formats.exact(code) for code in monitoring.score_codes], 6, "or"):
        yield Finding(
            "placeholder",
            "warning",
            f"A score of {codes} is far from all the others, and was taken to mean no score.",
            "Taken as points, it would count as the safest or the riskiest of all.",
            "Confirm it by listing it under data: missing. If it is a real score, move it nearer with derive.",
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
    for name in monitoring.absent_columns:
        yield Finding(
            "absent_columns",
            "warning",
            f"The data have no column “{name}”, which gave the model's weights or clusters.",
            "Each row was taken as one independent case.",
            "Add the column, unless that is what the rows are.",
            subject=name,
        )


@monitor_check
def notices(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    return (from_notice(notice, words) for notice in dict.fromkeys(monitoring.notices))


def _back_test(
    trouble: Trouble,
    light: Callable[[BackTest], Light],
    clause: Callable[[BackTest], str],
    monitoring: Monitoring,
    subject: str = "",
    skipped: Sequence[str] = (),
) -> Iterator[Finding]:
    """Of all the periods together where that is lit, and otherwise of the latest worst one."""
    lights = [
        light(period.test) if period.test and period.name not in skipped else "none" for period in monitoring.periods
    ]
    together = (one for one in (monitoring.pooled, monitoring.settled) if one and len(one.periods) > 1)
    if pooled := next((one for one in together if light(one.test) in LIT), None):
        names = [period.name for period, own in zip(monitoring.periods, lights, strict=True) if own in LIT]
        alone = f" The limit is passed in {formats.listed(names)}." if names else ""
        yield Finding(
            trouble.code,
            "critical" if "red" in (*lights, light(pooled.test)) else "warning",
            f"{formats.capital(span(pooled.periods, monitoring))}, {clause(pooled.test)}.{alone}",
            trouble.why,
            trouble.action,
            size=_POOLED if trouble.code != "grade_understated" else _POOLED / 4,
            subject=subject,
        )
    elif (period := _latest_worst(monitoring, lights)) and period.test:
        yield _lit(trouble, clause(period.test), period, monitoring, lights, subject=subject)


def _latest_worst(monitoring: Monitoring, lights: Sequence[str]) -> PeriodResult | None:
    newest_first = list(zip(monitoring.periods, lights, strict=True))[::-1]
    return next((period for colour in ("red", "amber") for period, light in newest_first if light == colour), None)


def _lit(
    trouble: Trouble,
    clause: str,
    period: PeriodResult,
    monitoring: Monitoring,
    lights: Sequence[str],
    *,
    size: float = _LARGEST_IN_A_PERIOD,
    subject: str = "",
) -> Finding:
    pairs = zip(monitoring.periods, lights, strict=True)
    others = formats.listed([one.name for one, light in pairs if light in LIT and one is not period])
    also = f" It is also past the limit in {others}." if others else ""
    return Finding(
        trouble.code,
        "critical" if "red" in lights else "warning",
        f"In {period.name}, {clause}.{also}",
        trouble.why,
        trouble.action,
        size=10 * (monitoring.periods.index(period) + 1) + min(size, _LARGEST_IN_A_PERIOD),
        subject=subject,
    )
