"""results.json for a monitor."""

from typing import Literal

from pydantic import Field

from reporting.results.base import Drift, Figure, Interval, Light, Part, Report
from reporting.results.decisions import Impact


class MonitorSummary(Part):
    scope: str
    latest: list[str]


class Development(Part):
    rows: int
    events: int
    event_rate: Figure
    auc: Figure
    auc_sample: str


class Limits(Part):
    """Amber, then red."""

    psi: tuple[float, float]
    auc_drop: tuple[float, float]
    calibration: tuple[float, float]
    jeffreys: tuple[float, float]


class Grade(Part):
    name: str
    rows: int
    events: int
    predicted: Figure
    observed: Figure
    jeffreys_p_value: Figure
    light: Light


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


class MonitorResults(Report):
    kind: Literal["monitor"] = "monitor"
    summary: MonitorSummary
    development: Development
    limits: Limits
    monitoring: list[Period]

    @property
    def headline_auc(self) -> float | None:
        """That of the latest period that has one."""
        return next((period.auc.estimate for period in reversed(self.monitoring) if period.auc), None)

    @property
    def sentences(self) -> list[str]:
        return [period.sentence for period in self.monitoring]
