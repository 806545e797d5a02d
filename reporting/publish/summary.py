"""The file that --summary names. It is rewritten as a batch begins, so it never tells of an earlier one."""

import dataclasses
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from reporting.core.atomic import replacing
from reporting.core.errors import InputError
from reporting.core.json_text import json_text
from reporting.core.output_file import OutputFile
from reporting.publish.job import JobResult, exit_code_for, explained_in_public
from reporting.publish.stopping import if_stopped
from reporting.render.formats import FORMATS, file_names

_STANDARD_OUTPUT = Path("-")
_INPUT_ENDINGS = {".yaml", ".yml", ".csv", ".tsv", ".parquet", ".xlsx", ".xls", ".gz", ".zip", ".db", ".sqlite"}
_PUBLISHED = {
    "results.json",
    "model.json",
    "manifest.json",
    "chosen.yaml",
    "history",
    "segments",
    *file_names(FORMATS).values(),
}
_LARGEST_BYTES = 1 << 26


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass
class Summary:
    path: Path | None
    reports: list[JobResult] = field(default_factory=list)
    started: str = field(default_factory=_now)

    @property
    def counts(self) -> dict[str, int]:
        statuses = [report.status for report in self.reports]
        return {status: statuses.count(status) for status in ("published", "skipped", "failed")}

    def write(self, state: Literal["running", "finished", "stopped"], exit_code: int, message: str = "") -> None:
        if self.path is None or (self.path == _STANDARD_OUTPUT and state == "running"):
            return
        text = json_text(
            {
                "exit_code": exit_code,
                "state": state,
                "started": self.started,
                "finished": None if state == "running" else _now(),
                "message": message,
                **self.counts,
                "reports": [_entry(report) for report in sorted(self.reports, key=lambda report: report.name)],
            }
        )
        if self.path == _STANDARD_OUTPUT:
            sys.stdout.write(text)
            sys.stdout.flush()
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.path) as file:
            file.write(text.encode())


@contextmanager
def summarised(path: Path | None, output: Path) -> Iterator[Summary]:
    """The caller writes the summary of a batch that finishes. This writes that of one which does not."""
    summary = Summary(path if path in (None, _STANDARD_OUTPUT) else _safe_target(path, output))
    with if_stopped(lambda exit_code: summary.write("stopped", exit_code, "The batch was told to stop.")):
        try:
            summary.write("running", 1, "The batch is still going, or was killed.")
        except OSError:
            # On a full disk an old summary cannot be replaced, but it can be removed.
            if summary.path:
                with suppress(OSError):
                    summary.path.unlink()
        try:
            yield summary
        except Exception as error:
            with suppress(OSError):
                summary.write("stopped", exit_code_for(error), explained_in_public(error))
            raise


def _entry(report: JobResult) -> dict[str, Any]:
    return {name: value for name, value in dataclasses.asdict(report).items() if name != "private_message"}


def _safe_target(path: Path, output: Path) -> Path:
    destination = OutputFile(path, "summary", _holds_summary)
    destination.require_replaceable()
    target = destination.target
    inside = target.relative_to(output.resolve()).parts if target.is_relative_to(output.resolve()) else ()
    if target.suffix.lower() in _INPUT_ENDINGS or _is_published(inside):
        raise InputError(f"--summary {path} is named like a config, data or a report's file. Try summary.json.")
    return target


def _holds_summary(path: Path) -> bool:
    with suppress(OSError, ValueError, AttributeError, RecursionError):
        if path.stat().st_size < _LARGEST_BYTES:
            return {"exit_code", "published", "reports"} <= json.loads(path.read_bytes()).keys()
    return False


def _is_published(parts: Sequence[str]) -> bool:
    return parts == ("index.html",) or (len(parts) > 1 and parts[1] in _PUBLISHED)
