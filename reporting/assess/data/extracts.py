"""A few figures that describe an extract, and the differences between two that ordinary change does not explain."""

import hashlib
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from reporting.results.manifest import Extract

# A difference must be large, and also this many standard errors, since it is tested every night.
_BEYOND_CHANCE = 4
_FALL = 0.75
_RISE = 1.8
_ODDS_JUMP = 1.5
_MORE_BLANKS = 0.05
_MORE_REPEATS = 0.05
_DEVIATIONS_MOVED = 2
_FEWEST_DISTINCT_ROWS = 50


@dataclass(frozen=True)
class Outcomes:
    cases: int
    events: int


@dataclass(frozen=True)
class Shift:
    measure: Literal["rows_read", "rows_kept", "cases", "event_rate", "repeats", "blanks", "mean"]
    before: float
    after: float
    column: str = ""

    @property
    def is_count(self) -> bool:
        return self.measure in ("rows_read", "rows_kept", "cases")


def describe(frame: pd.DataFrame, watched: dict[str, str], rows_read: int, files: int) -> Extract:
    """`watched` gives the frame's name for each column whose blanks and average are to be kept."""
    hashes = pd.util.hash_pandas_object(frame, index=False).to_numpy()
    distinct, counts = np.unique(hashes, return_counts=True)
    moments = {name: found for name, column in watched.items() if (found := _moments(frame[column]))}
    return Extract(
        rows_read=rows_read,
        files=files,
        rows=len(frame),
        digest=hashlib.sha256(distinct.tobytes() + counts.tobytes()).hexdigest(),
        repeats=len(frame) - len(distinct),
        copies=_copies(counts),
        columns=list(frame.columns),
        blanks={name: int(frame[column].isna().sum()) for name, column in watched.items()},
        means={name: mean for name, (mean, _) in moments.items()},
        deviations={name: deviation for name, (_, deviation) in moments.items()},
    )


def count_shifts(
    measure: Literal["rows_read", "rows_kept", "cases"], before: int, after: int, room_to_grow: float
) -> Iterator[Shift]:
    """`room_to_grow` is the factor that is accounted for, as by more files."""
    is_large = after < _FALL * before or after > _RISE * room_to_grow * before
    if before and is_large and abs(after - before) > _BEYOND_CHANCE * math.sqrt(min(before, after)):
        yield Shift(measure, before, after)


def event_rate_shifts(before: Outcomes, after: Outcomes) -> Iterator[Shift]:
    odds = [(one.events + 0.5) / (one.cases - one.events + 0.5) for one in (before, after)]
    if max(odds) > _ODDS_JUMP * min(odds) and _shares_differ(before.events, before.cases, after.events, after.cases):
        yield Shift("event_rate", before.events / before.cases, after.events / after.cases)


def repeat_shifts(before: Extract, after: Extract) -> Iterator[Shift]:
    """Rows that are alike by chance grow more common as an extract grows, at most in proportion to it."""
    if before.rows and after.rows and before.columns == after.columns:
        old_share = before.repeats / before.rows
        new_share = after.repeats / after.rows
        by_chance = old_share * max(after.rows / before.rows, 1)
        is_large = new_share > 2 * by_chance + _MORE_REPEATS
        if is_large and _shares_differ(before.repeats, before.rows, after.repeats, after.rows):
            yield Shift("repeats", old_share, new_share)


def blank_shifts(before: Extract, after: Extract) -> Iterator[Shift]:
    for name in _shared(after.blanks, before.blanks) if before.rows and after.rows else ():
        old_share = before.blanks[name] / before.rows
        new_share = after.blanks[name] / after.rows
        is_large = new_share > old_share + max(_MORE_BLANKS, min(old_share, 1 - old_share) / 2)
        if is_large and _shares_differ(before.blanks[name], before.rows, after.blanks[name], after.rows):
            yield Shift("blanks", old_share, new_share, name)


def mean_shifts(before: Extract, after: Extract) -> Iterator[Shift]:
    """Far more than drift: what a change of unit does, or a column filled with zeros."""
    for name in _shared(after.means, before.means):
        gap = abs(after.means[name] - before.means[name])
        error = math.hypot(*(one.deviations[name] / math.sqrt(one.rows - one.blanks[name]) for one in (before, after)))
        is_large = gap > _DEVIATIONS_MOVED * min(before.deviations[name], after.deviations[name])
        if before.deviations[name] and is_large and gap > _BEYOND_CHANCE * error:
            yield Shift("mean", before.means[name], after.means[name], name)


def _copies(counts: np.ndarray) -> int:
    """Among few distinct rows, or in a table of round counts spelled out, a common factor proves nothing."""
    factor = int(np.gcd.reduce(counts))
    once_in_each_copy = np.count_nonzero(counts == factor)
    return factor if once_in_each_copy >= max(_FEWEST_DISTINCT_ROWS, len(counts) / 3) else 1


def _moments(column: pd.Series) -> tuple[float, float] | None:
    if column.dtype.kind != "f":
        return None
    values = column.to_numpy()
    known = values[~np.isnan(values)] if column.hasnans else values
    with np.errstate(over="ignore", invalid="ignore"):
        deviation = float(known.std()) if len(known) > 1 else math.nan
    if not math.isfinite(deviation):
        return None
    return float(known.mean()), deviation if known.min() < known.max() else 0.0


def _shared(names: Collection[str], others: Collection[str]) -> list[str]:
    return [name for name in names if name in others]


def _shares_differ(old_count: int, old_total: int, new_count: int, new_total: int) -> bool:
    pooled = (old_count + new_count) / (old_total + new_total)
    error = math.sqrt(pooled * (1 - pooled) * (1 / old_total + 1 / new_total))
    return abs(new_count / new_total - old_count / old_total) > _BEYOND_CHANCE * error
