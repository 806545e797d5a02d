"""Keeps a report's folder for the config that publishes there, through edits and moves."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from reporting.config.reading import Config, ConfigLike, draft_config
from reporting.core.atomic import replacing
from reporting.core.errors import InputError, ReportError
from reporting.core.json_text import json_text
from reporting.core.names import fold
from reporting.pipeline.inputs import inputs_for, main_source
from reporting.pipeline.past import results_in
from reporting.pipeline.series import series_of
from reporting.publish.folder import ReportFolder
from reporting.results.base import Provenance

_OWNER = ".oddsreport-owner.json"


@dataclass(frozen=True)
class Claim:
    """A config's claim to a folder. Hold the folder's lock."""

    folder: ReportFolder
    source: ConfigLike
    as_of: date | None

    def require(self) -> None:
        owner = self._owner()
        if self._is_at(owner):
            return
        published = results_in(self.folder.current)
        if published is None:
            return
        config = _draft(self.source, self.as_of)
        if owner and owner.is_file():
            if not (config and _is_copy(config, owner, published.provenance)):
                raise InputError(
                    f"{self.folder.path} holds the report of another config, {os.path.relpath(owner)}. Rename this "
                    f"one, or choose another --output. If this one replaces it, delete {self.folder.path / _OWNER}."
                )
        elif config and not _resembles(config.written, published.provenance.config):
            raise InputError(
                f"{self.folder.path} holds the report of another config with the same name. Rename this one, or "
                "choose another --output. If this one replaces it, move that folder away."
            )

    def record(self) -> None:
        """The path is kept relative to the folder, so that a checkout can move together with its output."""
        if self._path and not self._is_at(self._owner()):
            with suppress(OSError), replacing(self.folder.path / _OWNER) as file:
                file.write(json_text({"config": os.path.relpath(self._path, self.folder.path.resolve())}).encode())

    @property
    def _path(self) -> Path | None:
        return Path(self.source) if isinstance(self.source, str | os.PathLike) else None

    def _owner(self) -> Path | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            relative = json.loads((self.folder.path / _OWNER).read_bytes())["config"]
            return Path(os.path.normpath(self.folder.path.resolve() / relative))
        return None

    def _is_at(self, owner: Path | None) -> bool:
        return bool(owner and self._path and os.path.realpath(owner) == os.path.realpath(self._path))


def _draft(source: ConfigLike, as_of: date | None) -> Config | None:
    with suppress(ReportError):
        return draft_config(source, as_of, ())[0]
    return None


def _is_copy(config: Config, owner: Path, provenance: Provenance) -> bool:
    """A second checkout has the same keys and data. The same keys beside other data are another report."""
    original = _draft(owner, config.given_as_of)
    if config.written not in (provenance.config, original and original.written):
        return False
    with suppress(ReportError):
        if original and _place_of_data(config) == _place_of_data(original):
            return True
        data = main_source(inputs_for(config).data_hashes)
        if data == main_source(provenance.data):
            return True
        return original is not None and data == main_source(inputs_for(original).data_hashes)
    return False


def _place_of_data(config: Config) -> Path | str | None:
    data = config.settings.data
    if data and data.path:
        return config.path(data.path, "data", "path").resolve()
    url = config.filled(data.url, ("data", "url")) if data and data.url else None
    return f"{config.tree.folder(('data', 'url')).resolve()} {url}" if url and url.startswith("sqlite") else url


def _resembles(new: dict[str, Any], old: dict[str, Any]) -> bool:
    """Where the owner has moved or was never recorded, an edit is taken to leave most of a config's subject alone."""
    has_same_data = _data_in(new) == _data_in(old)
    if "monitor" in new or "monitor" in old:
        models = [_short(config.get("monitor"), "model") for config in (new, old)]
        return "monitor" in new and "monitor" in old and (has_same_data or models[0] == models[1])
    has_same_outcome = fold(_short(new.get("outcome"), "column")) == fold(_short(old.get("outcome"), "column"))
    new_names = _names_in(new.get("predictors"))
    old_names = _names_in(old.get("predictors"))
    has_same_predictors = 2 * len(new_names & old_names) > max(len(new_names), len(old_names))
    return has_same_data + has_same_outcome + has_same_predictors >= 2


def _data_in(config: dict[str, Any]) -> str:
    data = config.get("data")
    return series_of(os.path.basename(_short(data, "path"))) or _short(data, "url")


def _short(section: Any, key: str) -> str:
    """A section's main key, whether it was written in full or for short."""
    return str((section.get(key) if isinstance(section, dict) else section) or "")


def _names_in(predictors: Any) -> set[str]:
    if isinstance(predictors, list):
        return {name for item in predictors for name in _names_in(item)}
    return set(map(fold, predictors)) if isinstance(predictors, dict) else {fold(str(predictors))}
