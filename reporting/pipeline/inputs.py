"""One config's data, read at most once, and the fingerprints that tell whether anything has changed."""

from __future__ import annotations

import hashlib
import json
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from reporting.config.notes import note_texts
from reporting.config.reading import Config
from reporting.config.schema import (
    AnySettings,
    ModelSettings,
    Monitor,
    MonitorSettings,
    ReplaySettings,
    Settings,
    is_instant,
)
from reporting.config.secrets import public_url
from reporting.config.supplied import KEY as COEFFICIENTS_KEY
from reporting.config.supplied import Coding, SuppliedTerm, supplied_terms, with_supplied
from reporting.core.errors import ReportError
from reporting.core.names import fold
from reporting.core.threads import arrow_within_limits
from reporting.load.files import file_hash, label_catalogues, source_files
from reporting.results.base import DataHash
from reporting.results.manifest import Extract

if TYPE_CHECKING:
    import pandas as pd

    from reporting.load.dataset import Dataset
    from reporting.model.column import ScoreColumn
    from reporting.model.file import ModelFile
    from reporting.model.stored import StoredModel

_ROLES = {"validation": "validation: ", "monitor": "baseline: "}  # Of a second source, by the section that names it.
_NOTE = "note: "
_APPROVED = "approved model"
_COEFFICIENTS = "supplied coefficients"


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
            role, position = (_ROLES[key[0]], 1) if key[0] in _ROLES else ("", 0)
            if self.frame is not None and not position:
                continue
            if data.url:
                hashes[role + public_url(self.config.filled(data.url, key))] = self.datasets[position].content_hash()
                continue
            for name, path in source_files(self.config, data, key).items():
                hashes[role + name] = file_hash(path)
                hashes |= {role + catalogue.name: file_hash(catalogue) for catalogue in label_catalogues(path)}
        hashes |= self._other_hashes()
        written = self.config.settings.report.notes
        hashes |= {_NOTE + heading: text_hash(text) for heading, text in self.notes.items() if text != written[heading]}
        self._require_unchanged(before)
        return [DataHash(name=name, sha256=digest) for name, digest in hashes.items()]

    @cached_property
    def notes(self) -> dict[str, str]:
        return note_texts(self.config)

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
            raise ReportError(
                "The data changed while they were being read. Run again once the extract is complete."
            ).for_publication()


@dataclass
class ModelInputs(Inputs):
    config: Config[ModelSettings]

    @cached_property
    def terms(self) -> list[SuppliedTerm]:
        """Those of a supplied model."""
        settings = self.config.settings
        coefficients = settings.model.coefficients
        if coefficients is None:
            return []
        coding: Coding = settings.model.coding or "reference"
        if isinstance(coefficients, str):
            from reporting.load.coefficient_file import coefficients_in

            coefficients, is_from_sas = coefficients_in(self.config.path(coefficients, *COEFFICIENTS_KEY))
            coding = "unstated" if is_from_sas and not settings.model.coding else coding
        return [term._replace(coding=coding) for term in supplied_terms(coefficients, settings.predictors)]

    @cached_property
    def settled(self) -> Config[ModelSettings]:
        """With whatever supplied terms imply."""
        if not self.terms:
            return self.config
        return replace(self.config, settings=with_supplied(self.config.settings, self.terms))

    def _other_hashes(self) -> dict[str, str]:
        written = self.config.settings.model.coefficients
        if not isinstance(written, str):
            return {}
        path = self.config.path(written, *COEFFICIENTS_KEY)
        return {_COEFFICIENTS: file_hash(path) if path.is_file() else text_hash(self.terms)}

    def _read(self) -> list[Dataset]:
        from reporting.load.study import load_datasets

        return load_datasets(self.settled, self.frame)

    def _described(self) -> Extract:
        from reporting.pipeline.extracts import extract_of

        settings = self.settled.settings
        assert settings.outcome
        dataset = self.datasets[0]
        candidates = [name for name in dataset.candidates.names if name not in dataset.candidates.unreadable]
        return extract_of(dataset, [*(candidates or settings.predictors), settings.outcome.column])


@dataclass
class ReplayInputs(Inputs):
    """Of a monitor or a recalibration."""

    config: Config[ReplaySettings]

    @cached_property
    def approved(self) -> ModelFile | None:
        from reporting.model.file import read_model

        settings = self.config.settings
        return read_model(self.model_path, settings.watch.sha256, (settings.section,)) if self.model_path else None

    @cached_property
    def scorer(self) -> StoredModel | ScoreColumn:
        from reporting.model.column import ScoreColumn

        return self.approved.model if self.approved else ScoreColumn.of(cast(MonitorSettings, self.config.settings))

    @cached_property
    def watch(self) -> Monitor:
        """With the window that the outcome states or the model stores, where the cases' ages can be told."""
        settings = self.config.settings
        own = settings.watch
        outcome = settings.outcome
        stored = self.scorer.outcome
        is_models_outcome = not outcome or (stored and fold(stored.column) == fold(outcome.column))
        window = (outcome and outcome.within) or (self.scorer.window if is_models_outcome else None)
        if own.window or not window or not (own.period or is_instant(window)):
            return own
        return own.model_copy(update={"window": window})

    @cached_property
    def model_hash(self) -> str:
        """Reading a model that is not there gives the message that names the key."""
        assert self.model_path
        return file_hash(self.model_path) if self.model_path.is_file() else text_hash(str(self.approved))

    @property
    def model_path(self) -> Path | None:
        settings = self.config.settings
        return self.config.path(settings.watch.model, settings.section, "model") if settings.watch.model else None

    def _read(self) -> list[Dataset]:
        from reporting.load.study import load_dataset
        from reporting.pipeline.monitor_needs import baseline_needs, monitor_needs

        settings = self.config.settings
        main = load_dataset(self.config, monitor_needs(self.scorer, settings), self.frame)
        if not settings.watch.baseline:
            return [main]
        return [
            main,
            load_dataset(self.config, baseline_needs(self.scorer, settings, main), key=("monitor", "baseline")),
        ]

    def _described(self) -> Extract:
        """Its newest outcomes are blank as a matter of course, and it leaves out what follows --as-of."""
        from reporting.pipeline.extracts import extract_of

        period = self.config.settings.watch.period
        as_of = self.config.given_as_of
        until = (period.date, as_of) if period and as_of else None
        return extract_of(self.datasets[0], self.scorer.watched, until)

    def _other_hashes(self) -> dict[str, str]:
        return {_APPROVED: self.model_hash} if self.model_path else {}


AnyInputs = ModelInputs | ReplayInputs


def inputs_for(config: Config[AnySettings], frame: pd.DataFrame | None = None) -> AnyInputs:
    if isinstance(config.settings, ReplaySettings):
        return ReplayInputs(cast(Config[ReplaySettings], config), frame)
    return ModelInputs(cast(Config[ModelSettings], config), frame)


def main_source(data_hashes: list[DataHash]) -> dict[str, str]:
    """The hashes of `data` alone, by name."""
    others = (_APPROVED, _COEFFICIENTS)
    roles = (*_ROLES.values(), _NOTE)
    return {one.name: one.sha256 for one in data_hashes if one.name not in others and not one.name.startswith(roles)}


def text_hash(value: Any) -> str:
    return hashlib.sha256((value if isinstance(value, str) else json.dumps(value)).encode()).hexdigest()
