"""An approved model on later data."""

from typing import NamedTuple

import numpy as np

from reporting.assess.data.stand_ins import stand_ins
from reporting.assess.scores.fairness import Grouping
from reporting.assess.scores.periods import Monitoring, PeriodResult, Policy, has_ended, period_results
from reporting.core.errors import InputError
from reporting.core.names import fold
from reporting.load.dataset import Dataset
from reporting.load.dating import days_of, with_real_dates
from reporting.load.losses import Loss, has_blank, loss_to_filter
from reporting.load.outcome import EventRule, event_is_listed, learn_rule, sample_of
from reporting.load.sample import Sample
from reporting.load.syntax import source_columns
from reporting.model.policy import accepted
from reporting.pipeline.inputs import MonitorInputs


class Monitored(NamedTuple):
    sample: Sample
    scored: np.ndarray  # False for the rows with a blank that the model drops.
    dataset: Dataset
    lost_to_filter: Loss | None


def monitored_sample(inputs: MonitorInputs) -> Monitored:
    config = inputs.config
    model = inputs.approved.model
    dataset = inputs.datasets[0].copy()
    rule = _event_rule(inputs, dataset)
    weights = config.settings.weights or model.weights
    sample = sample_of(dataset, rule, weights, config.settings.model.cluster or model.cluster)
    if model.clusters_by_row and rule.trials and sample.clusters is None:
        sample = sample.clustered_by_row()
    lost_to_filter = loss_to_filter(dataset, rule, weights, sample)
    if period := config.settings.monitor.period:
        sample = with_real_dates(dataset, sample, period.date)
        sample = dataset.leave_out(sample, days_of(sample, period.date) > np.datetime64(config.as_of), "after_as_of")
    if not len(sample):
        raise InputError("no rows are left to monitor: none has a date up to the report's.", ("data",))
    dropped = has_blank(sample, list(model.drops_blanks))
    dataset.count_out(dropped, "blank_predictor")
    return Monitored(sample, ~dropped, dataset, lost_to_filter)


def measured(inputs: MonitorInputs, monitored: Monitored) -> Monitoring:
    config = inputs.config
    monitor = config.settings.monitor
    model = inputs.approved.model
    sample, scored, dataset, lost_to_filter = monitored
    design = model.design(sample.frame)
    log_odds = model.log_odds(design)
    attributes = config.settings.fairness or model.fairness
    absent_attributes = tuple(name for name in attributes if fold(name) in dataset.absent)
    policy = Policy(
        model.grades,
        accepted(model, design, log_odds, model.scorecard, model.threshold or model.development.event_rate),
        [
            Grouping.of(name, options, sample, is_strict=bool(config.settings.fairness))
            for name, options in attributes.items()
            if name not in absent_attributes
        ],
    )
    latest = sample.column(monitor.period.date).max().date() if monitor.period else None
    # Without --as-of, outcomes are taken to be known up to the newest case: an old extract has not aged on disk.
    seen_until = config.given_as_of or latest
    baseline = model.development
    scope = model.scope if monitor.scope == "model" else ()
    unapplied = tuple(one for one in scope if source_columns(one, model.derive) & dataset.absent)
    weights = config.settings.weights or model.weights
    cluster = config.settings.model.cluster or model.cluster
    absent = tuple(name for name in (weights and weights.column, cluster) if name and fold(name) in dataset.absent)
    scope_blanks = dataset.left_out.get("scope_blank", 0)
    periods = period_results(
        sample, log_odds, scored, model.encoding, baseline, monitor, dataset.files, seen_until, policy
    )
    return Monitoring(
        monitor=monitor,
        baseline=baseline,
        periods=periods,
        seen_until=seen_until,
        expects_outcomes=bool(config.settings.outcome or monitor.window),
        absent_outcome=model.outcome.column if fold(model.outcome.column) in dataset.absent else None,
        notices=[
            *map(model.encoding.discreet, dataset.notices),
            *stand_ins(model.encoding, sample.without(~scored), baseline.rows),
        ],
        scope=tuple(one for one in scope if one not in unapplied),
        unapplied_scope=unapplied,
        scope_blank_shares=(model.scope_blank_share, scope_blanks / (scope_blanks + len(sample))),
        lost_to_filter=lost_to_filter,
        weights=weights.column if weights and weights.column not in absent else None,
        cluster=cluster if cluster not in absent else None,
        absent_columns=absent,
        lost_references={
            grouping.attribute: reference
            for grouping in policy.groupings
            if (reference := attributes[grouping.attribute].reference)
            and not _is_in_latest(reference, periods[-1], grouping.attribute)
        },
        has_master_scale=bool(model.grades),
        absent_attributes=absent_attributes,
        ended=latest if latest and has_ended(latest, config.as_of, monitor) else None,
    )


def _is_in_latest(group: str, latest: PeriodResult, attribute: str) -> bool:
    return any((one.attribute, fold(one.group)) == (attribute, fold(group)) for one in latest.impacts)


def _event_rule(inputs: MonitorInputs, dataset: Dataset) -> EventRule:
    outcome = inputs.config.settings.outcome
    stored = inputs.approved.model.outcome
    if outcome is None:
        return stored
    same_event = set(map(fold, outcome.event)) in (set(), set(map(fold, stored.events)))
    if fold(outcome.column) == fold(stored.column) and outcome.trials == stored.trials and same_event:
        return stored
    if dataset.frame[fold(outcome.column)].isna().all():
        return EventRule(column=outcome.column, trials=outcome.trials)
    return learn_rule(dataset, outcome, listed=event_is_listed(inputs.config))
