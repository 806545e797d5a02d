"""How the predictors were chosen, and why each column is in or out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from reporting.assess.analysis import Analysis
from reporting.encode.bins import Bins
from reporting.encode.encoding import AnyEncoder, Encoding
from reporting.encode.levels import Levels
from reporting.interpret import formats
from reporting.interpret.vocabulary import Vocabulary
from reporting.select.verdicts import Reason, Verdict

if TYPE_CHECKING:
    from reporting.select.screening import Screened
    from reporting.select.selection import Selection
CONFIG_PREAMBLE = (
    "The model that the search chose. This config gives it again with no search, so copy it, edit it and schedule it.",
    "Check that each predictor is known before the outcome is, and that you may use it.",
    "Keep `chosen_among` while the data are those that the search saw: it makes the report allow for the search.",
)
_BECAUSE: dict[Reason, str] = {
    "listed": "the config lists it",
    "gain": "it improves the fit",
    "best_of_nothing": "a model needs one predictor, and no column is clearly related to the outcome",
    "protected": "it is listed under fairness, or has a source in common with a column that is",
    "looks_protected": "its name suggests a protected attribute; to allow it, name it under from or predictors",
    "excluded": "the config excludes it",
    "from_excluded": "it is derived from {other}, which the config excludes",
    "makes_outcome": "it has a source in common with the outcome",
    "unreadable": "its values are not all of one type",
    "not_in_validation": "the validation data lack it",
    "empty": "it is empty",
    "constant": "it is constant",
    "date": "it is a date",
    "identifier": "it looks like an identifier",
    "free_text": "it looks like free text",
    "many_levels": "it has {levels:,} levels, like free text or a code; to use it, set pool or groups",
    "unusable": "too few cases differ from the rest",
    "leak": "it all but gives the outcome away",
    "one_outcome": "a large group of its cases all but lacks one outcome, as if they could never have had it",
    "weight": "it looks like a sampling weight",
    "copy": "it is nearly a copy of {other}",
    "drift": "it is nearly a function of {other}",
    "no_relation": "it has too little relation to the outcome",
    "nothing_new": "it adds too little to those chosen",
    "overlap": "it largely repeats those chosen",
    "no_room": "the model already has the most predictors allowed",
    "against_expect": "it would turn an effect against what the config expects",
}


def because(verdict: Verdict) -> str:
    return _BECAUSE[verdict.reason].format(other=verdict.other, levels=verdict.levels)


def nothing_to_choose(screened: Sequence[Screened]) -> str:
    reasons = [f"'{one.name}': {because(one.fault)}." for one in screened if one.fault]
    return " ".join(["no column can serve as a predictor.", *reasons[:8]])


def reason(name: str, selection: Selection, encoding: Encoding) -> str:
    why = because(selection.verdicts[name])
    return f"In, as {_shape(encoding[name])}: {why}." if name in encoding.by_name else f"Out: {why}."


def config_comments(selection: Selection) -> dict[str, str]:
    chosen = {step.added for step in selection.steps}
    comments = {name: because(verdict) for name, verdict in selection.verdicts.items()}
    return {name: " ".join((why if name in chosen else f"left out: {why}").split()) for name, why in comments.items()}


def account(selection: Selection, analysis: Analysis, words: Vocabulary) -> Iterator[str]:
    encoding = analysis.fit.encoding
    usable = sum(not one.fault for one in selection.screened)
    pairs = [" with ".join(map(words.label, pair)) for pair in encoding.interactions]
    yield (
        f"Of {formats.counted(len(selection.screened), 'columns')}, {formats.count(usable)} passed screening, and the "
        f"search chose {formats.count(len(encoding.predictors))}. It saw the development {words.cases} alone. It added "
        "the column and shape that improved the fit most, for as long as one did so by more than a charge for its "
        "coefficients and for the choice."
    )
    if pairs:
        yield f"It also let these interact: {formats.listed(pairs, 20)}."
    if analysis.headline == "cross_validated":
        yield (
            "Cross-validation repeated the whole search in each fold, so its figures are fair. They describe this way "
            "of choosing: another sample would give a somewhat different list."
        )
    elif analysis.headline != "development":
        yield f"The search never saw {formats.sample_phrase(analysis.headline)}, so the figures there are fair."
    yield (
        "A search cannot tell whether a column is known before the outcome is, or whether it may be used. Check each "
        "one chosen, and list under exclude any that fails. The file chosen.yaml gives this model with no search."
    )
    if selection.dated_by:
        yield f"Stability compares the earlier and the later half of development, by {selection.dated_by}."
    else:
        yield "No one column dates the development sample, so drift within it was not tested."


def _shape(predictor: AnyEncoder) -> str:
    if isinstance(predictor, Levels):
        return formats.counted(len(predictor.levels), "groups" if predictor.members else "levels")
    if isinstance(predictor, Bins):
        return formats.counted(len(predictor.bands), "bins")
    curve = {"line": "line", "log": "logarithm", "spline": "curve"}[predictor.shape]
    return f"a {curve}" if predictor.cap == (None, None) else f"a capped {curve}"
