"""The sentences and methods of a monitoring report."""

import math
from collections.abc import Iterator

from reporting.assess.scores.backtest import BackTest
from reporting.assess.scores.calendar import last_mature_day
from reporting.assess.scores.grading import PeriodMigration
from reporting.assess.scores.monitoring import Monitoring
from reporting.assess.scores.periods import PeriodResult, Pooled
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.interpret import formats
from reporting.interpret.drift import drift_label, score_band
from reporting.interpret.vocabulary import Vocabulary
from reporting.model.column import ScoreColumn
from reporting.model.stored import StoredModel
from reporting.results.base import LIT

_SMALL_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NOTABLE_MOVE = 0.02  # In mean log-odds.


def monitor_title(model: StoredModel | ScoreColumn) -> str:
    return f"Monitoring: {model.score.column if isinstance(model, ScoreColumn) else model.title}"


def span(names: list[str], monitoring: Monitoring) -> str:
    """Such as `over eight quarters`, to open a clause."""
    period = monitoring.monitor.period
    if len(names) == 1:
        return f"in {names[0]}" if period or len(monitoring.periods) > 1 else "in these data"
    number = _SMALL_NUMBERS[len(names) - 2] if len(names) - 2 < len(_SMALL_NUMBERS) else str(len(names))
    return f"over the {number} {period.every if period else 'file'}s to {names[-1]}"


def baseline_name(monitoring: Monitoring) -> str:
    sample = monitoring.baseline.auc_sample
    if not monitoring.has_own_baseline:
        return "development"
    return "the baseline" if monitoring.monitor.baseline else sample


def tested_in(monitoring: Monitoring) -> str:
    """Where the baseline's AUC comes from."""
    if monitoring.has_own_baseline:
        return baseline_name(monitoring)
    return formats.sample_noun(monitoring.baseline.auc_sample)


def scope(
    monitoring: Monitoring, words: Vocabulary, model: StoredModel | ScoreColumn, files: list[str]
) -> Iterator[str]:
    periods = monitoring.periods
    baseline = monitoring.baseline
    cases = f"{words.cases_of(sum(period.rows for period in periods))} from {formats.listed(files, 3)}"
    if len(periods) > 1 or monitoring.monitor.period:
        cases += f", from {periods[0].name} to {periods[-1].name}" if len(periods) > 1 else f", in {periods[0].name}"
    if isinstance(model, ScoreColumn):
        kind = f"points, higher being {model.score.higher}" if model.score.higher else "probabilities"
        yield f"“{model.score.column}” holds {kind}, for {cases}."
    else:
        origin = "approved" if model.origin == "fitted" else model.origin
        yield f"The {origin} model “{model.title}” was applied, without refitting, to {cases}."
    figures = words.cases_of(baseline.rows)
    if baseline.events:
        figures += f", with an event rate of {formats.percent(baseline.event_rate)}"
    if baseline.auc is not None:
        figures += (
            f" and an AUC of {formats.auc(baseline.auc) if monitoring.has_own_baseline else baseline_auc(monitoring)}"
        )
    yield f"They are compared with {baseline_name(monitoring)}: {figures}."
    yield from conditions(monitoring, words)


def conditions(monitoring: Monitoring, words: Vocabulary) -> Iterator[str]:
    if monitoring.scope:
        yield f"Only the model's own scope is taken: {' and '.join(monitoring.scope)}."
    if monitoring.weights:
        yield f"The {words.cases} are weighted by “{monitoring.weights}”."
    elif monitoring.baseline.is_weighted:
        yield "Development was weighted, so the data here should be the whole population, or be weighted to it."
    yield from filter(None, [maturity(monitoring, words)])


def maturity(monitoring: Monitoring, words: Vocabulary) -> str | None:
    last = last_mature_day(monitoring.monitor, monitoring.seen_until)
    if last is None:
        return None
    origin = "the report's date" if monitoring.is_as_of_given else "the latest date in the data"
    young = words.cases_of(sum(period.too_young for period in monitoring.periods))
    return (
        f"Maturity is counted from {monitoring.seen_until}, {origin}: with a window of {monitoring.monitor.window}, "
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


def pooled_sentences(pooled: Pooled, monitoring: Monitoring, words: Vocabulary) -> Iterator[str]:
    test = pooled.test
    opening = f"{formats.capital(span(pooled.periods, monitoring))}, {words.cases_of(test.rows)} can be tested."
    yield f"{opening} {formats.capital(rates_clause(test))}."
    if test.can_rank:
        yield f"{formats.capital(auc_clause(test, monitoring))}."
    if slope := pooled.slope:
        estimate, low, high = map(formats.fixed, (slope.estimate, slope.low, slope.high))
        yield (
            f"The calibration slope is {estimate} (95% CI {low} to {high}): below 1 the probabilities are too spread "
            "out, and above 1 too alike."
        )


def move_sentences(monitoring: Monitoring, words: Vocabulary, factor: float) -> Iterator[str]:
    """`factor` turns log-odds into points."""
    newest = monitoring.periods[-1]
    if not newest.moves or newest.is_baseline or newest.rows < SMALLEST_LEVEL:
        return
    total = sum(newest.moves.values())
    since = baseline_name(monitoring)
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
    sentences = [f"{period.name} has {words.cases_of(period.rows)}."]
    if period.unscored:
        sentences.append(f"Another {formats.count(period.unscored)} cannot be scored, for blanks.")
    if period.is_too_small_to_show:
        sentences.append("It has too few to show its outcomes.")
    elif test := period.test:
        among = f"among the {formats.count(test.rows)} that can be tested, " if test.rows < period.rows else ""
        ranking = auc_clause(test, monitoring) if test.can_rank else "there are too few outcomes to judge the AUC"
        sentences += [f"{formats.capital(clause)}." for clause in (among + rates_clause(test), ranking)]
    else:
        sentences.append("No case can be back-tested yet, so only drift is measured.")
    if period.is_partly_known:
        sentences.append(
            f"Another {formats.count(period.blank_outcomes)} have no outcome, which may skew these figures."
        )
    if period.name in monitoring.immature:
        sentences.append("Its outcomes may not have had time to show, which would flatter these figures.")
    by_size = sorted(period.drift, key=lambda drift: -drift.psi)
    moved = formats.listed([drift_label(drift, words) for drift in by_size if drift.light in LIT], 8)
    if period.is_baseline:
        sentences.append("It is the baseline.")
    else:
        sentences.append(f"There is drift in {moved}." if moved else "There is no clear drift.")
    return " ".join(sentences)


def rates_clause(test: BackTest) -> str:
    if math.isnan(test.predicted):
        return f"the event rate is {formats.percent(test.observed.estimate)}"
    predicted, observed = formats.percent_pair(test.predicted, test.observed.estimate)
    return f"the model predicted an event rate of {predicted}, and {observed} was observed"


def auc_clause(test: BackTest, monitoring: Monitoring) -> str:
    estimate, low, high = map(formats.auc, (test.auc.estimate, test.auc.low, test.auc.high))
    against = "" if test.auc_light == "none" else f", against {baseline_auc(monitoring)}"
    return f"the AUC is {estimate} (95% CI {low} to {high}){against}"


def baseline_auc(monitoring: Monitoring) -> str:
    return f"{formats.auc(monitoring.baseline.auc)} in {tested_in(monitoring)}"


def grade_name(name: str | int, monitoring: Monitoring) -> str:
    return name if isinstance(name, str) else score_band(name, monitoring.baseline)


def monitor_methods(monitoring: Monitoring) -> dict[str, str]:
    monitor = monitoring.monitor
    limits = monitor.limits
    since = baseline_name(monitoring)
    scoring = "Derived columns, caps, blanks and levels were replayed from the stored model."
    if monitor.score:
        scoring = "The score was read from its column. Cases with no score count only towards the predictors' drift."
    grades = f"the values of “{monitor.grade}”" if monitor.grade else f"the bands of the score in {since}"
    if monitoring.has_master_scale and not monitor.grade:
        grades = "those of the master scale"
    psi, auc, slope, jeffreys = (
        f"{amber:g} and {red:g}" for amber, red in (limits.psi, limits.auc_drop, limits.slope, limits.jeffreys)
    )
    calibration = (
        f" For the gap between observed and predicted events they start at {limits.calibration[0]:.0%} and "
        f"{limits.calibration[1]:.0%}, and for the calibration slope at {slope} away from 1."
    )
    jeffreys_test = (
        " The Jeffreys test is one-sided: a small p-value means that the model understates the risk. Amber and red "
        f"start where p times the number of grades is under {jeffreys}, if events also exceed the prediction by both "
        f"{limits.calibration[0] / 2:.0%} and more than the model's own error in that grade could explain."
    )
    has_probabilities = not monitoring.baseline.higher
    return {
        "Scoring": scoring,
        "Verdict": (
            "It rests on all the back-tested periods together, and on the latest full one. To say that the model "
            "works, there must be enough outcomes to rule out a fall or a gap as large as the red limit."
        ),
        "Drift": (
            f"PSI compares each period with {since}, over levels or about ten bands of equal size. "
            "Blanks and new levels have bands of their own."
            + (f" Every test allows for the clusters of “{monitoring.cluster}”." if monitoring.cluster else "")
        ),
        "Lights": (
            f"Amber and red start at {psi} for PSI, and at {auc} for a fall in AUC.{calibration * has_probabilities} "
            "A light is grey where a limit is passed but chance could explain it, at the 1% level, and "
            "in a period with many more blank outcomes than the others. "
            "AUC has DeLong's 95% interval and needs 10 events to be judged."
        ),
        "Grades": f"Grades are {grades}.{jeffreys_test * has_probabilities}",
    }
