"""index.html: every report in the output folder, with its state."""

import logging
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from reporting.core.atomic import replacing
from reporting.document.index import HEADINGS, TIME, TITLE, UNFINISHED, Entry, Run, tally
from reporting.publish.folder import ReportFolder
from reporting.publish.lock import LOCK, locked
from reporting.render.house import House
from reporting.render.templates import filled
from reporting.results.manifest import read_manifest

log = logging.getLogger(__name__)
_MOST_EARLIER = 24
_MARK = b'<meta name="generator" content="oddsreport index">'


def write_index(output: Path, *, wait: bool = True) -> None:
    index = output / "index.html"
    with locked(output, wait=wait):
        if index.exists() and _MARK not in index.read_bytes():
            log.warning("%s was not written by oddsreport, so it was left as it is.", index)
            return
        now = datetime.now(UTC).replace(tzinfo=None)
        entries = [_entry(ReportFolder(lock.parent), now) for lock in sorted(output.glob(f"*/{LOCK}"))]
        entries.sort(key=lambda entry: entry.rank)
        context = {"title": TITLE, "tally": tally(entries), "headings": HEADINGS, "entries": entries}
        with replacing(index) as file:
            file.write(filled("index.html", House(), context).encode())


@cache
def warm_up_index() -> None:
    filled("index.html", House(), {"title": "", "tally": "", "headings": HEADINGS, "entries": []})


def _entry(folder: ReportFolder, now: datetime) -> Entry:
    name = folder.path.name
    status = folder.status() or {"time": "", "failure": UNFINISHED}
    manifest = read_manifest(folder.path)
    current = folder.current.resolve().name
    others = [path for path in reversed(folder.run_folders()) if path.name != current]
    earlier = [
        Run(f"{name}/history/{path.name}", own) for path in others[:_MOST_EARLIER] if (own := read_manifest(path))
    ]
    return Entry(
        name=name,
        current=Run(name, manifest) if manifest else None,
        earlier=earlier,
        unlisted=len(others[_MOST_EARLIER:]),
        last_run=datetime.strptime(status["time"], TIME) if status["time"] else None,
        problem=status["failure"],
        now=now,
    )
