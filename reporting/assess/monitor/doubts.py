"""Reasons why outcomes may prove nothing about a model, however they turn out."""

from typing import Literal

import numpy as np
from scipy.special import expit, logit

from reporting.assess.interval import Interval
from reporting.assess.monitor.cases import Cases
from reporting.assess.monitor.moves import Moves
from reporting.assess.monitor.spans import Spans
from reporting.assess.scores.sketch import familiar_periods, row_hashes
from reporting.config.schema import Monitor
from reporting.encode.distribution import band_positions
from reporting.load.dating import days_of
from reporting.model.stored import StoredModel

PeriodDoubt = Literal["partly_known", "broken_feed", "familiar"]
_MOSTLY = 0.5
_MORE_BLANKS = 0.1  # In the share of a period's outcomes.


def partly_known(cases: Cases, monitor: Monitor) -> list[str]:
    """The periods with many more blank outcomes than others have. Bad loans tend to close first."""
    is_blank = np.isnan(cases.sample.events)
    if not is_blank.any():
        return []
    days = days_of(cases.sample, monitor.period.date) if monitor.period else np.zeros(len(cases.sample))
    is_due = cases.scores.is_scored & ~cases.young
    accepted = cases.scores.accepted
    if accepted is not None and (accepted & ~is_blank).any():  # A declined case has no outcome as a matter of course.
        is_due &= accepted
    shares = {}
    for name, every_row in cases.rows_by_period.items():
        rows = every_row[is_due[every_row]]
        if not is_blank[rows].all():
            # Blanks that simply start at a date leave the cases before it complete.
            before = rows[days[rows] <= days[rows[~is_blank[rows]]].max()]
            shares[name] = Interval.for_rate(is_blank[before].sum(), len(before), 2)
    usual = min((share.high for share in shares.values()), default=1)
    return [name for name, share in shares.items() if share.low > usual + _MORE_BLANKS]


def is_mostly_unscored(cases: Cases) -> bool:
    """In the latest period."""
    return any(cases.unscored_shares[name] > _MOSTLY for name in Spans.of(cases.sizes).latest)


def familiar(cases: Cases, model: StoredModel) -> list[str]:
    """The periods that hold the cases that the model was built on, and any before them."""
    periods = list(cases.rows_by_period)
    development = model.development
    if development.sketches:
        hashes = row_hashes(model.encoding, cases.sample)
        by_period = [hashes[rows] for rows in cases.rows_by_period.values()]
        return periods[: max(familiar_periods(sketch, by_period) for sketch in development.sketches)]
    # Rows that are too much alike to sketch are known only if their counts are the very same.
    tested = cases.bare.rows(cases.is_testable)
    if model.origin == "supplied" or (tested.case_count, tested.event_count) != (development.rows, development.events):
        return []
    bands = band_positions(cases.scores.risk[cases.is_testable], development.score.edges)
    counts = np.bincount(bands, tested.mass, len(development.score.counts))
    return periods if np.allclose(counts, development.score.counts, atol=1) else []


def may_need_weights(cases: Cases, model: StoredModel, monitor: Monitor, moves: Moves, *, lacks_column: bool) -> bool:
    """The model was built on weighted rows, these have no weights, and their event rate is far from the predicted."""
    development = model.development
    if monitor.unweighted or not cases.is_testable.any() or not (lacks_column or development.is_weighted):
        return False
    tested = cases.bare.rows(cases.is_testable)
    predicted = np.average(expit(cases.scores.risk[cases.is_testable]), weights=tested.mass)
    observed = Interval.for_rate(tested.event_count, tested.case_count, 2)
    reach = 1 + monitor.limits.calibration[0]
    if observed.low < predicted < observed.high or predicted / reach < observed.estimate < predicted * reach:
        return False
    if lacks_column and not moves.broken:
        return True
    # The rows' own rate says whether they were drawn as development's were. A broken feed spoils the prediction.
    unsampled = development.event_rate if moves.broken else predicted
    gap = logit(np.clip(observed.estimate, 1e-9, 1 - 1e-9)) - logit(unsampled)
    tilt = logit(development.events / development.rows) - logit(development.event_rate)
    return bool(abs(tilt) > np.log(reach) and abs(gap - tilt) < abs(gap))
