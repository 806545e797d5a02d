"""The columns that a model reads or derives, as working values."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from sqlglot import exp

from reporting.core.names import fold
from reporting.encode.levels import Levels
from reporting.handover import formula as f
from reporting.handover.derived import rebuilt
from reporting.handover.steps import Input, Step, Type, Typed, working_name
from reporting.load.columns import Kind
from reporting.model.stored import StoredModel

_TYPES: dict[Kind, Type] = {"number": "number", "code": "number", "text": "text", "date": "date", "time": "date"}


@dataclass
class Columns:
    model: StoredModel
    inputs: list[Input] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    _known: dict[str, Typed] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.steps.append(Step("Values that stand for a blank"))
        timed = {name for name, kind in self.model.source_kinds.items() if kind == "time"}
        for name, expression in self.model.needs(with_scope=False).derive.items():
            formula, kind = rebuilt(name, expression, self.value, timed)
            if kind == "text":
                formula = f.case([(f.joined(exp.NEQ, f.call(exp.Trim, formula), ""), f.call(exp.Trim, formula))])
            self.steps.append(step := Step(f"{name} is derived as {expression}"))
            self._known[fold(name)] = Typed(
                step.define(working_name(len(self.steps), name, "derived"), formula, type=kind), kind
            )

    def value(self, name: str) -> Typed:
        if fold(name) not in self._known:
            self._known[fold(name)] = self._read(name)
        return self._known[fold(name)]

    def respellings(self) -> dict[str, str]:
        """For the letters that the model's text has. Some databases lower the case of plain letters only."""
        levels = [one for one in self.model.encoding.predictors if isinstance(one, Levels)]
        texts = [
            *(text for one in levels for text in (*one.levels, *one.members)),
            *self.model.derive.values(),
            *self.model.missing,
        ]
        letters = {letter for text in texts for letter in text + fold(text) if not letter.isascii()}
        letters |= {"ß"} if any("ss" in text for one in levels for text in one.members) else set()
        forms = {form for letter in letters for form in (letter, letter.upper(), letter.lower()) if len(form) == 1}
        forms |= {"ς"} if "σ" in forms else set()
        return {
            form: folded for form in sorted(forms) if (folded := unicodedata.normalize("NFKC", form).casefold()) != form
        }

    def _read(self, name: str) -> Typed:
        kind = _TYPES[self.model.source_kinds[fold(name)]]
        number = len(self.inputs) + 1
        self.inputs.append(Input(name, working_name(number, name, "read"), kind))
        value = exp.column(self.inputs[-1].name)
        blanks: list[float] | list[str] = []
        if kind == "text":
            blanks = sorted({"", *map(fold, self.model.missing)})
        elif kind == "number":
            blanks = numbers_among(self.model.missing)
        if not blanks:
            return Typed(value, kind)
        kept = f.case([(f.among(value, blanks), None)], value)
        return Typed(self.steps[0].define(working_name(number, name, "value"), kept, type=kind), kind)


def numbers_among(texts: Sequence[str]) -> list[float]:
    numbers = pd.to_numeric(pd.Series(list(texts), dtype=object), errors="coerce")
    return sorted({float(text) for text, number in zip(texts, numbers, strict=True) if np.isfinite(number)})
