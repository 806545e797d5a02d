"""What the outcome, the cases, the predictors and their values are called."""

import calendar
import math
import re
import unicodedata
from collections import Counter

from reporting.config.schema import ModelSettings, Predictor, Settings
from reporting.core.names import MISSING, OTHER, fold
from reporting.encode.encoding import Encoding
from reporting.encode.levels import Levels
from reporting.encode.values import Band, Code, Level, Value, key_of
from reporting.interpret import formats
from reporting.load.levels import flag_levels
from reporting.load.outcome import EventRule
from reporting.model.names import Names, Naming

_PREPOSITION = re.compile(
    r"(after|among|at|before|by|during|for|from|if|in|on|outside|through|under|via|when|where|with|within|without) "
)
# Names that cannot stand as the subject of "... is twice as likely".
_NOT_A_NOUN = re.compile(
    r".{0,2}|(is|has|was|did)\b.*|.*(ed|\?)|.*\b(bad|good|low|high|class|flag|label|outcome|result|status|target|catn?)"
)
_DAYS = {"weekday": "weekdays", "weekend": "weekends"} | {
    spelled.lower(): f"{day}s" for day in calendar.day_name for spelled in (day, day[:3])
}


class Vocabulary(Names):
    def label(self, name: str) -> str:
        return self.predictors[name].label if name in self.predictors else readable(name)

    def axis_label(self, name: str) -> str:
        unit = self.predictors[name].unit
        return f"{self.label(name)} ({unit})" if unit else self.label(name)

    def labels(self, names: list[str] | tuple[str, ...], most: int = 6) -> str:
        return formats.listed([self.label(name) for name in names], most)

    def term_label(self, term: str) -> str:
        """An interaction is named "a:b"."""
        return self.label(term) if term in self.predictors else " × ".join(map(self.label, term.split(":")))

    def cases_of(self, number: float) -> str:
        return formats.counted(number, self.cases)

    def value(self, name: str, value: Value) -> str:
        """A level or an amount, as a table or chart shows it."""
        if isinstance(value, int | float):
            return self.quantity(name, _trimmed(value))
        phrase = self._phrase(name, value)
        return re.sub("^(for|on|among) ", "", phrase) if phrase else self.level(name, value)

    def level(self, name: str, level: Level) -> str:
        """Without any phrase that the config gives it."""
        if isinstance(level, Code):
            return f"code {formats.exact(level.number)}"
        return self._band(name, level) if isinstance(level, Band) else level

    def _band(self, name: str, band: Band) -> str:
        lowest = self.predictors[name].lowest_whole
        if band.high is None:
            return "any value" if band.low is None else f"{self.quantity(name, band.low)} and over"
        if lowest is not None:
            first = lowest if band.low is None else math.ceil(band.low)
            last = math.ceil(band.high) - 1
            if first == last:
                return self.quantity(name, first)
            if band.low is not None and first < last < 1e6:  # Larger ones would be rounded when written.
                return f"{self.quantity(name, first)} to {self.quantity(name, last)}"
        below = f"below {self.quantity(name, band.high)}"
        return below if band.low is None else f"{self.quantity(name, band.low)} to {below}"

    def _phrase(self, name: str, level: Level) -> str | None:
        return self.predictors[name].levels.get(fold(key_of(level)))

    def quantity(self, name: str, value: float) -> str:
        unit = self.predictors[name].unit
        text = formats.amount(value)
        if unit in ("$", "€", "£", "¥", "₹"):
            return unit + text
        return (
            text + unit if unit == "%" else f"{text} {formats.singular(unit) if value == 1 else unit}" if unit else text
        )

    def change(self, name: str, size: float, direction: str) -> str:
        unit = self.predictors[name].unit
        if unit in ("%", "percent"):
            return f"{direction} of {formats.amount(size)} percentage {'point' if size == 1 else 'points'}"
        return f"{direction} of {self.quantity(name, size)}" if unit else f"{formats.amount(size)}-unit {direction}"

    def when(self, name: str, value: Value, *, again: bool = False, word: str = "when") -> str:
        """`on weekdays`, or `when grade is “B”`. With `again`, the predictor has just been named."""
        return self.own_phrase(name, value) or f"{word} {self.clause(name, value, again=again)}"

    def clause(self, name: str, value: Value, *, again: bool = False) -> str:
        text = self.value(name, value)
        if value in (MISSING, OTHER) and text == value:
            text = "blank" if value == MISSING else "one of the pooled levels"
        elif isinstance(value, str) and not re.fullmatch(r"-?[\d.]+|[A-Z]\d*", text):
            text = quoted_level(text)
        return f"{'it' if again else self.label(name)} is {text}"

    def own_phrase(self, name: str, value: Value) -> str | None:
        if isinstance(value, int | float):
            return None
        if given := self._phrase(name, value):
            return given if _PREPOSITION.match(given) else None
        day = _DAYS.get(fold(key_of(value)))
        return f"on {day}" if day and name in self.calendar else None


def _trimmed(value: float) -> float:
    """Medians and quartiles need no more than four digits."""
    return round(value) if abs(value) >= 1000 else float(f"{value:.4g}")


def quoted_level(text: str) -> str:
    """Text that runs right to left is isolated, or it would pull in the figures that follow it."""
    is_right_to_left = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
    return f"“\u2068{text}\u2069”\u200e" if is_right_to_left else f"“{text}”"


def readable(name: str) -> str:
    return name.replace("_", " ").strip() or name


def vocabulary_of(
    settings: ModelSettings,
    rule: EventRule,
    encoding: Encoding,
    code_labels: dict[str, dict[str, str]],
    lowest_whole: dict[str, float],
) -> Vocabulary:
    added = {name: one for challenger in settings.challengers.values() for name, one in challenger.add.items()}
    predictors = added | settings.predictors
    labels = _distinct_labels(predictors)
    days = [
        one.name
        for one in encoding.predictors
        if isinstance(one, Levels) and {fold(level) for level in one.levels} - {MISSING} <= set(_DAYS)
    ]

    def naming(name: str, options: Predictor) -> Naming:
        codes = code_labels.get(fold(name), {})
        levels = {fold(codes.get(level, level)): phrase for level, phrase in options.levels.items()}
        return Naming(
            label=labels[name],
            unit=options.unit,
            reason=options.reason,
            levels=levels,
            lowest_whole=lowest_whole.get(name),
        )

    return Vocabulary(
        outcome=(settings.outcome and settings.outcome.label) or _outcome_name(rule),
        cases=settings.cases or (readable(rule.trials) if rule.trials and rule.trials.endswith("s") else "cases"),
        predictors={name: naming(name, options) for name, options in predictors.items()},
        calendar=tuple(days) if len(days) == 1 else (),  # With two, "on Mondays" would not say which is meant.
    )


def column_vocabulary(settings: Settings, rule: EventRule | None, predictors: dict[str, Predictor]) -> Vocabulary:
    """For a score that has no model to bring its own."""
    labels = _distinct_labels(predictors)
    return Vocabulary(
        outcome=(settings.outcome and settings.outcome.label)
        or (_outcome_name(rule) if rule and (rule.events or rule.trials) else "the event"),
        cases=settings.cases or "cases",
        predictors={name: Naming(label=labels[name], unit=options.unit) for name, options in predictors.items()},
    )


def _distinct_labels(predictors: dict[str, Predictor]) -> dict[str, str]:
    """Predictors that share a label are told apart by their columns' names. No label may pass for the intercept."""
    labels = {name: options.label or readable(name) for name, options in predictors.items()}
    uses = Counter(map(fold, [*labels.values(), "Intercept"]))
    return {name: label if uses[fold(label)] == 1 else f"{label} ({name})" for name, label in labels.items()}


def _outcome_name(rule: EventRule) -> str:
    name = readable(rule.column)
    if rule.trials:
        return f"an event (“{name}”)"
    flag = flag_levels([*rule.events, *rule.others])
    if flag and fold(rule.events[0]) == flag[1] and not _NOT_A_NOUN.fullmatch(name.lower()):
        return name
    return f"“{name} = {formats.listed(rule.events, 4, 'or')}”"
