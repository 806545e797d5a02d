"""Each predictor on its own: cases and events by band, weight of evidence and information value."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporting.config.names import MISSING
from reporting.encode.distribution import Distribution, band_names, band_positions, round_near
from reporting.encode.predictors import Category, Encoder, capped
from reporting.load.sample import Sample

NEW = "(new)"


@dataclass(frozen=True)
class Profile:
    predictor: str
    names: list[str]
    edges: list[float]
    codes: np.ndarray  # Each row's band.
    cases: np.ndarray
    events: np.ndarray
    mass: np.ndarray
    event_mass: np.ndarray
    extents: np.ndarray  # A number's lowest, middle and highest value in each band.
    is_whole: bool
    landmarks: list[tuple[float, float]]  # Pairs of round values inside the data, from the quartiles outwards.
    usual_range: tuple[float, float]

    @property
    def recorded_event_rate(self) -> float:
        recorded = np.array(self.names) != MISSING
        return float(self.event_mass[recorded].sum() / self.mass[recorded].sum())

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
    column, edges, landmarks, usual = sample.column(predictor.name), [], [], (0.0, 0.0)
    extents, is_whole = np.empty((0, 3)), False
    if not isinstance(predictor, Category):
        spread = Distribution.of(capped(column.to_numpy(float), predictor.cap), sample.frequencies)
        edges = spread.round_cuts(band_count(sample.case_count)).tolist()
        is_whole = not (spread.values[:: len(spread.values) // 500 + 1] % 1).any()
        landmarks = _landmarks(spread, is_whole)
        low, high = spread.quantiles([0.005, 0.995]).tolist()
        usual = (low, high) if low < high else predictor.span
        bounds = np.concatenate([[0], np.searchsorted(spread.values, edges), [len(spread.values)]])
        firsts, lasts = bounds[:-1], bounds[1:] - 1
        extents = np.clip(spread.values[np.column_stack([firsts, (firsts + lasts) // 2, lasts])], *usual)
    names, codes = banded(predictor, edges, column)
    wide = codes.astype(np.intp)
    cases, events = (np.bincount(wide, x, len(names)).astype(float) for x in (sample.frequencies, sample.events))
    masses = (
        [np.bincount(wide, x, len(names)) for x in (sample.mass, sample.event_mass)]
        if sample.is_weighted
        else [cases, events]
    )
    return Profile(
        predictor.name, names, edges, codes, cases, events, masses[0], masses[1], extents, is_whole, landmarks, usual
    )


def _landmarks(spread: Distribution, whole: bool) -> list[tuple[float, float]]:
    smallest, largest = spread.values[[0, -1]].tolist()
    pairs = []
    for tail in (0.25, 0.1, 0.01, 0):
        ends = spread.quantiles([tail, 1 - tail]).tolist()
        near = [round_near(round(end) if whole else end, ends[1] - ends[0]) for end in ends]
        low, high = (
            value if smallest <= value <= largest else round_near(end, abs(end) * 0.1)
            for value, end in zip(near, ends, strict=True)
        )
        pairs += [(low, high)] * (low < high)
    return pairs
