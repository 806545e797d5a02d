"""What a monitor's periods are compared with, and which predictors it watches."""

from typing import NamedTuple

import numpy as np

from reporting.assess.data.profiles import profile_of
from reporting.assess.ranking import Ranking
from reporting.assess.scores.baseline import bands_of, baseline_of
from reporting.assess.scores.calendar import full_periods
from reporting.core.errors import InputError
from reporting.core.notice import Notice
from reporting.encode.encoding import Encoding
from reporting.encode.learn import learn_encoding
from reporting.load.dataset import Dataset
from reporting.load.sample import Sample
from reporting.load.study import Study
from reporting.model.baseline import Baseline
from reporting.model.column import ScoreColumn
from reporting.model.scores import Scores
from reporting.pipeline.inputs import ReplayInputs
from reporting.pipeline.monitor_sample import Monitored, cases_in
from reporting.results.monitor_report import EVENTS_TO_JUDGE_AUC

_AMPLE = 1000  # Cases.


class Reference(NamedTuple):
    baseline: Baseline
    encoding: Encoding
    period: str | None  # Where the first period serves.
    notices: list[Notice]


def reference_for(
    inputs: ReplayInputs, monitored: Monitored, other: Dataset | None, periods: dict[str, np.ndarray], young: np.ndarray
) -> Reference:
    """A segment differs from the whole of development by its nature, so it is compared with its own past."""
    model = inputs.scorer
    if other is not None:
        sample = cases_in(inputs, other.copy(), monitored.rule)
        if not len(sample):
            raise InputError("the baseline has no such cases.", ("monitor", "baseline"))
        every_row = np.arange(len(sample))
        return _measured(inputs, monitored, sample, model.scores(sample), every_row, np.ones(len(sample), bool), None)
    if isinstance(model, ScoreColumn) or monitored.dataset.is_segment:
        sizes = {
            name: monitored.sample.cases[rows] @ monitored.scores.is_scored[rows] for name, rows in periods.items()
        }
        scored = [name for name, size in sizes.items() if size] or list(periods)
        # A growing book's first period is small too, so one that is large enough by itself will serve.
        full = [scored[place] for place in full_periods([sizes[name] for name in scored])]
        first = next(name for name in scored if name in full or sizes[name] >= _AMPLE)
        return _measured(inputs, monitored, monitored.sample, monitored.scores, periods[first], ~young, first)
    return Reference(model.development, model.encoding, None, [])


def _measured(
    inputs: ReplayInputs,
    monitored: Monitored,
    sample: Sample,
    scores: Scores,
    every_row: np.ndarray,
    is_mature: np.ndarray,
    period: str | None,
) -> Reference:
    model = inputs.scorer
    rows = every_row[scores.is_scored[every_row]]
    if not len(rows):
        raise InputError("no case of the baseline can be scored.", ("monitor", "baseline"))
    with_blanks = sample.rows(every_row).without_outcomes()
    scored = sample.rows(rows).without_outcomes()
    known = rows[is_mature[rows] & ~np.isnan(sample.events[rows])]
    tested = Ranking(scores.risk[known], sample.rows(known)) if len(known) else None
    notices: list[Notice] = []
    if isinstance(model, ScoreColumn):
        study = Study(monitored.dataset, monitored.rule, {"development": with_blanks})
        encoding = learn_encoding(study, model.predictors)[0]
        notices = [Notice("unwatched", name) for name in model.predictors if name not in encoding.by_name]
        edges = {one.name: tuple(profile_of(one, with_blanks).edges) for one in encoding.predictors}
    else:
        encoding = model.encoding
        edges = {name: bands.edges for name, bands in model.development.predictors.items()}
    baseline = baseline_of(
        Ranking(scores.risk[rows], scored),
        period or "baseline",
        tested if tested and tested.sample.rarer_count >= EVENTS_TO_JUDGE_AUC else None,
        {one.name: bands_of(one, edges[one.name], with_blanks) for one in encoding.predictors},
        where=None,
        term_means={name: float(scored.mass @ added[rows] / scored.case_count) for name, added in scores.by_term()},
        level_variance=0 if isinstance(model, ScoreColumn) else model.development.level_error**2,
        higher=model.score.higher if isinstance(model, ScoreColumn) else None,
    )
    return Reference(baseline, encoding, period, notices)
