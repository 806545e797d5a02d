"""An approved model, or a score, on later data."""

from datetime import date
from typing import NamedTuple

import numpy as np

from reporting.assess.data.stand_ins import stand_ins
from reporting.assess.monitor import doubts
from reporting.assess.monitor.book import Book
from reporting.assess.monitor.cases import Cases
from reporting.assess.monitor.monitoring import Monitoring
from reporting.assess.monitor.moves import Moves, moves_in
from reporting.assess.monitor.periods import PeriodResult, period_results
from reporting.assess.monitor.population import Population
from reporting.assess.monitor.verdict import Doubt, verdict_of
from reporting.assess.scores.calendar import has_ended, periods_of
from reporting.assess.scores.drift import FALSE_ALARM_RATE
from reporting.assess.scores.fairness import Grouping
from reporting.assess.scores.grading import grading_of, latest_migration
from reporting.assess.scores.money import Ledger, Purse, ledger_of
from reporting.config.schema import Amount, Monitor
from reporting.core.errors import InputError
from reporting.core.names import fold, suggestion
from reporting.load.dataset import FILE, Dataset
from reporting.load.dating import last_mature_day, latest_day, too_young
from reporting.load.syntax import source_columns
from reporting.model.column import ScoreColumn
from reporting.pipeline.inputs import ReplayInputs
from reporting.pipeline.monitor_baseline import Reference, Standard, reference_for, standard_for
from reporting.pipeline.monitor_sample import Monitored


class Whole(NamedTuple):
    """What a segment takes from the whole book."""

    monitoring: Monitoring
    segments: int


def measured(
    inputs: ReplayInputs,
    monitored: Monitored,
    baseline_data: Dataset | None,
    latest: date | None,
    whole: Whole | None = None,
) -> Monitoring:
    """`latest` is the date of the newest case that the whole book's report covers."""
    config = inputs.config
    settings = config.settings
    monitor = inputs.watch
    model = inputs.scorer
    dataset = monitored.dataset
    # Without --as-of, outcomes are taken to be known up to the newest case: an old extract has not aged on disk.
    seen_until = whole.monitoring.seen_until if whole else config.given_as_of
    if seen_until is None and monitor.period:
        seen_until = latest_day(dataset, monitor.period.date, config.as_of)
    cases = cases_by_period(inputs, monitored, seen_until)
    sample, scores = cases.sample, cases.scores
    # The whole book takes half of the report's false alarms, and its segments share the rest.
    chance = FALSE_ALARM_RATE / (2 if settings.segment_by else 1) / (whole.segments if whole else 1)
    weights = settings.weights or model.weights
    cluster = settings.model.cluster or model.cluster
    absent_weights = weights.column if weights and fold(weights.column) in dataset.absent else None
    absent_cluster = cluster if cluster and fold(cluster) in dataset.absent else None
    named_cluster = None if absent_cluster else cluster

    broken_in_the_whole = whole.monitoring.verdict.moves.broken_periods if whole else []
    reference = reference_for(inputs, monitored, cases, baseline_data, broken_in_the_whole)
    population = Population(cases, reference.encoding, reference.baseline)
    moves = moves_in(population, cases, reference.period, _feeds(inputs, reference), monitor.limits.psi, chance)
    moves, set_aside, in_doubt = _doubted(
        inputs, cases, moves, None if whole else reference.period, whole, lacks_weights=absent_weights is not None
    )
    if whole:
        standard = Standard(whole.monitoring.standard, whole.monitoring.standard_periods)
    else:
        standard = standard_for(inputs, reference, cases, set_aside)
    attributes = settings.fairness or model.fairness
    absent_attributes = tuple(name for name in attributes if fold(name) in dataset.absent)
    book = Book(
        cases=cases,
        grading=grading_of(sample, monitor, scores.risk, reference.baseline, model.grades),
        groupings=[_grouping(name, inputs, cases, dataset) for name in attributes if name not in absent_attributes],
        standard=standard.baseline,
    )
    verdict = verdict_of(book, moves, monitor, set_aside, in_doubt, standard.periods, chance)
    periods = period_results(book, verdict, population.term_means(), reference.period, chance)

    ledger = None
    if settings.amount and cases.testable_rows:
        identifiers = [*dataset.identifiers, *filter(None, [named_cluster])]
        ledger = _ledger(settings.amount, cases, monitor, identifiers)
    scope = model.scope if monitor.scope == "model" else ()
    unapplied = tuple(one for one in scope if source_columns(one, model.derive) & dataset.absent)
    scope_blanks = dataset.left_out.get("scope_blank", 0)
    scored_rows = {name: cases.scored_in([name]) for name in cases.rows_by_period}
    notices = [*map(reference.encoding.discreet, dataset.notices), *reference.notices]
    if not isinstance(model, ScoreColumn):
        notices += stand_ins(model.encoding, sample.without(~scores.is_scored), model.development.rows)
    return Monitoring(
        monitor=monitor,
        section=settings.section,
        baseline=reference.baseline,
        has_own_baseline=reference.period is not None or baseline_data is not None,
        standard=standard.baseline,
        standard_periods=standard.periods,
        verdict=verdict,
        periods=periods,
        impacts=book.impacts(list(cases.rows_by_period), chance) if len(periods) > 1 else [],
        migration=latest_migration(sample, monitor, scores.risk, book.grading, scored_rows),
        ledger=ledger,
        seen_until=seen_until,
        is_as_of_given=config.given_as_of is not None,
        expects_outcomes=bool(settings.outcome or settings.watch.window),
        absent_outcome=model.outcome.column if model.outcome and fold(model.outcome.column) in dataset.absent else None,
        notices=notices,
        score_codes=monitored.found_codes,
        scope=tuple(one for one in scope if one not in unapplied),
        unapplied_scope=unapplied,
        scope_blank_shares=(model.scope_blank_share, scope_blanks / (scope_blanks + len(sample))),
        lost_to_filter=monitored.lost_to_filter,
        weights=weights.column if weights and not absent_weights else None,
        absent_weights=absent_weights,
        absent_cluster=absent_cluster,
        cluster=None if sample.clusters is None else named_cluster or dataset.found_cluster or monitor.key,
        lost_references={
            name: group
            for name, options in attributes.items()
            if name not in absent_attributes
            and (group := options.reference)
            and not dataset.is_segment
            and not _is_in(group, periods[-1], name)
        },
        is_segment=dataset.is_segment,
        has_master_scale=bool(model.grades),
        absent_attributes=absent_attributes,
        ended=latest if latest and has_ended(latest, config.as_of, monitor) else None,
    )


def cases_by_period(inputs: ReplayInputs, monitored: Monitored, seen_until: date | None) -> Cases:
    monitor = inputs.watch
    sample = monitored.sample
    key = (inputs.config.settings.section, "period")
    names, codes = periods_of(sample, monitor.period, monitored.dataset.files, key)
    rows_by_period = {names[code]: rows for code, rows in sorted(sample.frame.groupby(codes).indices.items())}
    dated_by = monitor.period.date if monitor.period else None
    young = too_young(sample, dated_by, last_mature_day(monitor.window, seen_until))
    return Cases(sample, monitored.scores, rows_by_period, young)


def _feeds(inputs: ReplayInputs, reference: Reference) -> list[str | None]:
    """The predictors whose move would mean a broken feed. None stands for a column of scores."""
    model = inputs.scorer
    accepted = inputs.watch.accept_drift
    for name in accepted:
        if fold(name) not in map(fold, model.watched):
            key = (inputs.config.settings.section, "accept_drift")
            raise InputError(f"'{name}' is not one of the predictors. {suggestion(name, model.watched)}", key)
    columns: dict[str, str | None] = {name: name for name in reference.encoding.by_name}
    if isinstance(model, ScoreColumn):
        columns[model.score.column] = None
    return [feed for column, feed in columns.items() if fold(column) not in map(fold, accepted)]


def _doubted(
    inputs: ReplayInputs, cases: Cases, moves: Moves, first: str | None, whole: Whole | None, *, lacks_weights: bool
) -> tuple[Moves, dict[str, doubts.PeriodDoubt], list[Doubt]]:
    """The moves as far as they can be trusted, the periods that prove nothing, and the doubts about the rest."""
    monitor = inputs.watch
    model = inputs.scorer
    familiar: list[str] = []
    is_unweighted = False
    set_aside: dict[str, doubts.PeriodDoubt] = dict.fromkeys(doubts.partly_known(cases, monitor), "partly_known")
    if monitor.window:
        set_aside |= dict.fromkeys(doubts.without_events(cases), "no_events")
    is_points = isinstance(model, ScoreColumn) and model.score.higher
    if not (set_aside or is_points or moves.broken) and doubts.may_be_open(cases, monitor):
        set_aside = dict.fromkeys(cases.testable_rows, "partly_known")
    if whole:
        inherited = whole.monitoring.verdict
        is_unweighted = "unweighted" in inherited.doubts
        moves = moves.with_broken(inherited.moves.broken)
        set_aside |= inherited.set_aside
        familiar = list(cases.rows_by_period) if "familiar" in inherited.doubts else []
    elif not isinstance(model, ScoreColumn):
        familiar = doubts.familiar(cases, model)
        if lacks_weights or not (inputs.config.settings.weights or model.weights):
            is_unweighted = doubts.may_need_weights(cases, model, monitor, moves, lacks_column=lacks_weights)
    if is_unweighted:
        moves = moves.in_doubt()
    set_aside |= dict.fromkeys(moves.broken_periods, "broken_feed")
    # Where every period disagrees with the first, it may be the first that is wrong.
    if first and {first, *moves.broken_periods} == set(moves.by_period) != {first}:
        set_aside[first] = "broken_feed"
    # The model's own cases can still show a fault, so they are judged where there are no others.
    has_new_outcomes = any(name not in familiar and name not in set_aside for name in cases.testable_rows)
    if has_new_outcomes:
        set_aside |= dict.fromkeys([name for name in familiar if name not in set_aside], "familiar")
    in_doubt: dict[Doubt, object] = {
        "unweighted": is_unweighted,
        "unscored": doubts.is_mostly_unscored(cases),
        "familiar": cases.testable_rows and familiar and not has_new_outcomes,
        "no_window": cases.testable_rows and not monitor.window,
    }
    set_aside = {name: set_aside[name] for name in cases.testable_rows if name in set_aside}
    return moves, set_aside, [doubt for doubt, holds in in_doubt.items() if holds]


def _grouping(name: str, inputs: ReplayInputs, cases: Cases, dataset: Dataset) -> Grouping:
    own = inputs.config.settings.fairness
    accepted = cases.scores.accepted
    assert accepted is not None
    options = (own or inputs.scorer.fairness)[name]
    spread = cases.sample.without_outcomes()
    grouping = Grouping.of(name, options, spread, accepted, is_strict=bool(own) and not dataset.is_segment)
    return grouping if own else grouping.unless_harmed(spread, accepted)


def _ledger(amount: Amount, cases: Cases, monitor: Monitor, identifiers: list[str]) -> Ledger:
    dated_by = monitor.period.date if monitor.period else None
    book = cases.sample.with_columns(filter(None, [amount.column, dated_by, monitor.key, *identifiers]))
    places = np.cumsum(cases.is_testable) - 1
    periods = {name: places[rows] for name, rows in cases.testable_rows.items()}
    files = cases.sample.frame[FILE].to_numpy() if len(cases.rows_by_period) > 1 and not dated_by else None
    purse = Purse.of(amount, book, dated_by, identifiers, files, monitor.key)
    return ledger_of(purse, book.rows(cases.is_testable), periods)


def _is_in(group: str, period: PeriodResult, attribute: str) -> bool:
    return any((one.attribute, fold(one.group)) == (attribute, fold(group)) for one in period.impacts)
