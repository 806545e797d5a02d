"""An approved model on later data."""

import numpy as np

from reporting.assess.backtest import PeriodResult
from reporting.assess.drift import unseen_levels
from reporting.assess.periods import latest_day, period_results
from reporting.config.names import fold
from reporting.encode.design import Design
from reporting.errors import InputError
from reporting.interpret.findings.data import from_notice
from reporting.interpret.monitoring import MonitorNarrator
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.dataset import Dataset
from reporting.load.outcome import EventRule, event_is_listed, learn_rule, leaving_out, sample_of
from reporting.load.sample import Sample
from reporting.results.common import drift_json, findings_json, heading, provenance, row_account
from reporting.results.inputs import Inputs
from reporting.results.outputs import Outputs, Results, as_json, fields_of


def monitored_sample(inputs: Inputs) -> tuple[Sample, Dataset]:
    settings, model, dataset = inputs.config.settings, inputs.approved[0], inputs.datasets[0].copy()
    assert settings.monitor
    sample = sample_of(dataset, _event_rule(inputs, dataset), settings.weights)
    if settings.monitor.period:
        sample = leaving_out(
            sample, sample.column(settings.monitor.period.date).isna().to_numpy(), "blank_date", dataset
        )
    for name in model.drops_blanks:
        sample = leaving_out(sample, sample.column(name).isna().to_numpy(), "blank_predictor", dataset)
    if not len(sample):
        raise InputError(
            "no rows are left to monitor once those with a blank date or predictor are left out.", ("data",)
        )
    return sample, dataset


def monitor_outputs(inputs: Inputs) -> tuple[Outputs, Vocabulary]:
    config, (model, model_text), (sample, dataset) = inputs.config, inputs.approved, monitored_sample(inputs)
    settings, monitor = config.settings, config.settings.monitor
    assert monitor
    renamed = {"cases": settings.cases, "outcome": settings.outcome and settings.outcome.label}
    words = model.words.model_copy(update={key: value for key, value in renamed.items() if value})
    log_odds = Design.of(model.encoding, sample.frame).log_odds(np.array(model.coefficients))
    # Without --as-of, outcomes are taken to be known up to the newest case: an old extract has not aged on disk.
    seen_until = config.given_as_of or latest_day(sample, monitor)
    periods = period_results(sample, log_odds, model.encoding, model.development, monitor, dataset.files, seen_until)
    narrator = MonitorNarrator(periods, model.development, monitor, words, seen_until)
    notices = dict.fromkeys(dataset.notices + unseen_levels(model.encoding, sample))
    tests = [period.test for period in periods if period.test]
    body = {
        "summary": {"scope": narrator.scope(model.title, dataset.files), "latest": narrator.latest()},
        "rows": {
            "read": dataset.rows_read,
            "used": sample.case_count,
            "events": sum(test.events for test in tests),
            "account": row_account(dataset, {"Monitored": len(sample)}),
        },
        "development": model.development.model_dump(include={"rows", "events", "event_rate", "auc"}),
        "limits": monitor.limits.model_dump(),
        "monitoring": [_period(period, narrator) for period in periods],
        "findings": findings_json([*narrator.findings(), *(from_notice(notice, words) for notice in notices)]),
        "changes": None,
        "methods": narrator.methods(),
        "provenance": provenance(inputs),
    }
    title = settings.title or f"Monitoring: {model.title}"
    return Outputs(as_json(heading(inputs, "monitor", title, words) | body), model_text), words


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


def _period(period: PeriodResult, narrator: MonitorNarrator) -> Results:
    test = period.test
    grades = [fields_of(grade) | {"name": narrator.grade_name(grade.name)} for grade in test.grades] if test else []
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
        "drift": drift_json(period.drift, narrator.words, narrator.baseline),
        "grades": grades,
        "lights": period.lights,
        "sentence": narrator.sentence(period),
    }
