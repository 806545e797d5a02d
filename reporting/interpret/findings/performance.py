"""Findings about how well the model predicts."""

import math
from collections.abc import Iterator

from reporting.assess.analysis import Analysis
from reporting.assess.scores.calibration import POOR_GAP
from reporting.assess.scores.drift import FALSE_ALARM_RATE
from reporting.config.schema import Limits
from reporting.interpret import formats
from reporting.interpret.drift import movement
from reporting.interpret.findings.finding import Finding, check
from reporting.interpret.verdict import may_be_young
from reporting.interpret.vocabulary import Vocabulary
from reporting.results.base import LIT

_NOTABLE_FALL = 0.03  # In AUC, which is 6 points of Gini.
_GRAVE_FALL = 0.15  # About half of a good model's lead over chance.


_SAY_WITHIN = (
    "Under outcome, add “within: 12 months”, with the time that it takes to show; or “within: 0 days” if all are"
    " complete."
)


@check
def no_signal(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    if analysis.has_signal:
        return
    auc = analysis.performance[analysis.headline].auc
    seen = (
        f"The AUC of {formats.auc(auc.estimate)} in {formats.sample_phrase(analysis.sample_name(analysis.headline))}"
        " cannot be told from 0.5, which is chance."
    )
    if analysis.has_failed_fold:
        seen = "The fit failed in a fold of cross-validation, so the model's ranking is untested."
    elif analysis.is_untested:
        seen = f"There are too few {words.cases} to test whether the model ranks better than chance."
    elif auc.high < 0.5:
        seen = (
            f"The AUC of {formats.auc(auc.estimate)} in"
            f" {formats.sample_phrase(analysis.sample_name(analysis.headline))} is worse than chance."
        )
    action = "Do not use the scores. Find better predictors, or more cases with the event."
    if analysis.has_failed_fold:
        action = "Cap extreme values and remove near-copies, or test it with a holdout under validation."
    if analysis.is_supplied and auc.high < 0.5:
        action = "Check which outcome the coefficients are for. If it is the other one, reverse every sign."
    yield Finding(
        "no_signal",
        "warning",
        seen,
        "The scores may be noise, and among many odds ratios a few will look clear by luck.",
        action,
        size=1000,
    )


@check
def missed_lately(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    if analysis.trend and (latest := analysis.trend.missed):
        predicted, observed = formats.percent_pair(latest.predicted, latest.observed.estimate)
        is_understated = latest.observed.estimate > latest.predicted
        if not is_understated and not analysis.settings.window:
            yield Finding(
                "poor_calibration",
                "warning",
                f"In {latest.periods[0]}, the latest period, the event rate is only {observed}, where the model gives"
                f" {predicted}.",
                f"Those {words.cases} may be too young to show it. If so, they have also pulled the whole model down.",
                _SAY_WITHIN,
                subject="overstates",
                plain=f"The latest {words.cases} may be too young to show their outcomes.",
            )
            return
        yield Finding(
            "poor_calibration",
            "warning",
            f"In {latest.periods[0]}, the latest period, the model {'understates' if is_understated else 'overstates'}"
            f" risk: it gives {predicted} where the event rate is {observed}.",
            "Its level may be wrong for the next period too.",
            f"Find out what changed, and consider recalibrating on recent {words.cases}.",
            subject="understates" if is_understated else "overstates",
        )


@check
def poor_calibration(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    for name, result in analysis.performance.items():
        is_told_already = name == "cross_validated" and analysis.performance["development"].calibration.is_poor
        if result.calibration.is_poor and not is_told_already:
            worst = result.calibration.worst_group
            predicted, observed = formats.percent_pair(worst.predicted, worst.observed.estimate)
            yield Finding(
                "poor_calibration",
                "warning",
                f"In {formats.sample_phrase(analysis.sample_name(name))} the probabilities are off. In the worst band"
                f" of the score, the model gives {predicted} where the event rate is {observed}.",
                "The ranking may still serve, but prices, provisions or cutoffs built on the probabilities would be"
                " wrong.",
                _calibration_advice(analysis, name),
                size=result.calibration.gap / POOR_GAP,
                subject=name,
            )


def _calibration_advice(analysis: Analysis, sample: str) -> str:
    if may_be_young(analysis, sample):
        return _SAY_WITHIN
    if analysis.is_supplied:
        return "Check the intercept against its source. If it is right, recalibrate."
    return {
        "development": "Look for a missed curve or interaction.",
        "validation": "Find out what changed between the samples, and refit on recent data.",
    }.get(sample, "Use fewer terms, or look for a missed curve or interaction.")


@check
def performance_drop(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    development = analysis.performance["development"]
    for name, fall in analysis.falls.items():
        result = analysis.performance[name]
        is_folds = name == "cross_validated"
        if is_folds and not analysis.has_signal:
            continue
        if fall.size >= _NOTABLE_FALL and fall.p_value < FALSE_ALARM_RATE:
            yield Finding(
                "performance_drop",
                "critical" if fall.size >= _GRAVE_FALL and not is_folds else "warning",
                f"AUC falls from {formats.auc(development.auc.estimate)} in {analysis.sample_name('development')} to "
                f"{formats.auc(result.auc.estimate)} in {formats.sample_phrase(name)}, which is more than noise.",
                "The development figure overstates how well the model will rank new cases.",
                "Use fewer terms, or find out what changed between the samples."
                if name == "validation"
                else "Use fewer terms.",
                size=fall.size / _NOTABLE_FALL,
                subject=name,
            )
        if math.isnan(result.auc.estimate):
            yield Finding(
                "untestable_sample",
                "warning",
                f"The {name} sample has {formats.counted(result.events, 'events')} in {words.cases_of(result.rows)}, so"
                " it has no AUC.",
                "It cannot show whether the model ranks new cases well.",
                "Use a larger sample, or one whose outcomes have had time to show.",
            )


@check
def population_shift(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    for name, drifts in analysis.stability.items():
        moved = sorted((drift for drift in drifts if drift.light in LIT), key=lambda drift: -drift.psi)
        if moved:
            sentences = [f"{formats.capital(movement(drift, words, analysis.baseline))}." for drift in moved[:3]]
            yield Finding(
                "drift",
                "warning",
                f"The {name} sample differs from development. {' '.join(sentences)}",
                "The model is being tested on a different population from the one that it was fitted to.",
                "Check that the columns are defined in the same way in both samples.",
                size=min(moved[0].psi / Limits().psi[0], 3),
                subject=name,
            )
