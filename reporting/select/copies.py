"""Finds columns that say the same as an earlier one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reporting.encode.amounts import Amounts
from reporting.encode.encoding import AnyEncoder
from reporting.load.sample import Sample

_ALIKE = 0.99  # The rank correlation from which one number says hardly more than another.
_GAP_IN_BLANKS = 0.01
_ROWS_COMPARED = 10_000


def near_copies(predictors: Sequence[AnyEncoder], sample: Sample) -> dict[str, str]:
    """Each one's name, with that of the earlier predictor that it repeats."""
    numbers = [one for one in predictors if isinstance(one, Amounts)]
    copies = _among_numbers(numbers, sample) if len(numbers) > 1 else {}
    first_with: dict[bytes, str] = {}
    for one in (one for one in predictors if not isinstance(one, Amounts)):
        # Numbered as they first appear, levels under other names give the same codes.
        codes = pd.factorize(sample.column(one.name), use_na_sentinel=False)[0].astype(np.int16)
        if (first := first_with.setdefault(codes.tobytes(), one.name)) != one.name:
            copies[one.name] = first
    return copies


def _among_numbers(numbers: Sequence[Amounts], sample: Sample) -> dict[str, str]:
    contents = pd.util.hash_pandas_object(sample.with_columns(one.name for one in numbers).frame, index=False)
    rows = np.argsort(contents.to_numpy())[:: len(sample) // _ROWS_COMPARED + 1]
    ranks = np.array([pd.Series(one.amounts(sample.column(one.name).iloc[rows])).rank() for one in numbers])
    known = ~np.isnan(ranks)
    centred = np.where(known, ranks - (known.sum(axis=1, keepdims=True) + 1) / 2, 0)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-300)
    shares = known.mean(axis=1)
    is_alike = (np.abs(centred @ centred.T) >= _ALIKE) & (np.abs(shares - shares[:, None]) <= _GAP_IN_BLANKS)
    copies: dict[str, str] = {}
    for first, second in np.argwhere(np.triu(is_alike, 1)):
        if numbers[first].name not in copies:
            copies.setdefault(numbers[second].name, numbers[first].name)
    return copies
