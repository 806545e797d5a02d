"""Describes the extract that a report is made from."""

import numpy as np

from reporting.assess.extracts import Extract, describe
from reporting.config.names import fold
from reporting.load.dataset import FILE
from reporting.results.inputs import Inputs


def extract_of(inputs: Inputs) -> Extract:
    config = inputs.config
    settings = config.settings
    dataset = inputs.datasets[0]
    frame = dataset.frame[sorted(set(dataset.frame.columns) - {FILE})]
    if settings.monitor:
        # A monitor's newest outcomes are blank as a matter of course, and it leaves out what follows --as-of.
        watched = list(inputs.approved[0].encoding.by_name)
        if settings.monitor.period and config.given_as_of:
            days = frame[fold(settings.monitor.period.date)].to_numpy().astype("datetime64[D]")
            frame = frame[~(days > np.datetime64(config.given_as_of))]
    else:
        assert settings.outcome
        watched = [*settings.predictors, settings.outcome.column]
    return describe(frame, {name: fold(name) for name in watched}, dataset.rows_read, len(dataset.files))
