"""Page one: what was modelled, on what data, what drives it, and how good the model is."""

import math

from reporting.assess.analysis import Analysis
from reporting.assess.checks.challengers import Challenge
from reporting.assess.effects.scenarios import Scenario
from reporting.assess.effects.terms import TermTest
from reporting.assess.scores.performance import Performance
from reporting.config.schema import Scorecard
from reporting.interpret import formats
from reporting.interpret.decisions import cutoff_sentence
from reporting.interpret.vocabulary import Vocabulary

_ACCOUNT = {
    "read": "Read",
    "where": "Left out by the filter (where)",
    "where_blank": "Left out: the filter (where) is blank",
    "scope": "Left out: outside the model's scope",
    "scope_blank": "Left out: the model's scope is blank",
    "odd_date": "Left out: a date that stands for unknown",
    "no_cases": "Left out: a weight or count of zero",
    "blank_outcome": "Left out: blank outcome",
    "blank_predictor": "Left out: blank predictor (missing: drop)",
    "blank_date": "Left out: blank date",
    "after_validation": "Left out: dated after the validation period",
    "after_as_of": "Left out: dated after the report's date",
    "development": "Development",
    "assessment": "Assessment",
    "recalibration": "Recalibration",
    "partly_known": "Left out: in a period whose outcomes look incomplete",
    "too_young": "Left out: too young for an outcome (window)",
    "blank_score": "Left out: no score",
    "holdout": "Holdout",
    "split": "Development and holdout, split case by case",
    "validation": "Validation",
    "monitored": "Monitored",
}


def account_label(reason: str, *, is_separate: bool) -> str:
    return f"Separate data. {_ACCOUNT[reason]}" if is_separate else _ACCOUNT[reason]


def default_title(words: Vocabulary) -> str:
    return f"The odds of {words.outcome}"


def scope(analysis: Analysis, words: Vocabulary) -> str:
    study = analysis.study
    validation = analysis.settings.validation
    sample = study.development
    dataset = study.dataset
    names = list(analysis.fit.encoding.by_name)
    predictors = words.labels(names) if len(names) <= 6 else f"{len(names)} predictors"
    origin = (
        "Its coefficients were supplied, not fitted, and are assessed on"
        if analysis.is_supplied
        else "It was fitted to"
    )
    sentences = [
        f"A logistic regression relates {words.outcome} to {predictors}.",
        (
            f"{origin} {words.cases_of(sample.case_count)} from {formats.listed(dataset.files, 3)}, of which"
            f" {formats.count(sample.event_count)} ({formats.percent(sample.event_count / sample.case_count)}) had the"
            " event."
        ),
    ]
    if study.rule.rest_are_others and len(study.rule.others) > 1:
        sentences.append(f"The non-events are {formats.listed([f'“{value}”' for value in study.rule.others])}.")
    if sample.weights is not None:
        sentences.append(f"With sampling weights, the event rate is {formats.percent(sample.event_rate)}.")
    if rate := analysis.settings.model.population_rate:
        sentences.append(f"Probabilities are corrected to a population rate of {formats.percent(rate)}.")
    if left_out := sum(dataset.left_out.values()):
        sentences.append(
            f"Of the {formats.count(dataset.rows_read)} rows read, {formats.count(left_out)}"
            f" {'was' if left_out == 1 else 'were'} left out."
        )
    tests = {
        "holdout": "held out at random",
        "validation": f"dated from {validation.start}" if validation.date else "from a separate source",
    }
    tested = [
        f"{words.cases_of(analysis.performance[name].rows)} {how}"
        for name, how in tests.items()
        if name in analysis.performance
    ]
    if tested:
        sentences.append(f"It was tested on {formats.listed(tested)}.")
    return " ".join(sentences)


def plain_scope(analysis: Analysis, words: Vocabulary) -> str:
    files = formats.listed(analysis.study.dataset.files, 3)
    development = analysis.study.development
    cases = words.cases_of(development.case_count)
    if analysis.ledger and analysis.ledger.purse.repeats != "none":
        cases = formats.counted(development.case_count, "rows")
    if analysis.is_supplied:
        return f"The model was supplied, and is checked here on {cases} from {files}."
    tested = {
        "validation": f"It was tested on {words.cases_of(analysis.performance[analysis.headline].rows)} kept apart.",
        "cross_validated": f"To test it, it was rebuilt without some of the {words.cases}, and tried on those.",
        "development": f"It was not tested on other {words.cases}.",
    }
    return f"The model was built on {cases} from {files}. {tested.get(analysis.headline, tested['validation'])}"


def no_drivers(analysis: Analysis, words: Vocabulary) -> str:
    """For when no single comparison stands out."""
    if names := words.labels(analysis.drivers):
        return f"The odds of {words.outcome} vary with {names}, though no single comparison is clear."
    text = f"No predictor clearly changes the odds of {words.outcome}"
    text += ", once their number is allowed for." if len(analysis.profiles) > 1 else "."
    if analysis.has_signal:
        text += " The model as a whole does rank better than chance."
    return text


def quality(analysis: Analysis, words: Vocabulary) -> list[str]:
    name = analysis.headline
    result = analysis.performance[name]
    auc = result.auc
    interval = (
        f"{formats.confidence(analysis.settings.model.confidence)} {formats.auc(auc.low)} to {formats.auc(auc.high)}"
    )
    spread = "" if math.isnan(auc.low) else f" ({interval})"
    ranking = (
        f"In {formats.sample_phrase(analysis.sample_name(name))} the AUC is {formats.auc(auc.estimate)}{spread}: of two"
        f" {words.cases}, one with the event and one without, the model ranks the first higher"
        f" {formats.percent(auc.estimate)} of the time, against 50% by chance."
    )
    if analysis.is_supplied:
        ranking += f" That flatters it if it was built on these same {words.cases}."
    elif name != "development":
        ranking += (
            f" On the {words.cases} that it was fitted to, it is"
            f" {formats.auc(analysis.performance['development'].auc.estimate)}."
        )
    elif analysis.is_untested:
        ranking += (
            f" These are the {words.cases} that it was fitted to, and it is untested, so expect less on new ones."
        )
    else:
        ranking += (
            f" These are the {words.cases} that it was fitted to, but they are too many for that to flatter it much."
        )
    if analysis.may_be_seen:
        ranking += (
            f" The search that chose the predictors was not repeated here, so if it saw these {words.cases}, even the"
            " first figure is optimistic."
        )
    has_cutoff = analysis.settings.cutoff is not None
    return [ranking, cutoff_sentence(analysis, words) if has_cutoff else _flagging(result, words)]


def _flagging(result: Performance, words: Vocabulary) -> str:
    table = result.confusion
    threshold = formats.percent(result.confusion.threshold)
    if not table.flagged:
        return f"At a threshold of {threshold} the model flags no {words.cases} at all."
    accuracy, nobody = formats.percent_pair(table.accuracy, table.accuracy_flagging_nobody)
    return (
        f"At a threshold of {threshold} it flags {formats.percent(table.flagged)} of {words.cases}. That catches"
        f" {formats.percent(table.recall)} of the events (recall), and {formats.percent(table.precision)} of the flags"
        f" are right (precision). Accuracy is {accuracy}, against {nobody} for flagging nobody."
    )


def interaction_sentence(term: TermTest, analysis: Analysis, words: Vocabulary) -> str | None:
    if len(term.predictors) < 2:
        return None
    claim = "the odds ratio for {} depends on {}".format(*map(words.label, term.predictors))
    if math.isnan(term.p_value):
        return f"The data cannot test whether {claim}."
    evidence = "evidence" if term.p_value < 1 - analysis.settings.model.confidence else "no clear evidence"
    return f"There is {evidence} that {claim} (joint test, {formats.p_clause(term.p_value)})."


def challenger_sentence(challenge: Challenge, analysis: Analysis) -> str:
    own = analysis.performance[challenge.sample].auc.estimate
    verdict = {
        "better": "ranks cases better than",
        "worse": "ranks cases worse than",
        "unclear": "shows no clear difference in ranking from",
    }[challenge.verdict]
    sentence = (
        f"“{challenge.name}” {verdict} the main model in {formats.sample_phrase(challenge.sample)}: AUC"
        f" {formats.auc(challenge.auc.estimate)} against {formats.auc(own)} (DeLong's test,"
        f" {formats.p_clause(challenge.delong_p_value)})."
    )
    if test := challenge.likelihood_ratio:
        larger = "the challenger" if challenge.parameters > analysis.fit.parameters else "the main model"
        evidence = "evidence" if test.p_value < 1 - analysis.settings.model.confidence else "no clear evidence"
        sentence += (
            f" The models are nested, and there is {evidence} that the extra terms of {larger} improve the fit"
            f" ({formats.p_clause(test.p_value)})."
        )
    return sentence


def scenario_description(scenario: Scenario, words: Vocabulary) -> str:
    values = "; ".join(f"{words.label(name)}: {words.value(name, value)}" for name, value in scenario.values.items())
    if outside := words.labels(scenario.outside_range):
        return f"{values}. Outside the range of the data: {outside}"
    return values or "all references and medians"


def scorecard_sentence(card: Scorecard, analysis: Analysis, words: Vocabulary) -> str:
    points, odds, double = map(formats.amount, (card.points, card.odds, card.double))
    text = (
        f"Add the points for each predictor to the base. At {points} points there are {odds} {words.cases} without the "
        f"event for each one with it, and every {double} more points halve the odds of {words.outcome}."
    )
    if card.round:
        text += " Each term's points are rounded before they are added, so those odds hold only roughly."
    if analysis.fit.encoding.numbers:
        text += " Numbers that are not binned are shown at a few values only; scoring uses their exact values."
    return text
