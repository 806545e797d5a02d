"""Every number in one model's report."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from reporting.assess.checks.challengers import Challenge, challenge
from reporting.assess.checks.diagnostics import Diagnostics, diagnostics_of
from reporting.assess.checks.headline import has_signal, is_optimism_negligible
from reporting.assess.checks.overdispersion import Overdispersion
from reporting.assess.checks.refit import Refit, refit_of
from reporting.assess.checks.testing import Candidate, plain_headline, ranking_on, tested
from reporting.assess.checks.trend import Trend, trend_of
from reporting.assess.data.oversampling import event_tilts
from reporting.assess.data.profiles import Profile, profile_of
from reporting.assess.data.stand_ins import stand_ins
from reporting.assess.decisions.decisions import Decisions, decisions_of
from reporting.assess.effects.averages import Population
from reporting.assess.effects.comparisons import Comparison
from reporting.assess.effects.curves import Curve, Ladder, curves_of, ladders_of
from reporting.assess.effects.damping import Damping, damping_of
from reporting.assess.effects.drivers import drivers_among, leading_effects, ranked_predictors
from reporting.assess.effects.odds_ratios import Effect, effects_of
from reporting.assess.effects.scenarios import Prediction, Scenario, predictions_at
from reporting.assess.effects.scorecard import PointsTable, points_table
from reporting.assess.effects.terms import Coefficient, OverallFit, TermTest, coefficients_of, overall_fit, term_tests
from reporting.assess.ranking import Ranking
from reporting.assess.scores.baseline import bands_of, baseline_of
from reporting.assess.scores.drift import Drift, drift_of
from reporting.assess.scores.money import Ledger, Purse
from reporting.assess.scores.performance import Fall, Performance, performance_of
from reporting.assess.scores.sketch import sketch_of
from reporting.config.schema import Costs, Limits, ModelSettings, Scorecard
from reporting.core.notice import Notice
from reporting.core.threads import side_by_side
from reporting.encode.encoding import AnyEncoder
from reporting.fit.applied import Applied
from reporting.fit.fit import Fit
from reporting.load.sample import Sample
from reporting.load.study import Study
from reporting.model.baseline import Bands, Baseline
from reporting.model.points import PointsScale
from reporting.model.policy import accepted
from reporting.results.model_report import sample_name

_MOST_CURVES = 60


@dataclass(frozen=True)
class Analysis:
    settings: ModelSettings
    study: Study
    fit: Applied
    overall: OverallFit | None  # None for a supplied model, as `refit` is for a fitted one.
    refit: Refit | None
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
    is_untested: bool  # It needed cross-validation, and had too few cases or a fold that failed.
    has_failed_fold: bool
    may_be_seen: bool  # An earlier search chose the predictors, and may have seen the headline sample.
    has_signal: bool
    drivers: list[str]
    ranked: list[str]  # Every predictor, in the order that the report takes them.
    leading: list[Effect]
    damping: dict[Effect, Damping]
    falls: dict[str, Fall]  # From development to each other sample.
    overdispersion: Overdispersion | None
    validation_tilt: float
    baseline: Baseline
    stability: dict[str, list[Drift]]
    challenges: list[Challenge]
    scorecard: PointsTable | None
    decisions: Decisions | None
    trend: Trend | None
    ledger: Ledger | None  # Of every sample of the main source.
    notices: list[Notice]

    @property
    def is_supplied(self) -> bool:
        return self.settings.is_supplied

    def sample_name(self, name: str) -> str:
        return sample_name(name, self.fit.method)


class Supplied(NamedTuple):
    fit: Applied
    refit: Fit | None  # None where these data cannot fit the same terms.


def analyse(
    settings: ModelSettings,
    study: Study,
    main: Candidate | Supplied,
    challengers: dict[str, Candidate],
    scenarios: list[Scenario],
    notices: list[Notice],
    overdispersion: Overdispersion | None,
) -> Analysis:
    """Works out every number in a report, in three steps.

    It describes the development rows, scores each sample and chooses the one that speaks for the model, and then
    measures the effects. The samples are weighted to any population rate; the diagnostics, which test the fit itself,
    take the rows as they were drawn.
    """
    fit = main.fit
    refit = main.refit if isinstance(main, Supplied) else None
    encoding = fit.encoding
    tilts = event_tilts(study, settings)
    samples = {name: replace(one, event_tilt=tilts[name]) for name, one in study.samples.items() if len(one)}
    with_blanks = {name: replace(study.with_blanks[name], event_tilt=tilts[name]) for name in samples}
    development = samples["development"]
    profiles = {
        one.predictor: one for one in side_by_side(partial(profile_of, sample=development), encoding.predictors)
    }
    diagnostics = diagnostics_of(fit, study.development, profiles)
    rankings = {name: ranking_on(fit, name, sample) for name, sample in samples.items()}
    if isinstance(main, Candidate):
        headline, rivals = tested(main, challengers, rankings, study.development, settings)
    else:
        headline, rivals = plain_headline(rankings), {}
    rankings[headline.sample] = headline.ranking
    baseline = baseline_of(
        rankings["development"],
        sample_name(headline.sample, fit.method),
        headline.ranking,
        encoding,
        {
            one.name: _bands(one, profiles[one.name], development, with_blanks["development"])
            for one in encoding.predictors
        },
        lambda rows: fit.model.by_term(fit.design[rows]),
        where=settings.where,
        term_means=fit.model.term_means(fit.design, development.mass),
        level_variance=None if isinstance(main, Candidate) else 0,
        sketch=sketch_of(encoding, development) if isinstance(main, Candidate) else None,
    )
    stability = {}
    for name in (name for name in samples if name != "development"):
        scores = rankings[name].row_scores
        stability[name] = drift_of(baseline, encoding, samples[name], scores, with_blanks[name], Limits().psi)
        notices = notices + [one._replace(sample=name) for one in stand_ins(encoding, samples[name], development)]
    costs = settings.threshold if isinstance(settings.threshold, Costs) else None
    threshold = _threshold(settings, development)
    performance = {
        name: performance_of(
            one,
            rankings["development"],
            threshold,
            costs,
            fit.z,
            fitted_here=name == "development" and isinstance(fit, Fit),
            passed=_passed_by_rounded_points(fit, name, one, settings.scorecard, threshold)
            if name in samples
            else None,
        )
        for name, one in rankings.items()
    }
    challenges = []
    is_untested = False
    may_be_seen = False
    if isinstance(main, Candidate):
        challenges = [
            challenge(name, main.fit, challengers[name].fit, headline.sample, headline.ranking, one)
            for name, one in rivals.items()
        ]
        is_untested = headline.sample == "development" and not is_optimism_negligible(main.fit, [], development)
        is_kept_back = headline.sample == "validation" or (
            headline.sample == "holdout" and not study.dataset.is_segment
        )
        may_be_seen = bool(settings.model.chosen_among) and not main.repeats_search and not is_kept_back
    # Where nothing could be kept back, a flattering development figure is no evidence of a signal.
    signal = has_signal(performance[headline.sample], fit.z) and not is_untested
    main_cases = study.main_cases if settings.period or settings.amount else None
    purse = None
    if settings.amount and main_cases:
        identifiers = [*study.dataset.identifiers, *filter(None, [settings.model.cluster])]
        purse = Purse.of(settings.amount, main_cases, settings.dated_by, identifiers)
    decisions = decisions_of(
        fit,
        settings,
        rankings,
        study.development,
        threshold,
        baseline,
        profiles,
        purse,
        is_segment=study.dataset.is_segment,
    )
    population = Population(fit, fit.design, development.mass)
    thinned = population.thinned(rankings["development"].order)
    headline_sample = headline.sample
    has_failed_fold = is_untested and headline.has_failed_fold
    del rankings, rivals, headline  # They hold several numbers for each row.
    effects, impossible = effects_of(population, thinned, study.development, profiles, settings.predictors)
    predictions = predictions_at(fit, [scenario.values for scenario in scenarios]) if scenarios else []
    terms = term_tests(fit)
    if may_be_seen:  # The AUC then proves nothing by itself, since a search can lift that of noise.
        signal = signal and bool(drivers_among(terms, effects, fit, signal=True))
    drivers = drivers_among(terms, effects, fit, signal=signal)
    if settings.model.chosen_among:
        effects = [replace(one, may_be_luck=one.comparison.predictor not in drivers) for one in effects]
    strongest = sorted((term for term in terms if len(term.predictors) == 1), key=lambda term: -term.prominence)
    drawn = [term.term for term in strongest if term.term in encoding.numbers][:_MOST_CURVES]
    trend, ledger = None, None
    if main_cases:
        trend, ledger = trend_of(fit, effects, main_cases, tilts["development"], settings, purse)
    return Analysis(
        settings=settings,
        study=study,
        fit=fit,
        overall=overall_fit(fit, study.development) if isinstance(fit, Fit) else None,
        refit=refit_of(fit, refit, effects, samples, study.development, settings) if refit else None,
        terms=terms,
        coefficients=coefficients_of(fit),
        effects=effects,
        impossible=impossible,
        profiles=profiles,
        diagnostics=diagnostics,
        curves=curves_of(thinned, drawn, profiles, settings.predictors),
        ladders=[] if study.dataset.is_segment else ladders_of(fit, drawn, profiles),  # The lesson is given once.
        scenarios=list(zip(scenarios, predictions, strict=True)),
        performance=performance,
        headline=headline_sample,
        is_untested=is_untested,
        has_failed_fold=has_failed_fold,
        may_be_seen=may_be_seen,
        has_signal=signal,
        drivers=drivers,
        ranked=ranked_predictors(terms, effects, drivers),
        leading=leading_effects(effects, drivers),
        damping={effect: found for effect in effects if (found := damping_of(effect, performance["development"]))},
        falls=_falls(performance),
        overdispersion=overdispersion,
        validation_tilt=tilts.get("validation", 1.0),
        baseline=baseline,
        stability=stability,
        challenges=challenges,
        scorecard=points_table(fit.model, settings.scorecard, profiles) if settings.scorecard else None,
        decisions=decisions,
        trend=trend,
        ledger=ledger,
        notices=notices,
    )


def _bands(predictor: AnyEncoder, profile: Profile, development: Sample, with_blanks: Sample) -> Bands:
    if development.clusters is None and len(with_blanks) == len(development):
        return Bands(edges=tuple(profile.edges), counts=profile.mass.tolist())
    return bands_of(predictor, profile.edges, with_blanks)


def _falls(performance: dict[str, Performance]) -> dict[str, Fall]:
    fitted = performance["development"]
    return {
        name: Fall.between(fitted.auc.estimate, fitted.auc_error, one.auc.estimate, one.auc_error)
        for name, one in performance.items()
        if one is not fitted
    }


def _passed_by_rounded_points(
    fit: Applied, name: str, ranking: Ranking, card: Scorecard | None, threshold: float
) -> np.ndarray | None:
    if not (card and card.round) or card.cutoff is None:
        return None
    design = fit.design if name == "development" else fit.model.design(ranking.sample.frame)
    return accepted(fit.model, design, ranking.row_scores, card, threshold)


def _threshold(settings: ModelSettings, development: Sample) -> float:
    threshold = settings.threshold
    card = settings.scorecard
    if card and card.cutoff is not None:
        return float(np.clip(expit(PointsScale(card).log_odds(card.cutoff)), 1e-300, 1 - 1e-16))
    if isinstance(threshold, Costs):
        return threshold.false_positive_cost / (threshold.false_positive_cost + threshold.false_negative_cost)
    return threshold or development.event_rate
