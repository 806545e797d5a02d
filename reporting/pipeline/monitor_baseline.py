"""What a monitor's periods are compared with, and which predictors it watches."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from reporting.assess.data.profiles import profile_of
from reporting.assess.monitor.cases import Cases
from reporting.assess.monitor.doubts import before_a_step
from reporting.assess.ranking import Ranking
from reporting.assess.scores.baseline import bands_of, baseline_of
from reporting.assess.scores.calendar import MONTHS_IN, full_periods, season_of
from reporting.assess.scores.dependence import relative_variance
from reporting.core.errors import InputError
from reporting.core.notice import Notice
from reporting.encode.encoding import Encoding
from reporting.encode.learn import learn_encoding
from reporting.load.dataset import Dataset
from reporting.load.study import Study
from reporting.model.baseline import Baseline
from reporting.model.column import ScoreColumn
from reporting.pipeline.inputs import ReplayInputs
from reporting.pipeline.monitor_sample import Monitored, cases_in
from reporting.results.monitor_report import EVENTS_TO_JUDGE_AUC

_AMPLE = 1000  # Cases.
_NO_PREDICTORS = Encoding(predictors=(), interactions=())


class Reference(NamedTuple):
    """For drift."""

    baseline: Baseline
    encoding: Encoding
    period: str | None  # Where the first period serves.
    notices: list[Notice]


class Standard(NamedTuple):
    """For ranking, and for the level of points."""

    baseline: Baseline
    periods: list[str]  # Where the first periods serve.


def reference_for(
    inputs: ReplayInputs, monitored: Monitored, cases: Cases, other: Dataset | None, broken: Collection[str]
) -> Reference:
    """A segment differs from the whole of development by its nature, so it is compared with its own past."""
    model = inputs.scorer
    if other is not None:
        sample = cases_in(inputs, other.copy(), monitored.rule)
        if not len(sample):
            raise InputError("the baseline has no such cases.", ("monitor", "baseline")).for_publication()
        name = "baseline"
        cases = Cases(sample, model.scores(sample), {name: np.arange(len(sample))}, np.zeros(len(sample), bool))
    elif isinstance(model, ScoreColumn) or monitored.dataset.is_segment:
        name = _first_full(cases, broken)
    else:
        return Reference(model.development, model.encoding, None, [])
    notices: list[Notice] = []
    if isinstance(model, ScoreColumn):
        first = cases.sample.rows(cases.rows_by_period[name]).without_outcomes()
        encoding = learn_encoding(Study(monitored.dataset, monitored.rule, {"development": first}), model.predictors)[0]
        notices = [Notice("unwatched", one) for one in model.predictors if one not in encoding.by_name]
        edges = {one.name: tuple(profile_of(one, first).edges) for one in encoding.predictors}
    else:
        encoding = model.encoding
        edges = {one: bands.edges for one, bands in model.development.predictors.items()}
    return Reference(_measured(inputs, cases, [name], encoding, edges), encoding, None if other else name, notices)


def standard_for(inputs: ReplayInputs, reference: Reference, cases: Cases, set_aside: Collection[str]) -> Standard:
    """A score with no other baseline is held to the earlier half of its periods, or to its first year."""
    model = inputs.scorer
    if inputs.watch.baseline and reference.baseline.auc is not None:
        return Standard(reference.baseline, [])
    if not isinstance(model, ScoreColumn):
        return Standard(model.development, [])
    sizes = {
        name: cases.sample.cases[rows].sum() for name, rows in cases.testable_rows.items() if name not in set_aside
    }
    full = full_periods(list(sizes.values()))
    if len(full) < 2:
        return Standard(reference.baseline.model_copy(update={"auc": None, "record": None}), [])
    period = inputs.watch.period
    count = min(len(full) // 2, 12 // MONTHS_IN[period.every] if period else len(full))
    periods = list(sizes)[: full[count - 1] + 1]
    baseline = _measured(inputs, cases, periods, _NO_PREDICTORS, {})
    seasons = {name: season_of(name, period) for name in sizes}
    if model.score.higher and (earliest := before_a_step(cases, baseline, periods, seasons, inputs.watch.limits)):
        return Standard(_measured(inputs, cases, earliest, _NO_PREDICTORS, {}), earliest)
    return Standard(baseline, periods)


def _first_full(cases: Cases, broken: Collection[str]) -> str:
    sizes = {
        name: cases.sample.cases[rows] @ cases.scores.is_scored[rows] for name, rows in cases.rows_by_period.items()
    }
    scored = [name for name, size in sizes.items() if size] or list(sizes)
    sound = [name for name in scored if name not in broken] or scored
    # A growing book's first period is small too, so one that is large enough by itself will serve.
    full = [sound[place] for place in full_periods([sizes[name] for name in sound])]
    return next(name for name in sound if name in full or sizes[name] >= _AMPLE)


def _measured(
    inputs: ReplayInputs, cases: Cases, periods: list[str], encoding: Encoding, edges: dict[str, tuple[float, ...]]
) -> Baseline:
    model = inputs.scorer
    sample = cases.sample.with_columns(encoding.by_name)
    scores = cases.scores
    every_row = np.concatenate([cases.rows_by_period[name] for name in periods])
    rows = every_row[scores.is_scored[every_row]]
    if not len(rows):
        raise InputError("no case of the baseline can be scored.", ("monitor", "baseline")).for_publication()
    with_blanks = sample.rows(every_row).without_outcomes()
    scored = sample.rows(rows).without_outcomes()
    known = rows[cases.is_testable[rows]]
    tested = Ranking(scores.risk[known], sample.rows(known)) if len(known) else None
    if tested and tested.sample.rarer_count < EVENTS_TO_JUDGE_AUC:
        tested = None
    terms = {name: added[rows] for name, added in scores.by_term()}
    higher = model.score.higher if isinstance(model, ScoreColumn) else None
    if not isinstance(model, ScoreColumn):
        level_variance = model.development.level_error**2
    elif higher and tested:  # The level of points is these cases' own event rate.
        level_variance = relative_variance(tested.sample)
    else:
        level_variance = 0
    return baseline_of(
        Ranking(scores.risk[rows], scored),
        periods[0] if len(periods) == 1 else f"{periods[0]} to {periods[-1]}",
        tested,
        encoding,
        {one.name: bands_of(one, edges[one.name], with_blanks) for one in encoding.predictors},
        lambda some: ((name, added[some]) for name, added in terms.items()),
        where=None,
        term_means={name: float(scored.mass @ added / scored.case_count) for name, added in terms.items()},
        level_variance=level_variance,
        higher=higher,
    )
