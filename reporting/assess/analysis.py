"""Every number in one model's report."""

from dataclasses import dataclass, replace
from functools import partial

from reporting.assess.averages import Population
from reporting.assess.challengers import Challenge, challenge
from reporting.assess.comparisons import Comparison
from reporting.assess.curves import Curve, Ladder, curves_of, ladders_of
from reporting.assess.diagnostics import Diagnostics, diagnostics_of
from reporting.assess.drift import Baseline, Drift, baseline_of, drift_of, stand_ins
from reporting.assess.effects import Effect, effects_of
from reporting.assess.performance import Performance, performance_of
from reporting.assess.profiles import Profile, profile_of
from reporting.assess.ranking import Ranking
from reporting.assess.scenarios import Prediction, Scenario, predictions_at
from reporting.assess.scorecard import PointsTable, points_table
from reporting.assess.terms import Coefficient, OverallFit, TermTest, coefficients_of, overall_fit, term_tests
from reporting.config.schema import Costs, Limits, Settings
from reporting.encode.design import Design
from reporting.fit.model import Model
from reporting.load.notice import Notice
from reporting.load.sample import Sample
from reporting.load.study import Study
from reporting.threads import side_by_side

_MOST_CURVES = 60


@dataclass(frozen=True)
class Analysis:
    settings: Settings
    study: Study
    model: Model
    overall: OverallFit
    terms: list[TermTest]
    coefficients: list[Coefficient]
    effects: list[Effect]
    impossible: list[Comparison]
    profiles: dict[str, Profile]
    diagnostics: dict[str, Diagnostics]
    curves: list[Curve]
    ladders: list[Ladder]
    scenarios: list[tuple[Scenario, Prediction]]
    performance: dict[str, Performance]
    headline: str  # The sample that best shows how the model will do on new cases.
    baseline: Baseline
    stability: dict[str, list[Drift]]
    challenges: list[Challenge]
    scorecard: PointsTable | None
    notices: list[Notice]


def analyse(
    settings: Settings,
    study: Study,
    model: Model,
    challengers: dict[str, Model],
    scenarios: list[Scenario],
    notices: list[Notice],
) -> Analysis:
    samples = {name: _as_population(name, study, settings) for name, sample in study.samples.items() if len(sample)}
    development, encoding = samples.pop("development"), model.encoding
    profiles = {
        one.predictor: one for one in side_by_side(partial(profile_of, sample=development), encoding.predictors)
    }
    diagnostics = diagnostics_of(model, study.development, profiles)
    rankings = {"development": Ranking(model.design.log_odds(model.coefficients), development)}
    baseline, stability = baseline_of(rankings["development"], profiles, settings.where), {}
    for name, sample in samples.items():
        log_odds = Design.of(encoding, sample.frame).log_odds(model.coefficients)
        rankings[name] = Ranking(log_odds, sample)
        stability[name] = drift_of(baseline, encoding, sample, log_odds, Limits().psi)
        notices = notices + [notice._replace(sample=name) for notice in stand_ins(encoding, sample)]
    costs = settings.threshold if isinstance(settings.threshold, Costs) else None
    threshold = _threshold(settings, development)
    performance = {
        name: performance_of(one, rankings["development"], threshold, costs, model.z) for name, one in rankings.items()
    }
    headline = next(n for n in ("validation", "holdout", "development") if n in rankings and rankings[n].has_both)
    challenges = [challenge(name, model, other, headline, rankings[headline]) for name, other in challengers.items()]
    population = Population(model, model.design, development.mass)
    thinned = population.thinned(rankings["development"].order)
    del rankings
    effects, impossible = effects_of(population, thinned, study.development, profiles, settings.predictors)
    predictions = predictions_at(model, [scenario.values for scenario in scenarios]) if scenarios else []
    terms = term_tests(model)
    strongest = sorted((term for term in terms if len(term.predictors) == 1), key=lambda term: -term.strength)
    drawn = [term.term for term in strongest if encoding[term.term].kind == "number"][:_MOST_CURVES]
    return Analysis(
        settings=settings,
        study=study,
        model=model,
        overall=overall_fit(model, study.development),
        terms=terms,
        coefficients=coefficients_of(model),
        effects=effects,
        impossible=impossible,
        profiles=profiles,
        diagnostics=diagnostics,
        curves=curves_of(thinned, drawn, profiles, settings.predictors),
        ladders=ladders_of(model, drawn, profiles),
        scenarios=list(zip(scenarios, predictions, strict=True)),
        performance=performance,
        headline=headline,
        baseline=baseline,
        stability=stability,
        challenges=challenges,
        scorecard=points_table(model, settings.scorecard, profiles) if settings.scorecard else None,
        notices=notices,
    )


def _as_population(name: str, study: Study, settings: Settings) -> Sample:
    """Oversampled events are weighted back down, or averaged probabilities would overstate the risk."""
    sample, rate = study.samples[name], settings.model.population_rate
    if rate is None or (name == "validation" and settings.validation.data):
        return sample
    return replace(sample, event_tilt=study.development.at_rate(rate).event_tilt)


def _threshold(settings: Settings, development: Sample) -> float:
    threshold = settings.threshold
    if isinstance(threshold, Costs):
        return threshold.false_positive_cost / (threshold.false_positive_cost + threshold.false_negative_cost)
    return threshold or development.event_rate
