"""One config's data, read at most once, and the fingerprints that tell whether anything has changed."""

from __future__ import annotations

import hashlib
import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from reporting.config.reading import Config
from reporting.config.schema import AnySettings, ModelSettings, MonitorSettings, Settings
from reporting.config.secrets import public_url
from reporting.core.errors import ReportError
from reporting.core.threads import arrow_within_limits
from reporting.load.files import file_hash, label_catalogues, source_files
from reporting.results.base import DataHash
from reporting.results.manifest import Extract

if TYPE_CHECKING:
    import pandas as pd

    from reporting.load.dataset import Dataset
    from reporting.model.file import ModelFile

_VALIDATION = "validation: "
_APPROVED = "approved model"


@dataclass
class Inputs(ABC):
    """Files are fingerprinted without loading pandas, so that skipping an unchanged report is quick."""

    config: Config[Settings]
    frame: pd.DataFrame | None = None

    @abstractmethod
    def _read(self) -> list[Dataset]: ...

    @abstractmethod
    def _described(self) -> Extract: ...

    def _other_hashes(self) -> dict[str, str]:
        return {}

    @cached_property
    def datasets(self) -> list[Dataset]:
        before = self._first_states
        with arrow_within_limits():
            datasets = self._read()
        self._require_unchanged(before)
        return datasets

    @cached_property
    def extract(self) -> Extract:
        return self._described()

    @cached_property
    def data_hashes(self) -> list[DataHash]:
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
        hashes |= self._other_hashes()
        self._require_unchanged(before)
        return [DataHash(name=name, sha256=digest) for name, digest in hashes.items()]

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


@dataclass
class ModelInputs(Inputs):
    config: Config[ModelSettings]

    def _read(self) -> list[Dataset]:
        from reporting.load.study import load_datasets

        return load_datasets(self.config, self.frame)

    def _described(self) -> Extract:
        from reporting.pipeline.extracts import extract_of

        settings = self.config.settings
        assert settings.outcome
        dataset = self.datasets[0]
        candidates = [name for name in dataset.candidates.names if name not in dataset.candidates.unreadable]
        return extract_of(dataset, [*(candidates or settings.predictors), settings.outcome.column])


@dataclass
class MonitorInputs(Inputs):
    config: Config[MonitorSettings]

    @cached_property
    def approved(self) -> ModelFile:
        from reporting.model.file import read_model

        return read_model(self._model_path, self.config.settings.monitor.sha256, ("monitor",))

    @property
    def _model_path(self) -> Path:
        return self.config.path(self.config.settings.monitor.model, "monitor", "model")

    def _read(self) -> list[Dataset]:
        from reporting.load.study import load_dataset
        from reporting.pipeline.monitor_needs import monitor_needs

        return [load_dataset(self.config, monitor_needs(self.approved.model, self.config.settings), self.frame)]

    def _described(self) -> Extract:
        """Its newest outcomes are blank as a matter of course, and it leaves out what follows --as-of."""
        from reporting.pipeline.extracts import extract_of

        period = self.config.settings.monitor.period
        as_of = self.config.given_as_of
        until = (period.date, as_of) if period and as_of else None
        return extract_of(self.datasets[0], list(self.approved.model.encoding.by_name), until)

    def _other_hashes(self) -> dict[str, str]:
        # Reading a model that is not there gives the message that names the key.
        return {_APPROVED: file_hash(self._model_path) if self._model_path.is_file() else text_hash(self.approved.text)}


AnyInputs = ModelInputs | MonitorInputs


def inputs_for(config: Config[AnySettings], frame: pd.DataFrame | None = None) -> AnyInputs:
    if isinstance(config.settings, MonitorSettings):
        return MonitorInputs(cast(Config[MonitorSettings], config), frame)
    return ModelInputs(cast(Config[ModelSettings], config), frame)


def main_source(data_hashes: list[DataHash]) -> dict[str, str]:
    """The hashes of `data` alone, by name."""
    named = {one.name: one.sha256 for one in data_hashes}
    return {name: digest for name, digest in named.items() if name != _APPROVED and not name.startswith(_VALIDATION)}


def text_hash(value: Any) -> str:
    return hashlib.sha256((value if isinstance(value, str) else json.dumps(value)).encode()).hexdigest()
