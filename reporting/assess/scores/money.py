"""The money at stake, in all and by period. Codes are no money, and an account's balance counts once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from reporting.assess.small_cells import hidden_cells
from reporting.config.schema import Amount
from reporting.core.errors import InputError
from reporting.core.names import fold
from reporting.encode.amounts import without_codes
from reporting.encode.codes import codes_among_money
from reporting.encode.distribution import Distribution
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.load.dating import days_of
from reporting.load.identifiers import case_numbers
from reporting.load.sample import Sample

_MOST_DOUBLED = 0.05  # Of accounts' months, those with a second row.
_CARRIED_OVER = 0.6  # Of one month's accounts, those that are in the next too.
_SAME_MONEY = 0.8  # Of the spread in amounts, the part that lies between accounts.
# The same accounts may stand in each month. With no dates, none of an account's rows is known to be its last.
Repeats = Literal["none", "snapshots", "undated"]


class Purse(NamedTuple):
    """How a book's column of money is to be read."""

    column: str
    codes: tuple[float, ...]
    are_codes_listed: bool
    repeats: Repeats
    date: str | None
    account: str | None  # The column that repeats.
    accounts: int

    @classmethod
    def of(
        cls,
        amount: Amount,
        book: Sample,
        date: str | None,
        identifiers: Sequence[str],
        files: np.ndarray | None = None,
        key: str | None = None,
    ) -> "Purse":
        """An identifier may name an account, and a `key` does. With no date, `files` may place rows in time."""
        # A predictor's own type holds, so the column may have been read as levels.
        if book.column(amount.column).dtype.kind != "f":
            raise InputError(f"`amount` should hold numbers, but '{amount.column}' is used as a category.", ("amount",))
        values = book.column(amount.column).to_numpy()
        codes = (
            codes_among_money(Distribution.of(values, book.frequencies)) if amount.special is None else amount.special
        )
        times = [] if files is None else [files]
        if date:
            times = [days_of(book, date).astype(unit) for unit in ("datetime64[M]", "datetime64[D]")]
        is_listed = amount.special is not None
        for name in filter(None, [key, *identifiers]):
            accounts = case_numbers(book.column(name))
            count = len(np.unique(accounts))
            if count < len(book) and any(name == key or _are_snapshots(accounts, moments) for moments in times):
                return cls(amount.column, codes, is_listed, "snapshots", date, name, count)
            if not times and _is_same_money(accounts, count, without_codes(values, codes)):
                return cls(amount.column, codes, is_listed, "undated", date, name, count)
        return cls(amount.column, codes, is_listed, "none", date, None, len(book))

    def amounts(self, sample: Sample) -> np.ndarray:
        """NaN for a blank or a code."""
        return without_codes(sample.column(self.column).to_numpy(), self.codes)

    def last_rows(self, sample: Sample, rows: np.ndarray) -> np.ndarray:
        """Of snapshots, each account's last among those rows. Otherwise all of them."""
        if self.repeats != "snapshots" or not self.account or fold(self.account) not in sample.frame:
            return rows
        if self.date and fold(self.date) in sample.frame:
            rows = rows[np.argsort(sample.column(self.date).to_numpy()[rows], kind="stable")]
        return rows[~pd.Index(case_numbers(sample.column(self.account).iloc[rows])).duplicated(keep="last")]


@dataclass(frozen=True)
class Ledger:
    """None stands for a sum that would show the money of a few cases, by itself or by subtraction."""

    purse: Purse
    cases: int  # Those that the total is of.
    total: float | None
    in_events: float | None
    blank_shares: tuple[float, float]  # Of the cases with the event, and of the rest.
    coded: int  # Cases whose amount is a code.
    has_sums: bool  # With weights, or repeats that have no dates, only shares mean anything.
    by_period: dict[str, tuple[float | None, float | None]]


def ledger_of(purse: Purse, sample: Sample, periods: Mapping[str, np.ndarray]) -> Ledger:
    """`periods` gives each one's rows. Every row must have an outcome."""
    recorded = purse.amounts(sample)
    amounts = np.nan_to_num(recorded)
    periods = {name: purse.last_rows(sample, rows) for name, rows in periods.items()}
    counted = purse.last_rows(sample, np.arange(len(sample)))
    has_sums = not sample.is_weighted and purse.repeats != "undated"

    def sums(mass: np.ndarray, counts: np.ndarray) -> tuple[float | None, list[float | None]]:
        sizes = np.array([counts[rows].sum() for rows in periods.values()])
        is_hidden = hidden_cells(sizes, counts.sum(), SMALLEST_LEVEL) | (not has_sums)
        shown = [
            None if hidden else float(mass[rows] @ amounts[rows])
            for rows, hidden in zip(periods.values(), is_hidden, strict=True)
        ]
        return None if 0 < counts[counted].sum() < SMALLEST_LEVEL else float(mass[counted] @ amounts[counted]), shown

    total, totals = sums(sample.mass, sample.cases)
    in_events, each_in_events = sums(sample.event_mass, sample.events)
    other_mass = sample.mass - sample.event_mass
    in_others, each_in_others = sums(other_mass, sample.cases - sample.events)
    blank_events, blank_others = (
        float(mass @ np.isnan(recorded) / (mass.sum() or 1)) for mass in (sample.event_mass, other_mass)
    )
    return Ledger(
        purse=purse,
        cases=round(sample.cases[counted].sum()),
        total=total,
        in_events=None if in_others is None else in_events,
        blank_shares=(blank_events, blank_others),
        coded=round(sample.cases @ np.isin(sample.column(purse.column).to_numpy(), purse.codes)),
        has_sums=has_sums,
        by_period={
            period: (own, None if others is None else events)
            for period, own, events, others in zip(periods, totals, each_in_events, each_in_others, strict=True)
        },
    )


def _are_snapshots(clusters: np.ndarray, moments: np.ndarray) -> bool:
    """A cluster may instead be a customer with several loans or payments, each of which is money of its own."""
    places = pd.factorize(moments, sort=True, use_na_sentinel=False)[0]
    count = int(places.max()) + 1
    visits = np.unique(clusters.astype(np.int64) * (count + 1) + places, return_counts=True)[0]
    could_return = np.count_nonzero(visits % (count + 1) < count - 1)
    returns = np.count_nonzero(np.diff(visits) == 1)
    return bool(len(visits) >= (1 - _MOST_DOUBLED) * len(clusters) and returns > _CARRIED_OVER * could_return)


def _is_same_money(accounts: np.ndarray, count: int, amounts: np.ndarray) -> bool:
    """Whether accounts have several rows as a rule, with much the same amount in each."""
    if count > len(accounts) / 2:
        return False
    ranks = pd.Series(amounts).rank()
    within = ranks - ranks.groupby(accounts).transform("mean")
    return bool((within**2).sum() / (len(accounts) - count) <= (1 - _SAME_MONEY) * ranks.var())
