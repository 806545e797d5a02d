"""The columns that a model reads or derives, as working values."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from sqlglot import exp

from reporting.core.names import MISSING, OTHER, fold
from reporting.encode.levels import Levels
from reporting.handover import formula as f
from reporting.handover import texts
from reporting.handover.derived import rebuilt
from reporting.handover.formula import Formula, Operand, Special
from reporting.handover.steps import SOURCE, Input, Step, Type, Typed, working_name
from reporting.load.columns import Kind
from reporting.load.levels import PLAIN_FLAGS
from reporting.load.spellings import BLANK_WORDS
from reporting.model.stored import StoredModel

_TYPES: dict[Kind, Type] = {"number": "number", "code": "number", "text": "text", "date": "date", "time": "date"}
_RESPELLINGS_AT_ONCE = 10  # Before 3.46, SQLite's parser overflows at about 30 nested calls.
_NO_SUCH_CODE = -1e99


class Columns:
    def __init__(self, model: StoredModel, declares_types: bool) -> None:
        self.inputs: dict[str, Input] = {}
        self.steps = [Step("The columns that the model reads. Text loses its capitals and spare spaces")]
        self._model = model
        self._declares_types = declares_types
        self._values: dict[str, Typed] = {}
        self._merged: dict[str, Formula] = {}
        self._derived: set[str] = set()
        self._step_of: dict[str, int] = {}
        self._numbers: dict[str, int] = {}
        self._quoted = [text for expression in model.derive.values() for text in quoted_in(expression)]
        timed = {name for name, kind in model.source_kinds.items() if kind == "time"}
        for name, expression in model.needs(with_scope=False).derive.items():
            value = rebuilt(name, expression, self, timed)
            self._values[fold(name)] = self.defined(name, value, f"{name} is derived as {expression}")
            self._derived.add(fold(name))
            self._merged.pop(fold(name), None)  # It may replace a column that it reads.

    def type_of(self, name: str) -> Type:
        known = self._values.get(fold(name))
        return known.type if known else _TYPES[self._model.source_kinds[fold(name)]]

    def value(self, name: str) -> Typed:
        """As an amount, or as `derive` sees it."""
        if fold(name) not in self._values:
            self._values[fold(name)] = self._read(name)
        return self._values[fold(name)]

    def merged_text(self, name: str) -> Formula:
        """Text as `derive` sees it, with the spellings of each value made one."""
        if fold(name) not in self._merged:
            own = (one for one in self._model.encoding.predictors if fold(one.name) == fold(name))
            levels = (text for predictor in own if isinstance(predictor, Levels) for text in _written(predictor))
            respellings = texts.respellings([*levels, *self._quoted], texts.folded_after_lowering)
            text = self._spaced(name, self.value(name).formula, respellings)
            self._merged[fold(name)] = self.defined(name, Typed(text, "text")).formula
        return self._merged[fold(name)]

    def levels(self, predictor: Levels) -> tuple[Formula, dict[int, list[Operand]]]:
        """Its column, with the values that each level has there, by the level's place."""
        name = predictor.name
        is_derived = fold(name) in self._derived
        flag_words = (word for flag in PLAIN_FLAGS for word in flag)
        known = {*map(fold, predictor.levels), *predictor.members, *flag_words} - {MISSING, OTHER}
        keys: dict[int, list[str]] = {}
        for key, place in sorted(predictor.lookup.items(), key=lambda pair: pair[1]):
            if key in known:
                keys.setdefault(place, []).append(key)
        if self.type_of(name) == "number":
            numbers: dict[int, list[Operand]] = {place: [*numbers_among(own)] for place, own in keys.items()}
            is_typed = is_derived or self._declares_types
            value = self.value(name).formula if is_typed else self._code(predictor)
            return value, {place: own for place, own in numbers.items() if own}
        value = self.merged_text(name) if is_derived else self._level(name, _written(predictor))
        return value, {place: [*texts.spellings(own, is_derived=is_derived)] for place, own in keys.items()}

    def defined(self, name: str, value: Typed, comment: str = "") -> Typed:
        """In the earliest step that can hold it, since MySQL joins only 61."""
        used = (column.name for column in value.formula.find_all(exp.Column) if not column.table)
        place = max((self._step_of[earlier] + 1 for earlier in used), default=0)
        if place == len(self.steps):
            self.steps.append(Step("Values worked out from those above"))
        number = self._numbers.setdefault(fold(name), len(self._numbers) + 1)
        earlier = sum(taken.split("_")[0] == f"w{number}" for taken in self._step_of)
        own = working_name(number, name, f"v{earlier + 1}" if earlier else "in")
        self._step_of[own] = place
        return Typed(self.steps[place].define(own, value.formula, comment, value.type), value.type)

    def _source(self, name: str, reading: Special) -> Formula:
        column = self.inputs.setdefault(fold(name), Input(name, _TYPES[self._model.source_kinds[fold(name)]])).column
        return f.special(reading, exp.column(column, table=SOURCE))

    def _read(self, name: str) -> Typed:
        kind = self.type_of(name)
        value = self._source(name, kind)
        missing = self._model.missing
        if kind != "text":
            return self._blanked(name, Typed(value, kind), numbers_among(missing) if kind == "number" else [])
        value = f.special("lowered", f.replaced(value, texts.DOTTED_I, "i"))
        value = self._respelled(name, value, texts.respellings([*self._quoted, *missing], texts.lowered))
        value = f.blank_if(f.special("trimmed", value), "")
        return self._blanked(name, Typed(value, kind), sorted({texts.lowered(word.strip()) for word in missing} - {""}))

    def _level(self, name: str, written: list[str]) -> Formula:
        missing = self._model.missing
        value = self._source(name, "text")
        if any("i" in fold(text) for text in (*written, *missing)):
            value = f.replaced(value, texts.DOTTED_I, texts.folded(texts.DOTTED_I))
        value = self._spaced(name, f.special("lowered", value), texts.respellings([*written, *missing], texts.folded))
        blanks = [spelling for spelling in texts.spellings(sorted(set(map(fold, missing)))) if spelling]
        return self._blanked(name, Typed(value, "text"), blanks).formula

    def _code(self, predictor: Levels) -> Formula:
        """A table may hold a flag as words, and a word must not pass for 0 or for a blank."""
        name = predictor.name
        missing = self._model.missing
        read = f.special("lowered", f.special("trimmed", self._source(name, "text")))
        text = self.defined(name, Typed(f.blank_if(read, ""), "text")).formula
        number = self.defined(name, Typed(self._source(name, "number_if_any"), "number")).formula
        blanks = [f.is_blank(text), f.among(text, sorted({*BLANK_WORDS, *map(fold, missing)} - {""}))]
        blanks += [f.among(number, placeholders)] if (placeholders := numbers_among(missing)) else []
        branches: list[tuple[Formula, Operand]] = [(f.any_of(blanks), None)]
        for digit, *words in zip(*PLAIN_FLAGS, strict=True):
            if all(word in predictor.lookup for word in words):
                branches.append((f.among(text, words), int(digit)))
        value = f.case(branches, f.filled(number, _NO_SUCH_CODE))
        return self.defined(name, Typed(value, "number"), f"{name} as a number. Any other word is a new level").formula

    def _spaced(self, name: str, text: Formula, respellings: dict[str, str]) -> Formula:
        return f.blank_if(f.special("single_spaced", self._respelled(name, text, respellings)), "")

    def _respelled(self, name: str, text: Formula, respellings: dict[str, str]) -> Formula:
        for count, (old, new) in enumerate(respellings.items(), 1):
            text = f.replaced(text, old, new)
            if count % _RESPELLINGS_AT_ONCE == 0 or count == len(respellings):
                text = self.defined(name, Typed(text, "text")).formula
        return text

    def _blanked(self, name: str, read: Typed, blanks: Sequence[Operand]) -> Typed:
        value, kind = self.defined(name, read)
        if not blanks:
            return Typed(value, kind)
        return self.defined(name, Typed(f.case([(f.among(value, blanks), None)], value), kind))


def _written(levels: Levels) -> list[str]:
    return [text for text in (*levels.levels, *levels.members) if text not in (MISSING, OTHER)]


def quoted_in(expression: str) -> list[str]:
    return [text.replace("''", "'") for text in re.findall(r"'((?:[^']|'')*)'", expression)]


def numbers_among(texts: Sequence[str]) -> list[float]:
    numbers = pd.to_numeric(pd.Series(list(texts), dtype=object), errors="coerce")
    return sorted({float(text) for text, number in zip(texts, numbers, strict=True) if np.isfinite(number)})
