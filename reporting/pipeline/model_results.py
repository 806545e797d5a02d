"""A fitted model as results.json and model.json."""

import math

import numpy as np

from reporting.assess.analysis import Analysis
from reporting.assess.effects.odds_ratios import Effect
from reporting.assess.effects.terms import Coefficient
from reporting.config.schema import Scorecard
from reporting.encode.encoding import Encoding
from reporting.interpret import summary
from reporting.interpret.changes import Standing
from reporting.interpret.digest import Digest
from reporting.interpret.effects import Narrator, subject
from reporting.interpret.equation import coefficient_name, how_it_enters
from reporting.interpret.findings import Finding, check
from reporting.interpret.methods import methods, optimism_note
from reporting.interpret.supplied import refit_sentences
from reporting.interpret.trend import money_sentence
from reporting.interpret.verdict import plain_verdict, verdict
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.losses import has_blank
from reporting.load.scope import scope_of
from reporting.model.file import model_text
from reporting.model.stored import StoredModel
from reporting.pipeline import (
    decision_results,
    effect_results,
    performance_results,
    selection_results,
    shared_results,
    trend_results,
)
from reporting.pipeline.changes import changes_since
from reporting.pipeline.inputs import Inputs
from reporting.pipeline.model_report import Fitted
from reporting.pipeline.performance_results import chi_square
from reporting.results import model_report as stored
from reporting.results.base import Rows
from reporting.results.file import Results
from reporting.results.migrations import RESULTS_FORMAT
from reporting.results.segments import Segments

_EFFECTS_WORDED_ON_PAGE_ONE = 4
_EFFECTS_DRAWN_ON_PAGE_ONE = 6


def model_results(
    inputs: Inputs,
    own: Fitted,
    more_findings: list[Finding],
    previous: Results | None,
    segments: Segments | None = None,
) -> stored.ModelResults:
    analysis = own.analysis
    words = own.words
    narrator = Narrator(analysis, words)
    now = Standing(
        kind="model",
        as_of=inputs.config.as_of.isoformat(),
        rows=_rows(analysis),
        findings=shared_results.findings(check.findings(analysis, words) + more_findings, inputs, words),
        provenance=shared_results.provenance(inputs),
        performance={name: performance_results.performance(one) for name, one in analysis.performance.items()},
    )
    return stored.ModelResults(
        format=RESULTS_FORMAT,
        title=own.title,
        as_of=now.as_of,
        outcome=words.outcome,
        cases=words.cases,
        style=shared_results.style(inputs, now.findings),
        rows=now.rows,
        findings=now.findings,
        changes=changes_since(previous, now, words, analysis.fit),
        methods=methods(analysis, words),
        provenance=now.provenance,
        headline=stored.Headline(
            sample=analysis.headline,
            auc=now.performance[analysis.headline].auc,
            drivers=analysis.drivers,
            verdict=verdict(analysis, words),
            plain_verdict=plain_verdict(analysis, words),
        ),
        summary=_summary(narrator),
        model=_equation(analysis, words),
        predictors=[effect_results.predictor(analysis.profiles[name], narrator) for name in analysis.ranked],
        effects=[effect_results.effect(effect, narrator) for effect in analysis.effects],
        terms=[effect_results.term(test, analysis, words) for test in analysis.terms],
        performance=now.performance,
        scenarios=[effect_results.scenario(one, prediction, words) for one, prediction in analysis.scenarios],
        curves=[effect_results.curve(curve, words) for curve in analysis.curves],
        ladders=[effect_results.ladder(ladder, words) for ladder in analysis.ladders],
        stability={
            name: shared_results.drifts(found, words, analysis.baseline) for name, found in analysis.stability.items()
        },
        challengers=[performance_results.challenger(one, analysis) for one in analysis.challenges],
        scorecard=effect_results.scorecard(analysis, words),
        segments=segments,
        candidates=selection_results.candidates(own),
        cutoff=decision_results.cutoff(analysis),
        grades=decision_results.grades(analysis),
        fairness=decision_results.groups(analysis),
        decisions=decision_results.decisions(analysis, words),
        search=selection_results.search(own),
        refit=_refit(analysis, words),
        trend=trend_results.trend(analysis, words),
        money_sentence=money_sentence(analysis.ledger, "", words) if analysis.ledger else None,
    )


def stored_text(own: Fitted) -> str:
    analysis = own.analysis
    settings = analysis.settings
    model = analysis.fit.model
    study = analysis.study
    left_out = study.dataset.left_out
    blanks = [has_blank(study.development, [name]) for name in model.encoding.by_name]
    return model_text(
        StoredModel(
            encoding=model.encoding,
            coefficients=model.coefficients,
            column_means=model.column_means,
            title=own.title,
            origin="supplied" if analysis.is_supplied else "fitted",
            outcome=study.rule,
            window=settings.window,
            words=own.words,
            missing=list(settings.data.missing if settings.data else ()),
            derive=settings.derive,
            source_kinds=study.dataset.source_kinds,
            drops_blanks=tuple(name for name in model.encoding.by_name if settings.drops_blanks(name)),
            blanks_strays=tuple(name for name, options in settings.predictors.items() if options.strays),
            saw_all_blank=bool(np.logical_and.reduce(blanks).any()),
            scope=scope_of(settings.where, settings.derive, study.dataset.source_kinds, study.rule),
            scope_blank_share=left_out.get("where_blank", 0) / (study.dataset.rows_read - left_out.get("where", 0)),
            weights=settings.weights,
            cluster=settings.model.cluster,
            clusters_by_row=analysis.overdispersion is not None,
            equation={
                coefficient_name(one, model.encoding, own.words): one.estimate.value for one in analysis.coefficients
            },
            scorecard=settings.scorecard or Scorecard(),
            development=analysis.baseline,
            threshold=analysis.performance["development"].confusion.threshold,
            grades=settings.grades,
            fairness=decision_results.attributes_as_used(analysis),
        )
    )


def _summary(narrator: Narrator) -> stored.Summary:
    analysis = narrator.analysis
    words = narrator.words
    return stored.Summary(
        scope=summary.scope(analysis, words),
        drivers=[Digest(narrator).alone(effect) for effect in analysis.leading[:_EFFECTS_WORDED_ON_PAGE_ONE]],
        leading=[analysis.effects.index(effect) for effect in analysis.leading[:_EFFECTS_DRAWN_ON_PAGE_ONE]],
        no_drivers=summary.no_drivers(analysis, words),
        is_weighted=analysis.baseline.is_weighted,
        quality=summary.quality(analysis, words),
        caution=optimism_note(analysis, words),
        contrasts=[_contrast(effect, narrator) for effect in analysis.leading[:_EFFECTS_DRAWN_ON_PAGE_ONE]],
        plain_scope=summary.plain_scope(analysis, words),
        studied=_studied(analysis),
    )


def _studied(analysis: Analysis) -> stored.Studied:
    study = analysis.study
    names = [name for name in study.samples if name != "validation" or not study.validation_dataset]
    samples = [analysis.performance[name] for name in names if name in analysis.performance]
    rows = sum(one.rows for one in samples)
    purse = analysis.ledger.purse if analysis.ledger else None
    return stored.Studied(
        rows=rows,
        events=sum(one.events for one in samples),
        event_rate=sum(one.event_rate * one.rows for one in samples) / rows,
        accounts=purse.accounts if purse and purse.repeats != "none" else None,
    )


def _contrast(effect: Effect, narrator: Narrator) -> stored.Contrast:
    lower, higher = sorted(effect.quoted_probabilities)
    label = narrator.words.label(effect.comparison.predictor)
    return stored.Contrast(label=label, sentence=Digest(narrator).plainly(effect), lower=lower, higher=higher)


def _rows(analysis: Analysis) -> Rows:
    study = analysis.study
    kept: dict[str, int] = {
        name: len(study.samples[name]) for name in ("development", "holdout", "validation") if name in study.samples
    }
    separate = kept.pop("validation") if study.validation_dataset else 0
    unsplit = study.dataset.rows_read - sum(study.dataset.left_out.values()) - kept.get("validation", 0)
    if kept["development"] + kept.get("holdout", 0) != unsplit:  # A counted row may have cases on both sides.
        kept = {"split": unsplit, "validation": kept.get("validation", 0)}
    named = {analysis.sample_name(name): rows for name, rows in kept.items() if rows}
    account = shared_results.row_account(study.dataset, named)
    if other := study.validation_dataset:
        account += shared_results.row_account(other, {"validation": separate}, is_separate=True)
    sample = study.development
    return Rows(read=study.dataset.rows_read, used=sample.case_count, events=sample.event_count, account=account)


def coefficients(found: list[Coefficient], encoding: Encoding, words: Vocabulary) -> list[stored.Coefficient]:
    return [
        stored.Coefficient(
            name=coefficient_name(one, encoding, words),
            estimate=one.estimate.value,
            digits=one.digits_among(len(found)),
            standard_error=one.estimate.error,
            low=one.estimate.low,
            high=one.estimate.high,
            p_value=one.estimate.p_value,
        )
        for one in found
    ]


def _refit(analysis: Analysis, words: Vocabulary) -> stored.Refit | None:
    refit = analysis.refit
    if refit is None:
        return None
    effects = [
        stored.RetestedEffect(
            subject=subject(one.effect.comparison, one.effect.step, words),
            supplied=one.effect.stated_ratio.estimate,
            refitted=shared_results.interval(one.effect.in_stated_steps(one.refitted)) if one.refitted else None,
            standing=one.standing,
        )
        for one in refit.effects
    ]
    return stored.Refit(
        sentences=list(refit_sentences(refit, analysis, words)),
        sample=analysis.sample_name(refit.sample),
        auc=shared_results.interval(refit.auc),
        effects=effects,
        coefficients=coefficients(refit.coefficients, analysis.fit.encoding, words),
    )


def _equation(analysis: Analysis, words: Vocabulary) -> stored.Equation:
    encoding = analysis.fit.encoding
    overall = analysis.overall
    terms = coefficients(analysis.coefficients, encoding, words)
    measured = analysis.performance["development"]
    rules = {one.name: how_it_enters(one, analysis.settings, words) for one in encoding.predictors}
    return stored.Equation(
        method=analysis.fit.method,
        confidence=analysis.settings.model.confidence,
        log_likelihood=overall.log_likelihood if overall else -measured.log_loss * measured.rows,
        null_log_likelihood=overall.null_log_likelihood if overall else math.nan,
        parameters=analysis.fit.parameters,
        aic=overall.aic if overall else math.nan,
        mcfadden_r2=overall.mcfadden_r2 if overall else math.nan,
        likelihood_ratio=chi_square(overall.likelihood_ratio) if overall and overall.likelihood_ratio else None,
        wald=chi_square(overall.wald) if overall else None,
        intercept=terms[0].estimate,
        coefficients=terms,
        inputs=[stored.Input(label=words.label(name), rule=rule) for name, rule in rules.items() if rule],
        has_splines=any(number.knots for number in encoding.numbers.values()),
    )
