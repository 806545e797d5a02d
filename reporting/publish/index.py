"""index.html: every report in the output folder, with its state."""

import logging
from pathlib import Path

from reporting.core.atomic import replacing
from reporting.document.index import HEADINGS, TITLE, UNFINISHED, Entry, tally
from reporting.publish.folder import ReportFolder
from reporting.publish.lock import LOCK, locked
from reporting.render.house import House
from reporting.render.templates import filled
from reporting.results.manifest import read_manifest

log = logging.getLogger(__name__)
_MARK = b'<meta name="generator" content="oddsreport index">'


def write_index(output: Path, *, wait: bool = True) -> None:
    index = output / "index.html"
    with locked(output, wait=wait):
        if index.exists() and _MARK not in index.read_bytes():
            log.warning("%s was not written by oddsreport, so it was left as it is.", index)
            return
        entries = [_entry(ReportFolder(lock.parent)) for lock in sorted(output.glob(f"*/{LOCK}"))]
        entries.sort(key=lambda entry: ("red", "amber", "green").index(entry.light))
        context = {"title": TITLE, "tally": tally(entries), "headings": HEADINGS, "entries": entries}
        with replacing(index) as file:
            file.write(filled("index.html", House(), context).encode())


def _entry(folder: ReportFolder) -> Entry:
    status = folder.status() or {"time": "", "failure": UNFINISHED}
    return Entry(folder.path.name, read_manifest(folder.path), status["time"], status["failure"])
