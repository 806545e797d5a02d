"""Every number in one model's report."""

from dataclasses import dataclass, replace
from functools import partial

from reporting.assess.averages import Population
from reporting.assess.challengers import Challenge, challenge
from reporting.assess.comparisons import Comparison
from reporting.assess.curves import Curve, Ladder, curves_of, ladders_of
from reporting.assess.diagnostics import Diagnostics, diagnostics_of
from reporting.assess.drift import Baseline, Drift, baseline_of, drift_of
from reporting.assess.effects import Effect, effects_of
from reporting.assess.headline import drivers_among, has_signal, is_optimism_negligible
from reporting.assess.overdispersion import Overdispersion
from reporting.assess.oversampling import event_tilts
from reporting.assess.performance import Performance, performance_of
from reporting.assess.profiles import Profile, profile_of
from reporting.assess.scenarios import Prediction, Scenario, predictions_at
from reporting.assess.scorecard import PointsTable, points_table
from reporting.assess.stand_ins import stand_ins
from reporting.assess.terms import Coefficient, OverallFit, TermTest, coefficients_of, overall_fit, term_tests
from reporting.assess.testing import Candidate, ranking_on, tested
from reporting.config.schema import Costs, Limits, Settings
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
    is_untested: bool  # There are too few cases even to cross-validate.
    has_signal: bool
    drivers: list[str]
    overdispersion: Overdispersion | None
    validation_tilt: float
    baseline: Baseline
    stability: dict[str, list[Drift]]
    challenges: list[Challenge]
    scorecard: PointsTable | None
    notices: list[Notice]


def analyse(
    settings: Settings,
    study: Study,
    main: Candidate,
    challengers: dict[str, Candidate],
    scenarios: list[Scenario],
    notices: list[Notice],
    overdispersion: Overdispersion | None,
) -> Analysis:
    """Scores each sample, chooses the one that speaks for the model, and then measures the effects."""
    model = main.model
    encoding = model.encoding
    tilts = event_tilts(study, settings)
    samples = {name: replace(one, event_tilt=tilts[name]) for name, one in study.samples.items() if len(one)}
    with_blanks = {name: replace(study.with_blanks[name], event_tilt=tilts[name]) for name in samples}
    development = samples["development"]
    profiles = {
        one.predictor: one for one in side_by_side(partial(profile_of, sample=development), encoding.predictors)
    }
    diagnostics = diagnostics_of(model, study.development, profiles)
    rankings = {name: ranking_on(model, name, sample) for name, sample in samples.items()}
    headline, rivals = tested(main, challengers, rankings, study.development, settings)
    rankings[headline.sample] = headline.ranking
    baseline = baseline_of(
        rankings["development"], headline, with_blanks["development"], encoding, profiles, settings.where
    )
    stability = {}
    for name in (name for name in samples if name != "development"):
        scores = rankings[name].row_scores
        stability[name] = drift_of(baseline, encoding, samples[name], scores, with_blanks[name], Limits().psi)
        notices = notices + [one._replace(sample=name) for one in stand_ins(encoding, samples[name], development)]
    costs = settings.threshold if isinstance(settings.threshold, Costs) else None
    threshold = _threshold(settings, development)
    performance = {
        name: performance_of(one, rankings["development"], threshold, costs, model.z) for name, one in rankings.items()
    }
    challenges = [challenge(name, model, challengers[name].model, *headline, theirs) for name, theirs in rivals.items()]
    # Where nothing could be kept back, a flattering development figure is no evidence of a signal.
    is_untested = headline.sample == "development" and not is_optimism_negligible(model, [], development)
    signal = has_signal(performance[headline.sample], model.z) and not is_untested
    population = Population(model, model.design, development.mass)
    thinned = population.thinned(rankings["development"].order)
    headline_sample = headline.sample
    del rankings, rivals, headline  # They hold several numbers for each row.
    effects, impossible = effects_of(population, thinned, study.development, profiles, settings.predictors)
    predictions = predictions_at(model, [scenario.values for scenario in scenarios]) if scenarios else []
    terms = term_tests(model)
    strongest = sorted((term for term in terms if len(term.predictors) == 1), key=lambda term: -term.own_strength)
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
        headline=headline_sample,
        is_untested=is_untested,
        has_signal=signal,
        drivers=drivers_among(terms, effects, settings.model.confidence, signal=signal),
        overdispersion=overdispersion,
        validation_tilt=tilts.get("validation", 1.0),
        baseline=baseline,
        stability=stability,
        challenges=challenges,
        scorecard=points_table(model, settings.scorecard, profiles) if settings.scorecard else None,
        notices=notices,
    )


def _threshold(settings: Settings, development: Sample) -> float:
    threshold = settings.threshold
    if isinstance(threshold, Costs):
        return threshold.false_positive_cost / (threshold.false_positive_cost + threshold.false_negative_cost)
    return threshold or development.event_rate
