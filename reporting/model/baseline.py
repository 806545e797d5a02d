"""What a model remembers of its development sample, for later data to be compared with."""

import math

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
    auc: float  # The headline figure, since the model will do no better than that on new cases.
    auc_error: float | None
    auc_sample: str
    effective_share: float
    is_weighted: bool
    where: str | None
    counts_dropped_blanks: bool  # Whether the predictors' bands count the rows that `missing: drop` removed.
    score: Bands  # Of the log-odds.
    predictors: dict[str, Bands]

    @property
    def independent_events(self) -> float:
        return self.events / self.rate_design_effect

    @property
    def rate_error(self) -> float:
        return self.event_rate * math.sqrt((1 - self.event_rate) / self.independent_events / self.effective_share)

    @property
    def score_band_limits(self) -> list[float]:
        return [0.0, *expit(self.score.edges).tolist(), 1.0]
