"""The sentences, findings and methods of a recalibration."""

from collections.abc import Iterator

from scipy.special import logit

from reporting.assess.interval import Z_95
from reporting.assess.monitor.monitoring import Monitoring
from reporting.assess.monitor.moves import Move
from reporting.assess.monitor.readings import Reading
from reporting.assess.monitor.recalibration import Recalibration
from reporting.assess.scores.grading import Migration
from reporting.interpret import formats
from reporting.interpret.findings.finding import Finding
from reporting.interpret.monitor import advice
from reporting.interpret.monitor.names import feed_names, period_list
from reporting.interpret.trend import span_name
from reporting.interpret.vocabulary import Vocabulary
from reporting.model.points import PointsScale
from reporting.model.stored import StoredModel
from reporting.results.model_report import sample_name

_EVENTS_FOR_A_LEVEL = 100  # The level is then known to within about a tenth.


def recalibrated_title(old: StoredModel) -> str:
    return old.title if old.origin == "recalibrated" else f"{old.title}, recalibrated"


def broken_feed_refusal(broken: list[Move], monitoring: Monitoring) -> str:
    columns = feed_names(broken, monitoring)
    sign = (
        "amounts far outside their range" if broken[0].strays else f"a PSI of {formats.fixed(broken[0].drift.psi, 1)}"
    )
    return (
        f"the feed of {formats.listed([f'“{name}”' for name in columns])} looks broken in"
        f" {period_list(broken[0].periods, monitoring)}, with {sign}. A model"
        " that is recalibrated to it would be wrong once it is mended. Mend it, or leave those rows out with `where`."
        f" If the move is real, add `accept_drift: [{', '.join(columns)}]` under `recalibrate`."
    )


def doubtful_outcomes_refusal() -> str:
    return f"no period's outcomes can be relied on, as too many are blank. {advice.FOR_BLANK_OUTCOMES}"


def unweighted_refusal(monitoring: Monitoring) -> str:
    return (
        "the model was built on weighted rows, and these have no weights, so their level may not be the book's."
        f" {advice.for_weights(monitoring)}"
    )


def lowering_refusal(predicted: float, observed: float, monitoring: Monitoring) -> str:
    before, after = formats.percent_pair(predicted, observed)
    return (
        f"this would lower the average probability from {before} to {after}, but nothing says that the outcomes are"
        f" complete, and young cases may not have shown theirs. {advice.for_window(monitoring)}"
    )


def phrase(sample: str) -> str:
    return formats.sample_phrase(sample_name(sample, "recalibrated"))


def verdict(facts: Recalibration) -> str:
    before, after = formats.percent_pair(facts.before.mean_probability, facts.after.mean_probability)
    if before == after:
        return f"Recalibration leaves the average probability at {after}."
    verb = "raises" if facts.after.mean_probability > facts.before.mean_probability else "lowers"
    return f"Recalibration {verb} the average probability from {before} to {after}."


def grounds(facts: Recalibration, rate: float | None, words: Vocabulary) -> Iterator[str]:
    judged = facts.performance.get(facts.judged_on)
    if not rate and _is_needless(facts):
        yield "That is no more than chance could give, so consider keeping the old model."
    if rate:
        yield f"It was set to the target rate of {formats.percent(rate)}, and not fitted to outcomes."
    if judged is None:
        yield "No outcomes are known, so it cannot be tested here."
    elif facts.judged_on != "development":
        yield (
            f"In {phrase(facts.judged_on)}, which was kept back, the event rate is"
            f" {formats.percent(judged.event_rate)}."
        )
    elif rate:
        yield f"The event rate of these {words.cases} is {formats.percent(judged.event_rate)}."
    else:
        yield f"It now matches the event rate of these {words.cases}. None was kept back to test it."
    if facts.still_off:
        yield _still_off(facts.still_off)
    elif judged and judged.calibration.is_poor and not rate:
        yield "Its probabilities are still off in some bands of the score."
    elif judged and judged.calibration.is_close:
        yield "Its probabilities are about right across the bands of the score."
    if abs(facts.line.slope - 1) > Z_95 * facts.line.slope_error:
        yield f"It also {'widens' if facts.line.slope > 1 else 'narrows'} the gap between safe and risky {words.cases}."
    yield f"The {words.cases} rank in the same order as before."


def _is_needless(facts: Recalibration) -> bool:
    line = facts.line
    return line.slope == 1 and abs(line.intercept) < Z_95 * line.intercept_error and not facts.still_off


def _still_off(latest: Reading) -> str:
    predicted, observed = formats.percent_pair(latest.test.predicted, latest.test.observed.estimate)
    verb = "understates" if latest.direction > 0 else "overstates"
    return (
        f"In {span_name(latest.periods)} the new model {verb} risk: it gives {predicted}, and {observed} was observed."
    )


def moves(facts: Recalibration, old: StoredModel, new: StoredModel, words: Vocabulary) -> Iterator[str]:
    before, after = facts.before, facts.after
    change = after.mean_points - before.mean_points
    yield f"Scores {'rise' if change > 0 else 'fall'} by {formats.fixed(abs(change), 1)} points on average."
    if facts.migration:
        yield migration_sentence(facts.migration, words)
    was, now = formats.percent_pair(before.accepted, after.accepted)
    went = f"stays at {now}" if was == now else f"goes from {was} to {now}"
    matching = facts.line.intercept + facts.line.slope * logit(old.flagged_from)
    if new.scorecard.cutoff is None:
        yield f"The share accepted, below the threshold of {formats.percent(new.flagged_from)}, {went}."
        return
    cutoff = formats.amount(new.scorecard.cutoff)
    rule = "the same cutoff" if new.scorecard.cutoff == old.scorecard.cutoff else "a new cutoff"
    yield f"At {rule} of {cutoff} points, the share accepted {went}."
    if was != now:
        same = formats.fixed(float(PointsScale(new.scorecard).points(matching)), 1)
        yield f"A cutoff of {same} would accept about the same {words.cases} as before."


def migration_sentence(migration: Migration, words: Vocabulary) -> str:
    safer, same, riskier = map(formats.percent, migration.shares)
    return f"Of the {words.cases}, {same} keep their grade, {riskier} move to a riskier one and {safer} to a safer."


def scope(old: StoredModel, cases: int, files: list[str], words: Vocabulary) -> str:
    return f"The model “{old.title}” was recalibrated on {words.cases_of(cases)} from {formats.listed(files, 3)}."


def findings(facts: Recalibration, rate: float | None, monitoring: Monitoring, words: Vocabulary) -> Iterator[Finding]:
    line = facts.line
    judged = facts.performance.get(facts.judged_on)
    if judged and judged.calibration.is_poor:
        worst = judged.calibration.worst_group
        predicted, observed = formats.percent_pair(worst.predicted, worst.observed.estimate)
        action = "Try method: slope." if line.slope == 1 else "Refit the model."
        yield Finding(
            "poor_calibration",
            "info" if rate else "warning",
            f"In {phrase(facts.judged_on)} the new probabilities are off. In the worst band of the score, the model "
            f"gives {predicted} where the event rate is {observed}.",
            "Prices, provisions or cutoffs built on them would not match these outcomes.",
            "Nothing, if the target is meant to differ from them." if rate else action,
        )
    if rate:
        return
    if facts.still_off:
        is_understated = facts.still_off.direction > 0
        yield Finding(
            "poor_calibration",
            "warning",
            _still_off(facts.still_off),
            "One level cannot suit periods that differ, and the latest is the best guide to the next.",
            f"Keep to the {words.cases} from {facts.still_off.periods[0]} with where."
            if is_understated
            else "Lengthen the window if those outcomes have yet to show. Otherwise keep to them with where.",
            size=1e5,
            subject="understates" if is_understated else "overstates",
        )
    events = facts.samples["development"].rarer_count
    if events < _EVENTS_FOR_A_LEVEL:
        yield Finding(
            "few_events",
            "warning",
            f"The new level rests on only {formats.counted(events, 'events')}.",
            "It may be off by a fifth or more.",
            "Use more data, or set a rate.",
        )
    if _is_needless(facts):
        yield Finding(
            "no_change_needed",
            "info",
            "The change is no more than chance could give.",
            "The old model fits these outcomes about as well.",
            "Consider keeping it.",
        )
    elif not monitoring.monitor.window:
        yield Finding(
            "no_window",
            "warning",
            f"No window keeps young {words.cases} out, so the new level may still be too low.",
            "Any outcomes that have yet to show were counted as good ones.",
            advice.for_window(monitoring),
        )


def methods(facts: Recalibration, rate: float | None) -> dict[str, str]:
    how = "An intercept was fitted by maximum likelihood, with the old log-odds held as they were."
    if rate:
        how = "The intercept was moved until the mean probability equalled the target."
    elif facts.line.slope_error:
        how = "An intercept and a slope on the old log-odds were fitted by maximum likelihood."
    ratios = (
        "No odds ratio changes." if facts.line.slope == 1 else "Each odds ratio is raised to the power of the slope."
    )
    return {
        "Recalibration": f"{how} Intervals are Wald's, at 95%, and allow for any weights and clusters. {ratios}",
        "New model": (
            "The change is written into its coefficients. It keeps the old model's terms, scope, reasons and "
            "baseline for monitoring, and its scale, cutoff and grades unless the config gives new ones."
        ),
    }
