"""A config's keys, made to work from any folder."""

import copy
import os
from typing import Any

from reporting.config.notes import names_a_file
from reporting.config.reading import Config
from reporting.config.secrets import public_values, sqlite_file, storable_url


def portable_sources(config: Config) -> dict[str, Any]:
    """As written, after `extends`, with every path in full. A URL that may hold a secret gives way to a variable."""
    values = {key: value for key, value in copy.deepcopy(config.tree.values).items() if key != "extends"}
    main = config.settings.data
    for key, data in config.sources().items():
        section = values[key[0]] if len(key) > 1 else values
        source = {"path": section["data"]} if isinstance(section["data"], str) else section["data"]
        section["data"] = source
        if data.path:
            source["path"] = _in_full(public_values(source["path"], "path"), config, (*key, "path"))
        elif data.url and (file := sqlite_file(data.url)):
            source["url"] = file[0] + _in_full(file[1], config, (*key, "url"))
        elif data.url:
            is_main = key == ("data",) or (main and main.url == data.url)
            source["url"] = storable_url(data.url, "DATABASE_URL" if is_main else "VALIDATION_DATABASE_URL")
    for name in ("logo", "templates"):
        if getattr(config.settings.report, name):
            values["report"][name] = _in_full(values["report"][name], config, ("report", name))
    for heading, note in config.settings.report.notes.items():
        if names_a_file(note):
            values["report"]["notes"][heading] = _in_full(note, config, ("report", "notes", heading))
    return values


def _in_full(path: str, config: Config, key: tuple[str, ...]) -> str:
    if os.path.isabs(os.path.expanduser(config.filled(path, key))):
        return path
    return os.path.join(config.tree.folder(key).absolute(), path)
