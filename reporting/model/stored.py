"""model.json: all that scoring and monitoring need, and no row of data."""

from collections.abc import Collection
from functools import partial
from typing import Literal

from pydantic import Field, field_validator, model_validator

from reporting.config.schema import Attribute, Scorecard, Weights
from reporting.core.errors import InputError
from reporting.core.migration import current_format
from reporting.core.names import fold
from reporting.core.record import Record
from reporting.load.columns import Kind
from reporting.load.expressions import columns_in
from reporting.load.losses import has_blank
from reporting.load.needs import Need, Needs
from reporting.load.outcome import EventRule
from reporting.load.sample import Sample
from reporting.load.syntax import source_columns, source_columns_of
from reporting.model.baseline import Baseline
from reporting.model.migrations import MIGRATIONS
from reporting.model.model import Model
from reporting.model.names import Names
from reporting.model.policy import accepted
from reporting.model.scores import Scores


class Parent(Record):
    """New log-odds are `intercept` plus `slope` times the parent's."""

    sha256: str
    title: str
    intercept: float
    slope: float


class StoredModel(Model):
    """A model with what it takes to replay it on raw data, to name its parts, and to monitor it."""

    format: int = current_format(MIGRATIONS)
    title: str
    origin: Literal["fitted", "supplied", "recalibrated"] = "fitted"
    parent: Parent | None = None
    outcome: EventRule
    window: str | None = None  # How long that outcome takes to show.
    words: Names
    missing: list[str]
    derive: dict[str, str]
    source_kinds: dict[str, Kind]
    drops_blanks: tuple[str, ...]
    saw_all_blank: bool  # Whether any development case had every predictor blank.
    scope: tuple[str, ...]
    scope_blank_share: float = 0  # Of the development rows, those for which `where` was blank.
    weights: Weights | None = None
    cluster: str | None = None
    clusters_by_row: bool = False
    blanks_strays: tuple[str, ...] = ()  # The predictors in which a cell that is no finite number counts as blank.
    equation: dict[str, float]  # The same model on the data's own scale, for people to read.
    scorecard: Scorecard
    development: Baseline
    threshold: float | None = None  # The probability from which its report flagged a case.
    grades: dict[str, float] = Field(default_factory=dict)
    fairness: dict[str, Attribute] = Field(default_factory=dict)  # Each with the reference that its report used.

    @field_validator("grades")
    @classmethod
    def _in_order(cls, grades: dict[str, float]) -> dict[str, float]:
        """A tool that reformats JSON may sort its keys."""
        return dict(sorted(grades.items(), key=lambda grade: grade[1]))

    @model_validator(mode="after")
    def _parts_agree(self) -> "StoredModel":
        if not set(self.encoding.by_name) <= set(self.words.predictors) & set(self.development.predictors):
            raise ValueError("a predictor has no name or no baseline")
        return self

    @property
    def watched(self) -> list[str]:
        return list(self.encoding.by_name)

    @property
    def flagged_from(self) -> float:
        return self.threshold or self.development.event_rate

    def require_right_way_round(self) -> None:
        """Before it is put to use, where it would accept the worst cases and decline the best."""
        if self.development.ranks_backwards:
            raise InputError(
                f"The model “{self.title}” ranks cases the wrong way round: those that it calls safer are the riskier"
                " ones. If its coefficients are for the other outcome, as SAS's are by default, reverse every sign and"
                " run its config again."
            )

    def scores(self, sample: Sample) -> Scores:
        design = self.design(sample.frame)
        log_odds = self.log_odds(design)
        return Scores(
            risk=log_odds,
            is_scored=~has_blank(sample, list(self.drops_blanks)),
            accepted=accepted(self, design, log_odds, self.scorecard, self.flagged_from),
            by_term=partial(self.by_term, design),
        )

    def needs(self, also: Collection[str] = (), *, with_scope: bool = True) -> Needs:
        """The predictors, the scope's columns, and the derived columns that those or the other names rest on."""
        scope = self.scope if with_scope else ()
        needs = Needs(missing=tuple(self.missing), stored_kinds=self.source_kinds, scope=scope)
        for predictor in self.encoding.predictors:
            is_number = predictor.reads_numbers
            needs.add(
                Need(
                    predictor.name,
                    ("data",),
                    "number" if is_number else None,
                    not is_number,
                    blanks_strays=predictor.name in self.blanks_strays,
                )
            )
        used = {*needs.columns, *map(fold, also)}
        required = {column for name in used for column in source_columns_of(name, self.derive)}
        for condition in scope:
            used |= set(map(fold, columns_in(condition)))
            for name in source_columns(condition, self.derive) - required:
                needs.add(Need(name, ("data",), optional=True))
        needs.settled = tuple(self.derive.values())
        for name, expression in reversed(self.derive.items()):
            if fold(name) in used:
                needs.derive = {name: expression} | needs.derive
                used |= set(map(fold, columns_in(expression)))
        return needs
