"""Weights oversampled events back down, or averages and precision would overstate the risk."""

import numpy as np
from scipy.special import logit

from reporting.config.schema import ModelSettings
from reporting.core.errors import InputError
from reporting.load.sample import Sample
from reporting.load.study import Study

_ORDINARY_SHIFT = np.log(2)  # In log-odds. A later sample's event rate may honestly differ by this much.


def event_tilts(study: Study, settings: ModelSettings) -> dict[str, float]:
    """For each sample, how much an event weighs beside a non-event."""
    rate = settings.model.population_rate
    tilt = 1.0 if rate is None else study.development.at_rate(rate).event_tilt
    tilts = dict.fromkeys(study.samples, tilt)
    if rate is not None and settings.validation.data:
        tilts["validation"] = _separate_tilt(study.samples["validation"], rate, tilt, settings.validation.oversampled)
    return tilts


def _separate_tilt(sample: Sample, rate: float, development_tilt: float, oversampled: bool | None) -> float:
    """A separate file may come from the population, be drawn as development was, or be drawn in another way."""
    if not len(sample) or not 0 < sample.event_rate < 1:
        return 1.0
    from_population = abs(logit(sample.event_rate) - logit(rate))
    from_development = abs(logit(sample.event_rate) - logit(rate) + np.log(development_tilt))
    if oversampled is None:
        oversampled = bool(from_development < min(from_population / 3, _ORDINARY_SHIFT))
        is_from_population = from_population < max(from_development / 2, _ORDINARY_SHIFT / 3)
        if not oversampled and not is_from_population:
            raise InputError(
                f"the validation data's event rate of {sample.event_rate:.1%} is close neither to `population_rate` "
                "nor to development's. Say whether its events were oversampled, with `oversampled: true` or "
                "`oversampled: false` under `validation`.",
                ("validation", "data"),
            )
    if not oversampled:
        return 1.0
    return development_tilt if from_development < _ORDINARY_SHIFT else sample.at_rate(rate).event_tilt
