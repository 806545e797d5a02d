"""From a stored model and later data to a new model."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple, cast

import numpy as np
from scipy.special import expit

from reporting.assess.monitor.cases import Cases
from reporting.assess.monitor.monitoring import Monitoring
from reporting.assess.monitor.readings import Reading
from reporting.assess.monitor.recalibration import Recalibration, recalibration_of
from reporting.assess.monitor.verdict import level_of
from reporting.assess.scores.line import Line, intercept_for, level_line, sloped_line
from reporting.assess.scores.sketch import sketch_of
from reporting.config.schema import ModelSettings, Predictor, RecalibrationSettings, Scorecard
from reporting.core.errors import InputError
from reporting.interpret import recalibration as wording
from reporting.load.sample import Sample
from reporting.load.study import require_both_outcomes, split_by_date, with_holdout
from reporting.model.points import PointsScale
from reporting.model.recalibrated import with_line
from reporting.model.stored import Parent, StoredModel
from reporting.pipeline.inputs import ReplayInputs
from reporting.pipeline.monitor_report import cases_by_period, measured
from reporting.pipeline.monitor_sample import Monitored, latest_date, monitored_sample

_NO_CHANGE = 1e-6
_UNRELIABLE = ("partly_known", "no_events")  # Of a period's outcomes.


class Recalibrated(NamedTuple):
    old: StoredModel
    new: StoredModel
    monitored: Monitored
    monitoring: Monitoring  # Of the old model, on the same data.
    samples: dict[str, Sample]
    facts: Recalibration


def recalibrated(inputs: ReplayInputs) -> Recalibrated:
    settings = cast(RecalibrationSettings, inputs.config.settings)
    old = cast(StoredModel, inputs.scorer)
    old.require_right_way_round()
    monitored = monitored_sample(inputs, inputs.datasets[0])
    latest = latest_date(inputs, monitored.sample)
    monitoring = measured(inputs, monitored, None, latest)
    cases = cases_by_period(inputs, monitored, monitoring.seen_until)
    _require_sound_data(settings, monitoring)
    _require_sound_months(inputs, monitored, latest)
    samples = _samples(settings, old, monitored, monitoring, cases)
    sample = samples["development"]
    log_odds = old.log_odds(old.design(sample.frame))
    line = _line(settings, sample, log_odds, monitored)
    if not (settings.recalibrate.rate or inputs.watch.window):
        _refuse_to_lower(sample, log_odds, monitoring)
    parent = Parent(sha256=inputs.model_hash, title=old.title, intercept=line.intercept, slope=line.slope)
    own: dict[str, object] = {
        "title": settings.title or wording.recalibrated_title(old),
        "grades": settings.grades or old.grades,
    }
    if card := settings.scorecard:
        own["scorecard"] = _rescaled(old.scorecard, card)
    events = sample.event_count * sample.effective_share if line.intercept_error else np.inf
    sketch = None if settings.recalibrate.rate else sketch_of(old.encoding, sample)
    new = with_line(old, parent, (1 - np.nan_to_num(sample.event_rate)) / events, sketch).model_copy(update=own)
    if new.scorecard.cutoff is not None:
        new = new.model_copy(
            update={"threshold": float(expit(PointsScale(new.scorecard).log_odds(new.scorecard.cutoff)))}
        )
    still_off = None if settings.recalibrate.rate else _still_off(new, line, cases, monitoring)
    return Recalibrated(old, new, monitored, monitoring, samples, recalibration_of(old, new, line, samples, still_off))


def _require_sound_data(settings: RecalibrationSettings, monitoring: Monitoring) -> None:
    """A model that is tuned to a fault in the data is wrong as soon as that is mended."""
    verdict = monitoring.verdict
    _require_sound_feeds(settings, monitoring)
    tested = [period for period in monitoring.periods if period.test]
    if tested and all(period.doubt == "partly_known" for period in tested) and not settings.recalibrate.rate:
        raise InputError(wording.doubtful_outcomes_refusal(), ("recalibrate",))
    if "unweighted" in verdict.doubts or (settings.recalibrate.rate and _lacks_weights(monitoring)):
        raise InputError(wording.unweighted_refusal(monitoring), ("recalibrate",))


def _require_sound_months(inputs: ReplayInputs, monitored: Monitored, latest: date | None) -> None:
    """One broken month hardly moves the PSI of its quarter."""
    settings = cast(RecalibrationSettings, inputs.config.settings)
    period = inputs.watch.period
    if period and period.every != "month":
        by_month = settings.recalibrate.model_copy(update={"period": period.model_copy(update={"every": "month"})})
        monthly = settings.model_copy(update={"recalibrate": by_month})
        own = ReplayInputs(replace(inputs.config, settings=monthly))
        _require_sound_feeds(monthly, measured(own, monitored, None, latest))


def _require_sound_feeds(settings: RecalibrationSettings, monitoring: Monitoring) -> None:
    used = {period.name for period in monitoring.periods if period.test or settings.recalibrate.rate}
    if broken := [move for move in monitoring.verdict.moves.broken if used & set(move.periods)]:
        raise InputError(wording.broken_feed_refusal(broken, monitoring), ("recalibrate",))


def _lacks_weights(monitoring: Monitoring) -> bool:
    return monitoring.absent_weights is not None and not monitoring.monitor.unweighted


def _refuse_to_lower(sample: Sample, log_odds: np.ndarray, monitoring: Monitoring) -> None:
    predicted = float(np.average(expit(log_odds), weights=sample.mass))
    if sample.event_rate < predicted * (1 - _NO_CHANGE):
        raise InputError(wording.lowering_refusal(predicted, sample.event_rate, monitoring), ("recalibrate",))


def _still_off(new: StoredModel, line: Line, cases: Cases, monitoring: Monitoring) -> Reading | None:
    """One level for all the periods may suit none of the recent ones."""
    periods = [name for name in cases.testable_rows if monitoring.verdict.set_aside.get(name) not in _UNRELIABLE]
    if len(periods) < 2:
        return None
    scores = cases.scores._replace(risk=line.intercept + line.slope * cases.scores.risk)
    level = level_of(replace(cases, scores=scores), periods, new.development, monitoring.monitor)
    return level.deciding if level and level.is_lit else None


def _rescaled(old: Scorecard, given: Scorecard) -> Scorecard:
    """On a new scale, the old cutoff keeps its probability."""
    card = old.model_copy(update=given.model_dump(exclude_unset=True))
    is_same_scale = (card.points, card.odds, card.double) == (old.points, old.odds, old.double)
    if given.cutoff is not None or old.cutoff is None or is_same_scale:
        return card
    cutoff = float(PointsScale(card).points(PointsScale(old).log_odds(old.cutoff)))
    return card.model_copy(update={"cutoff": round(cutoff, 0 if card.round else 2)})


def _samples(
    settings: RecalibrationSettings,
    old: StoredModel,
    monitored: Monitored,
    monitoring: Monitoring,
    cases: Cases,
) -> dict[str, Sample]:
    dataset = monitored.dataset
    is_partly_known = np.zeros(len(monitored.sample), dtype=bool)
    if not settings.recalibrate.rate:
        for period in monitoring.periods:
            is_partly_known[cases.rows_by_period[period.name]] = period.doubt in _UNRELIABLE
    sample = monitored.sample.without(~monitored.scores.is_scored)
    sample = dataset.leave_out(sample, is_partly_known[cases.scores.is_scored], "partly_known")
    sample = dataset.leave_out(sample, cases.young[cases.scores.is_scored & ~is_partly_known], "too_young")
    if not settings.recalibrate.rate or settings.validation.holdout:
        sample = dataset.leave_out(sample, np.isnan(sample.events), "blank_outcome")
    if not len(sample):
        raise InputError(
            "no case can be scored, has an outcome and is older than any `window`. Without outcomes, a model can "
            "only be set to a `rate`.",
            ("recalibrate",),
        )
    drawn_as = ModelSettings.model_construct(
        predictors=dict.fromkeys(old.watched, Predictor()), validation=settings.validation
    )
    return with_holdout(split_by_date(sample, settings.validation, dataset), drawn_as)


def _line(settings: RecalibrationSettings, sample: Sample, log_odds: np.ndarray, monitored: Monitored) -> Line:
    own = settings.recalibrate
    if own.rate:
        return Line(intercept_for(own.rate, log_odds, sample.without_outcomes().mass), 1.0, 0.0, 0.0)
    require_both_outcomes(sample, monitored.rule)
    if own.method == "intercept":
        return level_line(sample, log_odds)
    line = sloped_line(sample, log_odds)
    if line is None or line.slope - 2 * line.slope_error <= 0:
        cause = "give no finite slope" if line is None else "do not show that the model ranks them better than chance"
        raise InputError(
            f"these cases {cause}, so a slope cannot be fitted. Use more cases, or `method: intercept`.",
            ("recalibrate", "method"),
        )
    return line
