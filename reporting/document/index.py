"""What the index page says of each report's folder."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from reporting.core.pace import allowed_wait
from reporting.document.neighbours import Link, file_link
from reporting.interpret import formats
from reporting.results.manifest import Manifest

TITLE = "Reports"
HEADINGS = ("Report", "Status", "As of", "Last run (UTC)", "Gini and AUC", "What to know")
UNFINISHED = "The last run was interrupted, or is still going."
TIME = "%Y-%m-%d %H:%M"
State = Literal["failed", "critical", "idle", "warning", "sound"]
# The most pressing first: its light, and how the tally counts it.
_STATES: dict[State, tuple[str, str]] = {
    "failed": ("red", "failed or stale"),
    "critical": ("red", "with a critical finding"),
    "idle": ("amber", "not run lately"),
    "warning": ("amber", "with a warning"),
    "sound": ("green", "with nothing to attend to"),
}
_USUAL_WAIT_DAYS = 35  # A month and a long weekend, until a report's own pace shows.
_DAYS_THAT_SHOW_A_PACE = 3


@dataclass(frozen=True)
class Run:
    folder: str  # Within the output folder.
    manifest: Manifest

    @property
    def made(self) -> str:
        return self.manifest.created.strftime(TIME)

    @property
    def as_of(self) -> str:
        return self.manifest.summary.as_of.isoformat()

    @property
    def worst(self) -> str | None:
        worst = self.manifest.summary.worst_finding
        return worst.severity if worst and worst.severity != "info" else None

    def links(self, name: str) -> list[Link]:
        files = sorted(
            (file for file in self.manifest.outputs if file.startswith("report.")),
            key=lambda file: file != "report.html",
        )
        links = {file: file_link(file, self.folder, f"{name}-{self.as_of}") for file in files or ["results.json"]}
        if (page := links.get("report.html")) and self.folder != name:
            links["report.html"] = page._replace(address=f"{page.address}#earlier")
        return list(links.values())


@dataclass(frozen=True)
class Entry:
    name: str
    current: Run | None  # None where nothing was ever published.
    earlier: list[Run]  # The newest first.
    unlisted: int  # Runs older than those.
    last_run: datetime | None
    problem: str | None
    now: datetime

    @property
    def state(self) -> State:
        worst = self.current.worst if self.current else None
        if self.problem:
            return "failed"
        return "critical" if worst == "critical" else "idle" if self.idle_days else "warning" if worst else "sound"

    @property
    def rank(self) -> tuple[int, int, int]:
        severities = self.current.manifest.summary.severities if self.current else {}
        return list(_STATES).index(self.state), -severities.get("critical", 0), -severities.get("warning", 0)

    @property
    def light(self) -> str:
        return _STATES[self.state][0]

    @property
    def idle_days(self) -> int:
        """Since its config last ran, if that is long by its own pace. Otherwise 0."""
        if self.last_run is None:
            return 0
        runs = filter(None, [self.current, *self.earlier])
        days = sorted({run.manifest.created.date() for run in runs})
        allowed = allowed_wait(days) if len(days) >= _DAYS_THAT_SHOW_A_PACE else _USUAL_WAIT_DAYS
        idle = (self.now - self.last_run).days
        return idle if idle > allowed else 0

    @property
    def status(self) -> str:
        if self.problem or self.current is None:
            return "FAILED: report is stale" if self.current else "FAILED: no report"
        summary = self.current.manifest.summary
        severities = summary.severities
        counted = [
            formats.counted(severities[severity], noun)
            for severity, noun in (("critical", "critical findings"), ("warning", "warnings"))
            if severity in severities
        ]
        counted = counted or [f"worst finding: {self.current.worst}"] * bool(self.current.worst)
        counted += ["reached fail_on"] * bool(self.current.manifest.exit_code)
        counted += [f"not run for {self.idle_days} days"] * bool(self.idle_days)
        return formats.capital("; ".join(counted)) or "No warnings"

    @property
    def ran(self) -> str:
        return self.last_run.strftime(TIME) if self.last_run else ""

    @property
    def ranking(self) -> str:
        summary = self.current.manifest.summary if self.current else None
        if summary is None or summary.auc is None:
            return formats.UNDEFINED
        sample = f", in {formats.sample_noun(summary.sample)}" if summary.sample else ""
        return f"{formats.gini_of(summary.auc)} and {formats.auc(summary.auc)}{sample}"

    @property
    def remarks(self) -> list[str]:
        """A stale report is still the one that readers open, so what it found stays."""
        summary = self.current.manifest.summary if self.current else None
        worst = summary.worst_finding if summary and self.current and self.current.worst else None
        found = f"{worst.severity.capitalize()}: {worst.seen}" if worst else None
        return list(filter(None, [self.problem, summary.verdict if summary else None, found]))


def tally(entries: list[Entry]) -> str:
    counts = Counter(entry.state for entry in entries)
    parts = [f"{counts[state]} {words}" for state, (_, words) in _STATES.items() if counts[state]]
    return f"{formats.counted(len(entries), 'reports')}: {formats.listed(parts)}."
