"""Findings in a parent report about its segments."""

from collections.abc import Iterator

from reporting.interpret import formats
from reporting.interpret.findings.finding import Finding
from reporting.results.monitor_report import MonitorSegments
from reporting.results.segments import Segments


def segment_findings(comparison: Segments | MonitorSegments) -> Iterator[Finding]:
    if skipped := [f"“{segment.name}”" for segment in comparison.segments if segment.skipped]:
        yield Finding(
            "segment_skipped",
            "warning",
            f"No report was made for {formats.counted(len(skipped), 'segments')}: {formats.listed(skipped)}.",
            "The segment table gives the reason for each. Their rows are still in this report.",
            "Merge small segments with derive.",
        )
    for severity in ("critical", "warning"):
        if flagged := [f"“{segment.name}”" for segment in comparison.reported if segment.worst == severity]:
            yield Finding(
                "segment_findings",
                severity,
                f"There are findings at {severity} level in the segment reports for {formats.listed(flagged)}.",
                "A model that suits the whole book may not suit each part of it.",
                "Read those segments' reports.",
                size=0.5,
            )
