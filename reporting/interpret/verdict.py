"""The one sentence that a report opens with."""

from reporting.assess.analysis import Analysis
from reporting.assess.scores.calibration import POOR_GAP
from reporting.assess.scores.performance import Performance
from reporting.core.notice import Code
from reporting.interpret import formats
from reporting.interpret.vocabulary import Vocabulary
from reporting.results.monitor_report import EVENTS_TO_JUDGE_AUC

# Each holds below its Gini.
_HOW_WELL = {0.2: "weakly", 0.4: "modestly", 0.6: "fairly well", 0.95: "well", 2.0: "almost perfectly"}
_DOUBTS: dict[Code, str] = {
    "sampling_weight": "The model's rates cannot be trusted, since “{columns}” looks like a sampling weight.",
    "too_good": "The model may be too good to be true: check that {columns} is known before the outcome is.",
    "too_good_pair": "The model may be too good to be true: check that {columns} are known before the outcome is.",
}
_TESTED_ON = {
    "validation": "in validation",
    "holdout": "in the holdout",
    "cross_validated": "in cross-validation",
    "assessment": "on these {cases}",
    "development": "on the {cases} that it was fitted to",
}


def tested_on(sample: str, words: Vocabulary) -> str:
    return _TESTED_ON[sample].format(cases=words.cases)


def verdict(analysis: Analysis, words: Vocabulary) -> str:
    result = analysis.performance[analysis.headline]
    figure = f"Gini {formats.gini(result.gini)} {tested_on(analysis.sample_name(analysis.headline), words)}"
    model = "supplied model" if analysis.is_supplied else "model"
    if analysis.may_be_seen:
        figure += ", without repeating the search"
    if doubt := _doubt(analysis, words):
        return doubt
    if _has_too_many_terms(analysis):
        return "The model cannot be trusted as it stands, since it has more coefficients than events to fit them."
    if result.auc.high < 0.5:
        return f"The {model} ranks {words.cases} worse than chance ({figure})."
    if not analysis.has_signal:
        return f"There is no clear evidence that the {model} ranks {words.cases} better than chance ({figure})."
    if _is_too_rough(result):
        return (
            f"The {model} ranks {words.cases} better than chance, but too few were tested to say how well ({figure})."
        )
    how_well = next(text for limit, text in _HOW_WELL.items() if result.gini < limit)
    ranking = f"The {model} ranks {words.cases} {how_well} ({figure})"
    if result.calibration.is_poor:
        return f"{ranking}, but {_miss(analysis, words)}."
    return f"{ranking}, and its probabilities are about right." if _is_about_right(analysis) else f"{ranking}."


def plain_verdict(analysis: Analysis, words: Vocabulary) -> str:
    result = analysis.performance[analysis.headline]
    if doubt := _doubt(analysis, words):
        return doubt
    if _has_too_many_terms(analysis):
        return f"The model cannot be trusted as it stands, since it weighs too many factors for so few {words.cases}."
    if result.auc.high < 0.5:
        return f"The model runs backwards: the {words.cases} that it calls safer are the riskier ones."
    if not analysis.has_signal:
        return f"These data do not show that the model can sort {words.cases} by their risk of {words.outcome}."
    if _is_too_rough(result):
        return f"The model sorts {words.cases} better than chance, but too few were tested to say how well."
    how_well = next(text for limit, text in _HOW_WELL.items() if result.gini < limit)
    ranking = f"The model sorts {words.cases} {how_well} by their risk of {words.outcome}"
    if result.calibration.is_poor:
        return f"{ranking}, but {_miss(analysis, words, 'estimated rates')}."
    return f"{ranking}, and its estimated rates are about right." if _is_about_right(analysis) else f"{ranking}."


def _doubt(analysis: Analysis, words: Vocabulary) -> str | None:
    """What would make any praise of the model misleading."""
    if leaks := words.labels([name for name, found in analysis.diagnostics.items() if found.giveaway.is_copy]):
        return f"The model cannot be trusted as it stands, since {leaks} may give the outcome away."
    noted = {
        notice.code: words.labels([notice.subject, *notice.values])
        for notice in analysis.notices[::-1]
        if notice.code in _DOUBTS
    }
    if code := next((code for code in _DOUBTS if code in noted), None):
        return _DOUBTS[code].format(columns=noted[code], cases=words.cases)
    if analysis.has_failed_fold:
        return f"The model could not be tested, since it could not be fitted again to part of the {words.cases}."
    return None


def _has_too_many_terms(analysis: Analysis) -> bool:
    return not analysis.is_supplied and analysis.study.development.rarer_count < analysis.fit.parameters - 1


def _is_about_right(analysis: Analysis) -> bool:
    is_missed_lately = analysis.trend and analysis.trend.missed
    return analysis.performance[analysis.headline].calibration.is_close and not is_missed_lately


def may_be_young(analysis: Analysis, sample: str) -> bool:
    """Whether too few events in a sample could be for want of time. A random part is as old as the rest."""
    result = analysis.performance[sample]
    is_apart = sample == "validation" or analysis.is_supplied
    return is_apart and not analysis.settings.window and result.mean_probability > (1 + POOR_GAP) * result.event_rate


def _is_too_rough(result: Performance) -> bool:
    return min(result.events, result.rows - result.events) < EVENTS_TO_JUDGE_AUC


def _miss(analysis: Analysis, words: Vocabulary, what: str = "probabilities") -> str:
    """Where the whole level is off, that says more than that some bands are."""
    result = analysis.performance[analysis.headline]
    rate = result.event_rate
    if abs(result.mean_probability - rate) < POOR_GAP * min(rate, 1 - rate):
        return f"its {what} are off"
    predicted, observed = formats.percent_pair(result.mean_probability, rate)
    if may_be_young(analysis, analysis.headline):
        return (
            f"it predicts {predicted}, and only {observed} had the event. Either it overstates risk, or those"
            f" {words.cases} are too young to show it"
        )
    verb = "understates" if result.mean_probability < rate else "overstates"
    return f"it {verb} risk: it predicts {predicted}, and {observed} had the event"
