"""How segments compare."""

from collections.abc import Iterator
from typing import Any

from reporting.interpret import formats
from reporting.interpret.findings import Finding


def segment_sentences(column: str, fitted: list[dict[str, Any]], effects: list[dict[str, Any]]) -> Iterator[str]:
    if len(fitted) < 2:
        yield f"Fewer than two values of “{column}” could be fitted, so there is nothing to compare."
        return
    for what, value, text in (
        ("The event rate", lambda segment: segment["event_rate"], formats.percent),
        ("The AUC", lambda segment: segment["auc"]["estimate"], formats.auc),
    ):
        low, high = min(fitted, key=value), max(fitted, key=value)
        yield f"{what} runs from {text(value(low))} in “{low['name']}” to {text(value(high))} in “{high['name']}”."
    differing = sorted((effect for effect in effects if effect["differs"]), key=lambda effect: effect["p_value"])
    for effect in differing[:8]:
        low, high = effect["lowest"], effect["highest"]
        yield (
            f"The odds ratio for {effect['subject']} differs between segments by more than noise: from"
            f" {formats.ratio(low['odds_ratio'])} in “{low['name']}” to {formats.ratio(high['odds_ratio'])} in"
            f" “{high['name']}”."
        )
    if not differing:
        yield "There is no clear evidence that any odds ratio differs between segments."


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
                0.5,
            )


def too_small(events: int, cases: int, least: int) -> str:
    return (
        f"Too small: {formats.counted(events, 'events')} in {formats.counted(cases, 'cases')}, where a fit needs"
        f" {least} with the event and {least} without."
    )
