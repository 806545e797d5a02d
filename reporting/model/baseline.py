"""What a model remembers of its development sample, for later data to be compared with."""

import math
from typing import Literal

from scipy.special import expit

from reporting.core.record import Record


class Bands(Record):
    edges: tuple[float, ...]
    counts: tuple[float, ...]
    design_effect: float = 1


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

    @property
    def level_error(self) -> float:
        """The standard error of the model's overall level, as a share of that level."""
        if self.level_variance is None:
            return math.sqrt((1 - self.event_rate) / self.independent_events)
        return math.sqrt(self.level_variance)

    @property
    def independent_events(self) -> float:
        return self.events / self.rate_design_effect

    @property
    def rate_error(self) -> float:
        return self.event_rate * math.sqrt((1 - self.event_rate) / self.independent_events / self.effective_share)

    @property
    def score_band_limits(self) -> list[float]:
        return [0.0, *expit(self.score.edges).tolist(), 1.0]
