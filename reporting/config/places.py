"""A config's keys, made to work from any folder."""

import copy
import os
from typing import Any

from reporting.config.notes import names_a_file
from reporting.config.reading import Config
from reporting.config.secrets import passwords_in

_SQLITE = "sqlite:///"


def portable_sources(config: Config) -> dict[str, Any]:
    """As written, after `extends`, with every path in full. A password gives way to a variable."""
    values = {key: value for key, value in copy.deepcopy(config.tree.values).items() if key != "extends"}
    for key in config.sources():
        section = values[key[0]] if len(key) > 1 else values
        source = {"path": section["data"]} if isinstance(section["data"], str) else section["data"]
        section["data"] = source
        if source.get("path"):
            source["path"] = _in_full(source["path"], config, (*key, "path"))
        elif source["url"].startswith(_SQLITE):
            source["url"] = _SQLITE + _in_full(source["url"].removeprefix(_SQLITE), config, (*key, "url"))
        elif any("${" not in password for password in passwords_in(source["url"])):
            source["url"] = "${DATABASE_URL}"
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
