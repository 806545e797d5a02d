"""Rows with their outcomes, as the later stages see them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from reporting.core.names import fold


@dataclass(frozen=True)
class Sample:
    """Each row holds `cases` cases, of which `events` had the event, so counts and weights need no other path."""

    frame: pd.DataFrame
    events: np.ndarray
    cases: np.ndarray
    weights: np.ndarray | None = None  # Sampling weights.
    clusters: np.ndarray | None = None
    event_tilt: float = 1.0  # How much more an event weighs than a non-event, to stand for the population.

    def __len__(self) -> int:
        return len(self.events)

    def column(self, name: str) -> pd.Series:
        return self.frame[fold(name)]

    @cached_property
    def case_count(self) -> int:
        return round(float(self.cases.sum()))

    @cached_property
    def event_count(self) -> int:
        return round(float(self.events.sum()))

    @property
    def rarer_count(self) -> int:
        """The cases of the rarer outcome, which are what limits a model."""
        return min(self.event_count, self.case_count - self.event_count)

    @cached_property
    def cluster_count(self) -> int:
        return 0 if self.clusters is None else int(np.count_nonzero(np.bincount(self.clusters)))

    @cached_property
    def cluster_places(self) -> np.ndarray:
        """Each row's cluster, numbered without gaps: a month's rows have few of the whole book's clusters."""
        assert self.clusters is not None
        return pd.factorize(self.clusters)[0]

    @property
    def is_weighted(self) -> bool:
        return self.weights is not None or self.event_tilt != 1

    @cached_property
    def frequencies(self) -> np.ndarray | None:
        """None where each row is one case, which allows quicker counting."""
        return None if self.case_count == len(self) and self.cases.max(initial=1) == 1 else self.cases

    @cached_property
    def unit_weights(self) -> tuple[np.ndarray | float, np.ndarray | float]:
        """The weight of one event and of one non-event in each row. All the cases together weigh their number."""
        if not self.is_weighted:
            return 1.0, 1.0
        weights = 1.0 if self.weights is None else self.weights
        scale = self.case_count / np.sum(weights * (self.cases + (self.event_tilt - 1) * self.events))
        return weights * scale * self.event_tilt, weights * scale

    @cached_property
    def squared_mass(self) -> np.ndarray:
        """Mass over this is the share of its size that a weighted sample is worth (Kish's effective size)."""
        return self.cases if self.weights is None else self.cases * np.square(self.unit_weights[1])

    @cached_property
    def effective_share(self) -> float:
        return self.case_count / float(self.squared_mass.sum())

    @cached_property
    def event_mass(self) -> np.ndarray:
        return self.events * self.unit_weights[0] if self.is_weighted else self.events

    @cached_property
    def mass(self) -> np.ndarray:
        """What each row weighs in a likelihood or an average: its cases, times any weight.

        `cases` and `events` count what was seen, for sample sizes and tables. `mass` and `event_mass` say what it
        stands for, for rates and fits. Without weights or a population rate they are the same.
        """
        return self.event_mass + (self.cases - self.events) * self.unit_weights[1] if self.is_weighted else self.cases

    @cached_property
    def event_rate(self) -> float:
        return float(self.event_mass.sum() / self.case_count)

    def rows(self, chosen: np.ndarray) -> "Sample":
        """The rows picked by a mask or by positions."""
        positions = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return Sample(
            self.frame.take(positions).reset_index(drop=True),
            self.events[positions],
            self.cases[positions],
            None if self.weights is None else self.weights[positions],
            None if self.clusters is None else self.clusters[positions],
            self.event_tilt,
        )

    @classmethod
    def joined(cls, parts: Sequence["Sample"]) -> "Sample":
        """Of parts that were cut from one sample."""

        def together(arrays: list[np.ndarray | None]) -> np.ndarray | None:
            return None if arrays[0] is None else np.concatenate([one for one in arrays if one is not None])

        if len(parts) == 1:
            return parts[0]
        return cls(
            pd.concat([part.frame for part in parts], ignore_index=True),
            np.concatenate([part.events for part in parts]),
            np.concatenate([part.cases for part in parts]),
            together([part.weights for part in parts]),
            together([part.clusters for part in parts]),
        )

    def without(self, rows: np.ndarray) -> "Sample":
        return self.rows(~rows) if rows.any() else self

    def with_columns(self, names: Iterable[str]) -> "Sample":
        """Only those, so that taking rows copies no more than it must."""
        return replace(self, frame=self.frame[list(dict.fromkeys(map(fold, names)))])

    def with_counts(self, events: np.ndarray, cases: np.ndarray) -> "Sample":
        return replace(self, events=events, cases=cases).rows(cases > 0)

    def clustered_by_row(self) -> "Sample":
        return replace(self, clusters=np.arange(len(self)))

    def without_outcomes(self) -> "Sample":
        return replace(self, events=np.zeros(len(self)))

    def at_rate(self, rate: float) -> "Sample":
        """Reweighted so that events make up this share."""
        if not 0 < self.event_rate < 1:
            return self
        return replace(self, event_tilt=self.event_tilt * rate / (1 - rate) * (1 - self.event_rate) / self.event_rate)
