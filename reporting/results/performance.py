"""What a model report says of how well the model predicts."""

from typing import Literal

from pydantic import Field

from reporting.results.base import Figure, Interval, Part


class ChiSquare(Part):
    chi2: Figure
    df: int
    p_value: Figure


class Confusion(Part):
    threshold: float
    tp: int
    fp: int
    fn: int
    tn: int
    flagged: Figure
    precision: Figure
    recall: Figure
    accuracy: Figure
    accuracy_flagging_nobody: Figure
    cost: float | None


class CalibrationGroup(Part):
    rows: int
    predicted: Figure
    observed: Interval


class Calibration(Part):
    groups: list[CalibrationGroup]
    gap: Figure
    p_value: Figure


class Roc(Part):
    """The shares flagged, from flagging nobody to flagging everybody. Empty where the sample has one outcome only."""

    flagged: list[float] = Field(default_factory=list)
    events: list[float] = Field(default_factory=list)
    others: list[float] = Field(default_factory=list)
    gap: list[float] = Field(default_factory=list)


class Histogram(Part):
    edges: list[float] = Field(default_factory=list)
    events: list[float] = Field(default_factory=list)
    others: list[float] = Field(default_factory=list)


class Performance(Part):
    rows: int
    events: int
    event_rate: Figure
    mean_probability: Figure
    auc: Interval
    auc_error: Figure
    gini: Figure
    ks: Figure
    brier: Figure
    log_loss: Figure
    hosmer_lemeshow: ChiSquare
    calibration: Calibration
    confusion: Confusion
    cutoffs: list[Confusion]
    roc: Roc
    histogram: Histogram


class Challenger(Part):
    name: str
    verdict: Literal["better", "worse", "unclear"]
    dropped: list[str]
    added: list[str]
    parameters: int
    aic: Figure
    sample: str
    auc: Interval
    auc_difference: Interval
    delong_p_value: Figure
    likelihood_ratio: ChiSquare | None
    sentence: str
