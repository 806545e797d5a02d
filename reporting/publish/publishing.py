"""Makes one report and puts it in its folder, unless the right one is there already."""

import os
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from reporting.config.schema import RecalibrationSettings
from reporting.core.errors import InputError
from reporting.core.threads import default_width
from reporting.document.neighbours import Neighbours
from reporting.pipeline.inputs import AnyInputs, Inputs, ReplayInputs
from reporting.pipeline.outputs import Outputs
from reporting.publish.folder import ReportFolder
from reporting.publish.history import History
from reporting.publish.index import warm_up_index
from reporting.publish.manifest import fingerprint, manifest_of, mismatches
from reporting.publish.rendering import Renderings, files_of, renderer
from reporting.render.formats import file_names
from reporting.render.house import House
from reporting.results.base import Report
from reporting.results.manifest import Manifest, read_manifest

_FAILING = {"never": (), "critical": ("critical",), "warning": ("critical", "warning")}


@dataclass(frozen=True)
class Options:
    output: Path
    formats: tuple[str, ...] = ("html", "pdf")
    as_of: date | None = None
    force: bool = False
    cores: int | None = 1  # For this report alone. None is as many as the machine allows.


@dataclass(frozen=True)
class Publication:
    path: Path
    manifest: Manifest
    outputs: Outputs | None  # None if the report was skipped.


def is_backfill(folder: ReportFolder, given_as_of: date | None) -> bool:
    """A run without --as-of never is, so a date mistyped far ahead cannot hold back every later night."""
    current = read_manifest(folder.path)
    return bool(given_as_of and current and given_as_of < current.summary.as_of)


def publish(inputs: AnyInputs, folder: ReportFolder, options: Options, *, backfill: bool) -> Publication:
    config = inputs.config
    house = House.of(config)
    history = History(folder)
    standing = history.latest_of(config.as_of) if backfill else None
    with config.locating_errors():
        _require_parent_elsewhere(inputs, folder)
        made_from = fingerprint(inputs, house, is_overdue=history.is_overdue(inputs))
        path = standing.folder if standing else folder.path
        manifest = read_manifest(path)
        if manifest and manifest.inputs == made_from and not options.force and _is_whole(path, manifest, options):
            _require_still_fresh(inputs, manifest)
            return Publication(path, manifest, None)
    cores = options.cores or default_width()
    helpers = 0 if cores == 1 else cores if config.settings.segment_by else 1
    with renderer(house, options.formats, helpers) as start:
        from reporting.pipeline.build import build

        renderings = Renderings(start, Neighbours(config.name, tuple(file_names(options.formats).values())))
        past = history.past(inputs, is_backfill=backfill)
        outputs = build(inputs, past, renderings.ready)
        warm_up_index()  # While a helper renders.
        files = files_of(outputs, renderings.started)
    exit_code = _exit_code(outputs.results, config.settings.fail_on)
    manifest = manifest_of(made_from, inputs, outputs.results, files, exit_code)
    if backfill:
        return Publication(folder.archive(files, manifest), manifest, outputs)
    folder.publish(files, manifest)
    return Publication(folder.path, manifest, outputs)


def _require_parent_elsewhere(inputs: AnyInputs, folder: ReportFolder) -> None:
    """Or each run would replace the model that it started from, and the next would adjust the adjustment."""
    if not (isinstance(inputs, ReplayInputs) and isinstance(inputs.config.settings, RecalibrationSettings)):
        return
    parents = Path(os.path.realpath(inputs.model_path)).parents if inputs.model_path else ()
    if any(parent.exists() and parent.samefile(folder.path) for parent in parents):
        raise InputError(
            f"`model` is in {folder.path}, where this recalibration publishes, so it would become its own parent. "
            "Copy the approved model to another folder and name the copy, or rename this config.",
            ("recalibrate", "model"),
        ).for_publication()


def _is_whole(path: Path, manifest: Manifest, options: Options) -> bool:
    wanted = set(file_names(options.formats).values())
    return wanted <= manifest.outputs.keys() and not mismatches(path)


def _require_still_fresh(inputs: Inputs, manifest: Manifest) -> None:
    """Data age while nothing changes. Reading them judges the checks again."""
    if inputs.config.settings.checks.fresh and inputs.config.as_of > (manifest.fresh_until or date.min):
        _ = inputs.datasets


def _exit_code(results: Report, fail_on: str) -> int:
    return 3 if any(finding.severity in _FAILING[fail_on] for finding in results.findings) else 0
