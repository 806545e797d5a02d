"""Which cells of a table must be hidden, so that none tells of a few cases, by itself or by subtraction."""

import numpy as np


def hidden_cells(sizes: np.ndarray, total: float, least: int) -> np.ndarray:
    """Those under `least` cases, and the next smallest until the rest of `total` is not so small either."""
    is_hidden = (sizes > 0) & (sizes < least)
    for place in np.argsort(sizes, kind="stable"):
        if sizes[place] and 0 < total - sizes[~is_hidden].sum() < least:
            is_hidden[place] = True
    return is_hidden


def hidden_in_table(sizes: np.ndarray, least: int) -> np.ndarray:
    """The same for a table whose rows and columns both have totals: no line may have a lone hidden cell."""
    is_hidden = (sizes > 0) & (sizes < least)
    hidden_before = -1
    while hidden_before < (hidden_before := int(is_hidden.sum())):
        for table, marks in ((sizes, is_hidden), (sizes.T, is_hidden.T)):
            for line, hidden in zip(table, marks, strict=True):
                if hidden.sum() == 1 < np.count_nonzero(line):
                    # A cell across from one that is hidden already closes a rectangle, and so ends the chain.
                    shown = np.flatnonzero((line > 0) & ~hidden)
                    hidden[shown[np.lexsort((line[shown], marks[:, shown].sum(axis=0) == 0))[0]]] = True
    return is_hidden
