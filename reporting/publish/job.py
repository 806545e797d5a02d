"""One config, from reading it to publishing its report."""

import logging
import os
import re
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from reporting.core.errors import InputError, ReportError, quoting_no_data
from reporting.core.names import suggestion
from reporting.pipeline.inputs import AnyInputs, inputs_for
from reporting.pipeline.outputs import Outputs
from reporting.publish.checking import sound_config
from reporting.publish.folder import ReportFolder
from reporting.publish.index import write_index
from reporting.publish.lock import locked
from reporting.publish.ownership import Claim
from reporting.publish.publishing import Options, is_backfill, publish
from reporting.render.formats import FORMATS

_BACKFILL = "This is a backfill: a later report is current and stays so, and this one is in history only."
_NO_MEMORY = "There is not enough memory."
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class JobResult:
    name: str
    status: Literal["published", "skipped", "failed"]
    exit_code: int
    message: str = ""
    seconds: float = 0.0
    auc: float | None = None
    worst_finding: dict[str, str] | None = None
    as_of: str | None = None
    backfill: bool = False
    folder: str = ""  # Where its files are, within the output folder.
    private_message: str = ""  # For the terminal alone, as it may quote the data.

    @classmethod
    def failed(cls, name: str, error: Exception, seconds: float = 0.0) -> "JobResult":
        public = explained_in_public(error)
        return cls(name, "failed", exit_code_for(error), public, seconds, private_message=explained(error))


def run_job(path: Path, options: Options) -> JobResult:
    """Never raises: one report's failure must not stop the others."""
    started = time.monotonic()
    folder = ReportFolder(options.output / path.stem)
    try:
        with _attempt(Claim(folder, path, options.as_of)) as backfill:
            publication = publish(inputs_for(sound_config(path, options.as_of)), folder, options, backfill=backfill)
    except Exception as error:
        return JobResult.failed(path.stem, error, time.monotonic() - started)
    summary = publication.manifest.summary
    message = "" if publication.outputs else f"The report of {summary.as_of} stands."
    return JobResult(
        name=path.stem,
        status="published" if publication.outputs else "skipped",
        exit_code=publication.manifest.exit_code,
        message=_BACKFILL if backfill else message,
        seconds=time.monotonic() - started,
        auc=summary.auc,
        worst_finding=summary.worst_finding.model_dump() if summary.worst_finding else None,
        as_of=summary.as_of.isoformat(),
        backfill=backfill,
        folder=str(publication.path.relative_to(options.output)),
    )


def lost_job(path: Path, options: Options, reason: str) -> JobResult:
    """For a job whose worker died before it could say so."""
    folder = ReportFolder(options.output / path.stem)
    error = ReportError(reason).for_publication()
    with suppress(OSError, ReportError), _attempt(Claim(folder, path, options.as_of)):
        raise error
    return JobResult.failed(path.stem, error)


def publish_afresh(inputs: AnyInputs, options: Options) -> Outputs:
    """For callers who want the outputs, and errors raised."""
    config = inputs.config
    folder = ReportFolder(options.output / config.name)
    try:
        with _attempt(Claim(folder, config.file or config.tree.values, config.given_as_of)) as backfill:
            outputs = publish(inputs, folder, replace(options, force=True), backfill=backfill).outputs
    finally:
        write_index(options.output)
    if backfill:
        log.warning("%s: %s", config.name, _BACKFILL)
    assert outputs
    return outputs


def formats_in(names: str | Sequence[str]) -> tuple[str, ...]:
    formats = tuple(name.strip().lower() for name in (names.split(",") if isinstance(names, str) else names))
    for name in formats:
        if name not in FORMATS:
            raise InputError(f"There is no format '{name}'. {suggestion(name, FORMATS, listed=True)}")
    return formats


@contextmanager
def _attempt(claim: Claim) -> Iterator[bool]:
    """Gives whether the run is a backfill. The status is the current report's, so a backfill leaves it alone."""
    folder = claim.folder
    with locked(folder.path):
        with quoting_no_data():
            claim.require()
        if is_backfill(folder, claim.as_of):
            yield True
            return
        folder.begin()
        try:
            yield False
            claim.record()
        except Exception as error:
            folder.finish(_without_machine_paths(explained_in_public(error)))
            raise
        folder.finish(None)


def _without_machine_paths(message: str) -> str:
    """The index is published, and shows why a report failed."""
    return re.sub(r"(?<![^\s'\"(])/(?:[^\s/]+/)+", "", message)


def exit_code_for(error: Exception) -> int:
    return getattr(error, "exit_code", 1)


def explained_in_public(error: Exception) -> str:
    """For the index and the summary. A library's own words may quote the data, so they are never repeated."""
    if isinstance(error, ReportError):
        return error.in_public()
    if isinstance(error, OSError) and error.errno:
        return f"{os.strerror(error.errno)}{f': {error.filename}' if error.filename else ''}."
    if isinstance(error, MemoryError):
        return _NO_MEMORY
    return f"It stopped with {type(error).__name__}. The run's log has the details."


def explained(error: Exception) -> str:
    if os.environ.get("ODDSREPORT_DEBUG"):
        traceback.print_exception(error)
    if isinstance(error, ReportError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
    if isinstance(error, MemoryError):
        return _NO_MEMORY
    return f"Unexpected {type(error).__name__}: {error}. This is a fault in oddsreport; ODDSREPORT_DEBUG=1 shows where."
