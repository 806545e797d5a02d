"""From supplied coefficients to a model on the data, with a refit beside it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reporting.assess.checks.rounding import rounded_coefficients
from reporting.config.reading import Config
from reporting.config.schema import ModelSettings
from reporting.config.supplied import SuppliedTerm, factors_of
from reporting.core.names import fold
from reporting.core.notice import Notice
from reporting.encode.encoding import Encoding
from reporting.encode.supplied import has_blank_term, supplied_encoding
from reporting.interpret.vocabulary import vocabulary_of
from reporting.load.dataset import Dataset
from reporting.load.study import Study
from reporting.model.supplied import supplied_coefficients


class Equation(NamedTuple):
    encoding: Encoding
    coefficients: np.ndarray
    notices: list[Notice]


def without_unscorable(
    config: Config[ModelSettings], terms: list[SuppliedTerm], data: Dataset
) -> Config[ModelSettings]:
    """A row with a blank that the model says nothing about has no score, so it is dropped."""
    settings = config.settings
    dropping = {
        name: options.model_copy(update={"missing": "drop"})
        for name, options in settings.predictors.items()
        if options.fill is None and data.frame[fold(name)].isna().any()
        if not has_blank_term(factors_of(name, terms), data.frame[fold(name)])
    }
    return replace(config, settings=settings.model_copy(update={"predictors": settings.predictors | dropping}))


def equation_of(settings: ModelSettings, study: Study, terms: list[SuppliedTerm]) -> Equation:
    encoding, notices = supplied_encoding(study, settings, terms)
    labels = study.dataset.code_labels
    words = vocabulary_of(settings, study.rule, encoding, labels, dict(_lowest_whole(settings, study)))
    references = [name for name, options in settings.predictors.items() if options.reference is not None]
    coefficients = supplied_coefficients(encoding, terms, words.level, labels, references)
    return Equation(encoding, coefficients, [*notices, *rounded_coefficients(encoding, terms, study.development)])


def _lowest_whole(settings: ModelSettings, study: Study) -> Iterator[tuple[str, float]]:
    """A report prints the bins of whole numbers as "2 to 4", and so they may come back."""
    for name, options in settings.predictors.items():
        if options.bins:
            amounts = np.setdiff1d(study.development.column(name).dropna(), options.special or ())
            if not (amounts % 1).any():
                yield name, float(amounts[0])
