"""Words for what `load`, `encode` and `fit` did to the data."""

from reporting.interpret import formats
from reporting.interpret.findings.finding import Finding
from reporting.interpret.findings.reading import READING_NOTICES
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.notice import Code, Notice

_WORDING: dict[Code, Finding] = {
    **READING_NOTICES,
    "absent_events": Finding(
        "absent_levels",
        "warning",
        "The events include {values}, but “{subject}” never has such a value.",
        "If it is misspelt, real events are being counted as non-events.",
        "Check the spelling.",
    ),
    "absent_levels": Finding(
        "absent_levels",
        "info",
        "The config names {values} for “{subject}”, but the fitted rows have no such level.",
        "It may be misspelt, or absent from this extract.",
        "Check the spelling.",
    ),
    "blank_words": Finding(
        "blank_words",
        "info",
        "In “{subject}”, {values} was kept as a level ({cases}).",
        "In a column of text it may be a real value, such as North America.",
        "If it means unknown, list it under data: missing.",
    ),
    "blanks_filled": Finding(
        "blanks_filled",
        "warning",
        "“{subject}” has a value in {rows} where a column that it is derived from is blank.",
        "In SQL, least, greatest and the else of a case turn a blank into a value.",
        "Use cap, or say what a blank should give: case when x is null then null.",
    ),
    "constant": Finding(
        "not_estimable",
        "warning",
        "“{subject}” does not vary in the fitted rows, so it was left out.",
        "The report says nothing about it.",
        "Check the extract, or remove it from the config.",
    ),
    "derived_blanks": Finding(
        "derived_blanks",
        "warning",
        "“{subject}” cannot be worked out in {rows}, and is blank there.",
        "That happens on dividing by zero, or taking the logarithm of zero.",
        "Say what it should be with case or nullif, or remove the rows with where.",
    ),
    "empty_bins": Finding(
        "empty_bins",
        "info",
        "In “{subject}”, the cut at {values} would leave a bin empty, so it was not made.",
        "An empty bin has no odds ratio.",
        "Move or remove the cut.",
    ),
    "fewer_knots": Finding(
        "fewer_knots",
        "info",
        "The spline for “{subject}” has {stand_in} knots, fewer than were asked for.",
        "Many cases share one value, so some knots fell together.",
        "Nothing, or use bins.",
    ),
    "no_logarithm": Finding(
        "no_logarithm",
        "warning",
        "In {cases}, “{subject}” is zero or negative, and so has no logarithm.",
        "They were scored at the lowest value in development.",
        "Check those values, or set a lower cap.",
    ),
    "redundant": Finding(
        "not_estimable",
        "warning",
        "“{subject}” is fully determined by {values}, so it was left out.",
        "Its effect cannot be told apart, and is included in theirs.",
        "Remove one of them from the config.",
    ),
    "unseen_level": Finding(
        "unseen_level",
        "warning",
        "In {cases}, “{subject}” has a level that development lacked: {values}.",
        "They were scored as “{stand_in}”, which may not reflect their risk.",
        "Map the level with groups, or refit on data that have it.",
    ),
}


def from_notice(notice: Notice, words: Vocabulary) -> Finding:
    wording = _WORDING[notice.code]
    facts = {
        "subject": notice.subject,
        "values": formats.listed([f"“{value}”" for value in notice.values]),
        "stand_in": notice.stand_in,
        "rows": formats.counted(notice.rows, "rows"),
        "cases": words.cases_of(notice.rows) + (f" of the {notice.sample} sample" if notice.sample else ""),
    }
    seen, why = wording.seen.format(**facts), wording.why.format(**facts)
    return Finding(wording.code, wording.severity, seen, why, wording.action, size=0.5, subject=notice.subject)
