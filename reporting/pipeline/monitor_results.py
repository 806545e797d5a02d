"""A monitor as results.json."""

from dataclasses import replace

import numpy as np

from reporting.assess.scores.backtest import BackTest
from reporting.assess.scores.monitoring import Monitoring
from reporting.assess.scores.periods import PeriodResult
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.interpret import monitoring as wording
from reporting.interpret.changes import Standing
from reporting.interpret.findings import Finding, monitor_check
from reporting.interpret.monitor_verdict import headline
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
    opening = headline(monitoring, words, findings, segments)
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
    title = settings.title or wording.monitor_title(model)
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
        methods=wording.monitor_methods(monitoring),
        provenance=now.provenance,
        headline=opening,
        money_sentence=_money_sentence(monitoring, words),
        summary=stored.MonitorSummary(
            scope=" ".join(wording.scope(monitoring, words, model, dataset.files)),
            maturity=wording.maturity(monitoring, words),
            latest=list(wording.latest(monitoring, words)),
        ),
        development=stored.Development(
            rows=baseline.rows,
            events=baseline.events,
            event_rate=baseline.event_rate if baseline.events else np.nan,
            auc=np.nan if baseline.auc is None else baseline.auc,
            auc_sample=baseline.auc_sample,
            name=wording.baseline_name(monitoring),
        ),
        limits=stored.Limits(**limits.model_dump()),
        monitoring=[_period(period, monitoring, words, factor) for period in monitoring.periods],
        pooled=_pooled(monitoring, words),
        has_probabilities=not baseline.higher,
        acceptance_rule=wording.acceptance_rule(model),
        move_sentences=list(wording.move_sentences(monitoring, words, factor)),
        migration=_migration(monitoring, words),
        segments=segments,
    )


def _money_sentence(monitoring: Monitoring, words: Vocabulary) -> str | None:
    ledger = monitoring.ledger
    latest = monitoring.verdict.latest
    if ledger and latest and monitoring.migration and not ledger.is_weighted:
        # The periods are snapshots of the same accounts, so their sum would count each many times.
        (name,) = latest.periods
        total, in_events = ledger.by_period[name]
        return money_sentence(replace(ledger, total=total, in_events=in_events), f"tested in {name}", words)
    return money_sentence(ledger, "that can be tested", words) if ledger else None


def _grades(test: BackTest, monitoring: Monitoring) -> list[stored.Grade]:
    return [
        stored.Grade(
            name=wording.grade_name(grade.name, monitoring),
            rows=grade.rows,
            events=grade.events,
            predicted=grade.predicted,
            observed=grade.observed,
            jeffreys_p_value=grade.jeffreys_p_value,
            light=grade.light,
        )
        for grade in test.grades
    ]


def _pooled(monitoring: Monitoring, words: Vocabulary) -> stored.Pooled | None:
    pooled = monitoring.pooled
    if pooled is None:
        return None
    test = pooled.test
    return stored.Pooled(
        periods=pooled.periods,
        rows=test.rows,
        events=test.events,
        predicted=test.predicted,
        observed=shared_results.interval(test.observed),
        auc=shared_results.interval(test.auc) if np.isfinite(test.auc.estimate) else None,
        slope=shared_results.interval(pooled.slope) if pooled.slope else None,
        lights=pooled.lights,
        grades=_grades(test, monitoring),
        calibration=list(map(calibration_group, pooled.groups)),
        sentences=list(wording.pooled_sentences(pooled, monitoring, words)),
    )


def _migration(monitoring: Monitoring, words: Vocabulary) -> Migration | None:
    found = monitoring.migration
    if found is None:
        return None
    return Migration(
        start=found.start,
        end=found.end,
        grades=[wording.grade_name(name, monitoring) for name in found.migration.grades],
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
        too_young=period.too_young,
        events=test.events if test else None,
        auc=shared_results.interval(test.auc) if test and np.isfinite(test.auc.estimate) else None,
        predicted=test.predicted if test else np.nan if is_hidden else period.mean_probability,
        observed=shared_results.interval(test.observed) if test else None,
        psi=period.drift[0].psi,
        drift=shared_results.drifts(period.drift, words, monitoring.baseline),
        grades=_grades(test, monitoring) if test else [],
        lights=period.lights,
        fairness=list(map(impact, period.impacts)),
        sentence=wording.period_sentence(period, monitoring, words),
        accepted=period.accepted,
        money=money_in(monitoring.ledger, period.name),
        moves=[
            stored.Move(label=words.term_label(term), log_odds=move, points=factor * move)
            for term, move in period.moves.items()
            if period.rows >= SMALLEST_LEVEL
        ],
    )
