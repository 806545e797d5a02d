"""Reasons why outcomes may prove nothing about a model, however they turn out."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
from scipy.special import expit, logit

from reporting.assess.interval import Interval
from reporting.assess.monitor.backtest import probabilities
from reporting.assess.monitor.cases import Cases
from reporting.assess.monitor.moves import Moves
from reporting.assess.monitor.spans import Spans
from reporting.assess.scores.sketch import familiar_periods, row_hashes
from reporting.config.schema import Limits, Monitor
from reporting.encode.distribution import band_positions
from reporting.load.dating import days_of
from reporting.model.baseline import Baseline
from reporting.model.stored import StoredModel

PeriodDoubt = Literal["partly_known", "no_events", "broken_feed", "familiar"]
_MOSTLY = 0.5
_SURE_STEP = 4  # In standard errors.
_SURE_TO_SHOW = 15  # Expected events.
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


def may_be_open(cases: Cases, monitor: Monitor) -> bool:
    """Whether blank outcomes in all the periods alike could be all that makes a model seem to understate.

    Good loans that are still open would do that. Declined ones would not, and are told by being the riskier.
    """
    is_blank = cases.scores.is_scored & ~cases.young & np.isnan(cases.sample.events)
    tested_periods = np.zeros(len(is_blank), dtype=bool)
    for name in cases.testable_rows:
        tested_periods[cases.rows_by_period[name]] = True
    mass = cases.spread.mass
    blank, known = mass * (is_blank & tested_periods), mass * cases.is_testable
    if blank.sum() <= _MORE_BLANKS * known.sum():
        return False
    probability = np.nan_to_num(expit(cases.scores.risk))
    reach = 1 + monitor.limits.calibration[0]
    events = known @ np.nan_to_num(cases.sample.events / cases.sample.cases)
    are_declines = blank @ probability / blank.sum() > reach * (known @ probability / known.sum())
    seems_understated = events - 2 * np.sqrt(events) > known @ probability and events > reach * (known @ probability)
    return bool(not are_declines and seems_understated and events < reach * ((known + blank) @ probability))


def without_events(cases: Cases) -> list[str]:
    """The periods with under a tenth of the usual event rate, as when the feed of outcomes has stopped."""
    sample = cases.sample
    counts = {name: (sample.events[rows].sum(), sample.cases[rows].sum()) for name, rows in cases.testable_rows.items()}
    usual = np.median([events / size for events, size in counts.values()]) if counts else 0
    return [name for name, (events, size) in counts.items() if max(10 * events, _SURE_TO_SHOW) < usual * size]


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


def before_a_step(
    cases: Cases, standard: Baseline, periods: list[str], seasons: Mapping[str, int], limits: Limits
) -> list[str]:
    """The first of the standard's periods, if the level has since moved by the red limit, season for season.

    A standard that took in the later ones would already hold part of that move.
    """
    if standard.record is None:
        return []
    sample = cases.sample
    counts = {
        name: np.array(
            [sample.event_mass[rows].sum(), sample.mass[rows] @ probabilities(cases.scores.risk[rows], standard)]
        )
        for name, rows in cases.testable_rows.items()
    }
    steps = {}
    for count in range(1, len(periods)):
        later = [name for name in seasons if name not in periods[:count]]
        alike = [name for name in later if seasons[name] in [seasons[first] for first in periods[:count]]]
        (events, expected), (events_since, expected_since) = (
            np.sum([counts[name] for name in part], axis=0) + 0.5 for part in (periods[:count], alike or later)
        )
        step = abs(np.log(events_since / expected_since / (events / expected)))
        if step > np.log1p(limits.calibration[1]):
            steps[count] = step / np.sqrt((1 / events + 1 / events_since) / sample.effective_share)
    best = max(steps, key=steps.__getitem__, default=0)
    return periods[:best] if best and steps[best] > _SURE_STEP else []
