"""Reads a config, follows `extends`, and fills in its paths."""

import copy
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import ValidationError

from reporting.config.dated_sql import AS_OF, dated_condition, spelled
from reporting.config.messages import problems_in
from reporting.config.rules import problems_across
from reporting.config.schema import (
    NOTHING,
    AnySettings,
    Clustering,
    Data,
    ModelSettings,
    MonitorSettings,
    RecalibrationSettings,
    ReplaySettings,
    Settings,
)
from reporting.config.secrets import public_values
from reporting.config.tree import PLACEHOLDER, Tree, from_file, from_mapping
from reporting.core import limits
from reporting.core.errors import InputError, Key, Problems

ConfigLike = str | os.PathLike[str] | Mapping[str, Any]
Kind = TypeVar("Kind", bound=Settings, covariant=True)
_REPLAYS = (MonitorSettings, RecalibrationSettings)
_MODEL_DEFAULTS = ("select", "grades", "amount", "missing", "threshold", "scorecard", "validation")


@dataclass(frozen=True)
class Config(Generic[Kind]):
    name: str
    settings: Kind
    tree: Tree
    given_as_of: date | None
    today: date = field(default_factory=date.today)  # Read once, since a run may cross midnight.
    file: Path | None = None  # None for a config given as a mapping.

    @property
    def as_of(self) -> date:
        return self.given_as_of or self.today

    @property
    def dates_in_sources(self) -> list[str]:
        """What each {as_of} in a path or URL stands for."""
        places = [data.path or data.url or "" for data in self.sources().values()]
        return [spelled(placeholder, self.as_of) for place in places for placeholder in AS_OF.finditer(place)]

    @property
    def dates_in_where(self) -> list[str]:
        written = str(self.tree.values.get("where"))
        return [spelled(placeholder, self.as_of) for placeholder in AS_OF.finditer(written)]

    @property
    def written(self) -> dict[str, Any]:
        """The keys as the analyst wrote them, after `extends` and without passwords."""
        return public_values({key: value for key, value in self.tree.values.items() if key != "extends"})

    def filled(self, text: str, key: Key) -> str:
        return _filled(text, self.as_of, key)

    def path(self, text: str, *key: str) -> Path:
        return self.tree.folder(key) / os.path.expanduser(self.filled(text, key))

    def sources(self) -> dict[tuple[str, ...], Data]:
        return self.settings.sources()

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError([self.tree.located(problem) for problem in error.problems]) from None


def draft_config(
    source: ConfigLike, as_of: date | None, required: tuple[str, ...]
) -> tuple[Config[AnySettings], Problems]:
    """The sound part of a config, and what is wrong with the rest."""
    if isinstance(source, Mapping):
        file = None
        tree = from_mapping(source)
    else:
        file = Path(source)
        tree = from_file(file)
    today = date.today()
    own = copy.deepcopy(tree.values)
    tree = _extended(tree, as_of or today)
    problems = Problems(tree.problems)
    replay = next((kind for kind in _REPLAYS if tree.values.get(kind.section) not in NOTHING), None)
    values = _for_a_replay(tree, own, replay) if replay else tree.values
    settings = _validated(values, replay or ModelSettings, problems)
    written = set(tree.values)
    needed = tuple(key for key in required if key == "data" or not replay)
    problems += problems_across(settings, written, needed)
    if settings.where:
        settings = settings.model_copy(update={"where": dated_condition(settings.where, as_of or today)})
    return Config(file.stem if file else "report", settings, tree, as_of, today, file), problems


def read_config(source: ConfigLike, as_of: date | None = None, required: tuple[str, ...] = ()) -> Config[AnySettings]:
    config, problems = draft_config(source, as_of, required)
    with config.locating_errors():
        problems.raise_any()
    return config


def _extended(tree: Tree, as_of: date, depth: int = 0) -> Tree:
    base = tree.values.get("extends")
    if not isinstance(base, str):
        return tree
    try:
        if depth == limits.EXTENDS_DEPTH:
            raise InputError(f"`extends` goes in a circle, or past the limit of {depth} files.", ("extends",))
        path = tree.folder(("extends",)) / _filled(base, as_of, ("extends",))
        if not os.path.isfile(path):
            raise InputError(f"`extends` names {path}, which does not exist.", ("extends",))
    except InputError as error:
        raise InputError([tree.located(problem) for problem in error.problems]) from None
    inherited = _extended(from_file(path), as_of, depth + 1)
    # `data: march.csv` is short for a mapping, so it keeps the base's separator, and the reverse.
    for key, short in (("data", "path"), ("outcome", "column")):
        sides = [side for side in (inherited, tree) if isinstance(side.values.get(key), str)]
        others = [side.values.get(key) for side in (inherited, tree) if side not in sides]
        if len(sides) == 1 and isinstance(others[0], dict) and "url" not in others[0]:
            sides[0].values[key] = {short: sides[0].values[key]}
            if origin := sides[0].origin((key,)):
                sides[0].origins[key, short] = origin
    return tree.over(inherited)


def _for_a_replay(tree: Tree, own: dict[str, Any], kind: type[ReplaySettings]) -> dict[str, Any]:
    """Without the defaults for models that it only inherits, since one house file serves every kind of report."""
    unused = (*_MODEL_DEFAULTS, *(("fairness", "segment_by") if kind is RecalibrationSettings else ()))
    if isinstance(section := tree.values[kind.section], dict) and section.get("period") not in NOTHING:
        unused += ("period",)
    replays = {file for key, (file, _) in tree.origins.items() if key[:1] == (kind.section,)}
    # One that extends another of its kind keeps whatever of that one's it can use.
    usable = ("amount", *(() if kind is MonitorSettings and (kind.section, "model") in tree.origins else ("grades",)))
    usable += ("validation", "scorecard") if kind is RecalibrationSettings else ()
    meant = {*own, *(key for key in usable if tree.origins.get((key,), [None])[0] in replays)}
    kept = {key: value for key, value in tree.values.items() if key in meant or key not in unused}
    if isinstance(estimation := kept.get("model"), dict):
        written = own.get("model") or {}
        kept["model"] = {
            key: one for key, one in estimation.items() if key in written or key in Clustering.model_fields
        }
    return kept


def _validated(values: dict[str, Any], report: type[AnySettings], problems: Problems) -> AnySettings:
    """Leaves out each faulty key until the rest is valid, so that later checks can still run."""
    values = copy.deepcopy(values)
    first = True
    while True:
        try:
            return report.model_validate(values)
        except ValidationError as error:
            found = problems_in(error, values, report)
            problems += found if first else []
            first = False
            for problem in found:
                _remove(values, problem.key or ())


def _remove(values: Any, key: Key) -> bool:
    """Removes the key, or else the nearest section that holds it."""
    if isinstance(values, list) and key and isinstance(key[0], str):
        return any(_remove(item, key) for item in values)
    if not key or not isinstance(values, dict) or key[0] not in values:
        return False
    if not _remove(values[key[0]], key[1:]):
        del values[key[0]]
    return True


def _filled(text: str, as_of: date, key: Key) -> str:
    def value(found: re.Match[str]) -> str:
        if not found["name"]:
            return spelled(found, as_of)
        if found["name"] not in os.environ:
            raise InputError(f"the environment variable {found['name']} is not set.", key).for_publication()
        return os.environ[found["name"]]

    return PLACEHOLDER.sub(value, text)


def source_config(
    data: str | os.PathLike[str] | Mapping[str, Any], as_of: date | None = None, **keys: str | None
) -> Config:
    """A config that only names data: from a file, a glob, a URL, the keys of `data`, or another config."""
    if isinstance(data, Mapping):
        return read_config({"data": data}, as_of, ("data",))
    if str(data).lower().endswith((".yaml", ".yml")):
        return read_config(data, as_of, ("data",))
    return read_config(
        {"data": {"url" if keys.get("query") or "://" in str(data) else "path": data, **keys}}, as_of, ("data",)
    )
