"""An approved model, or a score, on later data."""

from datetime import date

import numpy as np

from reporting.assess.data.stand_ins import stand_ins
from reporting.assess.scores.backtest import immature_from
from reporting.assess.scores.calendar import has_ended, partly_known, periods_of, too_young
from reporting.assess.scores.fairness import Grouping
from reporting.assess.scores.grading import grading_of, latest_migration
from reporting.assess.scores.monitoring import Monitoring
from reporting.assess.scores.periods import Book, PeriodResult
from reporting.core.names import fold
from reporting.load.dataset import Dataset
from reporting.load.syntax import source_columns
from reporting.model.column import ScoreColumn
from reporting.pipeline.inputs import ReplayInputs
from reporting.pipeline.monitor_baseline import reference_for
from reporting.pipeline.monitor_sample import Monitored


def measured(
    inputs: ReplayInputs, monitored: Monitored, baseline_data: Dataset | None, latest: date | None
) -> Monitoring:
    """`latest` is the date of the newest case in the whole book."""
    config = inputs.config
    settings = config.settings
    monitor = settings.watch
    model = inputs.scorer
    sample, scores, dataset, _, lost_to_filter = monitored
    # Without --as-of, outcomes are taken to be known up to the newest case: an old extract has not aged on disk.
    seen_until = config.given_as_of or latest
    rows_by_period = rows_in_periods(inputs, monitored)
    young = too_young(sample, monitor, seen_until)
    due = {name: rows[scores.is_scored[rows] & ~young[rows]] for name, rows in rows_by_period.items()}
    reference = reference_for(inputs, monitored, baseline_data, rows_by_period, young)
    attributes = settings.fairness or model.fairness
    absent_attributes = tuple(name for name in attributes if fold(name) in dataset.absent)
    is_strict = bool(settings.fairness) and not dataset.is_segment
    book = Book(
        sample=sample,
        scores=scores,
        rows_by_period=rows_by_period,
        young=young,
        partly_known=partly_known(sample, monitor.period, due),
        grading=grading_of(sample, monitor, scores.risk, reference.baseline, model.grades),
        groupings=[
            Grouping.of(name, options, sample, is_strict=is_strict)
            for name, options in attributes.items()
            if name not in absent_attributes
        ],
        encoding=reference.encoding,
        baseline=reference.baseline,
        baseline_period=reference.period,
        limits=monitor.limits,
    )
    periods = book.periods()
    tests = {period.name: period.test for period in periods if period.test and not period.is_partly_known}
    mature = len(tests) if monitor.window else immature_from(list(tests.values()))
    scope = model.scope if monitor.scope == "model" else ()
    unapplied = tuple(one for one in scope if source_columns(one, model.derive) & dataset.absent)
    weights = settings.weights or model.weights
    cluster = settings.model.cluster or model.cluster
    absent = tuple(name for name in (weights and weights.column, cluster) if name and fold(name) in dataset.absent)
    scope_blanks = dataset.left_out.get("scope_blank", 0)
    scored_rows = {name: rows[scores.is_scored[rows]] for name, rows in rows_by_period.items()}
    notices = [*map(reference.encoding.discreet, dataset.notices), *reference.notices]
    if not isinstance(model, ScoreColumn):
        notices += stand_ins(model.encoding, sample.without(~scores.is_scored), model.development.rows)
    return Monitoring(
        monitor=monitor,
        baseline=reference.baseline,
        has_own_baseline=reference.period is not None or baseline_data is not None,
        periods=periods,
        pooled=book.pooled(),
        immature=list(tests)[mature:],
        settled=book.together(list(tests)[:mature]) if 0 < mature < len(tests) else None,
        migration=latest_migration(sample, monitor, scores.risk, book.grading, scored_rows),
        ledger=book.ledger(settings.amount) if settings.amount and tests else None,
        seen_until=seen_until,
        is_as_of_given=config.given_as_of is not None,
        expects_outcomes=bool(settings.outcome or monitor.window),
        absent_outcome=model.outcome.column if model.outcome and fold(model.outcome.column) in dataset.absent else None,
        notices=notices,
        score_codes=model.codes_in(sample) if isinstance(model, ScoreColumn) else (),
        scope=tuple(one for one in scope if one not in unapplied),
        unapplied_scope=unapplied,
        scope_blank_shares=(model.scope_blank_share, scope_blanks / (scope_blanks + len(sample))),
        lost_to_filter=lost_to_filter,
        weights=weights.column if weights and weights.column not in absent else None,
        cluster=None if sample.clusters is None else cluster if cluster and cluster not in absent else monitor.key,
        absent_columns=absent,
        lost_references={
            grouping.attribute: group
            for grouping in book.groupings
            if (group := attributes[grouping.attribute].reference)
            and not dataset.is_segment
            and not _is_in(group, periods[-1], grouping.attribute)
        },
        has_master_scale=bool(model.grades),
        absent_attributes=absent_attributes,
        ended=latest if latest and has_ended(latest, config.as_of, monitor) else None,
    )


def rows_in_periods(inputs: ReplayInputs, monitored: Monitored) -> dict[str, np.ndarray]:
    settings = inputs.config.settings
    sample = monitored.sample
    names, codes = periods_of(sample, settings.watch.period, monitored.dataset.files, (settings.section, "period"))
    return {names[code]: rows for code, rows in sorted(sample.frame.groupby(codes).indices.items())}


def _is_in(group: str, period: PeriodResult, attribute: str) -> bool:
    return any((one.attribute, fold(one.group)) == (attribute, fold(group)) for one in period.impacts)
