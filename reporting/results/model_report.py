"""results.json for a fitted model."""

from typing import Literal

from pydantic import Field

from reporting.results.base import Drift, Figure, Interval, Part, Report
from reporting.results.decisions import Cutoff, Decisions, Group, ScaleGrade
from reporting.results.effects import Curve, Effect, Ladder, Predictor, Scenario, Scorecard, Term
from reporting.results.performance import Challenger, ChiSquare, Performance
from reporting.results.segments import Segments
from reporting.results.selection import Candidate, Search
from reporting.results.trend import Trend


def sample_name(name: str, method: str) -> str:
    """What the reader is told. A supplied or recalibrated model was developed on other rows than these."""
    return (
        {"supplied": "assessment", "recalibrated": "recalibration"}.get(method, name) if name == "development" else name
    )


class Headline(Part):
    sample: str
    """The one in `performance` that best shows how the model will do on new cases."""
    auc: Interval
    drivers: list[str]
    verdict: str
    plain_verdict: str = ""
    """The same without statistical terms."""


class Contrast(Part):
    """A leading effect as two average probabilities."""

    label: str
    sentence: str
    lower: Figure
    higher: Figure


class Studied(Part):
    """Every sample of the main source, together."""

    rows: int
    events: int
    event_rate: Figure
    accounts: int | None
    """Where the rows are snapshots of so many."""


class Summary(Part):
    scope: str
    drivers: list[list[str]]
    """The sentences of each leading effect."""
    leading: list[int]
    """Places in `effects`."""
    no_drivers: str
    is_weighted: bool
    quality: list[str]
    caution: str | None
    contrasts: list[Contrast] = Field(default_factory=list)
    plain_scope: str = ""
    studied: Studied | None = None


class Coefficient(Part):
    name: str
    estimate: Figure
    digits: int
    """How many it takes to work a score out by hand."""
    standard_error: Figure
    low: Figure
    high: Figure
    p_value: Figure


class Input(Part):
    label: str
    rule: str


class Equation(Part):
    method: str
    confidence: float
    log_likelihood: Figure
    null_log_likelihood: Figure
    parameters: int
    aic: Figure
    mcfadden_r2: Figure
    likelihood_ratio: ChiSquare | None
    wald: ChiSquare | None
    intercept: Figure
    coefficients: list[Coefficient]
    inputs: list[Input]
    has_splines: bool


class RetestedEffect(Part):
    subject: str
    supplied: Figure
    refitted: Interval | None
    """Odds ratios."""
    standing: Literal["holds", "differs", "cannot_tell"]


class Refit(Part):
    """The terms of a supplied model, fitted to these data."""

    sentences: list[str]
    sample: str
    auc: Interval
    effects: list[RetestedEffect]
    coefficients: list[Coefficient]


class ModelResults(Report):
    kind: Literal["model"] = "model"
    headline: Headline
    summary: Summary
    model: Equation
    predictors: list[Predictor]
    """The strongest first."""
    effects: list[Effect]
    terms: list[Term]
    performance: dict[str, Performance]
    scenarios: list[Scenario]
    curves: list[Curve]
    ladders: list[Ladder]
    stability: dict[str, list[Drift]]
    challengers: list[Challenger]
    scorecard: Scorecard | None
    segments: Segments | None
    candidates: list[Candidate] = Field(default_factory=list)
    """Those chosen in the order that they were added, then the rest by information value."""
    search: Search | None = None
    cutoff: Cutoff | None = None
    grades: list[ScaleGrade] = Field(default_factory=list)
    fairness: list[Group] = Field(default_factory=list)
    decisions: Decisions | None = None
    refit: Refit | None = None
    trend: Trend | None = None

    @property
    def is_supplied(self) -> bool:
        return self.model.method == "supplied"

    def sample_name(self, name: str) -> str:
        return sample_name(name, self.model.method)

    @property
    def samples(self) -> dict[str, Performance]:
        """`performance`, by the names that the reader is told."""
        return {self.sample_name(name): one for name, one in self.performance.items()}

    @property
    def verdict(self) -> str:
        return self.headline.verdict

    @property
    def headline_sample(self) -> str:
        return self.sample_name(self.headline.sample)

    @property
    def headline_auc(self) -> float | None:
        return self.headline.auc.estimate

    @property
    def sentences(self) -> list[str]:
        return [effect.sentence for effect in self.effects]

    def effects_of(self, predictor: Predictor) -> list[Effect]:
        return [effect for effect in self.effects if effect.predictor == predictor.name]

    @property
    def leading_ladder(self) -> Ladder | None:
        ladders = {ladder.predictor: ladder for ladder in self.ladders}
        return next((ladders[one.name] for one in self.predictors if one.name in ladders), None)
