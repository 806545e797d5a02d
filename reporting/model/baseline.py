"""What a model remembers of its development sample, for later data to be compared with."""

import math
from typing import Literal

from scipy.special import expit

from reporting.core.record import Record

_SURE = 3  # In standard errors.


class Bands(Record):
    edges: tuple[float, ...]
    counts: tuple[float, ...]
    design_effect: float = 1


class Strata(Record):
    """The same cases by thin slices of the score, from which the accepts of any cutoff can be put together."""

    edges: tuple[float, ...]
    counts: tuple[int, ...]
    predictors: dict[str, tuple[tuple[int, ...], ...]]  # For each slice, the counts of the predictor's bands.
    term_means: dict[str, tuple[float, ...]]


class TrackRecord(Record):
    """The outcomes of the headline sample, by slices of the score."""

    edges: tuple[float, ...]
    events: tuple[float, ...]
    others: tuple[float, ...]
    reach: tuple[float, float]  # The lowest score, and the highest.


class Sketch(Record):
    """Signed counts of a sample's rows, twenty or more to each. They tell a sample again, but no one row."""

    sums: tuple[int, ...]
    rows: int
    twin_share: float  # Of rows that have an equal in the sample. About as many new rows match one by chance.


class Baseline(Record):
    rows: int
    events: int
    event_rate: float
    rate_design_effect: float
    auc: float | None  # The headline figure, since the model will do no better than that on new cases.
    auc_error: float | None
    auc_sample: str
    effective_share: float
    is_weighted: bool
    where: str | None
    counts_dropped_blanks: bool  # Whether the predictors' bands count the rows that `missing: drop` removed.
    score: Bands  # Of the log-odds. Points are signed so that they too rise with risk.
    predictors: dict[str, Bands]
    higher: Literal["safer", "riskier"] | None = None  # Where the score is points, and has no probability.
    term_means: dict[str, float] | None = None  # What each term adds to the log-odds, on average.
    level_variance: float | None = None  # Where the model's level was not fitted to these rows: see `level_error`.
    # Models before format 4 have none of these.
    strata: Strata | None = None
    record: TrackRecord | None = None
    sketches: tuple[Sketch, ...] = ()  # Of the rows that the model was fitted or recalibrated to.

    @property
    def level_error(self) -> float:
        """The standard error of the model's overall level, as a share of that level."""
        if self.level_variance is None:
            return math.sqrt((1 - self.event_rate) / self.independent_events)
        return math.sqrt(self.level_variance)

    @property
    def ranks_backwards(self) -> bool:
        return self.auc is not None and self.auc + _SURE * (self.auc_error or 0) < 0.5

    @property
    def independent_events(self) -> float:
        return self.events / self.rate_design_effect

    @property
    def rate_error(self) -> float:
        return self.event_rate * math.sqrt((1 - self.event_rate) / self.independent_events / self.effective_share)

    @property
    def score_band_limits(self) -> list[float]:
        return [0.0, *expit(self.score.edges).tolist(), 1.0]
