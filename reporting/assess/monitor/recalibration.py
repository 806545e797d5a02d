"""A model before and after a new calibration line."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from reporting.assess.data.profiles import band_count
from reporting.assess.interval import Z_95
from reporting.assess.monitor.readings import Reading
from reporting.assess.ranking import Ranking
from reporting.assess.scores.grades import FEWEST_IN_A_GRADE
from reporting.assess.scores.grading import Migration
from reporting.assess.scores.line import Line
from reporting.assess.scores.performance import Performance, performance_of
from reporting.assess.small_cells import hidden_cells
from reporting.load.sample import Sample
from reporting.model.points import PointsScale
from reporting.model.policy import accepted, grade_places
from reporting.model.stored import StoredModel


class Side(NamedTuple):
    """What one of the two models makes of each row."""

    log_odds: np.ndarray
    points: np.ndarray
    accepted: np.ndarray

    @classmethod
    def of(cls, model: StoredModel, sample: Sample) -> "Side":
        design = model.design(sample.frame)
        log_odds = model.log_odds(design)
        points = PointsScale(model.scorecard).of_rows(model, design, log_odds)
        return cls(log_odds, points, accepted(model, design, log_odds, model.scorecard, model.flagged_from))


@dataclass(frozen=True)
class Outlook:
    """One model's figures on the sample that the moves are measured on."""

    mean_probability: float
    mean_points: float
    accepted: float
    accepted_event_rate: float
    band_probabilities: list[float]
    band_points: list[float]


@dataclass(frozen=True)
class GradeMove:
    name: str
    rows_before: int
    rows: int
    events: int | None
    predicted: float


@dataclass(frozen=True)
class Recalibration:
    line: Line
    samples: dict[str, Sample]  # Those with outcomes.
    performance_before: dict[str, Performance]
    performance: dict[str, Performance]
    judged_on: str  # The sample kept back, or else the one that gave the line.
    band_shares: list[float]
    before: Outlook
    after: Outlook
    grades: list[GradeMove]
    migration: Migration | None
    still_off: Reading | None  # The latest periods, if the new level is clearly wrong there.


def recalibration_of(
    old: StoredModel, new: StoredModel, line: Line, samples: Mapping[str, Sample], still_off: Reading | None
) -> Recalibration:
    known = {name: one.without(np.isnan(one.events)) for name, one in samples.items()}
    known = {name: one for name, one in known.items() if len(one)}
    judged_on = next(
        name for name in ("validation", "holdout", "development") if name in known or name == "development"
    )
    sample = samples[judged_on]
    spread = sample.without_outcomes()
    before, after = Side.of(old, sample), Side.of(new, sample)
    ranking = Ranking(before.log_odds, spread)
    bands = np.searchsorted(
        ranking.scores[ranking.band_cuts(band_count(spread.case_count))[1:-1]], before.log_odds, "right"
    )
    migration = None
    if new.grades and list(old.grades) == list(new.grades):
        places = (grade_places(model.grades, side.log_odds) for model, side in ((old, before), (new, after)))
        migration = Migration.of(list(new.grades), next(places), next(places), sample.cases)
    return Recalibration(
        line=line,
        samples=known,
        performance_before=_performance(old, known, is_fitted=False),
        performance=_performance(new, known, is_fitted=line.intercept_error > 0),
        judged_on=judged_on,
        band_shares=(np.bincount(bands, spread.mass) / spread.case_count).tolist(),
        before=_outlook(before, sample, bands),
        after=_outlook(after, sample, bands),
        grades=_grades(old.grades or new.grades, new.grades, before, after, sample),
        migration=migration,
        still_off=still_off,
    )


def _performance(model: StoredModel, samples: dict[str, Sample], *, is_fitted: bool) -> dict[str, Performance]:
    rankings = {name: Ranking(model.log_odds(model.design(one.frame)), one) for name, one in samples.items()}
    return {
        name: performance_of(one, one, model.flagged_from, None, Z_95, fitted_here=is_fitted and name == "development")
        for name, one in rankings.items()
    }


def _outlook(side: Side, sample: Sample, bands: np.ndarray) -> Outlook:
    mass = sample.without_outcomes().mass
    probability = expit(side.log_odds)
    taken = sample.rows(side.accepted & ~np.isnan(sample.events))
    sizes = np.bincount(bands, mass)
    return Outlook(
        mean_probability=float(mass @ probability / mass.sum()),
        mean_points=float(mass @ side.points / mass.sum()),
        accepted=min(float(mass @ side.accepted / mass.sum()), 1),
        accepted_event_rate=taken.event_rate if len(taken) else np.nan,
        band_probabilities=(np.bincount(bands, mass * probability) / sizes).tolist(),
        band_points=(np.bincount(bands, mass * side.points) / sizes).tolist(),
    )


def _grades(
    old: Mapping[str, float], new: Mapping[str, float], before: Side, after: Side, sample: Sample
) -> list[GradeMove]:
    if not new:
        return []
    mass = sample.without_outcomes().mass
    was = dict(zip(old, np.bincount(grade_places(old, before.log_odds), sample.cases, len(old)), strict=True))
    places = grade_places(new, after.log_odds)
    sizes = np.bincount(places, sample.cases, len(new))
    is_hidden = hidden_cells(sizes, sizes.sum(), FEWEST_IN_A_GRADE) | np.isnan(sample.events).any()
    return [
        GradeMove(
            name=name,
            rows_before=round(was.get(name, 0)),
            rows=round(sample.cases[rows].sum()),
            events=None if is_hidden[place] else round(sample.events[rows].sum()),
            predicted=float(np.average(expit(after.log_odds[rows]), weights=mass[rows])) if rows.any() else np.nan,
        )
        for place, name in enumerate(new)
        for rows in [places == place]
    ]
