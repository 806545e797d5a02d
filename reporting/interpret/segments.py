"""How segments compare."""

from collections.abc import Iterator

from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.interpret import formats
from reporting.results.monitor_report import MonitoredSegment
from reporting.results.segments import FittedSegment, SegmentEffect

_BY_SEGMENT = {
    "ranks_worse": "Ranking is poor or has fallen in {where}.",
    "understates": "Risk is understated in {where}.",
    "overstates": "Risk is overstated in {where}.",
    "uneven": "Risk is misstated at some scores in {where}.",
    "moved": "The population has moved, or a feed is broken, in {where}.",
    "cannot_tell": "The data cannot tell for {where}.",
    "works": "No fault was found in {where}.",
}


def segment_sentences(
    column: str, fitted: list[FittedSegment], effects: list[SegmentEffect], *, rates_differ: bool, aucs_differ: bool
) -> Iterator[str]:
    if len(fitted) < 2:
        yield f"Fewer than two values of “{column}” could be fitted, so there is nothing to compare."
        return
    for what, value, text, differ in (
        (
            f"By “{column}”, the development event rate",
            lambda segment: segment.event_rate,
            formats.percent,
            rates_differ,
        ),
        ("The Gini of their own models", lambda segment: segment.auc.gini, formats.gini, aucs_differ),
    ):
        low = min(fitted, key=value)
        high = max(fitted, key=value)
        spread = "more than noise" if differ else "no more than noise could give"
        yield (
            f"{what} runs from {text(value(low))} in “{low.name}” to {text(value(high))} in “{high.name}”, "
            f"which is {spread}."
        )
    differing = sorted((effect for effect in effects if effect.differs), key=lambda effect: effect.p_value)
    for effect in differing[:8]:
        least = effect.lowest
        most = effect.highest
        assert least and most
        yield (
            f"The odds ratio for {effect.subject} differs between segments by more than noise: from"
            f" {formats.ratio(least.odds_ratio)} in “{least.name}” to {formats.ratio(most.odds_ratio)} in"
            f" “{most.name}”."
        )
    if not differing:
        yield "There is no clear evidence that any odds ratio differs between segments."


def segment_title(title: str, column: str, name: str) -> str:
    return f"{title}: {column} {name}"


def too_small(events: int, cases: int, least: int) -> str:
    if cases < SMALLEST_LEVEL:  # Its count of events would tell of single cases.
        return f"Too small: fewer than {SMALLEST_LEVEL} cases."
    return (
        f"Too small: {formats.counted(events, 'events')} in {formats.counted(cases, 'cases')}, where a fit needs"
        f" {least} with the event and {least} without."
    )


def monitored_segment_sentences(segments: list[MonitoredSegment], *, has_baseline: bool) -> Iterator[str]:
    for status, clause in _BY_SEGMENT.items():
        if names := [f"“{segment.name}”" for segment in segments if segment.status == status]:
            where = "every segment" if len(names) == len(segments) > 1 else formats.listed(names)
            yield clause.format(where=where)
    if not has_baseline:
        yield "For drift, each segment is compared with its own first period."
