"""What each cutoff would accept."""

from dataclasses import dataclass

import numpy as np

from reporting.assess.scores.money import Purse
from reporting.encode.distribution import band_positions, round_step
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.load.sample import Sample

_ABOUT_SO_MANY = 12
_SPANNED = (0.02, 0.9)  # Shares of the cases declined, between which cutoffs are listed.


@dataclass(frozen=True)
class Acceptance:
    points: float
    accepted: float  # A share of the cases.
    event_rate: float  # Among those accepted.
    events_declined: float  # A share of the events.
    amount: float | None  # Accepted.
    amount_in_events: float | None  # Of that, in cases that had the event.


def strategy_of(points: np.ndarray, sample: Sample, purse: Purse | None, chosen: float | None) -> list[Acceptance]:
    """At round numbers of points, and at the chosen cutoff, from the most lenient up."""
    low, high = np.quantile(
        points, _SPANNED, weights=sample.mass if sample.is_weighted else sample.frequencies, method="inverted_cdf"
    )
    step = round_step(2 * (high - low) / _ABOUT_SO_MANY or 1)
    usual = np.arange(np.floor(low / step), np.ceil(high / step) + 1) * step
    cutoffs = np.unique([*usual.round(9), *([] if chosen is None else [chosen])]).tolist()
    bands = band_positions(points, cutoffs).astype(np.intp)

    def accepted(values: np.ndarray) -> np.ndarray:
        return np.bincount(bands, values, len(cutoffs) + 1)[::-1].cumsum()[::-1][1:]

    mass = accepted(sample.mass)
    events = accepted(sample.event_mass)
    first = [cutoffs.index(chosen)] if chosen in cutoffs else []
    amounts = np.nan_to_num(purse.amounts(sample)) if purse and purse.repeats != "undated" else None
    is_counted = np.zeros(len(sample), dtype=bool)
    if purse:
        is_counted[purse.last_rows(sample, np.arange(len(sample)))] = True

    def money(weights: np.ndarray, counts: np.ndarray) -> list[float | None]:
        if amounts is None:
            return [None] * len(cutoffs)
        shown = _telling_no_case(accepted(counts * is_counted), first)
        totals = accepted(amounts * weights * is_counted)
        return [total if place in shown else None for place, total in enumerate(totals)]

    in_all = money(sample.mass, sample.cases)
    in_events = money(sample.event_mass, sample.events)
    total_events = sample.event_mass.sum()
    return [
        Acceptance(
            points=cutoff,
            accepted=mass[place] / sample.mass.sum(),
            event_rate=events[place] / mass[place] if mass[place] else np.nan,
            events_declined=max(1 - events[place] / total_events, 0) if total_events else np.nan,
            amount=in_all[place],
            amount_in_events=in_events[place],
        )
        for place, cutoff in enumerate(cutoffs)
        if cutoff == chosen or mass[place]
    ]


def _telling_no_case(counts: np.ndarray, first: list[int]) -> list[int]:
    """The places whose totals can be shown: none, and no difference between two, is the money of a few cases."""
    shown: list[int] = []
    for place in [*first, *reversed(range(len(counts)))]:
        gaps = np.abs(counts[place] - np.append(counts[shown], 0))
        if not ((gaps > 0) & (gaps < SMALLEST_LEVEL)).any():
            shown.append(place)
    return shown
