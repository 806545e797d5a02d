"""manifest.json: what a run was made from, and the hash of every file that it wrote."""

import hashlib
import json
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from reporting.errors import InputError
from reporting.load.files import file_hash
from reporting.render.house import House
from reporting.results.inputs import Inputs
from reporting.results.outputs import Results, fields_of
from reporting.version import VERSION

MANIFEST = "manifest.json"
MANIFEST_FORMAT = 1
Manifest = dict[str, Any]


def fingerprint(inputs: Inputs, house: House, *, is_overdue: bool) -> dict[str, Any]:
    """A report is made again only if this changes. Today's date counts only through what it selects, and lateness."""
    as_of = inputs.config.given_as_of
    where_they_apply = {
        "dates_in_sources": inputs.config.dates_in_sources,
        "dates_in_where": inputs.config.dates_in_where,
        "overdue": is_overdue,
    }
    return {
        "config": inputs.config_hash,
        "data": inputs.data_hashes,
        "templates": house.sha256(),
        "version": VERSION,
        "as_of": as_of and as_of.isoformat(),
    } | {key: value for key, value in where_they_apply.items() if value}


def manifest_of(
    made_from: dict[str, Any], inputs: Inputs, results: Results, files: dict[str, bytes], exit_code: int
) -> Manifest:
    if results["kind"] == "model":
        auc = results["performance"][results["summary"]["sample"]]["auc"]
    else:
        auc = next((period["auc"] for period in reversed(results["monitoring"]) if period["auc"]), None)
    worst = next(({key: one[key] for key in ("code", "severity", "seen")} for one in results["findings"]), None)
    fresh_until = inputs.datasets[0].fresh_until
    return {
        "format": MANIFEST_FORMAT,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "inputs": made_from,
        "extract": fields_of(inputs.extract),
        "fresh_until": fresh_until and fresh_until.isoformat(),
        "versions": results["provenance"]["versions"],
        "exit_code": exit_code,
        "summary": {
            "title": results["title"],
            "as_of": results["as_of"],
            "auc": auc and auc["estimate"],
            "worst_finding": worst,
        },
        "outputs": {name: hashlib.sha256(content).hexdigest() for name, content in sorted(files.items())},
    }


def read_manifest(folder: Path) -> Manifest | None:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return (
            manifest if {"inputs", "exit_code", "summary"} <= manifest.keys() and manifest["outputs"].keys() else None
        )
    except (OSError, ValueError, AttributeError, KeyError):
        return None


def date_of(manifest: Manifest) -> date | None:
    with suppress(KeyError, TypeError, ValueError):
        return date.fromisoformat(manifest["summary"]["as_of"])
    return None


def mismatches(folder: Path) -> list[str]:
    manifest = read_manifest(folder)
    if manifest is None:
        raise InputError(f"{folder} has no readable {MANIFEST}. Name a report's folder, such as output/NAME.")
    faults = []
    for name, digest in manifest["outputs"].items():
        if not (folder / name).is_file():
            faults.append(f"{name} is missing")
        elif file_hash(folder / name) != digest:
            faults.append(f"{name} has changed")
    return faults
