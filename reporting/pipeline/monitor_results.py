"""A monitor as results.json."""

import numpy as np

from reporting.assess.scores.periods import Monitoring, PeriodResult
from reporting.interpret import monitoring as wording
from reporting.interpret.changes import Standing
from reporting.interpret.findings import Finding, monitor_check
from reporting.interpret.vocabulary import Vocabulary
from reporting.pipeline import shared_results
from reporting.pipeline.changes import changes_since
from reporting.pipeline.decision_results import impact
from reporting.pipeline.inputs import MonitorInputs
from reporting.pipeline.monitor_report import measured, monitored_sample
from reporting.results import monitor_report as stored
from reporting.results.base import Rows
from reporting.results.file import Results
from reporting.results.migrations import RESULTS_FORMAT


def monitor_results(
    inputs: MonitorInputs, more_findings: list[Finding], previous: Results | None
) -> stored.MonitorResults:
    settings = inputs.config.settings
    model = inputs.approved.model
    monitored = monitored_sample(inputs)
    dataset = monitored.dataset
    monitoring = measured(inputs, monitored)
    words = Vocabulary(
        outcome=(settings.outcome and settings.outcome.label) or model.words.outcome,
        cases=settings.cases or model.words.cases,
        predictors=model.words.predictors,
        calendar=model.words.calendar,
    )
    now = Standing(
        as_of=inputs.config.as_of.isoformat(),
        rows=Rows(
            read=dataset.rows_read,
            used=sum(period.rows for period in monitoring.periods),
            events=sum(period.test.events for period in monitoring.periods if period.test),
            account=shared_results.row_account(dataset, {"monitored": int(monitored.scored.sum())}),
        ),
        findings=shared_results.findings(monitor_check.findings(monitoring, words) + more_findings),
        provenance=shared_results.provenance(inputs),
        periods=[period.name for period in monitoring.periods],
    )
    baseline = model.development
    limits = settings.monitor.limits
    return stored.MonitorResults(
        format=RESULTS_FORMAT,
        title=settings.title or wording.monitor_title(model.title),
        as_of=now.as_of,
        outcome=words.outcome,
        cases=words.cases,
        style=shared_results.style(settings.report),
        rows=now.rows,
        findings=now.findings,
        changes=changes_since(previous, now, words),
        methods=wording.monitor_methods(monitoring),
        provenance=now.provenance,
        summary=stored.MonitorSummary(
            scope=" ".join(wording.scope(monitoring, words, model.title, dataset.files)),
            latest=list(wording.latest(monitoring, words)),
        ),
        development=stored.Development(
            rows=baseline.rows,
            events=baseline.events,
            event_rate=baseline.event_rate,
            auc=baseline.auc,
            auc_sample=baseline.auc_sample,
        ),
        limits=stored.Limits(
            psi=limits.psi, auc_drop=limits.auc_drop, calibration=limits.calibration, jeffreys=limits.jeffreys
        ),
        monitoring=[_period(period, monitoring, words) for period in monitoring.periods],
    )


def _period(period: PeriodResult, monitoring: Monitoring, words: Vocabulary) -> stored.Period:
    test = period.test
    grades = [
        stored.Grade(
            name=wording.grade_name(grade.name, monitoring),
            rows=grade.rows,
            events=grade.events,
            predicted=grade.predicted,
            observed=grade.observed,
            jeffreys_p_value=grade.jeffreys_p_value,
            light=grade.light,
        )
        for grade in (test.grades if test else [])
    ]
    return stored.Period(
        name=period.name,
        rows=period.rows,
        back_tested=test.rows if test else 0,
        too_young=period.too_young,
        events=test.events if test else None,
        auc=shared_results.interval(test.auc) if test and np.isfinite(test.auc.estimate) else None,
        predicted=test.predicted if test else period.mean_probability,
        observed=shared_results.interval(test.observed) if test else None,
        psi=period.drift[0].psi,
        drift=shared_results.drifts(period.drift, words, monitoring.baseline),
        grades=grades,
        lights=period.lights,
        fairness=list(map(impact, period.impacts)),
        sentence=wording.period_sentence(period, monitoring, words),
    )
