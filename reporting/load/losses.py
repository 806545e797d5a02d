"""Rows lost to blanks, and whether losing them distorts what is left."""

from dataclasses import dataclass, replace

import numpy as np

from reporting.config.schema import Weights
from reporting.core.errors import InputError
from reporting.core.names import fold, quoted
from reporting.load.dataset import Dataset
from reporting.load.outcome import EventRule, outcome_counts
from reporting.load.sample import Sample
from reporting.load.syntax import is_one_comparison, minds_blanks

_TELLING_SHIFT = 0.1  # In the event rate, as a share of the rarer outcome's rate.
_BEYOND_CHANCE = 3  # Standard errors.


@dataclass(frozen=True, kw_only=True)
class Loss:
    cases: int
    events: int
    cases_kept: int
    events_kept: int
    columns: tuple[str, ...]  # Those with the blanks, the worst first.

    @property
    def share(self) -> float:
        return self.cases / (self.cases + self.cases_kept)

    @property
    def rate_before(self) -> float:
        return (self.events + self.events_kept) / (self.cases + self.cases_kept)

    @property
    def rate_after(self) -> float:
        return self.events_kept / self.cases_kept

    @property
    def shift(self) -> float:
        rarer = min(self.rate_before, 1 - self.rate_before)
        return abs(self.rate_after - self.rate_before) / rarer if rarer else 0.0

    @property
    def is_biased(self) -> bool:
        error = np.sqrt(self.rate_before * (1 - self.rate_before) * (1 / self.cases + 1 / self.cases_kept))
        return self.shift > _TELLING_SHIFT and abs(self.events / self.cases - self.rate_after) > _BEYOND_CHANCE * error


def has_blank(sample: Sample, names: list[str]) -> np.ndarray:
    blanks = [sample.column(name).isna().to_numpy() for name in names]
    return np.logical_or.reduce([np.zeros(len(sample), dtype=bool), *blanks])


def loss_to_blanks(sample: Sample, names: list[str]) -> Loss | None:
    """What `missing: drop` costs, among rows that have an outcome."""
    rows = has_blank(sample, names)
    if not rows.any():
        return None
    counts = {name: sample.cases[has_blank(sample, [name])].sum() for name in names}
    return Loss(
        cases=round(sample.cases[rows].sum()),
        events=round(sample.events[rows].sum()),
        cases_kept=round(sample.cases[~rows].sum()),
        events_kept=round(sample.events[~rows].sum()),
        columns=tuple(sorted(filter(counts.__getitem__, names), key=lambda name: -counts[name])),
    )


def loss_to_filter(dataset: Dataset, rule: EventRule, weights: Weights | None, kept: Sample) -> Loss | None:
    """What a `where` that is blank for some rows costs. Refuses one that distorts the sample without saying so."""
    undecided = dataset.undecided
    if undecided is None:
        return None
    lenient = rule.model_copy(update={"rest_are_others": True})
    events, cases = outcome_counts(replace(dataset, frame=undecided.frame), lenient)
    if weights and weights.kind == "frequency" and fold(weights.column) not in dataset.absent:
        repeats = np.nan_to_num(undecided.frame[fold(weights.column)].to_numpy(float))
        events = events * repeats
        cases = cases * repeats
    loss = Loss(
        cases=round(cases[~np.isnan(events)].sum()),
        events=round(np.nansum(events)),
        cases_kept=round(kept.cases[~np.isnan(kept.events)].sum()),
        events_kept=round(np.nansum(kept.events)),
        columns=undecided.columns,
    )
    if not loss.cases or not loss.cases_kept:
        return None
    if loss.is_biased and not minds_blanks(undecided.condition):
        raise InputError(_refusal(loss, len(undecided.frame), undecided.condition), ("where",))
    return loss


def _refusal(loss: Loss, rows: int, condition: str) -> str:
    is_simple = is_one_comparison(condition)
    condition = " ".join(condition.split())
    keeping = f"ifnull({condition}, true)"
    dropping = f"ifnull({condition}, false)"
    if is_simple and loss.columns:
        name = loss.columns[0] if loss.columns[0].isidentifier() else f'"{loss.columns[0]}"'
        keeping = f"{condition} or {name} is null"
        dropping = f"{condition} and {name} is not null"
    cause = f", where {quoted(loss.columns)} is blank" if loss.columns else ""
    return (
        f"`where` is neither true nor false in {rows:,} rows{cause}. They hold {loss.events:,} of the "
        f"{loss.events + loss.events_kept:,} events, and losing them would move the event rate from "
        f"{loss.rate_before:.1%} to {loss.rate_after:.1%}. To keep them, write `{keeping}`. "
        f"To leave them out, write `{dropping}`."
    )
