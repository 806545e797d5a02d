"""Scores the model and its challengers on the sample that best shows how they will do on new cases."""

from dataclasses import replace
from typing import NamedTuple

from reporting.assess.checks.cross_validation import Folds, Relearn
from reporting.assess.checks.headline import is_optimism_negligible
from reporting.assess.ranking import FoldRanking, Ranking
from reporting.config.schema import ModelSettings
from reporting.fit.applied import Applied
from reporting.fit.fit import Fit
from reporting.load.sample import Sample


class Candidate(NamedTuple):
    fit: Fit
    relearn: Relearn
    repeats_search: bool = False  # Whether `relearn` chooses the predictors afresh too.


class Headline(NamedTuple):
    sample: str
    ranking: Ranking
    has_failed_fold: bool = False  # Cross-validation was called for, and a fold could not be fitted.


def ranking_on(fit: Applied, name: str, sample: Sample) -> Ranking:
    design = fit.design if name == "development" else fit.model.design(sample.frame)
    return Ranking(fit.model.log_odds(design), sample)


def plain_headline(rankings: dict[str, Ranking]) -> Headline:
    """Without cross-validation, which a model that was not fitted here has no need of."""
    kept_back = (name for name in ("validation", "holdout") if name in rankings and rankings[name].has_both)
    name = next(kept_back, "development")
    return Headline(name, rankings[name])


def tested(
    main: Candidate,
    challengers: dict[str, Candidate],
    rankings: dict[str, Ranking],
    drawn: Sample,
    settings: ModelSettings,
) -> tuple[Headline, dict[str, Ranking]]:
    """Validation, else the holdout, else cross-validation. `drawn` is development before any reweighting."""
    name = plain_headline(rankings).sample
    others = [one.fit for one in challengers.values()]
    is_called_for = name == "development" and not is_optimism_negligible(main.fit, others, drawn)
    folds = Folds.of(drawn, settings) if is_called_for else None
    if folds and (crossed := _cross_validated([main, *challengers.values()], rankings[name], folds)):
        return Headline("cross_validated", crossed[0]), dict(zip(challengers, crossed[1:], strict=True))
    sample = rankings[name].sample
    return Headline(name, rankings[name], has_failed_fold=folds is not None), {
        title: ranking_on(one.fit, name, sample) for title, one in challengers.items()
    }


def _cross_validated(candidates: list[Candidate], fitted: Ranking, folds: Folds) -> list[Ranking]:
    """Empty where a fold cannot be fitted."""
    sample, labels = folds.tested()
    sample = replace(sample, event_tilt=fitted.sample.event_tilt)
    rankings: list[Ranking] = []
    for fit, relearn, _ in candidates:
        scores = folds.log_odds(fit, relearn)
        if scores is None:
            return []
        own = ranking_on(fit, "development", fitted.sample) if rankings else fitted
        rankings.append(FoldRanking(scores, sample, labels, own.auc))
    return rankings
