"""Each predictor on its own: cases and events by band, weight of evidence and information value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reporting.config.names import MISSING
from reporting.encode.distribution import Distribution, band_names, band_positions, round_near
from reporting.encode.predictors import Category, Encoder, capped
from reporting.load.sample import Sample

NEW = "(new)"


@dataclass(frozen=True, kw_only=True)
class Profile:
    predictor: str
    names: list[str]
    edges: list[float]
    cases: np.ndarray
    events: np.ndarray
    mass: np.ndarray
    event_mass: np.ndarray
    # The rest describe a number.
    extents: Sequence[Sequence[float]] = ()  # The lowest, middle and highest value in each band.
    is_whole: bool = False
    landmarks: Sequence[tuple[float, float]] = ()  # Pairs of round values in the data, from the quartiles outwards.
    usual_range: tuple[float, float] = (0, 0)
    placeholder: tuple[float, int] | None = None

    @property
    def recorded(self) -> dict[str, float]:
        """The cases that are not blank, taken together."""
        bands = np.array(self.names) != MISSING
        rate = self.event_mass[bands].sum() / self.mass[bands].sum()
        return {"rows": round(self.cases[bands].sum()), "events": round(self.events[bands].sum()), "event_rate": rate}

    @property
    def evidence(self) -> np.ndarray:
        """Weight of evidence: positive where the event is rarer than overall."""
        others, events = self._shares()
        return np.log(others / events)

    @property
    def information_value(self) -> float:
        others, events = self._shares()
        return float(((others - events) * self.evidence)[self.cases > 0].sum())

    def _shares(self) -> tuple[np.ndarray, np.ndarray]:
        # Half a case is added to both sides of a band that lacks one of them.
        half = 0.5 * ((self.events == 0) | (self.events == self.cases))
        others = self.mass - self.event_mass
        return (others + half) / others.sum(), (self.event_mass + half) / self.event_mass.sum()


def band_count(cases: int) -> int:
    """Ten bands, or fewer where ten would come close to showing single cases."""
    return min(max(cases // 20, 2), 10)


def banded(predictor: Encoder, edges: Sequence[float], column: pd.Series) -> tuple[list[str], np.ndarray]:
    """The bands' names and each row's band. Blanks and unseen levels always have bands of their own."""
    if isinstance(predictor, Category):
        names, positions = list(predictor.levels), predictor.positions(column)
    else:
        names, positions = band_names(edges), band_positions(column.to_numpy(float), edges)
    known = len(names)
    names += [name for name in (MISSING, NEW) if name not in names]
    return names, np.array([*range(known), names.index(NEW), names.index(MISSING)], dtype=np.int16).take(positions)


def profile_of(predictor: Encoder, sample: Sample) -> Profile:
    column, edges, shape = sample.column(predictor.name), [], {}
    if not isinstance(predictor, Category):
        spread = Distribution.of(capped(column.to_numpy(float), predictor.cap), sample.frequencies)
        edges = spread.round_cuts(band_count(sample.case_count)).tolist()
        shape = _shape(spread, edges)
    names, codes = banded(predictor, edges, column)
    wide = codes.astype(np.intp)

    def by_band(values: np.ndarray | None) -> np.ndarray:
        return np.bincount(wide, values, len(names)).astype(float)

    cases, events = by_band(sample.frequencies), by_band(sample.events)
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


def placeholder_in(spread: Distribution) -> tuple[float, int] | None:
    """A run of nines that several cases share, far beyond every other value, with the number of those cases."""
    values = spread.values
    for end in values[[-1, 0]].tolist():
        first, last = np.searchsorted(values, end), np.searchsorted(values, end, "right")
        rest = values[[0, first - 1]] if first else values[last:][[0, -1]] if last < len(values) else values
        cases = last - first if spread.counts is None else spread.counts[first:last].sum()
        if re.fullmatch(r"-?9{3,}\.0", repr(end)) and cases > 1 and np.abs(rest).max() * 5 < abs(end):
            return end, int(cases)
    return None


def _shape(spread: Distribution, edges: list[float]) -> dict[str, Any]:
    values = spread.values
    is_whole = not (values[:: len(values) // 500 + 1] % 1).any()
    low, high = spread.quantiles([0.005, 0.995]).tolist()
    usual = (low, high) if low < high else (float(values[0]), float(values[-1]))
    return {
        "extents": np.clip(spread.extents(edges), *usual).tolist(),
        "is_whole": is_whole,
        "landmarks": _landmarks(spread, is_whole),
        "usual_range": usual,
        "placeholder": placeholder_in(spread),
    }


def _landmarks(spread: Distribution, is_whole: bool) -> list[tuple[float, float]]:
    def near(end: float, gap: float) -> float:
        value = round_near(round(end) if is_whole else end, gap)
        return value if spread.values[0] <= value <= spread.values[-1] else round_near(end, abs(end) * 0.1)

    ends = [spread.quantiles([tail, 1 - tail]).tolist() for tail in (0.25, 0.1, 0.01, 0)]
    pairs = [(near(low, high - low), near(high, high - low)) for low, high in ends]
    return [(low, high) for low, high in pairs if low < high]
