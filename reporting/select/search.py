"""The search itself: adds the best predictor while one is worth its cost, then pairs, and revisits each shape."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from reporting.encode.binning import steps_against
from reporting.select.gains import Rules
from reporting.select.pairs import has_cases_throughout, promise_of
from reporting.select.pieces import Pieces, Proposal, Shape
from reporting.select.trial import Pair, Rows, Trial
from reporting.select.verdicts import Reason

_PAIRED_AMONG = 10  # The strongest predictors, between which interactions are sought.
_PAIRED_IN_ALL = 14  # With the likeliest of the columns not chosen, which may matter only in a pair.
_FAILED_PAIRS = 4  # In a row, after which no more are tried.
_MOST_EFFECTS = 20  # For one predictor. Each partner adds to them, and a reader must follow them.
_MOST_INFLATION = 4.5  # A report warns from 5, and measures it on every row.
_WIDEST_PAIR = 8  # Coefficients of one interaction.
_NEAR_THE_BEST = 3.0  # In deviance.
_ROUGHNESS = 0.2  # Of a gain.


@dataclass
class Search:
    candidates: Sequence[Pieces]
    rows: Rows
    rules: Rules
    most: int
    most_pairs: int
    listed_pairs: Sequence[Pair]
    reasons: dict[Pieces, Reason] = field(default_factory=dict)  # Why each is in or out, as things last stood.
    _proposals: dict[Pieces, tuple[int, list[Proposal]]] = field(default_factory=dict)
    _latest: dict[Pieces, float] = field(default_factory=dict)

    def run(self) -> Trial:
        self.trial = Trial(self.rows, {}, [])
        self._alone = {one: self._gain_of(one) for one in self.candidates}
        first_cost = self.rules.entry_cost(1)
        self.rules = replace(self.rules, related=sum(gain > 0 for gain in self._alone.values()))
        self._alone = {one: gain + first_cost - self.rules.entry_cost(1) for one, gain in self._alone.items()}
        self._latest = dict(self._alone)
        self.reasons = {one: "nothing_new" if gain > 0 else "no_relation" for one, gain in self._alone.items()}
        self._add_listed()
        self._most_inflation = max(_MOST_INFLATION, 1.1 * max(self.trial.inflation.values(), default=1))
        self._add_predictors(self._alone)
        self._look_again(list(self.trial.shapes))
        # A predictor can matter only once others are held constant, or once their shapes have changed.
        self._add_predictors({one: self._gain_of(one) for one in self.candidates if one not in self.trial.shapes})
        if self._add_pairs():
            self._look_again(list(self.trial.shapes))
            outside = [one for one in self.candidates if one not in self.trial.shapes]
            self._add_predictors(
                {one: self._gain_of(one) for one in sorted(outside, key=lambda one: -self._latest[one])[: self.most]}
            )
        if not self.trial.shapes:
            self._add_the_least_bad()
        return self.trial

    def _gain_of(self, pieces: Pieces) -> float:
        """Beyond its cost. Its best shapes are kept, for use while the model stays as it is."""
        found = self._proposed(pieces, self.trial)
        self._proposals[pieces] = (self.trial.serial, found)
        place = len(self.trial.shapes) + (pieces not in self.trial.shapes)
        self._latest[pieces] = found[0].gain - self.rules.entry_cost(place) if found else -math.inf
        return self._latest[pieces]

    def _proposed(self, pieces: Pieces, trial: Trial, new_partner: Pieces | None = None) -> list[Proposal]:
        return pieces.proposals(trial.gains_of(pieces, new_partner), trial.outcomes_of(pieces, new_partner), self.rules)

    def _best_shape(self, pieces: Pieces) -> Shape:
        self._gain_of(pieces)
        return next((proposal.shape for proposal in self._proposals[pieces][1]), pieces.plainest_shape)

    def _add_listed(self) -> None:
        for pieces in sorted((one for one in self.candidates if one.is_kept), key=lambda one: -self._alone[one]):
            self.trial = Trial(self.rows, self.trial.shapes | {pieces: self._best_shape(pieces)}, [], self.trial)
            self.reasons[pieces] = "listed"
        if self.listed_pairs:
            self.trial = Trial(self.rows, self.trial.shapes, self.listed_pairs, self.trial)

    def _add_predictors(self, gains: Mapping[Pieces, float]) -> None:
        """Gains mostly shrink as the model grows, so only the one at the top is worked out afresh."""
        waiting = {one: gain for one, gain in gains.items() if gain > 0 and one not in self.trial.shapes}
        while waiting:
            best = max(waiting, key=waiting.__getitem__)
            seen_with, proposals = self._proposals[best]
            if seen_with != self.trial.serial:
                waiting[best] = self._gain_of(best)
                if waiting[best] <= 0:
                    del waiting[best]
                    self.reasons[best] = "nothing_new" if self._alone[best] > 0 else "no_relation"
                continue
            del waiting[best]
            if len(self.trial.shapes) >= self.most:
                self.reasons[best] = "no_room"
            elif any(
                self._accepts(self.trial.shapes | {best: one.shape}, self.trial.pairs, best)
                for one in _close(proposals)
            ):
                self.reasons[best] = "gain"

    def _look_again(self, chosen: list[Pieces]) -> None:
        """Each may now do better in another shape, or add nothing."""
        for pieces in chosen:
            gain = self._gain_of(pieces)
            shapes = self.trial.shapes
            if gain < 0 and not pieces.is_kept and not self.trial.partners(pieces):
                if self._accepts({one: own for one, own in shapes.items() if one is not pieces}, self.trial.pairs):
                    self.reasons[pieces] = "nothing_new"
            else:
                for shape, _ in _close(self._proposals[pieces][1]):
                    if shape.keys != shapes[pieces].keys:
                        self._accepts(shapes | {pieces: shape}, self.trial.pairs)

    def _add_pairs(self) -> bool:
        if self.rules.is_card or not self.most_pairs:
            return False
        free = [one for one in self.trial.shapes if not one.expected and not one.options.trend]
        strongest = sorted(free, key=self._strength, reverse=True)[:_PAIRED_AMONG]
        outside = [one for one in self.candidates if one not in self.trial.shapes and not one.expected]
        likeliest = sorted(outside, key=lambda one: -self._latest[one])[: _PAIRED_IN_ALL - len(strongest)]
        pairs = [
            pair for pair in combinations([*strongest, *likeliest], 2) if pair[0] not in self.trial.partners(pair[1])
        ]
        waiting = {pair: (promise_of(*pair, self.trial, self.rules), self.trial.serial) for pair in pairs}
        added = failed = 0
        while waiting and added < self.most_pairs and failed < _FAILED_PAIRS:
            best = max(waiting, key=lambda pair: waiting[pair][0])
            promise, seen_with = waiting.pop(best)
            if promise <= 0:
                break
            if seen_with != self.trial.serial:
                waiting[best] = (promise_of(*best, self.trial, self.rules), self.trial.serial)
            elif self._adds_pair(best):
                self.reasons |= {one: "gain" for one in best if not one.is_kept}
                added += 1
                failed = 0
            else:
                failed += 1
        return added > 0

    def _adds_pair(self, pair: Pair) -> bool:
        """Each of the two takes the shape that suits the pair, since an interaction multiplies their columns."""
        pairs = [*self.trial.pairs, pair]
        newcomers = {one: one.plainest_shape for one in pair if one not in self.trial.shapes}
        if len(self.trial.shapes) + len(newcomers) > self.most:
            return False
        start = (
            Trial(self.rows, self.trial.shapes | newcomers, self.trial.pairs, self.trial) if newcomers else self.trial
        )
        trials = []
        for first, second in (pair, pair[::-1]):
            for shape, _ in self._proposed(first, start, second)[:1]:
                trial = Trial(self.rows, start.shapes | {first: shape}, pairs, start)
                trials.append(trial)
                for other, _ in self._proposed(second, trial)[:1]:
                    if other.keys != trial.shapes[second].keys:
                        trials.append(Trial(self.rows, trial.shapes | {second: other}, pairs, trial))
        return any(self._takes(trial) for trial in sorted(trials, key=lambda trial: trial.loss(self.rules)))

    def _add_the_least_bad(self) -> None:
        """A model needs a predictor. Its report will say that there is no signal."""
        best = max(self.candidates, key=self._alone.__getitem__)
        self.trial = Trial(self.rows, {best: self._best_shape(best)}, [])
        self.reasons[best] = "best_of_nothing"

    def _accepts(self, shapes: Mapping[Pieces, Shape], pairs: Sequence[Pair], newcomer: Pieces | None = None) -> bool:
        trial = Trial(self.rows, shapes, pairs, self.trial)
        if newcomer and not _against_expect(trial) <= _against_expect(self.trial):
            self.reasons[newcomer] = "against_expect"
        elif newcomer and self._overlaps(trial):
            rival = max(self.trial.shapes, key=trial.inflation.__getitem__)
            self.reasons[newcomer] = "overlap"
            if rival.is_kept or trial.partners(rival):
                return False
            # It may still do better in its rival's place.
            if self._takes(
                Trial(self.rows, {one: own for one, own in shapes.items() if one is not rival}, pairs, trial)
            ):
                self.reasons[rival] = "overlap"
                return True
            return False
        return self._takes(trial)

    def _takes(self, trial: Trial) -> bool:
        is_better = trial.loss(self.rules) < self.trial.loss(self.rules)
        is_readable = _most_effects(trial) <= max(_MOST_EFFECTS, _most_effects(self.trial))
        found_pairs = (pair for pair in trial.pairs if pair not in self.listed_pairs)
        is_sound = is_better and all(
            has_cases_throughout(pair, trial) and math.prod(trial.shapes[one].width for one in pair) <= _WIDEST_PAIR
            for pair in found_pairs
        )
        is_expected = is_sound and _against_expect(trial) <= _against_expect(self.trial)
        if is_expected and is_readable and not self._overlaps(trial):
            self.trial = trial
        return self.trial is trial

    def _overlaps(self, trial: Trial) -> bool:
        """Near-copies with opposite signs gain a little fit, and give odds ratios that mislead."""
        return max(trial.inflation.values(), default=1) > self._most_inflation

    def _strength(self, pieces: Pieces) -> float:
        return float(pieces.cases @ self.trial.profile(pieces) ** 2)


def _close(proposals: list[Proposal]) -> list[Proposal]:
    """The score test is rough where effects are strong, so those near the best are all fitted."""
    return [
        one for one in proposals if one.gain >= proposals[0].gain - _NEAR_THE_BEST - _ROUGHNESS * abs(proposals[0].gain)
    ]


def _against_expect(trial: Trial) -> set[Pieces]:
    return {
        one
        for one in trial.shapes
        if one.expected and steps_against(one.expected, np.diff(trial.profile(one)[: one.ordered]).round(6)).any()
    }


def _most_effects(trial: Trial) -> int:
    counts = (
        trial.shapes[one].comparisons
        * (1 + sum(trial.shapes[other].typical_values - 1 for other in trial.partners(one)))
        for pair in trial.pairs
        for one in pair
    )
    return max(counts, default=0)
