"""Which predictors most raise each row's risk."""

from collections.abc import Iterator

import numpy as np

REASONS = 4
AT_THE_AVERAGE = 1e-9  # A case exactly at the average adds this little, and is not to be blamed for it.


def leading_reasons(added: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each rank: every row's predictor, and whether it raises the risk. Uses up `added`, predictors by rows."""
    everyone = np.arange(added.shape[1])
    for _ in range(REASONS):
        largest = added.argmax(axis=0)
        yield largest, added[largest, everyone] > AT_THE_AVERAGE
        added[largest, everyone] = 0
