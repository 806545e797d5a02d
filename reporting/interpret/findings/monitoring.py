"""A monitor's findings. Amber is a warning, and red is critical."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from reporting.assess.scores.backtest import BackTest
from reporting.assess.scores.periods import Monitoring, PeriodResult
from reporting.interpret import formats
from reporting.interpret.drift import movement
from reporting.interpret.findings.data import lost_to_filter
from reporting.interpret.findings.finding import Finding, monitor_check
from reporting.interpret.findings.notices import from_notice
from reporting.interpret.monitoring import auc_clause, grade_name, rates_clause
from reporting.interpret.vocabulary import Vocabulary

# Shares of the rows, at which there is a warning and then a critical finding.
_RISE_IN_BLANK_SCOPE = (0.05, 0.25)
_UNSCORED = (0.1, 0.5)
_LARGEST_IN_A_PERIOD = 9  # Each later period adds 10 to a finding's size, so that recent trouble comes above old.


class Trouble(NamedTuple):
    """What is said of a light, whichever period it is in."""

    code: str
    why: str
    action: str


@monitor_check
def drift(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    trouble = Trouble(
        "drift",
        f"The model is being used on {words.cases} unlike those that it was fitted to.",
        "Check whether the population or the way the data are recorded has changed.",
    )
    for position, first in enumerate(monitoring.periods[0].drift):
        lights = [period.drift[position].light for period in monitoring.periods]
        if period := _latest_worst(monitoring, lights):
            moved = period.drift[position]
            yield _lit(
                trouble,
                movement(moved, words, monitoring.baseline),
                period,
                monitoring,
                lights,
                size=moved.psi,
                subject=first.predictor or "",
            )


@monitor_check
def ranking(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    why = "The model ranks cases less well than when it was approved."
    trouble = Trouble("performance_drop", why, "Look for drift that explains it, and consider a refit.")
    return _back_test(trouble, "auc", lambda test: auc_clause(test, monitoring), monitoring)


@monitor_check
def calibration(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    why = "Figures built on these probabilities would be wrong."
    action = "Check that outcomes are complete, then consider recalibrating."
    return _back_test(Trouble("poor_calibration", why, action), "calibration", rates_clause, monitoring)


@monitor_check
def grades(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    def clause(test: BackTest) -> str:
        lit = [
            "{} ({} against {})".format(
                grade_name(one.name, monitoring), *formats.percent_pair(one.observed, one.predicted)
            )
            for one in test.grades
            if one.light != "green"
        ]
        kind = "grades" if monitoring.monitor.grade or monitoring.has_master_scale else "score bands"
        kind = kind if len(lit) > 1 else formats.singular(kind)
        return f"more events occurred than predicted in {kind} {formats.listed(lit, 4)}"

    why = "By the Jeffreys test, the model understates the risk there."
    trouble = Trouble("grade_understated", why, "Review the probabilities used for those grades.")
    return _back_test(trouble, "grades", clause, monitoring)


@monitor_check
def immature_periods(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if periods := formats.listed(monitoring.immature):
        yield Finding(
            "immature_periods",
            "warning",
            f"There are far fewer events than expected in {periods}, at the end of the data.",
            f"Recent {words.cases} may not have had time to show the event, which flatters the back-test.",
            "Set window under monitor to the time that an outcome takes to show.",
            size=1e6,
        )


@monitor_check
def no_outcomes(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    untested = [period.name for period in monitoring.periods if not period.test]
    action = "Run again once outcomes are known."
    if monitoring.absent_outcome:
        action = f"The data have no column “{monitoring.absent_outcome}”. If they should, check its name."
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
    if share > _UNSCORED[0] and not monitoring.baseline.counts_dropped_blanks:
        yield Finding(
            "rows_dropped",
            "critical" if share > _UNSCORED[1] else "warning",
            f"In {worst.name}, {formats.percent(share)} of the {words.cases} cannot be scored, for blanks.",
            "The lights describe only the rest, and the model does not record how many blanks development had.",
            "Check the feed. Refit the model to have its blanks monitored as drift.",
            subject="blanks",
        )


@monitor_check
def absent_columns(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if conditions := " and ".join(monitoring.unapplied_scope):
        yield Finding(
            "absent_columns",
            "warning",
            f"The data lack the columns of the model's scope, {conditions}, so it was not applied.",
            f"Any {words.cases} that the model was not built for would distort the results.",
            "Add those columns. If the extract is already filtered, set scope: all under monitor.",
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
    trouble: Trouble, key: str, clause: Callable[[BackTest], str], monitoring: Monitoring
) -> Iterator[Finding]:
    lights = [period.lights[key] for period in monitoring.periods]
    period = _latest_worst(monitoring, lights)
    if period and period.test:
        yield _lit(trouble, clause(period.test), period, monitoring, lights)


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
    others = formats.listed([one.name for one, light in pairs if light in ("amber", "red") and one is not period])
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
