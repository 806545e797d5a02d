"""Makes a run's manifest, and checks a folder against it."""

from __future__ import annotations

import hashlib
import math
from collections import Counter
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from reporting.core.errors import InputError
from reporting.core.version import VERSION
from reporting.load.files import file_hash
from reporting.pipeline.inputs import Inputs
from reporting.render.house import House
from reporting.results.manifest import MANIFEST, Fingerprint, Gist, Manifest, WorstFinding, read_manifest

if TYPE_CHECKING:
    from reporting.results.file import Results


def fingerprint(inputs: Inputs, house: House, *, is_overdue: bool) -> Fingerprint:
    return Fingerprint(
        config=inputs.config_hash,
        data=inputs.data_hashes,
        templates=house.sha256(),
        version=VERSION,
        as_of=inputs.config.given_as_of,
        dates_in_sources=inputs.config.dates_in_sources,
        dates_in_where=inputs.config.dates_in_where,
        overdue=is_overdue,
    )


def manifest_of(
    made_from: Fingerprint, inputs: Inputs, results: Results, files: dict[str, bytes], exit_code: int
) -> Manifest:
    auc = results.headline_auc
    worst = next((WorstFinding(code=one.code, severity=one.severity, seen=one.seen) for one in results.findings), None)
    return Manifest(
        created=datetime.now(UTC).replace(microsecond=0),
        inputs=made_from,
        extract=inputs.extract,
        fresh_until=inputs.datasets[0].fresh_until,
        versions=results.provenance.versions,
        exit_code=exit_code,
        summary=Gist(
            title=results.title,
            as_of=date.fromisoformat(results.as_of),
            auc=auc if auc is not None and math.isfinite(auc) else None,
            worst_finding=worst,
            sample=results.headline_sample,
            verdict=results.verdict,
            severities=Counter(finding.severity for finding in results.findings),
        ),
        outputs={name: hashlib.sha256(content).hexdigest() for name, content in sorted(files.items())},
    )


def mismatches(folder: Path) -> list[str]:
    manifest = read_manifest(folder)
    if manifest is None:
        raise InputError(f"{folder} has no readable {MANIFEST}. Name a report's folder, such as output/NAME.")
    faults = []
    for name, digest in manifest.outputs.items():
        if not (folder / name).is_file():
            faults.append(f"{name} is missing")
        elif file_hash(folder / name) != digest:
            faults.append(f"{name} has changed")
    return faults
