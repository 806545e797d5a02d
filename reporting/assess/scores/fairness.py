"""How the groups of a protected attribute fare under a score."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import expit, ndtri

from reporting.assess.data.profiles import FEW_VALUES
from reporting.assess.interval import Interval
from reporting.assess.ranking import Ranking
from reporting.assess.scores.calibration import POOR_GAP
from reporting.assess.scores.dependence import overall_rate_effect
from reporting.assess.scores.drift import FALSE_ALARM_RATE
from reporting.config.schema import Attribute
from reporting.core import limits
from reporting.core.errors import InputError
from reporting.core.names import MISSING, OTHER, fold, natural_order, suggestion
from reporting.encode.distribution import band_positions
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.encode.values import bands_between, key_of
from reporting.load.levels import as_levels, level_counts
from reporting.load.sample import Sample
from reporting.results.decisions import FOUR_FIFTHS

FEWEST_TO_TELL = 30  # Cases in a group.
_SHARE_OF_A_REFERENCE = 0.02
_AMPLE_FOR_A_REFERENCE = 100  # Cases, however large the book.
_EVENTS_FOR_AN_AUC = 10
_UNKNOWN = Interval(np.nan, np.nan, np.nan)
Standing = Literal["reference", "cannot_tell", "adverse", "lower", "similar", "higher"]


@dataclass(frozen=True)
class Grouping:
    attribute: str
    names: list[str]
    codes: np.ndarray  # Each row's place among the names.
    reference: int
    is_named: bool  # Otherwise the reference was picked for being accepted most, which flatters it.

    @classmethod
    def of(cls, name: str, options: Attribute, sample: Sample, accepted: np.ndarray, *, is_strict: bool) -> "Grouping":
        """Unless strict, a reference that is absent gives way to the default."""
        names, codes = _bands(name, options, sample) if options.bins else _levels(name, sample)
        sizes = np.bincount(codes, sample.cases, len(names))
        present = [names[place] for place in np.flatnonzero(sizes)]
        asked = [one for one in present if fold(one) == fold(options.reference or "")]
        if options.reference and not asked and is_strict:
            advice = suggestion(options.reference, present, listed=True)
            raise InputError(
                f"'{name}' has no group '{options.reference}' of {SMALLEST_LEVEL} cases or more to be the reference."
                f" {advice}",
                ("fairness", name, "reference"),
            )
        if asked:
            return cls(name, names, codes, names.index(asked[0]), is_named=True)
        return cls(name, names, codes, _most_accepted(names, codes, sample, accepted), is_named=False)

    def unless_harmed(self, sample: Sample, accepted: np.ndarray) -> "Grouping":
        """With the default reference, if its own is under four fifths of that. Harm to a reference would not show."""
        shares = _accepted_shares(self.codes, len(self.names), sample, accepted)
        most = _most_accepted(self.names, self.codes, sample, accepted)
        return (
            replace(self, reference=most, is_named=False)
            if shares[self.reference] < FOUR_FIFTHS * shares[most]
            else self
        )

    def rows(self, chosen: np.ndarray) -> "Grouping":
        return replace(self, codes=self.codes[chosen])


@dataclass(frozen=True)
class Impact:
    attribute: str
    group: str
    reference: str
    rows: int
    accepted: float
    ratio: Interval  # Its accepted share over the reference group's.
    standing: Standing


@dataclass(frozen=True)
class Accuracy:
    predicted: float
    observed: Interval
    auc: Interval
    good_declined: float  # A share of the cases without the event.
    bad_accepted: float  # A share of those with it.
    is_miscalibrated: bool


def impacts_of(grouping: Grouping, sample: Sample, accepted: np.ndarray, z: float, chance: float) -> list[Impact]:
    """One for each group that has cases. A group of very few shows no figures, as those would be single cases'.

    `chance` is how often any group may be called adverse where all are treated alike.
    """
    codes = grouping.codes
    reference = grouping.reference
    count = len(grouping.names)
    cases = np.bincount(codes, sample.cases, count)
    mass = np.maximum(np.bincount(codes, sample.mass, count), 1e-300)
    shares = _accepted_shares(codes, count, sample, accepted)
    size = mass**2 / np.maximum(np.bincount(codes, sample.squared_mass, count), 1e-300)
    # Half a case keeps the logarithm and its variance finite where a group is all accepted or all declined.
    half = 0.5 / np.maximum(size, 1)
    bounded = np.clip(shares, half, 1 - half)
    variances = (1 - bounded) / bounded / np.maximum(size, 1)
    influence = (
        sample.mass * (accepted - shares[codes]) / (mass * bounded)[codes] if sample.clusters is not None else None
    )
    # Whether any group is treated worse is tested as one question.
    groups = max(int(np.count_nonzero(cases >= FEWEST_TO_TELL)), 2)
    comparisons = groups - 1 if grouping.is_named else groups * (groups - 1) / 2
    z_for_all = -ndtri(chance / 2 / comparisons)

    def impact(place: int) -> tuple[Interval, Standing]:
        if place == reference:
            return Interval(1, 1, 1), "reference"
        if min(cases[place], cases[reference]) < FEWEST_TO_TELL or not shares[reference]:
            return _UNKNOWN, "cannot_tell"
        variance = variances[place] + variances[reference]
        if influence is not None and sample.clusters is not None:
            by_cluster = np.bincount(sample.clusters, influence * ((codes == place) * 1 - (codes == reference)))
            variance = max(variance, by_cluster @ by_cluster)
        estimate = shares[place] / shares[reference]
        centre = np.log(estimate or bounded[place] / shares[reference])
        around = Interval.around(centre, z * np.sqrt(variance)).ratio()
        ratio = Interval(estimate, min(around.low, estimate), around.high)
        is_clear_among_all = abs(centre) > z_for_all * np.sqrt(variance)
        if estimate < FOUR_FIFTHS and is_clear_among_all:
            return ratio, "adverse"
        if (ratio.high < 1 or ratio.low > 1) and (grouping.is_named or is_clear_among_all):
            return ratio, "lower" if estimate < 1 else "higher"
        return ratio, "similar" if ratio.low >= FOUR_FIFTHS else "cannot_tell"

    return [
        Impact(
            grouping.attribute,
            grouping.names[place],
            grouping.names[reference],
            round(cases[place]),
            shares[place] if cases[place] >= SMALLEST_LEVEL else np.nan,
            *impact(place),
        )
        for place in np.flatnonzero(cases).tolist()
    ]


def accuracy_in(sample: Sample, log_odds: np.ndarray, accepted: np.ndarray, z: float, groups: int) -> Accuracy:
    """For the rows of one of so many groups."""
    if sample.case_count < FEWEST_TO_TELL:
        return Accuracy(np.nan, _UNKNOWN, _UNKNOWN, np.nan, np.nan, False)
    probability = expit(log_odds)
    predicted = float(sample.mass @ probability / sample.case_count)
    size = sample.case_count * sample.effective_share / overall_rate_effect(sample, probability)
    others = sample.mass - sample.event_mass
    wide = Interval.for_rate(sample.event_rate * size, size, -ndtri(FALSE_ALARM_RATE / 2 / groups))
    is_large = abs(sample.event_rate - predicted) > POOR_GAP * min(predicted, 1 - predicted)
    return Accuracy(
        predicted=predicted,
        observed=Interval.for_rate(sample.event_rate * size, size, z),
        auc=Ranking(log_odds, sample).auc_interval(z) if sample.rarer_count >= _EVENTS_FOR_AN_AUC else _UNKNOWN,
        good_declined=float(others @ ~accepted / others.sum()) if others.any() else np.nan,
        bad_accepted=float(sample.event_mass @ accepted / sample.event_mass.sum()) if sample.event_count else np.nan,
        is_miscalibrated=is_large and not wide.low <= predicted <= wide.high,
    )


def _accepted_shares(codes: np.ndarray, count: int, sample: Sample, accepted: np.ndarray) -> np.ndarray:
    return np.bincount(codes, sample.mass * accepted, count) / np.maximum(
        np.bincount(codes, sample.mass, count), 1e-300
    )


def _most_accepted(names: list[str], codes: np.ndarray, sample: Sample, accepted: np.ndarray) -> int:
    """Among the groups of a fair size, or else the largest. Blanks and pooled values are no group."""
    sizes = np.bincount(codes, sample.cases, len(names))
    shares = _accepted_shares(codes, len(names), sample, accepted)
    is_fair = sizes >= np.clip(_SHARE_OF_A_REFERENCE * sizes.sum(), FEWEST_TO_TELL, _AMPLE_FOR_A_REFERENCE)
    return max(
        np.flatnonzero(sizes).tolist(),
        key=lambda place: (names[place] not in (MISSING, OTHER), shares[place] * is_fair[place], sizes[place]),
    )


def _bands(name: str, options: Attribute, sample: Sample) -> tuple[list[str], np.ndarray]:
    column = sample.column(name)
    if column.dtype.kind != "f":
        raise InputError(f"'{name}' is not a number here, so it cannot have `bins`.", ("fairness", name, "bins"))
    names = [*map(key_of, bands_between(options.bins)), MISSING]
    return names, band_positions(column.to_numpy(), options.bins).astype(np.intp) % len(names)


def _levels(name: str, sample: Sample) -> tuple[list[str], np.ndarray]:
    column = sample.column(name)
    if column.dtype.kind in "fM" and column.nunique() > FEW_VALUES:
        raise InputError(
            f"'{name}' has too many values to be groups. Cut a number, as in `{name}: {{bins: [62]}}`.",
            ("fairness", name),
        )
    levels = as_levels(column)
    counts = level_counts(levels, sample.frequencies)
    named = sorted(
        (level for level in counts if counts[level] >= SMALLEST_LEVEL and level not in (OTHER, MISSING)),
        key=natural_order,
    )
    if len(named) > limits.GROUPS:
        raise InputError(f"'{name}' has more than the limit of {limits.GROUPS} groups.", ("fairness", name))
    names = [*named, OTHER, MISSING]
    places = {level: place for place, level in enumerate(names)}
    return names, np.array([*(places.get(level, len(named)) for level in levels.categories), len(named) + 1]).take(
        levels.codes
    )
