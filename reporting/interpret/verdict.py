"""The one sentence that a report opens with."""

from reporting.assess.analysis import Analysis
from reporting.interpret import formats
from reporting.interpret.vocabulary import Vocabulary

# Each holds below its Gini.
_HOW_WELL = {0.2: "weakly", 0.4: "modestly", 0.6: "fairly well", 0.95: "well", 2.0: "almost perfectly"}
_TESTED_ON = {
    "validation": "in the validation sample",
    "holdout": "in the holdout",
    "cross_validated": "in cross-validation",
    "development": "on the {cases} that it was fitted to",
}


def tested_on(sample: str, words: Vocabulary) -> str:
    return _TESTED_ON[sample].format(cases=words.cases)


def verdict(analysis: Analysis, words: Vocabulary) -> str:
    result = analysis.performance[analysis.headline]
    figure = (
        f"Gini {formats.fixed(min(result.gini, 0.99) if result.gini < 1 else 1)} {tested_on(analysis.headline, words)}"
    )
    if analysis.may_be_seen:
        figure += ", without repeating the search"
    if leaks := words.labels([name for name, found in analysis.diagnostics.items() if found.giveaway.is_copy]):
        return f"The model cannot be trusted as it stands, since {leaks} may give the outcome away."
    if not analysis.has_signal:
        return f"There is no clear evidence that the model ranks {words.cases} better than chance ({figure})."
    how_well = next(text for limit, text in _HOW_WELL.items() if result.gini < limit)
    ranking = f"The model ranks {words.cases} {how_well} ({figure})"
    if result.calibration.is_poor:
        return f"{ranking}, but its probabilities are off."
    return f"{ranking}, and its probabilities are about right." if result.calibration.is_close else f"{ranking}."
