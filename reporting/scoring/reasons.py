"""The predictors that most raise each row's risk."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from reporting.core.names import MISSING, fold
from reporting.encode.design import Design
from reporting.encode.encoder import BLANK, Stepped
from reporting.encode.encoding import AnyEncoder
from reporting.encode.number import Number
from reporting.interpret import reasons as wording
from reporting.interpret.vocabulary import Vocabulary
from reporting.model.model import Model
from reporting.model.reasons import leading_reasons
from reporting.scoring.remarks import Remarks


def reasons(model: Model, design: Design, frame: pd.DataFrame, remarks: Remarks) -> Iterator[pa.Array]:
    texts: list[str] = []
    shape = len(model.encoding.predictors), len(frame)
    choices = np.empty(shape, dtype=np.int32)  # Positions in `texts`.
    added = np.empty(shape)
    for index, predictor in enumerate(model.encoding.predictors):
        added[index] = np.where(remarks.never_seen[predictor.name], 0, model.contribution(design, predictor.name))
        own, positions = _wordings(model, design, predictor, frame[fold(predictor.name)], remarks.words)
        choices[index] = (len(texts) + np.arange(len(own)))[positions]
        texts += own
    everyone = np.arange(len(frame))
    for largest, is_raised in leading_reasons(added):
        yield pa.array(texts).take(pa.array(choices[largest, everyone], mask=remarks.unscored | ~is_raised))


def stepped_reasons(predictor: Stepped, words: Vocabulary) -> list[str]:
    """For each step, then for an unseen level and for a blank, as `positions` indexes them."""
    return wording.level_reasons(predictor.name, [*predictor.steps, predictor.stand_ins[0], MISSING], words)


def _wordings(
    model: Model, design: Design, predictor: AnyEncoder, column: pd.Series, words: Vocabulary
) -> tuple[list[str], np.ndarray]:
    """A predictor's possible reasons, and the place of each row's among them."""
    name = predictor.name
    if isinstance(predictor, Stepped):
        return stepped_reasons(predictor, words), predictor.positions(column)
    low_and_high = wording.amount_reasons(name, words)
    positions = np.where(predictor.is_recorded(column), _is_high(model, design, predictor, column), BLANK)
    if predictor.markers:
        marks = design.markers[name].columns()
        positions = np.where(marks.any(axis=0), len(low_and_high) + marks.argmax(axis=0), positions)
    return low_and_high + wording.level_reasons(name, [*predictor.markers, MISSING], words), positions


def _is_high(model: Model, design: Design, number: Number, column: pd.Series) -> np.ndarray:
    """Whether a lower value would be safer. Along a curve, that need not be where the value is above average."""
    if not number.knots:
        return design.factors[number.name].columns()[0] > model.recorded_means(number.name)[0]
    nudged = number.columns_at(number.transformed(number.amounts(column)) + 1e-6 * number.scale)
    terms = model.encoding.terms_of(number.name)
    return model.log_odds(design.with_factors({number.name: nudged}), terms) > model.log_odds(design, terms)
