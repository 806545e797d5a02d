"""The columns that a monitor reads: its model's, and its own."""

from dataclasses import replace

from reporting.config.schema import RecalibrationSettings, ReplaySettings
from reporting.core.errors import InputError, Problems
from reporting.core.names import fold
from reporting.load.dataset import Dataset
from reporting.load.needs import Need, Needs, attribute_needs, needs_of, outcome_needs
from reporting.load.outcome import EventRule
from reporting.load.scope import scope_of
from reporting.load.syntax import source_columns_of
from reporting.model.column import ScoreColumn
from reporting.model.stored import StoredModel


def monitor_needs(model: StoredModel | ScoreColumn, settings: ReplaySettings) -> Needs:
    monitor = settings.watch
    own = needs_of(settings, for_development=False)
    for need in (
        () if settings.outcome or not model.outcome else outcome_needs(model.outcome.column, model.outcome.trials)
    ):
        own.add(replace(need, key=("data",)))
    # A period may have no outcomes yet, and so no column for them.
    outcome = fold(model.outcome.column) if model.outcome else None
    if outcome and outcome in own.columns:
        own.add(replace(own.columns[outcome], optional=True))
    if monitor.grade:
        own.add(Need(monitor.grade, ("monitor", "grade"), as_levels=True))
    if monitor.period:
        own.add(Need(monitor.period.date, (settings.section, "period", "date"), "date"))
    if monitor.key:
        own.add(Need(monitor.key, ("monitor", "key"), as_levels=True))
    if isinstance(settings, RecalibrationSettings):
        for name in settings.validation.drawn_by:
            own.add(Need(name, ("validation", "drawn_by")))
        if settings.validation.date:
            own.add(Need(settings.validation.date, ("validation", "date"), "date"))
    _add_inherited(model, settings, own)
    needs = model.needs(also=[*own.columns, *own.in_source(Problems())], with_scope=monitor.scope == "model")
    redefined = [name for name, text in settings.derive.items() if needs.derive.get(name, text) != text]
    if redefined:
        raise InputError(f"the model already derives '{redefined[0]}', in another way.", ("derive", redefined[0]))
    return replace(
        needs,
        columns=own.columns | needs.columns,
        derive=needs.derive | own.derive,
        where=own.where,
        stored_kinds={name: kind for name, kind in needs.stored_kinds.items() if name != outcome},
    )


def baseline_needs(model: StoredModel | ScoreColumn, settings: ReplaySettings, main: Dataset) -> Needs:
    """Only the score and what is watched must be there. Of `where`, only the scope applies, and not its dates."""
    needs = monitor_needs(model, settings)
    required = {
        column
        for name in (*model.watched, *filter(None, [settings.segment_by]))
        for column in (fold(name), *source_columns_of(name, needs.derive))
    }
    rule = model.outcome or EventRule(column=settings.outcome.column if settings.outcome else "")
    return replace(
        needs,
        columns={
            name: need if name in required else replace(need, optional=True) for name, need in needs.columns.items()
        },
        where=" and ".join(f"({one}\n)" for one in scope_of(needs.where, needs.derive, main.source_kinds, rule))
        or None,
        missing=(*needs.missing, *(settings.data.missing if settings.data else ())),
        stored_kinds=main.source_kinds,
    )


def _add_inherited(model: StoredModel | ScoreColumn, settings: ReplaySettings, own: Needs) -> None:
    """The model's weights, clusters and protected attributes, which later data need not have."""
    inherited = []
    if model.weights and not settings.weights:
        inherited.append(Need(model.weights.column, ("data",), "number", optional=True))
    if model.cluster and not settings.model.cluster:
        inherited.append(Need(model.cluster, ("data",), as_levels=True, optional=True))
    if not settings.fairness:
        inherited += [replace(need, key=("data",), optional=True) for need in attribute_needs(model.fairness)]
    required = {column for name in model.watched for column in source_columns_of(name, model.derive)}
    for need in inherited:
        sources = [Need(name, ("data",), optional=True) for name in source_columns_of(need.name, model.derive)]
        for one in (need, *sources):
            if fold(one.name) not in {*own.columns, *required}:
                own.add(one)
