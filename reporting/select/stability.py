"""Whether a column drifts within the development sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reporting.assess.data.profiles import Profile, ordered_gini
from reporting.assess.scores.drift import FALSE_ALARM_RATE, light, p_of_same_source, psi_parts
from reporting.config.schema import Limits
from reporting.encode.encoding import AnyEncoder
from reporting.load.dating import days_of
from reporting.load.sample import Sample

_LONGEST_SPAN = np.timedelta64(15 * 365, "D")  # Dates that span more are likely to be births.
_SMALLEST_HALF = 0.2
_GINI_OF_A_CLOCK = 0.9  # In telling the later half from the earlier.


class Stability(NamedTuple):
    psi: float  # Between the halves.
    has_drifted: bool  # A monitor would show it as red.
    tells_the_date: bool  # It is nearly a function of the date, so its future values will all be new.


@dataclass(frozen=True)
class Timeline:
    column: str
    is_later: np.ndarray  # Which development rows are in the later half.
    tests: int  # How many columns are tested, since each could drift by chance.

    @classmethod
    def of(cls, sample: Sample, named: str | None, candidates: Sequence[str]) -> "Timeline | None":
        """By the date that the config names, or else by the only column that could date the cases."""
        dates = [named] if named else [name for name in candidates if _could_date_cases(sample, name)]
        if len(dates) != 1:
            return None
        days = days_of(sample, dates[0])
        middle = np.sort(days)[len(days) // 2]
        is_later = min(days >= middle, days > middle, key=lambda side: abs(side.mean() - 0.5))
        return cls(dates[0], is_later, len(candidates)) if abs(is_later.mean() - 0.5) <= 0.5 - _SMALLEST_HALF else None

    def stability_of(self, predictor: AnyEncoder, profile: Profile, sample: Sample) -> Stability:
        names, codes = predictor.banded(sample.column(predictor.name), profile.edges)
        counts = np.bincount(codes + len(names) * self.is_later, sample.mass, 2 * len(names)).reshape(2, -1)
        used = counts[:, counts.sum(axis=0) > 0] * sample.effective_share
        psi = float(psi_parts(used).sum())
        is_red = light(psi, Limits().psi, p_of_same_source(used), FALSE_ALARM_RATE / self.tests) == "red"
        return Stability(psi, is_red, is_red and ordered_gini(used[1], used.sum(axis=0)) >= _GINI_OF_A_CLOCK)


def _could_date_cases(sample: Sample, name: str) -> bool:
    column = sample.column(name)
    return column.dtype.kind == "M" and not column.hasnans and bool(np.ptp(days_of(sample, name)) <= _LONGEST_SPAN)
