"""From a stored model and later data to a new model."""

from typing import NamedTuple, cast

import numpy as np
from scipy.special import expit

from reporting.assess.scores.calendar import too_young
from reporting.assess.scores.line import Line, intercept_for, level_line, sloped_line
from reporting.assess.scores.monitoring import Monitoring
from reporting.assess.scores.recalibration import Recalibration, recalibration_of
from reporting.config.schema import ModelSettings, Predictor, RecalibrationSettings, Scorecard
from reporting.core.errors import InputError
from reporting.interpret.recalibration import recalibrated_title
from reporting.load.sample import Sample
from reporting.load.study import require_both_outcomes, split_by_date, with_holdout
from reporting.model.points import PointsScale
from reporting.model.recalibrated import with_line
from reporting.model.stored import Parent, StoredModel
from reporting.pipeline.inputs import ReplayInputs
from reporting.pipeline.monitor_report import measured, rows_in_periods
from reporting.pipeline.monitor_sample import Monitored, latest_date, monitored_sample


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
    monitored = monitored_sample(inputs, inputs.datasets[0])
    latest = latest_date(inputs, monitored.sample)
    monitoring = measured(inputs, monitored, None, latest)
    periods = rows_in_periods(inputs, monitored)
    samples = _samples(settings, old, monitored, monitoring, periods)
    sample = samples["development"]
    line = _line(settings, sample, old.log_odds(old.design(sample.frame)), monitored)
    parent = Parent(sha256=inputs.model_hash, title=old.title, intercept=line.intercept, slope=line.slope)
    own: dict[str, object] = {
        "title": settings.title or recalibrated_title(old),
        "grades": settings.grades or old.grades,
    }
    if card := settings.scorecard:
        own["scorecard"] = _rescaled(old.scorecard, card)
    events = sample.event_count * sample.effective_share if line.intercept_error else np.inf
    new = with_line(old, parent, (1 - np.nan_to_num(sample.event_rate)) / events).model_copy(update=own)
    if new.scorecard.cutoff is not None:
        new = new.model_copy(
            update={"threshold": float(expit(PointsScale(new.scorecard).log_odds(new.scorecard.cutoff)))}
        )
    still_off = None
    if len(monitoring.periods) > 1 and not settings.recalibrate.rate and monitoring.verdict.latest:
        # One level for all the periods may suit none of the recent ones.
        recent = monitored.sample.rows(periods[monitoring.verdict.latest.periods[0]])
        rescored = monitored._replace(sample=recent, scores=new.scores(recent))
        newest = measured(inputs, rescored, None, latest).verdict.latest
        still_off = newest if newest and newest.test.direction else None
    return Recalibrated(old, new, monitored, monitoring, samples, recalibration_of(old, new, line, samples, still_off))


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
    periods: dict[str, np.ndarray],
) -> dict[str, Sample]:
    dataset = monitored.dataset
    is_partly_known = np.zeros(len(monitored.sample), dtype=bool)
    if not settings.recalibrate.rate:
        for period in monitoring.periods:
            is_partly_known[periods[period.name]] = period.is_partly_known
    sample = monitored.sample.without(~monitored.scores.is_scored)
    sample = dataset.leave_out(sample, is_partly_known[monitored.scores.is_scored], "partly_known")
    sample = dataset.leave_out(sample, too_young(sample, settings.watch, monitoring.seen_until), "too_young")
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
