"""index.html: every report in the output folder, with its state."""

import logging
from pathlib import Path
from typing import Any

from reporting.batch.atomic import replacing
from reporting.batch.folder import ReportFolder
from reporting.batch.lock import LOCK, locked
from reporting.batch.manifest import read_manifest
from reporting.render.house import House
from reporting.render.templates import filled

log = logging.getLogger(__name__)
_MARK = b'<meta name="generator" content="oddsreport index">'


def write_index(output: Path, *, wait: bool = True) -> None:
    index = output / "index.html"
    with locked(output, wait=wait):
        if index.exists() and _MARK not in index.read_bytes():
            log.warning("%s was not written by oddsreport, so it was left as it is.", index)
            return
        entries = [_entry(ReportFolder(lock.parent)) for lock in sorted(output.glob(f"*/{LOCK}"))]
        entries.sort(key=lambda entry: (not entry["problem"], not entry["exit_code"]))
        with replacing(index) as file:
            file.write(filled("index.html", House(), {"entries": entries}).encode())


def _entry(folder: ReportFolder) -> dict[str, Any]:
    manifest, status = read_manifest(folder.path) or {}, folder.status()
    summary = manifest.get("summary", {})
    problem = status["failure"] if status else "The last run was interrupted, or is still going."
    worst = summary.get("worst_finding")
    if problem:
        state = "FAILED: report is stale" if manifest else "FAILED: no report"
    else:
        state = "Published; reached fail_on" if manifest.get("exit_code") else "Published"
    return {
        "name": folder.path.name,
        "title": summary.get("title", ""),
        "status": state,
        "problem": problem,
        "exit_code": manifest.get("exit_code", 0),
        "as_of": summary.get("as_of", ""),
        "last_run": status["time"] if status else "",
        "auc": summary.get("auc"),
        "worst": f"{worst['severity'].capitalize()}: {worst['seen']}" if worst else "None",
        "files": [name for name in manifest.get("outputs", ()) if name.startswith("report.")],
    }
