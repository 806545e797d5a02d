"""Findings in a parent report about its segments."""

from collections.abc import Iterator
from typing import Any

from reporting.interpret import formats
from reporting.interpret.findings.finding import Finding


def segment_findings(segments: list[dict[str, Any]]) -> Iterator[Finding]:
    if skipped := [f"“{segment['name']}”" for segment in segments if segment["skipped"]]:
        yield Finding(
            "segment_skipped",
            "warning",
            f"No report was made for {formats.counted(len(skipped), 'segments')}: {formats.listed(skipped)}.",
            "The segment table gives the reason for each. Their rows are still in this report.",
            "Merge small segments with derive.",
        )
    for severity in ("critical", "warning"):
        if flagged := [f"“{segment['name']}”" for segment in segments if segment.get("worst") == severity]:
            yield Finding(
                "segment_findings",
                severity,
                f"There are findings at {severity} level in the segment reports for {formats.listed(flagged)}.",
                "A model that suits the whole book may not suit each part of it.",
                "Read those segments' reports.",
                size=0.5,
            )
