"""The words in a scored file: reasons and notes."""

from collections.abc import Sequence

from reporting.core.names import MISSING, OTHER
from reporting.encode.values import Level, is_recorded
from reporting.interpret.vocabulary import Vocabulary

NOT_A_CASE = "not a case: an empty, header or totals row"
ALL_BLANK = "not scored: every predictor is blank"
DECISIONS = ("decline", "accept", "refer")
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


def own_reason(name: str, words: Vocabulary) -> str | None:
    """The one that the config gives, with its code."""
    reason = words.predictors[name].reason
    return _coded(reason.text, name, words) if reason else None


def level_reasons(name: str, levels: Sequence[Level], words: Vocabulary) -> list[str]:
    """The config's own reason does not fit a blank: balances cannot be called high where they are not known."""

    def reason(level: Level) -> str:
        if level == MISSING and len(recorded := list(filter(is_recorded, levels))) == 1:
            return f"{words.label(name)} is not {words.value(name, recorded[0])}"
        if level == MISSING:
            return f"{words.label(name)} is not known"
        if level == OTHER:
            return f"{words.label(name)} is an uncommon one"
        message = "{label}: {value}" if words.own_phrase(name, level) else "{label} is {value}"
        return message.format(label=words.label(name), value=words.value(name, level))

    own = own_reason(name, words)
    return [own if own and is_recorded(level) else _coded(reason(level), name, words) for level in levels]


def amount_reasons(name: str, words: Vocabulary) -> list[str]:
    return [own_reason(name, words) or f"{words.label(name)} is {side}" for side in ("low", "high")]


def _coded(text: str, name: str, words: Vocabulary) -> str:
    reason = words.predictors[name].reason
    return f"{reason.code}: {text}" if reason and reason.code else text


def scoring_tally(rows: int, unscored: int, noted: int) -> str:
    return f"{rows - unscored:,} scored, {unscored:,} not scored, and {noted:,} scored with a note"
