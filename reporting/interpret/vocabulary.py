"""What the outcome, the cases, the predictors and their values are called."""

import calendar
import math
import re

from pydantic import Field

from reporting.config.names import MISSING, OTHER, fold
from reporting.config.record import Record
from reporting.config.schema import Predictor, Settings
from reporting.encode.encoding import Encoding
from reporting.encode.predictors import Category
from reporting.interpret import formats
from reporting.load.levels import flag_levels
from reporting.load.outcome import EventRule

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


class Naming(Record):
    label: str
    unit: str | None = None
    levels: dict[str, str] = Field(default_factory=dict)  # By folded level.


class Vocabulary(Record):
    outcome: str
    cases: str
    predictors: dict[str, Naming]
    binned: tuple[str, ...] = ()
    calendar: tuple[str, ...] = ()  # Predictors whose levels are days of the week.

    def label(self, name: str) -> str:
        return self.predictors[name].label if name in self.predictors else readable(name)

    def axis_label(self, name: str) -> str:
        unit = self.predictors[name].unit
        return f"{self.label(name)} ({unit})" if unit else self.label(name)

    def labels(self, names: list[str] | tuple[str, ...], most: int = 6) -> str:
        return formats.listed([self.label(name) for name in names], most)

    def cases_of(self, number: float) -> str:
        return formats.counted(number, self.cases)

    def value(self, name: str, value: str | float) -> str:
        """A level or an amount, as a table or chart shows it."""
        if not isinstance(value, str):
            return MISSING if math.isnan(value) else self.quantity(name, _trimmed(value))
        phrase = self.predictors[name].levels.get(fold(value))
        return (
            re.sub("^(for|on|among) ", "", phrase)
            if phrase
            else self.band(name, value)
            if name in self.binned
            else value
        )

    def band(self, name: str, text: str) -> str:
        """A range such as `5000 to below 15000`, with its numbers written as amounts."""
        return re.sub(r"-?[\d.]+", lambda number: self.quantity(name, float(number[0])), text)

    def quantity(self, name: str, value: float) -> str:
        unit, text = self.predictors[name].unit, formats.amount(value)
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

    def when(self, name: str, value: str | float, *, again: bool = False, word: str = "when") -> str:
        """`on weekdays`, or `when grade is “B”`. With `again`, the predictor has just been named."""
        own = self.own_phrase(name, value)
        if own:
            return own
        text = self.value(name, value)
        if text in (MISSING, OTHER):
            text = "blank" if text == MISSING else "one of the pooled levels"
        elif isinstance(value, str) and name not in self.binned and not re.fullmatch(r"-?[\d.]+|[A-Z]\d*", text):
            text = f"“{text}”"
        return f"{word} {'it' if again else self.label(name)} is {text}"

    def own_phrase(self, name: str, value: str | float) -> str | None:
        if not isinstance(value, str):
            return None
        given = self.predictors[name].levels.get(fold(value))
        if given:
            return given if _PREPOSITION.match(given) else None
        return f"on {_DAYS[fold(value)]}" if name in self.calendar and fold(value) in _DAYS else None


def _trimmed(value: float) -> float:
    """Medians and quartiles need no more than four digits."""
    return round(value) if abs(value) >= 1000 else float(f"{value:.4g}")


def readable(name: str) -> str:
    return name.replace("_", " ").strip() or name


def vocabulary_of(
    settings: Settings, rule: EventRule, encoding: Encoding, code_labels: dict[str, dict[str, str]]
) -> Vocabulary:
    added = {name: one for challenger in settings.challengers.values() for name, one in challenger.add.items()}
    categories = [predictor for predictor in encoding.predictors if isinstance(predictor, Category)]
    days = [p.name for p in categories if {fold(level) for level in p.levels} - {MISSING} <= set(_DAYS)]
    return Vocabulary(
        outcome=(settings.outcome and settings.outcome.label) or _outcome_name(rule),
        cases=settings.cases or (readable(rule.trials) if rule.trials and rule.trials.endswith("s") else "cases"),
        predictors={
            name: _naming(name, one, code_labels.get(fold(name), {}))
            for name, one in (added | settings.predictors).items()
        },
        binned=tuple(predictor.name for predictor in categories if predictor.range),
        calendar=tuple(days) if len(days) == 1 else (),  # With two, "on Mondays" would not say which is meant.
    )


def _naming(name: str, settings: Predictor, code_labels: dict[str, str]) -> Naming:
    levels = {fold(code_labels.get(level, level)): phrase for level, phrase in settings.levels.items()}
    return Naming(label=settings.label or readable(name), unit=settings.unit, levels=levels)


def _outcome_name(rule: EventRule) -> str:
    name = readable(rule.column)
    if rule.trials:
        return f"an event (“{name}”)"
    flag = flag_levels([*rule.events, *rule.others])
    if flag and fold(rule.events[0]) == flag[1] and not _NOT_A_NOUN.fullmatch(name.lower()):
        return name
    return f"“{name} = {formats.listed(rule.events, 4, 'or')}”"
