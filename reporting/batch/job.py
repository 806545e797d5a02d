"""One config, from reading it to publishing its report."""

import os
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Literal

from reporting.batch.checking import sound_config
from reporting.batch.folder import ReportFolder
from reporting.batch.index import write_index
from reporting.batch.lock import locked
from reporting.batch.manifest import Manifest, fingerprint, manifest_of, mismatches, read_manifest
from reporting.batch.rendering import Files, files_of, renderer
from reporting.config.names import suggestion
from reporting.errors import InputError, ReportError
from reporting.render.house import House
from reporting.results.inputs import Inputs
from reporting.results.outputs import Outputs, Results

FORMATS = ("html", "pdf", "xlsx", "json")
_FAILING = {"never": (), "critical": ("critical",), "warning": ("critical", "warning")}


@dataclass(frozen=True)
class Options:
    output: Path
    formats: tuple[str, ...] = ("html", "pdf")
    as_of: date | None = None
    force: bool = False
    cores: int = 1  # For this report alone.


@dataclass(frozen=True)
class JobResult:
    name: str
    status: Literal["published", "skipped", "failed"]
    exit_code: int
    message: str = ""
    seconds: float = 0.0
    auc: float | None = None
    worst_finding: dict[str, str] | None = None


def run_job(path: Path, options: Options) -> JobResult:
    """Never raises: one report's failure must not stop the others."""
    started, folder = time.monotonic(), ReportFolder(options.output / path.stem)
    try:
        with _attempt(folder):
            manifest, outputs = _publish(Inputs(sound_config(path, options.as_of)), folder, options)
    except Exception as error:
        return JobResult(path.stem, "failed", exit_code_for(error), explained(error), time.monotonic() - started)
    summary, seconds = manifest["summary"], time.monotonic() - started
    status: Literal["published", "skipped"] = "published" if outputs else "skipped"
    return JobResult(path.stem, status, manifest["exit_code"], "", seconds, summary["auc"], summary["worst_finding"])


def lost_job(path: Path, options: Options, reason: str) -> JobResult:
    """For a job whose worker died before it could say so."""
    with suppress(OSError), locked(options.output / path.stem):
        ReportFolder(options.output / path.stem).finish(reason)
    return JobResult(path.stem, "failed", 1, reason)


def publish_afresh(inputs: Inputs, options: Options) -> Outputs:
    """For callers who want the outputs, and errors raised."""
    folder = ReportFolder(options.output / inputs.config.name)
    try:
        with _attempt(folder):
            outputs = _publish(inputs, folder, replace(options, force=True))[1]
    finally:
        write_index(options.output)
    assert outputs
    return outputs


def formats_in(names: str | Sequence[str]) -> tuple[str, ...]:
    formats = tuple(name.strip().lower() for name in (names.split(",") if isinstance(names, str) else names))
    for name in formats:
        if name not in FORMATS:
            raise InputError(f"There is no format '{name}'. {suggestion(name, FORMATS, listed=True)}")
    return formats


@contextmanager
def _attempt(folder: ReportFolder) -> Iterator[None]:
    with locked(folder.path):
        folder.begin()
        try:
            yield
        except Exception as error:
            folder.finish(explained(error))
            raise
        folder.finish(None)


def _publish(inputs: Inputs, folder: ReportFolder, options: Options) -> tuple[Manifest, Outputs | None]:
    """There are no outputs if the published report is already the right one."""
    settings, house = inputs.config.settings, House.of(inputs.config)
    with inputs.config.locating_errors():
        made_from, current = fingerprint(inputs, house), read_manifest(folder.path)
    wanted = {f"report.{ending}" for ending in options.formats if ending != "json"}
    is_same = current and current["inputs"] == made_from and wanted <= current["outputs"].keys()
    if current and is_same and not options.force and not mismatches(folder.path):
        return current, None
    helpers = 0 if options.cores == 1 else options.cores if settings.segment_by else 1
    with renderer(house, options.formats, helpers) as start:
        from reporting.results.build import build

        rendered: dict[str, Callable[[], Files]] = {}
        outputs = build(inputs, folder.previous_results, lambda name, own: rendered.update({name: start(own.results)}))
        files = files_of(outputs, rendered)
    manifest = manifest_of(made_from, outputs.results, files, _exit_code(outputs.results, settings.fail_on))
    folder.publish(files, manifest)
    return manifest, outputs


def _exit_code(results: Results, fail_on: str) -> int:
    return 3 if any(finding["severity"] in _FAILING[fail_on] for finding in results["findings"]) else 0


def exit_code_for(error: Exception) -> int:
    return getattr(error, "exit_code", 1)


def explained(error: Exception) -> str:
    if os.environ.get("ODDSREPORT_DEBUG"):
        traceback.print_exception(error)
    if isinstance(error, ReportError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
    if isinstance(error, MemoryError):
        return "There is not enough memory."
    return f"Unexpected {type(error).__name__}: {error}. This is a fault in oddsreport; ODDSREPORT_DEBUG=1 shows where."
