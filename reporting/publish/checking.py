"""Finds what is wrong with a config, all in one pass."""

from contextlib import suppress
from datetime import date

from reporting.config.notes import note_texts
from reporting.config.reading import Config, ConfigLike, draft_config
from reporting.config.schema import ModelSettings
from reporting.core.errors import InputError, Problems, ReportError, quoting_no_data
from reporting.load.needs import needs_of, positions_in
from reporting.load.sources.opening import opened
from reporting.pipeline.inputs import inputs_for
from reporting.render.house import House

_REQUIRED = ("data", "outcome", "predictors")


def sound_config(source: ConfigLike, as_of: date | None, *, has_frame: bool = False) -> Config:
    """A faulty config is also checked against the data's header, which is quick, so that one edit can fix all."""
    with quoting_no_data():
        config, drafted = draft_config(source, as_of, ("outcome", "predictors") if has_frame else _REQUIRED)
    problems = Problems(problem._replace(public=problem.message) for problem in drafted)
    if problems and not has_frame and _names_files(config):
        with suppress(ReportError), problems.gathered():
            needs = needs_of(config.settings)
            wanted = needs.in_source(problems)
            with opened(config, ("data",), [need.name for need in wanted.values()]) as tables:
                if _is_whole(config, "derive") and isinstance(config.settings, ModelSettings):
                    positions_in(tables[0], wanted, needs, problems)
    _raise_any(config, problems)
    return config


def check(source: ConfigLike, as_of: date | None) -> None:
    from reporting.pipeline.build import check_data

    config, problems = draft_config(source, as_of, _REQUIRED)
    settings = config.settings
    with problems.gathered():
        House.of(config)
    with problems.gathered():
        note_texts(config)
    if problems and not (
        _names_files(config) and all(_is_whole(config, key) for key in ("outcome", "derive", "where"))
    ):
        _raise_any(config, problems)
    if not isinstance(settings, ModelSettings) or (
        settings.outcome and (settings.predictors or settings.finds_predictors)
    ):
        check_data(inputs_for(config), problems)
    _raise_any(config, problems)


def _names_files(config: Config) -> bool:
    return bool(config.settings.data and config.settings.data.path)


def _is_whole(config: Config, key: str) -> bool:
    """False if the key was left out of the draft for being faulty, which would make later messages wrong."""
    return bool(getattr(config.settings, key, None)) == bool(config.tree.values.get(key))


def _raise_any(config: Config, problems: Problems) -> None:
    if problems:
        in_order = sorted(dict.fromkeys(problems), key=lambda p: (config.tree.origin(p.key or ()) or (None, 0))[1])
        raise InputError([config.tree.located(problem) for problem in in_order])
