"""How segments compare."""

from collections.abc import Iterator
from typing import Any

from reporting.interpret import formats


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


def segment_title(title: str, column: str, name: str) -> str:
    return f"{title}: {column} {name}"


def too_small(events: int, cases: int, least: int) -> str:
    return (
        f"Too small: {formats.counted(events, 'events')} in {formats.counted(cases, 'cases')}, where a fit needs"
        f" {least} with the event and {least} without."
    )
