"""Which cells of a table must be hidden, so that none tells of a few cases, by itself or by subtraction."""

import numpy as np


def hidden_cells(sizes: np.ndarray, total: float, least: int) -> np.ndarray:
    """Those under `least` cases, and the next smallest until the rest of `total` is not so small either."""
    is_hidden = (sizes > 0) & (sizes < least)
    for place in np.argsort(sizes, kind="stable"):
        if sizes[place] and 0 < total - sizes[~is_hidden].sum() < least:
            is_hidden[place] = True
    return is_hidden
