"""The earlier runs of a report, as far as a new run may see them."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from reporting.core.migration import NewerFormat
from reporting.results.manifest import Fingerprint, Manifest

if TYPE_CHECKING:
    from reporting.results.file import Results

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    folder: Path
    manifest: Manifest

    @property
    def as_of(self) -> date:
        return self.manifest.summary.as_of

    @property
    def made_from(self) -> Fingerprint:
        return self.manifest.inputs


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
    from reporting.results.file import parsed_results

    try:
        return parsed_results((folder / "results.json").read_bytes())
    except OSError:
        return None
    except ValueError as error:
        reason = error if isinstance(error, NewerFormat) else "it is damaged"
        log.warning("Nothing is compared with %s: %s.", folder / "results.json", reason)
        return None
