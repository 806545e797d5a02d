"""A monitor as results.json."""

import numpy as np

from reporting.assess.monitor.backtest import BackTest
from reporting.assess.monitor.monitoring import Monitoring
from reporting.assess.monitor.periods import PeriodResult
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.interpret.changes import Standing
from reporting.interpret.findings import Finding, monitor_check
from reporting.interpret.monitor import names
from reporting.interpret.monitor import sentences as wording
from reporting.interpret.monitor.advice import advice
from reporting.interpret.monitor.methods import monitor_methods
from reporting.interpret.monitor.opening import Opening
from reporting.interpret.segments import segment_title
from reporting.interpret.trend import money_sentence
from reporting.interpret.vocabulary import Vocabulary, column_vocabulary
from reporting.model.column import ScoreColumn
from reporting.model.points import PointsScale
from reporting.pipeline import shared_results
from reporting.pipeline.changes import changes_since
from reporting.pipeline.decision_results import impact
from reporting.pipeline.inputs import ReplayInputs
from reporting.pipeline.monitor_sample import Monitored
from reporting.pipeline.performance_results import calibration_group
from reporting.pipeline.trend_results import money_in
from reporting.results import monitor_report as stored
from reporting.results.base import Rows
from reporting.results.decisions import Migration
from reporting.results.file import Results
from reporting.results.migrations import RESULTS_FORMAT


def monitor_words(inputs: ReplayInputs, monitored: Monitored) -> Vocabulary:
    settings = inputs.config.settings
    model = inputs.scorer
    if isinstance(model, ScoreColumn):
        return column_vocabulary(settings, monitored.rule if settings.outcome else None, model.predictors)
    return Vocabulary(
        outcome=(settings.outcome and settings.outcome.label) or model.words.outcome,
        cases=settings.cases or model.words.cases,
        predictors=model.words.predictors,
        calendar=model.words.calendar,
    )


def monitor_results(
    inputs: ReplayInputs,
    monitored: Monitored,
    monitoring: Monitoring,
    more_findings: list[Finding],
    previous: Results | None,
    *,
    segments: stored.MonitorSegments | None = None,
    segment: str | None = None,
) -> stored.MonitorResults:
    settings = inputs.config.settings
    model = inputs.scorer
    dataset = monitored.dataset
    words = monitor_words(inputs, monitored)
    findings = monitor_check.findings(monitoring, words) + more_findings
    opening = _headline(monitoring, words, findings)
    now = Standing(
        kind="monitor",
        as_of=inputs.config.as_of.isoformat(),
        rows=Rows(
            read=dataset.rows_read,
            used=sum(period.rows for period in monitoring.periods),
            events=sum(period.test.events for period in monitoring.periods if period.test),
            account=shared_results.row_account(dataset, {"monitored": int(monitored.scores.is_scored.sum())}),
        ),
        findings=shared_results.findings(findings, inputs, words),
        provenance=shared_results.provenance(inputs),
        periods=[period.name for period in monitoring.periods],
        verdict=opening.verdict,
    )
    baseline = monitoring.baseline
    limits = settings.watch.limits
    title = settings.title or names.monitor_title(model)
    factor = 0 if isinstance(model, ScoreColumn) else PointsScale(model.scorecard).factor
    return stored.MonitorResults(
        format=RESULTS_FORMAT,
        title=segment_title(title, words.label(settings.segment_by or ""), segment) if segment else title,
        as_of=now.as_of,
        outcome=words.outcome,
        cases=words.cases,
        style=shared_results.style(inputs, now.findings),
        rows=now.rows,
        findings=now.findings,
        changes=changes_since(previous, now, words),
        methods=monitor_methods(monitoring),
        provenance=now.provenance,
        headline=opening,
        money_sentence=money_sentence(monitoring.ledger, "that can be tested", words) if monitoring.ledger else None,
        summary=stored.MonitorSummary(
            scope=" ".join(wording.scope(monitoring, words, model, dataset.files)),
            maturity=wording.maturity(monitoring, words),
            latest=list(wording.latest(monitoring, words)),
        ),
        development=stored.Development(
            rows=baseline.rows,
            events=baseline.events,
            event_rate=baseline.event_rate if baseline.events else np.nan,
            auc=np.nan if monitoring.standard.auc is None else monitoring.standard.auc,
            auc_sample=monitoring.standard.auc_sample,
            name=names.baseline_name(monitoring),
        ),
        limits=stored.Limits(**limits.model_dump()),
        monitoring=[_period(period, monitoring, words, factor) for period in monitoring.periods],
        pooled=_pooled(monitoring, words),
        has_probabilities=not baseline.higher,
        acceptance_rule=wording.acceptance_rule(model),
        acceptance_sentence=wording.acceptance_sentence(monitoring, words),
        latest_full=monitoring.latest_full.name,
        move_sentences=list(wording.move_sentences(monitoring, words, factor)),
        migration=_migration(monitoring, words),
        segments=segments,
    )


def _headline(monitoring: Monitoring, words: Vocabulary, findings: list[Finding]) -> stored.MonitorHeadline:
    verdict = monitoring.verdict
    opening = Opening(monitoring, words)
    pooled = verdict.pooled.test if verdict.pooled else None
    ranked = verdict.ranked
    return stored.MonitorHeadline(
        status=verdict.status,
        verdict=opening.verdict(),
        grounds=list(opening.grounds()),
        plain_grounds=list(Opening(monitoring, words, is_plain=True).grounds()),
        action=advice(monitoring, words, has_warnings=any(finding.severity != "info" for finding in findings)),
        level=_basis(verdict.level.deciding.test if verdict.level else pooled, monitoring),
        ranking=_basis(ranked if ranked and ranked.can_rank else None, monitoring),
        grades=_basis(verdict.grades.deciding.test if verdict.grades else None, monitoring),
        remark=wording.verdict_remark(monitoring),
    )


def _basis(test: BackTest | None, monitoring: Monitoring) -> stored.Basis | None:
    if test is None:
        return None
    return stored.Basis(
        periods=test.periods,
        name=names.span_name(test.periods, monitoring),
        predicted=test.predicted,
        observed=shared_results.interval(test.observed),
        auc=shared_results.interval(test.auc) if test.can_rank else None,
        expected_auc=test.expected.auc if test.expected and monitoring.verdict.ranking else np.nan,
        grades=_grades(test, monitoring),
    )


def _grades(test: BackTest, monitoring: Monitoring) -> list[stored.Grade]:
    return [
        stored.Grade(
            name=names.grade_name(grade.name, monitoring),
            rows=grade.rows,
            events=grade.shown.events,
            predicted=grade.predicted,
            observed=grade.shown.observed,
            jeffreys_p_value=grade.shown.jeffreys_p_value,
            light=grade.light,
        )
        for grade in monitoring.grades_in(test)
    ]


def _pooled(monitoring: Monitoring, words: Vocabulary) -> stored.Pooled | None:
    verdict = monitoring.verdict
    pooled = verdict.pooled
    if pooled is None:
        return None
    graded = verdict.grades.overall.test if verdict.grades else pooled.test
    test = graded if graded.periods == pooled.test.periods else pooled.test
    return stored.Pooled(
        periods=test.periods,
        rows=test.rows,
        events=test.events,
        predicted=test.predicted,
        observed=shared_results.interval(test.observed),
        auc=shared_results.interval(test.auc) if np.isfinite(test.auc.estimate) else None,
        slope=shared_results.interval(verdict.slope) if verdict.slope else None,
        lights=verdict.lights,
        grades=_grades(test, monitoring),
        calibration=list(map(calibration_group, pooled.groups)),
        sentences=list(wording.pooled_sentences(monitoring, words)),
    )


def _migration(monitoring: Monitoring, words: Vocabulary) -> Migration | None:
    found = monitoring.migration
    if found is None:
        return None
    return Migration(
        start=found.start,
        end=found.end,
        grades=[names.grade_name(name, monitoring) for name in found.migration.grades],
        counts=found.migration.whole_counts,
        sentence=wording.migration_sentence(found, words),
    )


def _period(period: PeriodResult, monitoring: Monitoring, words: Vocabulary, factor: float) -> stored.Period:
    is_hidden = period.is_too_small_to_show
    test = None if is_hidden else period.test
    return stored.Period(
        name=period.name,
        rows=period.rows,
        back_tested=period.test.rows if period.test else 0,
        too_young=period.census.too_young,
        events=test.events if test else None,
        auc=shared_results.interval(test.auc) if test and np.isfinite(test.auc.estimate) else None,
        predicted=test.predicted if test else np.nan if is_hidden else period.census.mean_probability,
        observed=shared_results.interval(test.observed) if test else None,
        psi=period.drift[0].psi,
        drift=shared_results.drifts(period.drift, words, monitoring.baseline),
        grades=_grades(test, monitoring) if test else [],
        lights=period.lights,
        fairness=list(map(impact, period.impacts)),
        sentence=wording.period_sentence(period, monitoring, words),
        accepted=period.census.accepted if period.rows >= SMALLEST_LEVEL else None,
        expected_auc=test.expected.auc if test and test.expected and test.can_rank and period.ranking else None,
        remark=wording.period_remark(period, monitoring),
        money=money_in(monitoring.ledger, period.name),
        moves=[
            stored.Move(label=words.term_label(term), log_odds=move, points=factor * move)
            for term, move in period.moves.items()
            if period.rows >= SMALLEST_LEVEL
        ],
    )
