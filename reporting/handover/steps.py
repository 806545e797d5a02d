"""Scoring as named values, worked out in steps that each use only earlier ones. SQL and PMML both write this."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sqlglot import exp

from reporting.handover.formula import Formula

Type = Literal["number", "text", "date"]
SOURCE = "t"  # The alias of the table that is scored.
_LONGEST_NAME = 14  # With its number and role, within Oracle's 30 letters.


class Typed(NamedTuple):
    formula: Formula
    type: Type


class Input(NamedTuple):
    column: str
    type: Type


class Candidate(NamedTuple):
    """A predictor as a reason. Those that add most are given, and the earlier of two that add the same."""

    adds: Formula
    reason: Formula


class Definition(NamedTuple):
    name: str
    formula: Formula
    type: Type
    comment: str


@dataclass
class Step:
    comment: str
    definitions: list[Definition] = field(default_factory=list)

    def define(self, name: str, formula: Formula, comment: str = "", type: Type = "number") -> Formula:
        """Gives the means to use it in later steps."""
        self.definitions.append(Definition(name, formula, type, comment))
        return exp.column(name)


@dataclass(frozen=True)
class Recipe:
    preamble: list[str]
    inputs: list[Input]
    steps: list[Step]
    outputs: list[Definition]  # Those of `score`, but for the reasons and notes.
    candidates: list[Candidate]
    intercept: float
    terms: list[str]  # The names of what is added to the intercept.
    is_scored: Formula


def working_name(number: int, name: str, role: str = "") -> str:
    """Plain enough to need no quotes, and unlike a column of the table."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "_".join(filter(None, [f"w{number}", *re.findall("[a-z0-9]+", letters[:_LONGEST_NAME]), role]))
