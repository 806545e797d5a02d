"""One config's data, read at most once, and the fingerprints that tell whether anything has changed."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reporting.config.reading import Config
from reporting.config.secrets import public_url
from reporting.errors import ReportError
from reporting.load.files import file_hash, label_catalogues, source_files
from reporting.threads import arrow_within_limits

if TYPE_CHECKING:
    import pandas as pd

    from reporting.assess.extracts import Extract
    from reporting.load.dataset import Dataset
    from reporting.results.stored_model import StoredModel

_VALIDATION = "validation: "
_APPROVED = "approved model"


@dataclass
class Inputs:
    """Files are fingerprinted without loading pandas, so that skipping an unchanged report is quick."""

    config: Config
    frame: pd.DataFrame | None = None

    @cached_property
    def approved(self) -> tuple[StoredModel, str]:
        """A monitor's model, and the text that it was read from."""
        from reporting.results.stored_model import read_model

        monitor = self.config.settings.monitor
        assert monitor
        return read_model(self.config.path(monitor.model, "monitor", "model"), monitor.sha256, ("monitor",))

    @cached_property
    def datasets(self) -> list[Dataset]:
        from reporting.load.study import load_dataset, load_datasets
        from reporting.results.stored_model import monitor_needs

        before = self._first_states
        with arrow_within_limits():
            if self.config.settings.monitor:
                needs = monitor_needs(self.approved[0], self.config.settings)
                datasets = [load_dataset(self.config, needs, self.frame)]
            else:
                datasets = load_datasets(self.config, self.frame)
        self._require_unchanged(before)
        return datasets

    @cached_property
    def extract(self) -> Extract:
        from reporting.results.extracts import extract_of

        return extract_of(self)

    @cached_property
    def data_hashes(self) -> list[dict[str, str]]:
        before = self._first_states
        hashes = {} if self.frame is None else {"data frame": self.datasets[0].content_hash()}
        for key, data in self.config.sources().items():
            role, position = (_VALIDATION, 1) if key[0] == "validation" else ("", 0)
            if self.frame is not None and not position:
                continue
            if data.url:
                hashes[role + public_url(self.config.filled(data.url, key))] = self.datasets[position].content_hash()
                continue
            for name, path in source_files(self.config, data, key).items():
                hashes[role + name] = file_hash(path)
                hashes |= {role + catalogue.name: file_hash(catalogue) for catalogue in label_catalogues(path)}
        if monitor := self.config.settings.monitor:
            path = self.config.path(monitor.model, "monitor", "model")
            hashes[_APPROVED] = file_hash(path) if path.is_file() else text_hash(self.approved[1])
        self._require_unchanged(before)
        return [{"name": name, "sha256": digest} for name, digest in hashes.items()]

    @cached_property
    def config_hash(self) -> str:
        return text_hash(self.config.written)

    @cached_property
    def _first_states(self) -> dict[Path, tuple[int, int]]:
        return self._states()

    def _states(self) -> dict[Path, tuple[int, int]]:
        sources = self.config.sources().items()
        files = [(data, key) for key, data in sources if data.path and (self.frame is None or key != ("data",))]
        paths = [path for data, key in files for path in source_files(self.config, data, key).values()]
        return {path: (path.stat().st_size, path.stat().st_mtime_ns) for path in paths}

    def _require_unchanged(self, before: dict[Path, tuple[int, int]]) -> None:
        """Or the fingerprint would be of one file, and the report of another."""
        if self._states() != before:
            raise ReportError("The data changed while they were being read. Run again once the extract is complete.")


def main_source(data_hashes: list[dict[str, str]]) -> dict[str, str]:
    """The hashes of `data` alone, by name."""
    named = {one["name"]: one["sha256"] for one in data_hashes}
    return {name: digest for name, digest in named.items() if name != _APPROVED and not name.startswith(_VALIDATION)}


def text_hash(value: Any) -> str:
    return hashlib.sha256((value if isinstance(value, str) else json.dumps(value)).encode()).hexdigest()
