"""results.json for a recalibration."""

from typing import Literal

from reporting.results.base import Figure, Interval, Part, Report
from reporting.results.decisions import Cutoff, Migration
from reporting.results.model_report import sample_name
from reporting.results.performance import Performance


class RecalibrationHeadline(Part):
    sample: str | None
    """Null where no outcomes are known."""
    auc: Interval | None
    verdict: str
    grounds: list[str]


class RecalibrationSummary(Part):
    scope: str
    moves: list[str]


class Recalibration(Part):
    """The new log-odds are `intercept` plus `slope` times the old."""

    intercept: float
    slope: float
    method: Literal["intercept", "slope", "rate"]
    intercept_interval: Interval
    slope_interval: Interval
    mean_probability: tuple[float, float]
    """Before, and after."""


class MovedCoefficient(Part):
    name: str
    before: Figure
    estimate: Figure
    digits: int


class NewEquation(Part):
    method: Literal["recalibrated"] = "recalibrated"
    parent_sha256: str
    intercept: Figure
    coefficients: list[MovedCoefficient]


class MovedPoints(Part):
    label: str
    value: str
    before: Figure
    points: Figure


class MovedBand(Part):
    """Cases of like scores, and their means."""

    share: Figure
    probability_before: Figure
    probability: Figure
    points_before: Figure
    points: Figure


class MovedGrade(Part):
    name: str
    rows_before: int
    rows: int
    events: int | None
    predicted: Figure


class RecalibrationResults(Report):
    kind: Literal["recalibration"] = "recalibration"
    headline: RecalibrationHeadline
    summary: RecalibrationSummary
    model: NewEquation
    recalibration: Recalibration
    performance_before: dict[str, Performance]
    performance: dict[str, Performance]
    moved_sample: str
    """The one that the bands, grades and cutoffs are measured on."""
    bands: list[MovedBand]
    points: list[MovedPoints]
    grades: list[MovedGrade]
    migration: Migration | None
    cutoff_before: Cutoff
    cutoff: Cutoff
    segments: None = None

    def sample_name(self, name: str) -> str:
        return sample_name(name, self.model.method)

    @property
    def verdict(self) -> str:
        return self.headline.verdict

    @property
    def headline_sample(self) -> str | None:
        return self.headline.sample and self.sample_name(self.headline.sample)

    @property
    def headline_auc(self) -> float | None:
        return self.headline.auc.estimate if self.headline.auc else None

    @property
    def sentences(self) -> list[str]:
        return [self.headline.verdict, *self.headline.grounds, *self.summary.moves]
