"""A model of any kind, known only by the column that holds its score."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import logit

from reporting.config.schema import Attribute, MonitorSettings, Predictors, Score
from reporting.core.errors import InputError
from reporting.encode.codes import codes_among_points, codes_among_probabilities
from reporting.encode.distribution import Distribution
from reporting.load.needs import Need, Needs, predictor_needs
from reporting.load.sample import Sample
from reporting.model.scores import Scores

_KEY = ("monitor", "score")
_NEAREST_TO_CERTAIN = 1e-15  # Keeps the log-odds of 0 and 1 finite.


@dataclass(frozen=True)
class ScoreColumn:
    score: Score
    predictors: Predictors
    grades: Mapping[str, float]
    # All that a stored model would bring with it, and that a column cannot.
    outcome: None = None
    window: None = None
    weights: None = None
    cluster: None = None
    clusters_by_row: bool = False
    scope: tuple[str, ...] = ()
    scope_blank_share: float = 0
    derive: dict[str, str] = field(default_factory=dict)
    fairness: dict[str, Attribute] = field(default_factory=dict)

    @classmethod
    def of(cls, settings: MonitorSettings) -> "ScoreColumn":
        assert settings.watch.score
        return cls(settings.watch.score, settings.watch.predictors, settings.grades)

    @property
    def watched(self) -> list[str]:
        return [self.score.column, *self.predictors]

    def needs(self, also: Collection[str] = (), *, with_scope: bool = True) -> Needs:
        needs = Needs()
        for need in predictor_needs(self.predictors, ("monitor", "predictors")):
            needs.add(need)
        needs.add(Need(self.score.column, _KEY, "number"))
        return needs

    def codes_in(self, sample: Sample) -> tuple[float, ...]:
        """The values that mean no score."""
        if self.score.special is not None:
            return self.score.special
        spread = Distribution.of(sample.column(self.score.column).to_numpy(float), sample.frequencies)
        return codes_among_points(spread) if self.score.higher else codes_among_probabilities(spread)

    def with_codes(self, codes: tuple[float, ...]) -> "ScoreColumn":
        return replace(self, score=self.score.model_copy(update={"special": codes}))

    def scores(self, sample: Sample) -> Scores:
        name = self.score.column
        values = sample.column(name).to_numpy(float)
        is_scored = ~np.isnan(values) & ~np.isin(values, self.codes_in(sample))
        if not is_scored.any():
            raise InputError(f"the score '{name}' is blank in every row.", _KEY)
        values = np.where(is_scored, values, np.median(values[is_scored]))
        cutoff = self.score.cutoff
        if self.score.higher:
            sign = -1 if self.score.higher == "safer" else 1
            return Scores(sign * values, is_scored, None if cutoff is None else sign * values <= sign * cutoff)
        if values.min() < 0 or values.max() > 1:
            raise InputError(
                f"'{name}' is not always between 0 and 1, so it does not hold probabilities. For points, write `score:"
                f" {{column: {name}, higher: safer}}` or `riskier`. Divide percentages by 100 with `derive`, and list"
                " any code for no score under `special`.",
                _KEY,
            )
        log_odds = logit(np.clip(values, _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN))
        return Scores(log_odds, is_scored, None if cutoff is None else values < cutoff)
