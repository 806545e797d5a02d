"""One report's folder.

Each run is written whole under history/. The visible files are links through `.current`, so that renaming that one
link publishes them all at once.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from reporting.core.atomic import durable, replacing, sync_folder, temporary
from reporting.core.errors import ReportError
from reporting.core.json_text import json_text
from reporting.results.manifest import MANIFEST, Manifest

_CURRENT = ".current"
_NEXT = ".oddsreport-next"
_STAGING = ".oddsreport-staging"
_STATUS = ".oddsreport-status.json"


@dataclass(frozen=True)
class ReportFolder:
    """Hold its lock while calling anything that writes."""

    path: Path

    @property
    def current(self) -> Path:
        return self.path / _CURRENT

    def run_folders(self) -> list[Path]:
        """Oldest first."""
        return sorted((self.path / "history").glob("*"))

    def publish(self, files: dict[str, bytes], manifest: Manifest) -> None:
        names = sorted({name.partition("/")[0] for name in [*files, MANIFEST]})
        self._refuse_to_overwrite(names)
        run = self.archive(files, manifest)
        try:
            for name in names:
                if not self._is_our_link(name):
                    (self.path / name).symlink_to(f"{_CURRENT}/{name}")
            with temporary(self.path / _NEXT) as link:
                link.symlink_to(run.relative_to(self.path))
                link.replace(self.current)
            sync_folder(self.path)
        finally:
            for name in os.listdir(self.path):
                if self._is_our_link(name) and not (self.path / name).exists():
                    (self.path / name).unlink()

    def begin(self) -> None:
        """A folder with no status is one whose last run did not finish. Removing a file works even on a full disk."""
        (self.path / _STATUS).unlink(missing_ok=True)

    def finish(self, failure: str | None) -> None:
        with suppress(OSError), replacing(self.path / _STATUS) as file:
            time = datetime.now(UTC).strftime("%Y-%m-%d %H:%M")
            file.write(json_text({"time": time, "failure": failure, "is_public": True}).encode())

    def status(self) -> dict[str, Any] | None:
        with suppress(OSError, ValueError):
            status = json.loads((self.path / _STATUS).read_bytes())
            if status["failure"] and not status.get("is_public"):  # Before 0.4.0, it could quote the data.
                status["failure"] = "The last run failed. Its log has the details."
            return status
        return None

    def archive(self, files: dict[str, bytes], manifest: Manifest) -> Path:
        """Adds a run to history, without making it current."""
        history = self.path / "history"
        with temporary(self.path / _STAGING) as staging:
            for name, content in (files | {MANIFEST: json_text(manifest.model_dump(mode="json")).encode()}).items():
                (staging / name).parent.mkdir(parents=True, exist_ok=True)
                with durable(staging / name, like=self.current / name) as file:
                    file.write(content)
                    os.fchmod(file.fileno(), os.fstat(file.fileno()).st_mode & 0o444)
            for folder, _, _ in os.walk(staging):
                sync_folder(Path(folder))
            history.mkdir(exist_ok=True)
            stamp = manifest.created.strftime("%Y%m%dT%H%M%SZ")
            runs = (history / (f"{stamp}-{number:03}" if number else stamp) for number in count())
            run = staging.rename(next(run for run in runs if not run.exists()))
        sync_folder(history)
        return run

    def _is_our_link(self, name: str) -> bool:
        return (self.path / name).is_symlink() and os.readlink(self.path / name) == f"{_CURRENT}/{name}"

    def _refuse_to_overwrite(self, names: list[str]) -> None:
        foreign = [name for name in names if os.path.lexists(self.path / name) and not self._is_our_link(name)]
        if (self.path / _CURRENT).exists() and not (self.path / _CURRENT).is_symlink():
            foreign.append(_CURRENT)
        if foreign:
            raise ReportError(
                f"{self.path} holds {', '.join(foreign)}, which oddsreport did not put there and will not overwrite. "
                "Move or rename that, or choose another --output."
            )
