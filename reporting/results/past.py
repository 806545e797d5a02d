"""The earlier runs of a report, as far as a new run may see them."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from reporting.results.outputs import RESULTS_FORMAT, Results


@dataclass(frozen=True)
class Run:
    folder: Path
    as_of: date
    manifest: dict[str, Any]

    @property
    def made_from(self) -> dict[str, Any]:
        return self.manifest["inputs"]


@dataclass(frozen=True)
class Past:
    runs: tuple[Run, ...] = ()  # The latest date first. None is dated after the new run, or repeats it.
    previous: Path | None = None  # The run whose results "what changed" starts from.
    is_overdue: bool = False  # The data used to change regularly, and have stopped.

    def previous_results(self, segment: str = "") -> Results | None:
        if self.previous is None:
            return None
        return results_in(self.previous / "segments" / segment if segment else self.previous)


NO_PAST = Past()


def results_in(folder: Path) -> Results | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        results = json.loads((folder / "results.json").read_bytes())
        if results["format"] == RESULTS_FORMAT and results["provenance"]:
            return results
    return None
