"""Finds a chosen predictor, or a pair, that is too good to be likely. It may be recorded after the outcome."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from reporting.assess.ranking import Ranking
from reporting.core.notice import Notice
from reporting.load.sample import Sample
from reporting.select.numbers import NumberPieces
from reporting.select.pieces import Pieces, Shape
from reporting.select.trial import Pair, Rows, Trial

# An information value, which unlike an AUC sees a column that dooms only half the events. A bell-shaped score has it
# at an AUC of 0.87, where the best bureau scores reach about 0.8.
_TOO_MUCH_INFORMATION = 2.5
_TOO_GOOD_IN_A_PAIR = 0.95  # In AUC.
_FEWEST_EVENTS = 20
_FIRST_CHOSEN = 4  # Whatever decides the outcome is among these.
_ROWS_FOR_A_RATIO = 4000


def too_good(
    shapes: Mapping[Pieces, Shape], pairs: Sequence[Pair], candidates: Sequence[Pieces], rows: Rows, sample: Sample
) -> list[Notice]:
    seen = sample.with_columns(()).rows(rows.positions)
    if seen.rarer_count < _FEWEST_EVENTS:
        return []

    def log_odds_of(*together: Pieces) -> np.ndarray:
        own_pairs = [pair for pair in pairs if set(pair) <= set(together)]
        return Trial(rows, {one: shapes[one] for one in together}, own_pairs).log_odds

    first_chosen = list(shapes)[:_FIRST_CHOSEN]
    alone = {one.name: log_odds_of(one) for one in first_chosen}
    notices = [
        Notice("too_good", name, stand_in=f"{Ranking(log_odds, seen).auc:.2f}")
        for name, log_odds in alone.items()
        if _information(log_odds, rows) >= _TOO_MUCH_INFORMATION
    ]
    if notices:
        return notices
    aucs = {pair: Ranking(log_odds_of(*pair), seen).auc for pair in combinations(first_chosen, 2)}
    aucs |= _ratios(first_chosen, candidates, sample, rows.positions[:: len(seen) // _ROWS_FOR_A_RATIO + 1])
    best = max(aucs, key=aucs.__getitem__, default=None)
    if best is None or aucs[best] < _TOO_GOOD_IN_A_PAIR:
        return []
    return [Notice("too_good_pair", best[0].name, values=(best[1].name,), stand_in=f"{aucs[best]:.2f}")]


def _information(log_odds: np.ndarray, rows: Rows) -> float:
    return float(np.average(log_odds, weights=rows.events) - np.average(log_odds, weights=rows.mass - rows.events))


def _ratios(
    chosen: Sequence[Pieces], candidates: Sequence[Pieces], sample: Sample, positions: np.ndarray
) -> Iterator[tuple[Pair, float]]:
    """The amount repaid says little alone, and everything as a share of the amount lent, chosen or not."""
    seen = sample.with_columns(()).rows(positions)
    numbers = [one for one in candidates if isinstance(one, NumberPieces)]
    amounts = {one: one.number.amounts(sample.column(one.name).iloc[positions]) for one in numbers}
    for first in (one for one in numbers if one in chosen and seen.rarer_count >= _FEWEST_EVENTS):
        for second in (one for one in numbers if one is not first):
            angle = np.nan_to_num(np.arctan2(amounts[first], amounts[second]))  # Their ratio, and finite at 0.
            auc = Ranking(angle, seen).auc
            if max(auc, 1 - auc) >= _TOO_GOOD_IN_A_PAIR:
                yield (first, second), max(auc, 1 - auc)
