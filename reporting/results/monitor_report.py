"""An approved model on later data."""

import numpy as np

from reporting.assess.drift import stand_ins
from reporting.assess.periods import Monitoring, PeriodResult, period_results
from reporting.config.names import fold
from reporting.encode.design import Design
from reporting.errors import InputError
from reporting.interpret import monitoring as wording
from reporting.interpret.findings import Finding, monitor_check
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.dataset import Dataset
from reporting.load.outcome import EventRule, event_is_listed, learn_rule, sample_of
from reporting.load.sample import Sample
from reporting.results.inputs import Inputs
from reporting.results.outputs import Outputs, Results, as_json, fields_of
from reporting.results.sections import drift_json, findings_json, heading, provenance, row_account


def monitored_sample(inputs: Inputs) -> tuple[Sample, Dataset]:
    config, model, dataset = inputs.config, inputs.approved[0], inputs.datasets[0].copy()
    assert config.settings.monitor
    sample = sample_of(dataset, _event_rule(inputs, dataset), config.settings.weights)
    if period := config.settings.monitor.period:
        sample = dataset.leave_out(sample, sample.column(period.date).isna().to_numpy(), "blank_date")
        if config.given_as_of:
            days = sample.column(period.date).to_numpy().astype("datetime64[D]")
            sample = dataset.leave_out(sample, days > np.datetime64(config.given_as_of), "after_as_of")
    for name in model.drops_blanks:
        sample = dataset.leave_out(sample, sample.column(name).isna().to_numpy(), "blank_predictor")
    if not len(sample):
        raise InputError("no rows are left to monitor: all have blanks, or are dated after --as-of.", ("data",))
    return sample, dataset


def monitor_outputs(inputs: Inputs, more_findings: list[Finding]) -> tuple[Outputs, Vocabulary]:
    settings, (model, model_text), (sample, dataset) = inputs.config.settings, inputs.approved, monitored_sample(inputs)
    renamed = {"cases": settings.cases, "outcome": settings.outcome and settings.outcome.label}
    words = model.words.model_copy(update={key: value for key, value in renamed.items() if value})
    monitoring = _measured(inputs, sample, dataset)
    body = {
        "summary": {
            "scope": " ".join(wording.scope(monitoring, words, model.title, dataset.files)),
            "latest": list(wording.latest(monitoring, words)),
        },
        "rows": {
            "read": dataset.rows_read,
            "used": sample.case_count,
            "events": sum(period.test.events for period in monitoring.periods if period.test),
            "account": row_account(dataset, {"monitored": len(sample)}),
        },
        "development": model.development.model_dump(include={"rows", "events", "event_rate", "auc"}),
        "limits": monitoring.settings.limits.model_dump(),
        "monitoring": [_period(period, monitoring, words) for period in monitoring.periods],
        "findings": findings_json(monitor_check.findings(monitoring, words) + more_findings),
        "changes": None,
        "methods": wording.monitor_methods(monitoring),
        "provenance": provenance(inputs),
    }
    title = settings.title or wording.monitor_title(model.title)
    return Outputs(as_json(heading(inputs, "monitor", title, words) | body), model_text), words


def _measured(inputs: Inputs, sample: Sample, dataset: Dataset) -> Monitoring:
    config, monitor, model = inputs.config, inputs.config.settings.monitor, inputs.approved[0]
    assert monitor
    log_odds = Design.of(model.encoding, sample.frame).log_odds(np.array(model.coefficients))
    # Without --as-of, outcomes are taken to be known up to the newest case: an old extract has not aged on disk.
    seen_until = config.given_as_of or (sample.column(monitor.period.date).max().date() if monitor.period else None)
    return Monitoring(
        settings=monitor,
        baseline=model.development,
        periods=period_results(sample, log_odds, model.encoding, model.development, monitor, dataset.files, seen_until),
        seen_until=seen_until,
        expects_outcomes=bool(config.settings.outcome or monitor.window),
        absent_outcome=model.outcome.column if fold(model.outcome.column) in dataset.absent else None,
        notices=dataset.notices + stand_ins(model.encoding, sample),
    )


def _event_rule(inputs: Inputs, dataset: Dataset) -> EventRule:
    outcome, stored = inputs.config.settings.outcome, inputs.approved[0].outcome
    if outcome is None:
        return stored
    same_event = set(map(fold, outcome.event)) in (set(), set(map(fold, stored.events)))
    if fold(outcome.column) == fold(stored.column) and outcome.trials == stored.trials and same_event:
        return stored
    if dataset.frame[fold(outcome.column)].isna().all():
        return EventRule(column=outcome.column, trials=outcome.trials)
    return learn_rule(dataset, outcome, listed=event_is_listed(inputs.config))


def _period(period: PeriodResult, monitoring: Monitoring, words: Vocabulary) -> Results:
    test = period.test
    grades = test.grades if test else []
    return {
        "name": period.name,
        "rows": period.rows,
        "back_tested": test.rows if test else 0,
        "too_young": period.too_young,
        "events": test and test.events,
        "auc": test.auc if test and np.isfinite(test.auc.estimate) else None,
        "predicted": test.predicted if test else period.mean_probability,
        "observed": test and test.observed,
        "psi": period.drift[0].psi,
        "drift": drift_json(period.drift, words, monitoring.baseline),
        "grades": [fields_of(grade) | {"name": wording.grade_name(grade.name, monitoring)} for grade in grades],
        "lights": period.lights,
        "sentence": wording.period_sentence(period, monitoring, words),
    }
