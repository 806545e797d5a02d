"""What a model report says of its predictors."""

from typing import Literal

from pydantic import Field

from reporting.results.base import Figure, Interval, Part, Value


class Probabilities(Part):
    start: Figure = Field(validation_alias="from", serialization_alias="from")
    to: Figure


class Risk(Part):
    before: Figure
    after: Figure
    ratio: Interval
    difference: Interval


class Effect(Part):
    predictor: str
    kind: Literal["level", "step", "doubling", "span", "blank", "code"]
    start: Value | None = Field(validation_alias="from", serialization_alias="from")
    to: Value | None
    per: float | None
    given: dict[str, Value]
    """The values of the predictors that it interacts with."""
    odds_ratio: Interval
    p_value: Figure
    probability: Probabilities
    risk_ratio: Interval
    risk_difference: Interval
    sentence: str
    label: str
    label_per: str
    label_in_full: str
    subject: str
    clear: bool
    interval_method: str
    log_odds_ratio: Figure
    standard_error: Figure
    step: float | None
    """The increase that the sentence and the stated figures are for, where `per` would read badly."""
    stated_odds_ratio: Interval
    stated_risk: Risk
    unadjusted_odds_ratio: Interval | None
    is_aside: bool = False
    """It repeats another effect, with one partner changed from its usual value."""


class Counts(Part):
    rows: int
    events: int
    event_rate: Figure


class Band(Counts):
    name: str
    label: str
    is_amount: bool
    """False for blanks and codes."""
    weight_of_evidence: Figure


class Predictor(Part):
    name: str
    label: str
    kind: Literal["number", "category"]
    reference: str | None
    median: float | None
    interacts_with: list[str]
    recorded: Counts
    information_value: Figure
    bands: list[Band]
    sentences: list[str]


class Term(Part):
    term: str
    """An interaction is "a:b"."""
    label: str
    predictors: list[str]
    chi2: Figure
    df: int
    p_value: Figure
    strength: Figure
    vif: Figure
    closest: str | None
    sentence: str | None


class Prediction(Part):
    probability: Interval
    odds: Figure
    log_odds: Figure


class Scenario(Prediction):
    name: str
    values: dict[str, Value | None]
    description: str


class Line(Part):
    given: Value | None
    label: str
    probability: list[Interval | None]


class Observed(Part):
    low: float
    middle: float
    high: float
    event_rate: Figure


class Curve(Part):
    predictor: str
    label: str
    partner: str | None
    partner_label: str | None
    values: list[float] | list[str]
    log_axis: bool
    lines: list[Line]
    observed: list[Observed]
    is_partial: bool


class Ladder(Part):
    predictor: str
    label: str
    shape: Literal["line", "log", "spline"]
    values: list[float]
    rungs: list[Prediction]
    fine_values: list[float]
    fine: list[Prediction]


class PointsRow(Part):
    label: str
    value: str
    values: dict[str, Value | None]
    points: Figure


class CardBand(Part):
    label: str
    share: Figure
    event_rate: Figure
    weight_of_evidence: Figure
    points: float | None
    """Null where such a case is not scored."""


class Characteristic(Part):
    label: str
    bands: list[CardBand]
    interacts: bool


class Scorecard(Part):
    points: float
    odds: float
    double: float
    base: Figure
    rows: list[PointsRow]
    sentence: str
    is_rounded: bool = False
    characteristics: list[Characteristic] = Field(default_factory=list)
    """Each predictor that has bins or levels."""
