"""What a model report says of time."""

from reporting.results.base import Figure, Interval, Money, Part


class TrendPeriod(Part):
    name: str
    rows: int
    events: int | None
    event_rate: Interval | None
    predicted: Figure
    """These three are null for a period of very few cases."""
    money: Money | None


class EffectOverTime(Part):
    subject: str
    odds_ratios: list[Interval | None]
    """One for each span."""
    p_value: Figure
    differs: bool


class Trend(Part):
    sentences: list[str]
    periods: list[TrendPeriod]
    spans: list[str]
    """Runs of periods, each with a fit of its own."""
    effect_sentences: list[str]
    effects: list[EffectOverTime]
