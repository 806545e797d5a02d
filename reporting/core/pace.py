"""When something that recurs is late by its own pace."""

from collections.abc import Iterable
from datetime import date
from itertools import pairwise

_GRACE_DAYS = 4


def allowed_wait(days: Iterable[date]) -> float:
    """In days. There must be two or more."""
    return 1.5 * max((later - earlier).days for earlier, later in pairwise(sorted(days))) + _GRACE_DAYS
