"""Each predictor on its own: cases and events by band, weight of evidence and information value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reporting.assess.ranking import auc_of_counts
from reporting.core.names import MISSING
from reporting.encode.amounts import Amounts, capped
from reporting.encode.distribution import Distribution, round_near
from reporting.encode.encoder import Encoder, Stepped
from reporting.encode.values import NEW, Level, is_recorded
from reporting.load.sample import Sample

FEW_VALUES = 12  # Up to this many whole numbers may well be the codes of categories.


@dataclass(frozen=True, kw_only=True)
class Profile:
    predictor: str
    names: list[Level]
    edges: list[float]
    cases: np.ndarray
    events: np.ndarray
    mass: np.ndarray
    event_mass: np.ndarray
    # The rest describe a number.
    extents: Sequence[Sequence[float]] = ()  # The lowest, middle and highest value in each band.
    is_whole: bool = False
    lowest: float = 0
    landmarks: Sequence[tuple[float, float]] = ()  # Pairs of round values in the data, from the quartiles outwards.
    usual_range: tuple[float, float] = (0, 0)
    central_width: float = 0  # Of the middle nine tenths.
    few_values: Sequence[float] = ()  # All of them, where they are a few whole numbers.
    is_dates: bool = False

    @property
    def recorded(self) -> tuple[int, int, float]:
        """The cases that are neither blank nor a code: their number, their events and their event rate."""
        bands = np.array(list(map(is_recorded, self.names)))
        rate = self.event_mass[bands].sum() / self.mass[bands].sum()
        return round(self.cases[bands].sum()), round(self.events[bands].sum()), rate

    @property
    def blanks(self) -> int:
        return round(self.cases[self.names.index(MISSING)])

    @property
    def evidence(self) -> np.ndarray:
        """Weight of evidence: positive where the event is rarer than overall."""
        others, events = self._shares()
        return np.log(others / events)

    @property
    def information_value(self) -> float:
        others, events = self._shares()
        return float(((others - events) * self.evidence)[self.cases > 0].sum())

    @property
    def gini(self) -> float:
        return ordered_gini(self.event_mass, self.mass)

    def _shares(self) -> tuple[np.ndarray, np.ndarray]:
        # Half a case is added to both sides of a band that lacks one of them.
        half = 0.5 * ((self.events == 0) | (self.events == self.cases))
        others = self.mass - self.event_mass
        return (others + half) / others.sum(), (self.event_mass + half) / self.event_mass.sum()


def ordered_gini(event_mass: np.ndarray, mass: np.ndarray) -> float:
    """With the bands put in order of their event rates."""
    used = np.flatnonzero(mass > 0)
    order = used[np.argsort(event_mass[used] / mass[used])]
    events = event_mass[order]
    return 2 * auc_of_counts(events, mass[order] - events) - 1


def band_count(cases: int) -> int:
    """Ten bands, or fewer where ten would come close to showing single cases."""
    return min(max(cases // 20, 2), 10)


def profile_of(predictor: Encoder, sample: Sample) -> Profile:
    column = sample.column(predictor.name)
    edges: list[float] = []
    shape = {}
    if isinstance(predictor, Amounts):
        spread = Distribution.of(capped(predictor.amounts(column), predictor.cap), sample.frequencies)
        if not isinstance(predictor, Stepped):
            edges = spread.round_cuts(band_count(sample.case_count)).tolist()
        shape = _shape(spread, edges)
    names, codes = predictor.banded(column, edges)
    if isinstance(predictor, Stepped):
        # In development, the only levels that are not stored are those that joined the reference.
        codes[codes == names.index(NEW)] = names.index(predictor.stand_ins[0])
    wide = codes.astype(np.intp)

    def by_band(values: np.ndarray | None) -> np.ndarray:
        return np.bincount(wide, values, len(names)).astype(float)

    cases = by_band(sample.frequencies)
    events = by_band(sample.events)
    return Profile(
        predictor=predictor.name,
        names=names,
        edges=edges,
        cases=cases,
        events=events,
        mass=by_band(sample.mass) if sample.is_weighted else cases,
        event_mass=by_band(sample.event_mass) if sample.is_weighted else events,
        **shape,
    )


def _shape(spread: Distribution, edges: list[float]) -> dict[str, Any]:
    values = spread.values
    is_whole = not (values[:: len(values) // 500 + 1] % 1).any() and bool((np.floor(values) == values).all())
    low, high = spread.quantiles([0.005, 0.995]).tolist()
    usual = (low, high) if low < high else (float(values[0]), float(values[-1]))
    ends = spread.ends(FEW_VALUES).tolist()
    return {
        "extents": np.clip(spread.extents(edges), *usual).tolist(),
        "is_whole": is_whole,
        "lowest": float(values[0]),
        "landmarks": _landmarks(spread, is_whole),
        "usual_range": usual,
        "central_width": float(np.ptp(spread.quantiles([0.05, 0.95]))),
        "few_values": ends if is_whole and len(ends) <= FEW_VALUES else [],
        "is_dates": is_whole and all(map(_spells_a_date, ends)) and len({len(f"{end:.0f}") for end in ends}) == 1,
    }


def _spells_a_date(number: float) -> bool:
    """As 20240131 and 202401 do."""
    year_month, day = divmod(number, 100) if number > 1e7 else (number, 1)
    year, month = divmod(year_month, 100)
    return 1900 <= year < 2100 and 1 <= month <= 12 and 1 <= day <= 31


def _landmarks(spread: Distribution, is_whole: bool) -> list[tuple[float, float]]:
    def near(end: float, gap: float) -> float:
        value = round_near(round(end) if is_whole else end, gap)
        return value if spread.values[0] <= value <= spread.values[-1] else round_near(end, abs(end) * 0.1)

    ends = [spread.quantiles([tail, 1 - tail]).tolist() for tail in (0.25, 0.1, 0.01, 0)]
    pairs = [(near(low, high - low), near(high, high - low)) for low, high in ends]
    return [(low, high) for low, high in pairs if low < high]
