"""How the segments of a report compare."""

from reporting.results.base import Figure, Interval, Part, Severity


class FittedSegment(Part):
    name: str
    slug: str
    skipped: None = None
    rows: int
    events: int
    event_rate: Figure
    auc: Interval
    sample: str
    worst: Severity | None


class SkippedSegment(Part):
    name: str
    slug: None = None
    skipped: str
    """The reason."""


class Extreme(Part):
    name: str
    odds_ratio: Figure


class SegmentEffect(Part):
    subject: str
    overall: Interval
    lowest: Extreme | None
    highest: Extreme | None
    p_value: Figure
    differs: bool
    by_segment: dict[str, Interval]


class Segments(Part):
    by: str
    sentences: list[str]
    segments: list[FittedSegment | SkippedSegment]
    effects: list[SegmentEffect]
    rates_differ: bool | None = None
    """Whether by more than chance."""

    @property
    def reported(self) -> list[FittedSegment]:
        return [segment for segment in self.segments if isinstance(segment, FittedSegment)]
