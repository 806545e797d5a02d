"""One config's data, read at most once, and the fingerprints that tell whether anything has changed."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from reporting.config.reading import Config
from reporting.config.secrets import public_url
from reporting.load.files import file_hash, label_catalogues, source_files

if TYPE_CHECKING:
    import pandas as pd

    from reporting.load.dataset import Dataset
    from reporting.results.stored_model import StoredModel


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

        if self.config.settings.monitor:
            return [load_dataset(self.config, monitor_needs(self.approved[0], self.config.settings), self.frame)]
        return load_datasets(self.config, self.frame)

    @cached_property
    def data_hashes(self) -> list[dict[str, str]]:
        hashes = {} if self.frame is None else {"data frame": self.datasets[0].content_hash()}
        for key, data in self.config.sources().items():
            role, position = ("validation: ", 1) if key[0] == "validation" else ("", 0)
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
            hashes["approved model"] = file_hash(path) if path.is_file() else text_hash(self.approved[1])
        return [{"name": name, "sha256": digest} for name, digest in hashes.items()]

    @cached_property
    def config_hash(self) -> str:
        return text_hash(self.config.written)


def text_hash(value: Any) -> str:
    return hashlib.sha256((value if isinstance(value, str) else json.dumps(value)).encode()).hexdigest()
