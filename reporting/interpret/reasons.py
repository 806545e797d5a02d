"""The words in a scored file: reasons and notes."""

from collections.abc import Sequence

from reporting.core.names import MISSING, OTHER
from reporting.encode.values import Level
from reporting.interpret.vocabulary import Vocabulary

NOT_A_CASE = "not a case: an empty, header or totals row"
ALL_BLANK = "not scored: every predictor is blank"
OUT_OF_SCOPE = "outside the model's scope"
_NOTES = {
    "blank": "{label} is blank",
    "dropped": "not scored: {label} is blank, and the model was fitted without such cases",
    "new blank": "not scored: {label} is blank, as it never was in development",
    "new value": "not scored: {label} has a value that development lacked, or had too few of",
    "average blank": "{label} is blank, as it never was in development, and was scored at its average",
    "average value": "{label} has a value that development lacked, and was scored at its average",
    "pooled": f"{{label}} has a rare or new level, scored as {OTHER}",
    "below": "{label} is below the development range",
    "above": "{label} is above the development range",
}


def note(kind: str, name: str, words: Vocabulary) -> str:
    return _NOTES[kind].format(label=words.label(name))


def level_reasons(name: str, levels: Sequence[Level], words: Vocabulary) -> list[str]:
    return [f"{words.label(name)}: {'blank' if level == MISSING else words.value(name, level)}" for level in levels]


def amount_reasons(name: str, words: Vocabulary) -> list[str]:
    return [f"{words.label(name)}: low", f"{words.label(name)}: high"]


def scoring_tally(rows: int, unscored: int, noted: int) -> str:
    return f"{rows - unscored:,} scored, {unscored:,} not scored, and {noted:,} scored with a note"
