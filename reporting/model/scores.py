"""What any model makes of a sample's rows."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np


class Scores(NamedTuple):
    risk: np.ndarray  # Log-odds; or else points, signed so that they rise with risk.
    is_scored: np.ndarray  # Where False, `risk` holds only a stand-in.
    accepted: np.ndarray | None
    by_term: Callable[[], Iterable[tuple[str, np.ndarray]]] = tuple  # What each term adds, where there is an equation.
