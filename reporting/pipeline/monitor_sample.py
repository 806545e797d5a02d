"""The cases that a stored model, or a score, is applied to."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np

from reporting.assess.data.repeats import clustering_identifier
from reporting.core.errors import InputError
from reporting.core.names import fold
from reporting.core.notice import Notice
from reporting.load.dataset import Dataset
from reporting.load.dating import days_of, with_real_dates
from reporting.load.identifiers import case_numbers
from reporting.load.losses import Loss, loss_to_filter
from reporting.load.outcome import EventRule, event_is_listed, learn_rule, sample_of
from reporting.load.sample import Sample
from reporting.model.column import ScoreColumn
from reporting.model.scores import Scores
from reporting.pipeline.inputs import ReplayInputs

_NO_OUTCOME = "\0no outcome"


class Monitored(NamedTuple):
    sample: Sample
    scores: Scores
    dataset: Dataset
    rule: EventRule
    lost_to_filter: Loss | None
    found_codes: tuple[float, ...]  # Values of a column of scores that were taken, untold, to mean no score.


def monitored_sample(inputs: ReplayInputs, dataset: Dataset, whole: Monitored | None = None) -> Monitored:
    """A segment reads its outcomes and scores as the whole book does."""
    config = inputs.config
    dataset = dataset.copy()
    rule = whole.rule if whole else _event_rule(inputs, dataset)
    sample = cases_in(inputs, dataset, rule)
    if whole:
        dataset.found_cluster = whole.dataset.found_cluster
    elif sample.clusters is None and not config.settings.model.independent:
        watched = set(map(fold, inputs.scorer.watched))
        names = [name for name in dataset.identifiers if fold(name) not in watched]
        dataset.found_cluster = clustering_identifier(sample, names)
    if dataset.found_cluster:
        sample = _clustered_by_key(sample, dataset.found_cluster)
        dataset.notices.append(Notice("repeated_in_a_monitor", dataset.found_cluster))
    lost_to_filter = (
        loss_to_filter(dataset, rule, config.settings.weights or inputs.scorer.weights, sample)
        if rule.column != _NO_OUTCOME
        else None
    )
    if period := config.settings.watch.period:
        sample = with_real_dates(dataset, sample, period.date)
        sample = dataset.leave_out(sample, days_of(sample, period.date) > np.datetime64(config.as_of), "after_as_of")
    if not len(sample):
        raise InputError("no rows are left: none has a date up to the report's.", ("data",)).for_publication()
    model = inputs.scorer
    codes: tuple[float, ...] = ()
    if isinstance(model, ScoreColumn) and model.score.special is None:
        codes = whole.found_codes if whole else model.codes_in(sample)
        model = model.with_codes(codes)
    scores = model.scores(sample)
    dataset.count_out(~scores.is_scored, "blank_predictor" if inputs.approved else "blank_score")
    return Monitored(sample, scores, dataset, rule, lost_to_filter, codes)


def cases_in(inputs: ReplayInputs, dataset: Dataset, rule: EventRule) -> Sample:
    settings = inputs.config.settings
    model = inputs.scorer
    if rule.column == _NO_OUTCOME:
        dataset.frame = dataset.frame.assign(**{fold(_NO_OUTCOME): np.nan})
    sample = sample_of(dataset, rule, settings.weights or model.weights, settings.model.cluster or model.cluster)
    if sample.clusters is not None:
        return sample
    if model.clusters_by_row and rule.trials:
        return sample.clustered_by_row()
    return _clustered_by_key(sample, settings.watch.key) if settings.watch.key else sample


def latest_date(inputs: ReplayInputs, sample: Sample) -> date | None:
    period = inputs.config.settings.watch.period
    return sample.column(period.date).max().date() if period else None


def _clustered_by_key(sample: Sample, key: str) -> Sample:
    """One case seen in twelve periods is not twelve cases. A row with a blank key stands alone."""
    clusters = case_numbers(sample.column(key))
    return replace(sample, clusters=clusters) if clusters.max() + 1 < len(sample) else sample


def _event_rule(inputs: ReplayInputs, dataset: Dataset) -> EventRule:
    outcome = inputs.config.settings.outcome
    stored = inputs.scorer.outcome
    if outcome is None:
        return stored or EventRule(column=_NO_OUTCOME)
    is_same_column = stored and fold(outcome.column) == fold(stored.column) and outcome.trials == stored.trials
    if stored and is_same_column and set(map(fold, outcome.event)) in (set(), set(map(fold, stored.events))):
        return stored
    if dataset.frame[fold(outcome.column)].isna().all():
        return EventRule(column=outcome.column, trials=outcome.trials)
    return learn_rule(dataset, outcome, listed=event_is_listed(inputs.config))
