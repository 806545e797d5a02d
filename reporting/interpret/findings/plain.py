"""Findings for a reader who wants no statistical terms. Those about the file itself are plain already."""

from reporting.interpret import formats
from reporting.interpret.findings.finding import Finding
from reporting.interpret.vocabulary import Vocabulary

_PLAIN = {
    "adverse_impact": "One group, {subject}, is accepted much less often than the group that it is compared with.",
    "against_trend": "Risk does not follow {label} in the expected direction, so it plays no part.",
    "coefficient_changed": "These data contradict some of the weights in the supplied model.",
    "collinearity": "Some factors overlap so much that their separate parts are uncertain.",
    "dominant_predictor": "{Label} all but decides the outcome, which is rare in real data.",
    "drift": "The {cases} have shifted from those that the model is compared with{in_label}.",
    "effect_changed": "Some factors weigh differently in different periods.",
    "few_clusters": "The {cases} come from so few groups that the results are less certain than they look.",
    "few_events": "There are too few {cases} with the event to rely on the details.",
    "grade_understated": "The model understates the risk of some grades.",
    "leakage": "{Label} may give the outcome away. If so, the model will fail in use.",
    "no_signal": "The model may be no better than guessing. Do not use its scores.",
    "nonlinear": "Risk does not change steadily with {label}, as the model assumes.",
    "not_estimable": "Some comparisons cannot be made on these data.",
    "outliers": "A few extreme values of {label} sway its result.",
    "overdispersion": "The rows differ in ways that the model does not capture.",
    "performance_drop": "The model sorts {cases} by risk less well than it first appeared to.",
    "poor_calibration": "The model's estimates of risk do not match what happened.",
    "repeated_cases": "The same {cases} seem to stand in several rows.",
    "separation": "Some groups had only one outcome, so the size of their difference is uncertain.",
    "sign_flip": "{Label} points one way by itself, and the other way among {cases} that are otherwise alike.",
    "unexpected_sign": "Risk runs against what was expected for {label}.",
    "untestable_sample": "The {cases} kept back are too few to test the model.",
}
_PLAIN_ALREADY = ("understates", "overstates")  # The subjects of a monitor's findings on its level.


def plainly(finding: Finding, words: Vocabulary) -> str:
    if finding.plain:
        return finding.plain
    if finding.code not in _PLAIN or finding.subject in _PLAIN_ALREADY:
        return finding.seen
    label = words.label(finding.subject)
    return _PLAIN[finding.code].format(
        subject=finding.subject,
        label=label,
        Label=formats.capital(label),
        in_label=f", in {label}" if finding.subject in words.predictors else "",
        cases=words.cases,
    )
