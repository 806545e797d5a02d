"""Which columns a config needs, and where each is in the data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from reporting.config.schema import Attribute, ModelSettings, Predictors, Settings
from reporting.core.errors import InputError, Key, Problems
from reporting.core.names import fold
from reporting.load.expressions import columns_in
from reporting.load.sources.table import SourceTable
from reporting.load.syntax import source_columns

if TYPE_CHECKING:
    from reporting.load.columns import Kind


@dataclass(frozen=True)
class Need:
    name: str
    key: Key
    kind: Kind | None = None
    as_levels: bool = False
    optional: bool = False
    blanks_strays: bool = False  # A cell that is no finite number counts as blank.


@dataclass
class Needs:
    columns: dict[str, Need] = field(default_factory=dict)  # By folded name, derived columns included.
    derive: dict[str, str] = field(default_factory=dict)
    where: str | None = None
    scope: tuple[str, ...] = ()  # A stored model's conditions. The data need not have their columns.
    settled: tuple[str, ...] = ()  # Expressions already tried on other data, in which odd text is no slip.
    missing: tuple[str, ...] = ()
    stored_kinds: dict[str, Kind] = field(default_factory=dict)  # As they were when a model was fitted.

    def add(self, need: Need) -> None:
        self.columns[fold(need.name)] = need

    def usable_scope(self, absent: set[str]) -> str | None:
        """The conditions whose columns the data have, as one."""
        usable = [one for one in self.scope if not source_columns(one, self.derive) & absent]
        return " and ".join(f"({one}\n)" for one in usable) or None

    def in_source(self, problems: Problems) -> dict[str, Need]:
        """The columns to read: those named, less the derived ones, plus those that expressions use."""
        derived: set[str] = set()
        wanted: dict[str, Need] = {}
        for name, expression in [*self.derive.items(), *([("", self.where)] if self.where else [])]:
            key: Key = ("derive", name) if name else ("where",)
            with problems.gathered(*key), naming_expression(name):
                used = [column for column in columns_in(expression) if fold(column) not in derived]
                wanted |= {fold(column): Need(column, key) for column in used}
            derived.add(fold(name))
        return wanted | {folded: need for folded, need in self.columns.items() if folded not in derived}


@contextmanager
def naming_expression(derived_name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        subject = f"`derive` of '{derived_name}'" if derived_name else "`where`"
        raise InputError(f"{subject} {error}", ("derive", derived_name) if derived_name else ("where",)) from None


def needs_of(settings: Settings, *, for_development: bool = True) -> Needs:
    needs = Needs(derive=dict(settings.derive), where=settings.where)
    if settings.model.cluster:
        needs.add(Need(settings.model.cluster, ("model", "cluster"), as_levels=True, optional=not for_development))
    for need in attribute_needs(settings.fairness):
        needs.add(need)
    if settings.amount:
        needs.add(Need(settings.amount.column, ("amount",), "number"))
    if settings.segment_by:
        needs.add(Need(settings.segment_by, ("segment_by",), as_levels=True))
    if isinstance(settings, ModelSettings):
        for name in settings.validation.drawn_by if for_development else ():
            needs.add(Need(name, ("validation", "drawn_by")))
        for need in _model_needs(settings):
            needs.add(need if for_development or need.key[0] != "period" else replace(need, optional=True))
    for need in outcome_needs(settings.outcome.column, settings.outcome.trials) if settings.outcome else ():
        needs.add(need)
    if settings.weights:
        needs.add(Need(settings.weights.column, ("weights", "column"), "number", optional=not for_development))
    return needs


def attribute_needs(attributes: Mapping[str, Attribute]) -> Iterator[Need]:
    for name, attribute in attributes.items():
        yield Need(name, ("fairness", name), "number" if attribute.bins else None)


def outcome_needs(column: str, trials: str | None) -> list[Need]:
    if trials:
        return [Need(column, ("outcome", "column"), "number"), Need(trials, ("outcome", "trials"), "number")]
    return [Need(column, ("outcome", "column"), as_levels=True)]


def predictor_needs(predictors: Predictors, key: Key) -> Iterator[Need]:
    for name, predictor in predictors.items():
        numeric = predictor.declared_type == "numeric" or bool(predictor.bins)
        as_levels = predictor.declared_type == "categorical" and not numeric
        yield Need(name, (*key, name), "number" if numeric else None, as_levels, blanks_strays=bool(predictor.strays))


def _model_needs(settings: ModelSettings) -> Iterator[Need]:
    """Of two needs for one column, the later holds."""
    listed: list[tuple[Key, Predictors]] = [
        (("challengers", title, "add"), challenger.add) for title, challenger in settings.challengers.items()
    ]
    if settings.select:
        listed.insert(0, (("select", "from"), settings.select.among))
    own = ("model", "coefficients") if settings.is_supplied else ("predictors",)
    for key, predictors in [*listed, (own, settings.predictors)]:
        yield from predictor_needs(predictors, key)
    if settings.period:
        yield Need(settings.period.date, ("period", "date"), "date")
    if settings.validation.date:
        yield Need(settings.validation.date, ("validation", "date"), "date")


def positions_in(table: SourceTable, wanted: dict[str, Need], needs: Needs, problems: Problems) -> dict[str, int]:
    positions = {}
    for folded, need in wanted.items():
        with problems.gathered(*need.key):
            derived = [] if need.key[:1] == ("derive",) else list(needs.derive)
            found = table.find(need.name) if need.optional else table.position(need.name, derived)
            if found is not None:
                positions[folded] = found
    return positions
