"""The money at stake, in all and by period."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from reporting.core.errors import InputError
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.load.sample import Sample


@dataclass(frozen=True)
class Ledger:
    """None stands for a sum that would show the money of a few cases, by itself or by subtraction."""

    column: str
    total: float | None
    in_events: float | None
    blank_shares: tuple[float, float]  # Of the cases with the event, and of the rest.
    is_weighted: bool  # Then only shares mean anything.
    by_period: dict[str, tuple[float | None, float | None]]


def amounts_of(name: str, sample: Sample) -> np.ndarray:
    """A predictor's own type holds, so the column may have been read as levels."""
    if sample.column(name).dtype.kind != "f":
        raise InputError(f"`amount` should hold numbers, but '{name}' is used as a category.", ("amount",))
    return sample.column(name).to_numpy()


def ledger_of(name: str, sample: Sample, periods: Mapping[str, np.ndarray]) -> Ledger:
    """`periods` gives each one's rows. Every row must have an outcome."""
    recorded = amounts_of(name, sample)
    is_blank = np.isnan(recorded)
    amounts = np.nan_to_num(recorded)

    def sums(mass: np.ndarray, counts: np.ndarray) -> tuple[float | None, list[float | None]]:
        sizes = np.array([counts[rows].sum() for rows in periods.values()])
        is_hidden = (sizes > 0) & (sizes < SMALLEST_LEVEL) | sample.is_weighted
        for place in np.argsort(sizes):
            if 0 < counts.sum() - sizes[~is_hidden].sum() < SMALLEST_LEVEL:
                is_hidden[place] = True
        shown = [
            None if hidden else float(mass[rows] @ amounts[rows])
            for rows, hidden in zip(periods.values(), is_hidden, strict=True)
        ]
        return None if 0 < counts.sum() < SMALLEST_LEVEL else float(mass @ amounts), shown

    total, totals = sums(sample.mass, sample.cases)
    in_events, each_in_events = sums(sample.event_mass, sample.events)
    other_mass = sample.mass - sample.event_mass
    in_others, each_in_others = sums(other_mass, sample.cases - sample.events)
    by_period = {
        period: (own, None if others is None else events)
        for period, own, events, others in zip(periods, totals, each_in_events, each_in_others, strict=True)
    }
    blank_events, blank_others = (
        float(mass @ is_blank / (mass.sum() or 1)) for mass in (sample.event_mass, other_mass)
    )
    in_events = None if in_others is None else in_events
    return Ledger(name, total, in_events, (blank_events, blank_others), sample.is_weighted, by_period)
