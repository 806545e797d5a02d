"""The sentences of a monitoring report, after its opening."""

import math
from collections.abc import Iterator

from reporting.assess.monitor.backtest import BackTest
from reporting.assess.monitor.monitoring import Monitoring
from reporting.assess.monitor.moves import Move
from reporting.assess.monitor.periods import PeriodResult
from reporting.assess.scores.fairness import FEWEST_TO_TELL
from reporting.assess.scores.grading import PeriodMigration
from reporting.config.schema import is_instant
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.interpret import formats
from reporting.interpret.drift import drift_label
from reporting.interpret.monitor.names import baseline_name, period_list, span, standard_name
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.dating import last_mature_day
from reporting.model.column import ScoreColumn
from reporting.model.stored import StoredModel
from reporting.results.base import LIT

_NOTABLE_MOVE = 0.02  # In mean log-odds.
_DOUBTS = {
    "partly_known": "many outcomes blank",
    "no_events": "hardly any events",
    "broken_feed": "broken feed",
    "familiar": "built on these",
}
_LEVELS = {1: "understates", -1: "overstates"}
_MIXES = {1: "riskier mix", -1: "safer mix"}


def scope(
    monitoring: Monitoring, words: Vocabulary, model: StoredModel | ScoreColumn, files: list[str]
) -> Iterator[str]:
    periods = monitoring.periods
    cases = f"{words.cases_of(sum(period.rows for period in periods))} from {formats.listed(files, 3)}"
    if len(periods) > 1 or monitoring.monitor.period:
        cases += f", from {periods[0].name} to {periods[-1].name}" if len(periods) > 1 else f", in {periods[0].name}"
    if isinstance(model, ScoreColumn):
        kind = f"points, higher being {model.score.higher}" if model.score.higher else "probabilities"
        yield f"“{model.score.column}” holds {kind}, for {cases}."
    else:
        origin = "approved" if model.origin == "fitted" else model.origin
        yield f"The {origin} model “{model.title}” was applied, without refitting, to {cases}."
    yield from _compared_with(monitoring, words)
    if accepts := [period.name for period in periods if period.is_accepts]:
        yield (
            f"In {period_list(accepts, monitoring)} the riskiest scores are missing, as after a cutoff, so drift is"
            f" measured against the {words.cases} that the same cutoff would have left."
        )
    yield from conditions(monitoring, words)


def _compared_with(monitoring: Monitoring, words: Vocabulary) -> Iterator[str]:
    baseline = monitoring.baseline
    standard = monitoring.standard
    if all(period.is_baseline for period in monitoring.periods):
        yield "There is no earlier period or baseline to measure drift against."
    else:
        rate = f", with an event rate of {formats.percent(baseline.event_rate)}" if baseline.events else ""
        yield f"Drift is measured against {baseline_name(monitoring)}: {words.cases_of(baseline.rows)}{rate}."
    if standard.auc is not None:
        held = "Ranking and level are" if standard.higher else "Ranking is"
        yield f"{held} held to {standard_name(monitoring)}, where the Gini was {formats.gini_of(standard.auc)}."


def conditions(monitoring: Monitoring, words: Vocabulary) -> Iterator[str]:
    if monitoring.scope:
        yield f"Only the model's own scope is taken: {' and '.join(monitoring.scope)}."
    if monitoring.weights:
        yield f"The {words.cases} are weighted by “{monitoring.weights}”."
    elif monitoring.baseline.is_weighted and not monitoring.monitor.unweighted:
        yield "Development was weighted, so the data here should be the whole population, or be weighted to it."
    yield from filter(None, [maturity(monitoring, words)])


def maturity(monitoring: Monitoring, words: Vocabulary) -> str | None:
    window = monitoring.monitor.window
    if window and is_instant(window):
        return "Every outcome is taken as complete."
    last = last_mature_day(window, monitoring.seen_until)
    if last is None:
        return None
    origin = "the report's date" if monitoring.is_as_of_given else "the latest date in the data"
    young = words.cases_of(sum(period.census.too_young for period in monitoring.periods))
    return (
        f"Maturity is counted from {monitoring.seen_until}, {origin}: with a window of {window}, "
        f"the outcomes of {young} dated after {last} are not used."
    )


def acceptance_rule(model: StoredModel | ScoreColumn) -> str | None:
    if isinstance(model, ScoreColumn):
        if model.score.cutoff is None:
            return None
        cutoff = formats.amount(model.score.cutoff)
        rules = {"safer": f"from {cutoff} points up", "riskier": f"up to {cutoff} points"}
        return rules.get(model.score.higher or "", f"below a probability of {formats.percent(model.score.cutoff)}")
    if model.scorecard.cutoff is not None:
        return f"from {formats.amount(model.scorecard.cutoff)} points up"
    return f"below the model's threshold, a probability of {formats.percent(model.flagged_from)}"


def acceptance_sentence(monitoring: Monitoring, words: Vocabulary) -> str | None:
    """Of the latest full period, or of as many of the latest as it takes to have a few dozen cases."""
    if monitoring.latest_full.is_accepts:
        return f"These are accepted {words.cases} alone, so they do not show what share is accepted."
    if monitoring.verdict.moves.broken_now:
        return "No share of acceptance is given, as the latest scores come from a feed that looks broken."
    periods: list[PeriodResult] = []
    for period in monitoring.periods[: monitoring.periods.index(monitoring.latest_full) + 1][::-1]:
        if period.census.accepted is not None and sum(one.rows for one in periods) < FEWEST_TO_TELL:
            periods.insert(0, period)
    cases = sum(period.rows for period in periods)
    if cases < FEWEST_TO_TELL:
        return None
    share = formats.percent(sum((period.census.accepted or 0) * period.rows for period in periods) / cases)
    when = formats.capital(span([period.name for period in periods], monitoring))
    return f"{when}, {share} of {words.cases_of(cases)} would be accepted."


def pooled_sentences(monitoring: Monitoring, words: Vocabulary) -> Iterator[str]:
    verdict = monitoring.verdict
    assert verdict.pooled
    test = verdict.pooled.test
    opening = f"{formats.capital(span(test.periods, monitoring))}, {words.cases_of(test.rows)} can be tested."
    yield f"{opening} {formats.capital(_rates_clause(test, monitoring))}."
    if test.can_rank:
        is_compared = verdict.ranking is not None and not monitoring.standard_periods
        yield f"{formats.capital(auc_clause(test, is_compared=is_compared))}."
    if slope := verdict.slope:
        estimate, low, high = map(formats.fixed, (slope.estimate, slope.low, slope.high))
        yield (
            f"The calibration slope is {estimate} (95% CI {low} to {high}): below 1 the probabilities are too spread "
            "out, and above 1 too alike."
        )


def move_sentences(monitoring: Monitoring, words: Vocabulary, factor: float) -> Iterator[str]:
    """`factor` turns log-odds into points."""
    newest = monitoring.latest_full
    if not newest.moves or newest.is_baseline or newest.rows < SMALLEST_LEVEL:
        return
    total = sum(newest.moves.values())
    since = baseline_name(monitoring) + (", after the same cutoff" if newest.is_accepts else "")
    if newest.drift[0].light == "grey":
        yield f"With {words.cases_of(newest.rows)} in {newest.name}, these moves may be chance."
    if abs(total) < _NOTABLE_MOVE:
        yield f"In {newest.name} the average score is about where it was in {since}."
    else:
        yield (
            f"In {newest.name} the average score is {formats.fixed(abs(factor * total), 1)} points "
            f"{'riskier' if total > 0 else 'safer'} than in {since}."
        )
    largest = sorted(newest.moves.items(), key=lambda move: -abs(move[1]))[:4]
    for sign, direction in sorted([(1, "riskier"), (-1, "safer")], key=lambda side: -side[0] * total):
        if named := [
            f"{words.term_label(term)} ({formats.fixed(abs(factor * move), 1)} points)"
            for term, move in largest
            if sign * move >= _NOTABLE_MOVE
        ]:
            yield f"It is made {direction} by {formats.listed(named)}."


def migration_sentence(found: PeriodMigration, words: Vocabulary) -> str:
    safer, same, riskier = map(formats.percent, found.migration.shares)
    return (
        f"Of the {words.cases_of(found.migration.counts.sum())} in both {found.start} and {found.end}, {same} kept"
        f" their grade, {riskier} moved to a riskier one and {safer} to a safer. Another {formats.count(found.left)}"
        f" left, and {formats.count(found.joined)} joined."
    )


def latest(monitoring: Monitoring, words: Vocabulary) -> Iterator[str]:
    """The newest period, and the newest that has outcomes."""
    newest = monitoring.periods[-1]
    tested = next((period for period in reversed(monitoring.periods) if period.test), newest)
    for period in [newest] if tested is newest else [newest, tested]:
        yield period_sentence(period, monitoring, words)


def period_sentence(period: PeriodResult, monitoring: Monitoring, words: Vocabulary) -> str:
    census = period.census
    sentences = [f"{formats.capital(period.name)} has {words.cases_of(period.rows)}."]
    if census.unscored:
        sentences.append(f"Another {formats.count(census.unscored)} have no score.")
    if period.is_too_small_to_show:
        sentences.append("It has too few to show its outcomes.")
    elif test := period.test:
        among = f"among the {formats.count(test.rows)} that can be tested, " if test.rows < period.rows else ""
        ranking = "there are too few outcomes to judge the ranking"
        if test.can_rank:
            ranking = auc_clause(test, is_compared=period.ranking is not None)
        sentences += [f"{formats.capital(clause)}." for clause in (among + _rates_clause(test, monitoring), ranking)]
    else:
        sentences.append("No case can be back-tested yet, so only drift is measured.")
    if period.doubt == "partly_known":
        sentences.append(
            f"Another {formats.count(census.blank_outcomes)} have no outcome, which may skew these figures."
        )
    by_size = sorted(period.drift, key=lambda drift: -drift.psi)
    moved = formats.listed([drift_label(drift, words) for drift in by_size if drift.light in LIT], 8)
    if not period.is_baseline:
        sentences.append(f"There is drift in {moved}." if moved else "There is no clear drift.")
    elif len(monitoring.periods) > 1:
        sentences.append("It is the baseline.")
    return " ".join(sentences)


def period_remark(period: PeriodResult, monitoring: Monitoring) -> str:
    """Which way its lights point, or why they are grey."""
    level = period.level
    score = period.drift[0]
    is_baseline = period.is_baseline or period.name in monitoring.standard_periods
    remarks = [
        _DOUBTS[period.doubt] if period.doubt else None,
        _LEVELS.get(level.direction) if level else None,
        "in season" if level and level.is_seasonal else None,
        _MIXES.get(score.direction) if score.light in LIT and not period.doubt else None,
        "accepts alone" if period.is_accepts else None,
        "baseline" if is_baseline and len(monitoring.periods) > 1 else None,
    ]
    return "; ".join(filter(None, remarks))


def verdict_remark(monitoring: Monitoring) -> str:
    verdict = monitoring.verdict
    score = verdict.moves.now[0].drift if verdict.moves.now else None
    remarks = [
        _DOUBTS["broken_feed"] if verdict.moves.broken_now else None,
        _LEVELS.get(verdict.level.deciding.direction) if verdict.level else None,
        ("too spread out" if verdict.slope.estimate < 1 else "too alike")
        if verdict.slope and verdict.slope_light in LIT
        else None,
        _MIXES.get(score.direction) if score and score.light in LIT and not verdict.moves.broken_now else None,
        "no weights" if "unweighted" in verdict.doubts else None,
        _DOUBTS["familiar"] if "familiar" in verdict.doubts else None,
        "no window" if "no_window" in verdict.doubts else None,
    ]
    return "; ".join(filter(None, remarks))


def rates_sentence(test: BackTest, monitoring: Monitoring, words: Vocabulary) -> str:
    predicted, observed = formats.percent_pair(test.predicted, test.observed.estimate)
    when = formats.capital(span(test.periods, monitoring))
    if monitoring.standard.higher:
        return (
            f"{when} the rate of {words.outcome} was {observed}, against {predicted} at the same points in"
            f" {standard_name(monitoring)}."
        )
    return f"{when} it predicted {words.outcome} in {predicted} of {words.cases}, against {observed} observed."


def stray_clause(move: Move, monitoring: Monitoring, words: Vocabulary) -> str:
    assert move.strays
    low, high = map(formats.amount, (move.strays.low, move.strays.high))
    return (
        f"{drift_label(move.drift, words)} is far outside its range in {baseline_name(monitoring)}, {low} to {high},"
        f" for {formats.percent(move.strays.share)} of the {words.cases}"
    )


def auc_clause(test: BackTest, *, is_compared: bool) -> str:
    estimate, low, high = map(formats.gini_of, (test.auc.estimate, test.auc.low, test.auc.high))
    against = f", where {formats.gini_of(test.expected.auc)} is expected" if is_compared and test.expected else ""
    return f"the Gini is {estimate} (95% CI {low} to {high}){against}"


def _rates_clause(test: BackTest, monitoring: Monitoring) -> str:
    if math.isnan(test.predicted) or (monitoring.standard.higher and test.periods[0] in monitoring.standard_periods):
        return f"the event rate is {formats.percent(test.observed.estimate)}"
    predicted, observed = formats.percent_pair(test.predicted, test.observed.estimate)
    if monitoring.standard.higher:
        return f"the event rate is {observed}, against {predicted} at the same points in {standard_name(monitoring)}"
    return f"the model predicted an event rate of {predicted}, and {observed} was observed"
