"""A config's search, ready to run on all of development or on any part of it."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from reporting.assess.ranking import Ranking
from reporting.config.schema import ModelSettings, Predictor
from reporting.core.names import fold
from reporting.core.notice import Notice
from reporting.core.threads import side_by_side
from reporting.encode.levels import Levels
from reporting.encode.number import Number
from reporting.load.sample import Sample
from reporting.load.splitting import Part, shuffled_rows
from reporting.load.study import Study
from reporting.select.categories import CategoryPieces
from reporting.select.doubts import search_notices
from reporting.select.eligibility import eligible
from reporting.select.gains import Rules
from reporting.select.numbers import NumberPieces
from reporting.select.pieces import Pieces, Shape, has_own_shape
from reporting.select.screening import Screened
from reporting.select.search import Search
from reporting.select.settled import SettledPieces
from reporting.select.too_good import too_good
from reporting.select.trial import Pair, Rows, Trial
from reporting.select.verdicts import Reason

log = logging.getLogger(__name__)

_MOST_OF_EACH_OUTCOME = 25_000  # Rows that one search sees. Thinning by outcome moves only the intercept.
_MOST_OTHERS_FOR_EACH = 2  # Of the commoner outcome for each of the rarer, once there are plenty.
_PLENTY = 10_000
_COLUMN_COST = 3.0  # In deviance: between AIC's 2, which keeps some noise, and a test at 5%.
_SMALLEST_WORTH = 1e-4  # Of the deviance. In large data, a column that is clear but saves less is not worth reading.
_PAIR_COST = 3.0  # In columns.
_LONG_WORK = 5_000_000  # Rows times columns, from which progress is shown.


@dataclass(frozen=True)
class Choice:
    predictors: dict[str, Predictor]  # In the order that they were added.
    interactions: tuple[tuple[str, str], ...]
    reasons: dict[str, Reason]
    shapes: dict[Pieces, Shape]
    pairs: list[Pair]


class Step(NamedTuple):
    added: str
    aucs: dict[str, float]  # By sample.


class Chooser:
    """Pieces are cut without the outcome, so every fold shares them."""

    def __init__(self, study: Study, settings: ModelSettings) -> None:
        self.settings = settings
        self._sample = study.development
        self._is_long = len(self._sample) * len(study.dataset.candidates.names) > _LONG_WORK
        self._searches = 0
        self._clustered_by = [notice.subject for notice in study.notices if notice.code == "repeated_cases"]
        self._tell(f"Screening {len(study.dataset.candidates.names):,} columns.")
        self.screened, self.timeline = eligible(study, settings)
        self.candidates = list(side_by_side(self._pieces_of, [one for one in self.screened if not one.fault]))
        self._order = shuffled_rows(self._sample, settings)

    def choose(self, part: Part | None = None) -> Choice:
        select = self.settings.select
        assert select
        self._searches += 1
        self._tell(
            f"Searching {len(self.candidates):,} columns" + (f" again, for fold {self._searches - 1}." if part else ".")
        )
        rows = self._rows(part or Part(self._sample.events, self._sample.cases))
        by_name = {fold(one.name): one for one in self.candidates}
        listed = [
            (by_name[fold(first)], by_name[fold(second)])
            for first, second in self.settings.interactions
            if {fold(first), fold(second)} <= by_name.keys()
        ]
        search = Search(self.candidates, rows, self._rules(rows), select.most, select.interactions, listed)
        trial = search.run()
        return Choice(
            {one.name: one.options.model_copy(update=shape.keys) for one, shape in trial.shapes.items()},
            tuple((first.name, second.name) for first, second in trial.pairs),
            {one.name: reason for one, reason in search.reasons.items()},
            trial.shapes,
            trial.pairs,
        )

    def steps(self, choice: Choice, names: Collection[str], kept_back: Mapping[str, Sample]) -> list[Step]:
        """The AUC as the named predictors are added in turn. An interaction comes with the second of its two."""
        rows = self._rows(Part(self._sample.events, self._sample.cases))
        order = [one for one in choice.shapes if one.name in names]
        codes = {
            name: {one: one.codes_of(sample.column(one.name)) for one in order} for name, sample in kept_back.items()
        }
        seen = self._sample.with_columns(()).rows(rows.positions)
        steps = []
        trial = None
        for count, added in enumerate(order, 1):
            shapes = {one: choice.shapes[one] for one in order[:count]}
            trial = Trial(rows, shapes, [pair for pair in choice.pairs if set(pair) <= shapes.keys()], trial)
            aucs = {name: Ranking(trial.log_odds_at(codes[name]), sample).auc for name, sample in kept_back.items()}
            steps.append(Step(added.name, {"development": Ranking(trial.log_odds, seen).auc} | aucs))
        return steps

    def notices(self, choice: Choice, names: Collection[str]) -> list[Notice]:
        """`names` are those in the fitted model."""
        rows = self._rows(Part(self._sample.events, self._sample.cases))
        return [
            *search_notices(self.screened, names, self._sample, self._clustered_by),
            *too_good(choice.shapes, choice.pairs, self.candidates, rows, self._sample),
        ]

    def _pieces_of(self, screened: Screened) -> Pieces:
        predictor = screened.encoder
        options = screened.options
        is_kept = screened.name in self.settings.predictors
        assert predictor
        if isinstance(predictor, Number) and not has_own_shape(options):
            return NumberPieces(predictor, options, self._sample, is_kept=is_kept)
        if isinstance(predictor, Levels) and not has_own_shape(options) and not options.expect:
            return CategoryPieces(predictor, options, self._sample, is_kept=is_kept)
        return SettledPieces(predictor, options, self._sample, is_kept=is_kept)

    def _rows(self, part: Part) -> Rows:
        present = self._order[part.cases[self._order] > 0]
        if self._sample.frequencies is None:
            rarer, commoner = sorted((present[part.events[present] == side] for side in (0, 1)), key=len)
            most_others = min(max(_MOST_OTHERS_FOR_EACH * len(rarer), _PLENTY), _MOST_OF_EACH_OUTCOME)
            present = np.concatenate([rarer[:_MOST_OF_EACH_OUTCOME], commoner[:most_others]])
        else:
            present = present[: 2 * _MOST_OF_EACH_OUTCOME]
        seen = replace(self._sample.with_columns(()), events=part.events, cases=part.cases).rows(present)
        worth = _independent_share(seen)
        return Rows(present, (worth * seen.event_mass).astype(np.float32), (worth * seen.mass).astype(np.float32))

    def _rules(self, rows: Rows) -> Rules:
        column_cost = max(_COLUMN_COST, _SMALLEST_WORTH * Trial(rows, {}, []).deviance)
        return Rules(
            column_cost=column_cost,
            candidates=len(self.candidates),
            pair_cost=_PAIR_COST * column_cost,
            is_card=self.settings.scorecard is not None,
        )

    def _tell(self, message: str) -> None:
        if self._is_long:
            log.info(message)


def _independent_share(sample: Sample) -> float:
    """What the cases are worth, as a share of as many independent ones of equal weight."""
    if sample.clusters is None:
        return sample.effective_share
    rate = sample.event_rate
    by_cluster = np.bincount(sample.clusters, sample.event_mass - rate * sample.mass)
    return min(sample.case_count * rate * (1 - rate) / (float(by_cluster @ by_cluster) or 1), sample.effective_share)
