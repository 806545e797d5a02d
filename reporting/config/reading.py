"""Reads a config, follows `extends`, and fills in its paths."""

import copy
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from reporting.config import limits
from reporting.config.dated_sql import AS_OF, dated_condition, spelled
from reporting.config.document import PLACEHOLDER, Document, from_file, from_mapping
from reporting.config.messages import problems_in
from reporting.config.names import fold
from reporting.config.rules import problems_across
from reporting.config.schema import Data, Settings
from reporting.config.secrets import public_values
from reporting.errors import InputError, Key, Problems

ConfigLike = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Config:
    name: str
    settings: Settings
    document: Document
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
        written = str(self.document.values.get("where"))
        return [spelled(placeholder, self.as_of) for placeholder in AS_OF.finditer(written)]

    @property
    def written(self) -> dict[str, Any]:
        """The keys as the analyst wrote them, after `extends` and without passwords."""
        return public_values({key: value for key, value in self.document.values.items() if key != "extends"})

    def filled(self, text: str, key: Key) -> str:
        return _filled(text, self.as_of, key)

    def path(self, text: str, *key: str) -> Path:
        return self.document.folder(key) / os.path.expanduser(self.filled(text, key))

    def sources(self) -> dict[tuple[str, ...], Data]:
        sources = {("data",): self.settings.data, ("validation", "data"): self.settings.validation.data}
        return {key: data for key, data in sources.items() if data and not (self.settings.monitor and len(key) > 1)}

    def predictor_named(self, name: str) -> str:
        """A predictor's name as it is spelled under `predictors`."""
        return next((known for known in self.settings.predictors if fold(known) == fold(name)), name)

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError([self.document.located(problem) for problem in error.problems]) from None


def draft_config(source: ConfigLike, as_of: date | None, required: tuple[str, ...]) -> tuple[Config, Problems]:
    """The sound part of a config, and what is wrong with the rest."""
    if isinstance(source, Mapping):
        file = None
        document = from_mapping(source)
    else:
        file = Path(source)
        document = from_file(file)
    today = date.today()
    document = _extended(document, as_of or today)
    problems = Problems(document.problems)
    settings = _validated(document.values, problems)
    written = set(document.values)
    needed = tuple(key for key in required if key == "data" or "monitor" not in written)
    problems += problems_across(settings, written, needed)
    if settings.where:
        settings = settings.model_copy(update={"where": dated_condition(settings.where, as_of or today)})
    return Config(file.stem if file else "report", settings, document, as_of, today, file), problems


def read_config(source: ConfigLike, as_of: date | None = None, required: tuple[str, ...] = ()) -> Config:
    config, problems = draft_config(source, as_of, required)
    with config.locating_errors():
        problems.raise_any()
    return config


def _extended(document: Document, as_of: date, depth: int = 0) -> Document:
    base = document.values.get("extends")
    if not isinstance(base, str):
        return document
    try:
        if depth == limits.EXTENDS_DEPTH:
            raise InputError(f"`extends` goes in a circle, or past the limit of {depth} files.", ("extends",))
        path = document.folder(("extends",)) / _filled(base, as_of, ("extends",))
        if not os.path.isfile(path):
            raise InputError(f"`extends` names {path}, which does not exist.", ("extends",))
    except InputError as error:
        raise InputError([document.located(problem) for problem in error.problems]) from None
    inherited = _extended(from_file(path), as_of, depth + 1)
    # `data: march.csv` is short for a mapping, so it keeps the base's separator, and the reverse.
    for key, short in (("data", "path"), ("outcome", "column")):
        sides = [side for side in (inherited, document) if isinstance(side.values.get(key), str)]
        others = [side.values.get(key) for side in (inherited, document) if side not in sides]
        if len(sides) == 1 and isinstance(others[0], dict) and "url" not in others[0]:
            sides[0].values[key] = {short: sides[0].values[key]}
            if origin := sides[0].origin((key,)):
                sides[0].origins[key, short] = origin
    return document.over(inherited)


def _validated(values: dict[str, Any], problems: Problems) -> Settings:
    """Leaves out each faulty key until the rest is valid, so that later checks can still run."""
    values, first = copy.deepcopy(values), True
    while True:
        try:
            return Settings.model_validate(values)
        except ValidationError as error:
            found = problems_in(error, values)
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
            raise InputError(f"the environment variable {found['name']} is not set.", key)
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
