"""A finding for each of the verdict's lights: a warning for amber, critical for red, and a note once it has passed."""

from collections.abc import Callable, Iterator

from reporting.assess.monitor.monitoring import Monitoring
from reporting.assess.monitor.periods import PeriodResult
from reporting.interpret import formats
from reporting.interpret.decisions import grade_with_rates
from reporting.interpret.drift import movement
from reporting.interpret.findings.finding import Finding, monitor_check
from reporting.interpret.monitor import advice
from reporting.interpret.monitor.names import baseline_name, feed_names, grade_name, period_list, span, subject
from reporting.interpret.monitor.sentences import auc_clause, rates_sentence, stray_clause
from reporting.interpret.vocabulary import Vocabulary
from reporting.results.base import LIT, Light, Severity

# Sizes, which put the findings of one severity in the order in which the verdict weighs them.
_BROKEN, _RANKING, _LEVEL, _SLOPE, _GRADES, _DRIFT = 2e6, 6e4, 5e4, 2.5e4, 1e4, 10


@monitor_check
def broken_feeds(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    moves = monitoring.verdict.moves
    for move in moves.broken:
        is_now = move in moves.broken_now
        (column,) = feed_names([move], monitoring)
        change = (
            stray_clause(move, monitoring, words) if move.strays else movement(move.drift, words, monitoring.baseline)
        )
        yield Finding(
            "drift",
            "critical" if is_now else "info",
            f"The feed of “{column}” looks broken. In {period_list(move.periods, monitoring)}, {change}.",
            "That is nearly always a change of unit, coding or source. The scores made from it would be"
            " wrong, so the verdict leaves those periods out.",
            advice.for_broken_feeds([move], monitoring) if is_now else "It has passed. Review the decisions made then.",
            size=_BROKEN + move.drift.psi,
            subject=move.drift.predictor or "",
            plain=f"The feed of “{column}” looks broken, so the scores made from it would be wrong.",
        )


@monitor_check
def vanished_scores(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    if start := monitoring.verdict.moves.unexplained_cutoff({one.name: one.rows for one in monitoring.periods}):
        yield Finding(
            "drift",
            "warning",
            f"From {start} the riskiest scores are missing, though there are about as many {words.cases} as before.",
            "That was taken for a new cutoff. If there was none, risky cases are being given safe scores.",
            f"Check the scores. If a cutoff did start then, keep to the {words.cases} from {start} with where.",
            size=_DRIFT,
            subject="cutoff",
            plain=f"From {start} the riskiest scores are missing. Check that a cutoff started then.",
        )


@monitor_check
def drift(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    moves = monitoring.verdict.moves
    broken = [move.drift.predictor for move in moves.broken]
    broken_now = [move.drift.predictor for move in moves.broken_now]
    for place, move in enumerate(moves.now):
        predictor = move.drift.predictor
        if predictor in broken_now or (broken_now and predictor is None):  # A broken feed moves the score too.
            continue
        lit = [period for period in monitoring.periods if period.drift[place].light in LIT]
        if move.drift.light in LIT:
            alike = [period.name for period in lit if period.drift[place].direction * move.drift.direction >= 0]
            change = movement(move.drift, words, monitoring.baseline)
            also = _also([name for name in alike if name not in move.periods], monitoring)
            yield Finding(
                "drift",
                _severity(move.drift.light),
                f"{formats.capital(span(move.periods, monitoring))}, {change}.{also}",
                f"The model is being used on {words.cases} unlike those of {baseline_name(monitoring)}.",
                "Check whether the population or the way the data are recorded has changed.",
                size=_DRIFT + move.drift.psi,
                subject=predictor or "",
            )
        elif lit and predictor not in broken:
            change = movement(lit[-1].drift[place], words, monitoring.baseline)
            yield _past("drift", f"In {lit[-1].name}, {change}.", lit, monitoring, predictor or "")


@monitor_check
def ranking(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    verdict = monitoring.verdict
    light = verdict.lights["auc"]
    has_fallen = verdict.ranking and verdict.ranking.is_lit
    if light in LIT and (test := verdict.ranked):
        yield Finding(
            "performance_drop" if has_fallen else "no_signal",
            _severity(light),
            f"{formats.capital(span(test.periods, monitoring))}, {auc_clause(test, is_compared=bool(has_fallen))}.",
            f"The {subject(monitoring)} ranks {words.cases} less well than it did."
            if has_fallen
            else "A Gini of 0 is chance, and below that the ranking is the wrong way round.",
            advice.for_ranking(monitoring, words),
            size=_RANKING,
        )
    elif (lit := _where(monitoring, lambda period: period.lights["auc"] in LIT)) and lit[-1].test:
        seen = f"In {lit[-1].name}, {auc_clause(lit[-1].test, is_compared=True)}."
        yield _past("performance_drop", seen, lit, monitoring)


@monitor_check
def level(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    judged = monitoring.verdict.level
    for direction, verb, cost in ((1, "understates", "too low"), (-1, "overstates", "too high")):
        lit = [period for period in monitoring.periods if period.level and period.level.direction == direction]
        if judged and judged.deciding.direction == direction:
            deciding = judged.deciding
            yield Finding(
                "poor_calibration",
                _severity(deciding.light),
                f"The {subject(monitoring)} {verb} risk. {rates_sentence(deciding.test, monitoring, words)}",
                f"Prices and provisions built on it would be {cost}.",
                advice.for_level(monitoring, words),
                size=_LEVEL,
                subject=verb,
            )
        elif lit and lit[-1].test:
            yield _past("poor_calibration", rates_sentence(lit[-1].test, monitoring, words), lit, monitoring, verb)


@monitor_check
def slope(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    verdict = monitoring.verdict
    if verdict.pooled and verdict.slope and verdict.slope_light in LIT:
        extent = "too spread out" if verdict.slope.estimate < 1 else "too alike"
        yield Finding(
            "poor_calibration",
            _severity(verdict.slope_light),
            f"{formats.capital(span(verdict.pooled.test.periods, monitoring))}, the probabilities are {extent}: the"
            f" calibration slope is {formats.fixed(verdict.slope.estimate)}, where 1 is right.",
            f"The safest and the riskiest {words.cases} are misjudged in opposite directions.",
            advice.for_slope(monitoring, words),
            size=_SLOPE,
            subject="slope",
        )


@monitor_check
def grades(monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    judged = monitoring.verdict.grades
    periods = _where(monitoring, lambda period: period.lights["grades"] in LIT)
    test = judged.deciding.test if judged and judged.is_lit else periods[-1].test if periods else None
    if judged is None or test is None:
        return
    lit = [
        grade_with_rates(grade_name(one.name, monitoring), one)
        for one in monitoring.grades_in(test)
        if one.light in LIT
    ]
    kind = "grades" if monitoring.monitor.grade or monitoring.has_master_scale else "score bands"
    seen = (
        f"{formats.capital(span(test.periods, monitoring))}, more events occurred than predicted in"
        f" {kind if len(lit) > 1 else formats.singular(kind)} {formats.listed(lit, 3)}."
    )
    if not judged.is_lit:
        yield _past("grade_understated", seen, periods, monitoring)
        return
    why = "By the Jeffreys test, the model understates the risk there."
    action = advice.for_grades(monitoring, words)
    yield Finding("grade_understated", _severity(judged.deciding.light), seen, why, action, size=_GRADES)


def _severity(light: Light) -> Severity:
    return "critical" if light == "red" else "warning"


def _where(monitoring: Monitoring, is_lit: Callable[[PeriodResult], bool]) -> list[PeriodResult]:
    return list(filter(is_lit, monitoring.periods))


def _also(names: list[str], monitoring: Monitoring) -> str:
    return f" The limit was also passed in {period_list(names, monitoring)}." if names else ""


def _past(code: str, seen: str, lit: list[PeriodResult], monitoring: Monitoring, subject: str = "") -> Finding:
    """`seen` is of the last of the periods that are lit."""
    is_in_doubt = "no_window" in monitoring.verdict.doubts and code != "drift"
    return Finding(
        code,
        "info",
        seen + _also([period.name for period in lit[:-1]], monitoring),
        "The latest periods do not show it, but their outcomes may not be complete."
        if is_in_doubt
        else "The latest periods do not show it, so it is not held against the model now.",
        advice.for_window(monitoring) if is_in_doubt else "Find out what happened then, if that is not known.",
        subject=subject,
    )
