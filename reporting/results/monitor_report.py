"""results.json for a monitor."""

from typing import Literal

from pydantic import Field

from reporting.results.base import Drift, Figure, Interval, Light, Money, Part, Report, Severity
from reporting.results.decisions import Impact, Migration
from reporting.results.performance import CalibrationGroup
from reporting.results.segments import SkippedSegment

EVENTS_TO_JUDGE_AUC = 10
Status = Literal["works", "understates", "overstates", "uneven", "ranks_worse", "moved", "cannot_tell"]


class Grade(Part):
    name: str
    rows: int
    events: int | None
    """Null where it would tell of a case or two."""
    predicted: Figure
    observed: Figure
    jeffreys_p_value: Figure
    light: Light


class Basis(Part):
    """The periods that one part of the verdict rests on, with their figures."""

    periods: list[str]
    name: str
    predicted: Figure
    observed: Interval
    auc: Interval | None
    expected_auc: Figure
    grades: list[Grade]


class MonitorHeadline(Part):
    status: Status
    verdict: str
    grounds: list[str]
    plain_grounds: list[str]
    """The same without statistical terms."""
    action: str
    level: Basis | None = None
    ranking: Basis | None = None
    grades: Basis | None = None
    remark: str = ""
    """What stands beside its lights."""


class MonitorSummary(Part):
    scope: str
    latest: list[str]
    maturity: str | None = None
    """The date that it was counted from, as `scope` also says."""


class Development(Part):
    rows: int
    events: int
    event_rate: Figure
    auc: Figure
    auc_sample: str
    name: str = "development"
    """What the periods are compared with."""


class Limits(Part):
    """Amber, then red."""

    psi: tuple[float, float]
    auc_drop: tuple[float, float]
    calibration: tuple[float, float]
    jeffreys: tuple[float, float]
    slope: tuple[float, float] | None = None
    gini_loss: tuple[float, float] | None = None


class Move(Part):
    """What one term has added to the mean score since the baseline."""

    label: str
    log_odds: Figure
    points: Figure


class Pooled(Part):
    """The back-tested periods together."""

    periods: list[str]
    rows: int
    events: int
    predicted: Figure
    observed: Interval
    auc: Interval | None
    slope: Interval | None
    lights: dict[str, Light]
    """The verdict's, which may rest on the latest of these periods alone."""
    grades: list[Grade]
    calibration: list[CalibrationGroup]
    sentences: list[str]


class Period(Part):
    name: str
    rows: int
    back_tested: int
    too_young: int
    events: int | None
    auc: Interval | None
    predicted: Figure
    observed: Interval | None
    psi: Figure
    drift: list[Drift]
    """The score's, then each predictor's."""
    grades: list[Grade]
    lights: dict[str, Light]
    sentence: str
    fairness: list[Impact] = Field(default_factory=list)
    accepted: float | None = None
    money: Money | None = None
    """Of the back-tested cases."""
    moves: list[Move] = Field(default_factory=list)
    expected_auc: float | None = None
    """What the model should achieve on these very cases."""
    remark: str = ""
    """What stands beside its lights."""

    @property
    def has_fair_auc(self) -> bool:
        events = self.events or 0
        return self.auc is not None and min(events, self.back_tested - events) >= EVENTS_TO_JUDGE_AUC


class MonitoredSegment(Part):
    name: str
    slug: str
    skipped: None = None
    rows: int
    predicted: Figure
    observed: Interval | None
    auc: Interval | None
    status: Status
    verdict: str
    worst: Severity | None


class MonitorSegments(Part):
    by: str
    sentences: list[str]
    segments: list[MonitoredSegment | SkippedSegment]

    @property
    def reported(self) -> list[MonitoredSegment]:
        return [segment for segment in self.segments if isinstance(segment, MonitoredSegment)]


class MonitorResults(Report):
    kind: Literal["monitor"] = "monitor"
    summary: MonitorSummary
    development: Development
    limits: Limits
    monitoring: list[Period]
    headline: MonitorHeadline | None = None
    """Null in reports from before 0.3."""
    pooled: Pooled | None = None
    has_probabilities: bool = True
    acceptance_rule: str | None = None
    acceptance_sentence: str | None = None
    latest_full: str | None = None
    """The latest period that is not a stub."""
    move_sentences: list[str] = Field(default_factory=list)
    migration: Migration | None = None
    segments: MonitorSegments | None = None

    @property
    def verdict(self) -> str:
        return self.headline.verdict if self.headline else ""

    @property
    def headline_sample(self) -> str | None:
        return self.headline.ranking.name if self.headline and self.headline.ranking else None

    @property
    def headline_auc(self) -> float | None:
        basis = self.headline and self.headline.ranking
        return basis.auc.estimate if basis and basis.auc else None

    @property
    def sentences(self) -> list[str]:
        return [period.sentence for period in self.monitoring]
