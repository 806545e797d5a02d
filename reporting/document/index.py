"""What the index page says of each report's folder."""

from dataclasses import dataclass

from reporting.interpret import formats
from reporting.results.manifest import Manifest

TITLE = "Reports"
HEADINGS = ("Report", "Status", "As of", "Last run (UTC)", "AUC", "Worst finding, or the reason")
UNFINISHED = "The last run was interrupted, or is still going."


@dataclass(frozen=True)
class Entry:
    name: str
    manifest: Manifest | None  # None where nothing was ever published.
    last_run: str
    problem: str | None

    @property
    def light(self) -> str:
        return "red" if self.problem else "amber" if self.manifest and self.manifest.exit_code else "green"

    @property
    def status(self) -> str:
        if self.problem:
            return "FAILED: report is stale" if self.manifest else "FAILED: no report"
        return "Published; reached fail_on" if self.light == "amber" else "Published"

    @property
    def title(self) -> str:
        return self.manifest.summary.title if self.manifest else ""

    @property
    def as_of(self) -> str:
        return self.manifest.summary.as_of.isoformat() if self.manifest else ""

    @property
    def auc(self) -> str:
        return formats.auc(self.manifest.summary.auc if self.manifest else None)

    @property
    def remark(self) -> str:
        worst = self.manifest.summary.worst_finding if self.manifest else None
        return self.problem or (f"{worst.severity.capitalize()}: {worst.seen}" if worst else "None")

    @property
    def files(self) -> list[str]:
        return [name for name in self.manifest.outputs if name.startswith("report.")] if self.manifest else []


def tally(entries: list[Entry]) -> str:
    return f"{len(entries)} in all; {sum(bool(entry.problem) for entry in entries)} failed or stale."
