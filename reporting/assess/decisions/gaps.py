"""Why one group scores lower than its reference, and what leaving a predictor out would do about it."""

from dataclasses import dataclass

import numpy as np

from reporting.assess.data.profiles import Profile, ordered_gini
from reporting.assess.ranking import Ranking
from reporting.assess.scores.fairness import Grouping
from reporting.core.errors import ReportError
from reporting.encode.design import Design
from reporting.fit.applied import Applied
from reporting.fit.maximum import coefficients_for
from reporting.load.sample import Sample

ROWS_OF_A_KIND = 10_000  # Of one group and outcome. More are thinned evenly along the score.
_MOST_LEFT_OUT = 3
_WORTH_LEAVING_OUT = 0.1  # Of the gap.
STANDS_IN = 0.65  # The AUC with which a predictor tells the two groups apart, from which it stands in for them.


@dataclass(frozen=True)
class Without:
    """A refit, at the cutoff that accepts as many cases in all."""

    ratio: float
    auc: float


@dataclass(frozen=True)
class GapPart:
    term: tuple[str, ...]
    log_odds: float  # What it adds for the group on average, beyond what it adds for the reference.
    tells_apart: float | None  # An AUC. None for an interaction.
    without: Without | None


@dataclass(frozen=True)
class Gap:
    attribute: str
    group: str
    reference: str
    parts: list[GapPart]  # The largest first.
    whole_model: Without  # Measured as the refits are.
    is_thinned: bool

    @property
    def log_odds(self) -> float:
        return sum(part.log_odds for part in self.parts)


@dataclass(frozen=True)
class Scored:
    """A sample, as a model sees it."""

    sample: Sample
    design: Design
    log_odds: np.ndarray
    order: np.ndarray  # By score.

    def thinned(self, kinds: np.ndarray | int) -> tuple["Scored", np.ndarray]:
        """Also gives the rows kept. Each stands for those of its kind that were passed over."""
        sample = self.sample
        kinds = (2 * np.asarray(kinds) + (sample.events > 0)).astype(np.int8)[self.order]
        members = [self.order[kinds == kind] for kind in range(kinds.max() + 1)]
        picks = [rows[:: len(rows) // ROWS_OF_A_KIND + 1] for rows in members]
        stands_for = np.repeat(
            [len(rows) / max(len(kept), 1) for rows, kept in zip(members, picks, strict=True)], list(map(len, picks))
        )
        rows = np.concatenate(picks)
        few = Sample(sample.frame.take(rows), sample.event_mass[rows] * stands_for, sample.mass[rows] * stands_for)
        return Scored(few, self.design[rows], self.log_odds[rows], np.argsort(self.log_odds[rows])), rows


def gap_of(
    fit: Applied,
    grouping: Grouping,
    group: str,
    tested: Scored,
    development: Scored,
    accepted: float,
    profiles: dict[str, Profile],
) -> Gap:
    """`accepted` is the share of all the tested cases."""
    sides = (grouping.codes == grouping.names.index(group)) + 2 * (grouping.codes == grouping.reference)
    few, rows = tested.thinned(sides)
    own, theirs = (few.sample.cases * (sides[rows] == side) for side in (1, 2))
    contrast = own / own.sum() - theirs / theirs.sum()
    added: dict[tuple[str, ...], float] = {}
    for term in fit.encoding.terms[1:]:
        added[term.predictors] = added.get(term.predictors, 0) + contrast @ fit.model.log_odds(few.design, [term])

    def measured(log_odds: np.ndarray) -> Without:
        # Cases tied at the cutoff are accepted in part, so that every model accepts exactly as many.
        ranking = Ranking(log_odds, few.sample)
        mass = ranking.events + ranking.others
        taken = np.clip((accepted * mass.sum() - np.cumsum(mass) + mass) / mass, 0, 1)
        by_row = taken[np.searchsorted(ranking.scores, log_odds)]
        return Without(float(own @ by_row / own.sum() / max(theirs @ by_row / theirs.sum(), 1e-300)), ranking.auc)

    def tells_apart(name: str) -> float:
        names, codes = fit.encoding[name].banded(few.sample.column(name), profiles[name].edges)
        in_group, in_both = (np.bincount(codes, mass, len(names)) for mass in (own, own + theirs))
        return (1 + ordered_gini(in_group, in_both)) / 2

    largest_first = sorted(added, key=lambda term: -added[term])
    mains = [
        term[0]
        for term in largest_first
        if len(term) == 1 and added[term] > _WORTH_LEAVING_OUT * abs(sum(added.values()))
    ]
    training = development.thinned(0)[0]
    refits = {name: _refitted(fit, name, training, few) for name in mains[:_MOST_LEFT_OUT]}
    without: dict[tuple[str, ...], Without] = {
        (name,): measured(scores) for name, scores in refits.items() if scores is not None
    }
    parts = [
        GapPart(term, float(added[term]), tells_apart(term[0]) if len(term) == 1 else None, without.get(term))
        for term in largest_first
    ]
    is_thinned = len(rows) < len(tested.sample) or len(training.sample) < len(development.sample)
    return Gap(grouping.attribute, group, grouping.names[grouping.reference], parts, measured(few.log_odds), is_thinned)


def _refitted(fit: Applied, name: str, training: Scored, tested: Scored) -> np.ndarray | None:
    """The tested rows' log-odds without the predictor. None if that leaves no model."""
    encoding = fit.encoding.without([name])
    if not encoding.predictors:
        return None
    try:
        coefficients = coefficients_for(training.design.under(encoding), training.sample)
    except ReportError:
        return None
    return tested.design.under(encoding).log_odds(coefficients)
