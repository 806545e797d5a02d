"""Every number about grades, the cutoff and fairness, on the sample that is kept back, or else on development."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from reporting.assess.data.profiles import Profile
from reporting.assess.decisions.gaps import Gap, Scored, gap_of
from reporting.assess.ranking import Ranking
from reporting.assess.scores.fairness import Accuracy, Grouping, Impact, accuracy_in, impacts_of
from reporting.assess.scores.grades import Grade, grades_of, with_lights
from reporting.assess.scores.money import Ledger, Purse, ledger_of
from reporting.assess.scores.strategy import Acceptance, strategy_of
from reporting.config.schema import Limits, ModelSettings, Scorecard
from reporting.core.threads import side_by_side
from reporting.fit.applied import Applied
from reporting.load.sample import Sample
from reporting.model.baseline import Baseline
from reporting.model.points import PointsScale
from reporting.model.policy import accepted, grade_places
from reporting.model.reasons import leading_reasons

_ROWS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Cutoff:
    probability: float
    points: float
    accepted: float
    event_rate: float  # Among those accepted.
    overall_event_rate: float
    events_declined: float


@dataclass(frozen=True)
class ReasonUse:
    predictor: str
    first: float  # Shares of the declined cases.
    at_all: float


@dataclass(frozen=True)
class Scale:
    grades: list[Grade]  # Those that have cases.
    shares: dict[str, float]

    @property
    def concentration(self) -> float:
        """Herfindahl's index: one over the number of equal grades that would be as concentrated."""
        return sum(share**2 for share in self.shares.values())


@dataclass(frozen=True)
class Decisions:
    sample: str
    cutoff: Cutoff
    strategy: list[Acceptance]
    blank_amounts: int
    ledger: Ledger | None
    reasons: list[ReasonUse]
    scale: Scale | None
    groups: list[tuple[Impact, Accuracy]]
    gaps: list[Gap]


def decisions_of(
    fit: Applied,
    settings: ModelSettings,
    rankings: Mapping[str, Ranking],
    drawn: Sample,
    threshold: float,
    baseline: Baseline,
    profiles: dict[str, Profile],
    purse: Purse | None,
    *,
    is_segment: bool,
) -> Decisions | None:
    """None where the config asks for none of it. `drawn` is development before any reweighting."""
    if not (settings.scorecard or settings.threshold or settings.grades or settings.fairness or settings.amount):
        return None
    name = next(one for one in ("validation", "holdout", "development") if one in rankings)
    ranking = rankings[name]
    sample = ranking.sample
    design = fit.design if name == "development" else fit.model.design(sample.frame)
    tested = Scored(sample, design, ranking.row_scores, ranking.order)
    card = settings.scorecard or Scorecard()
    scale = PointsScale(card)
    is_accepted = accepted(fit.model, design, tested.log_odds, card, threshold)
    cutoff = _cutoff(
        sample, is_accepted, threshold, float(scale.points(logit(threshold))) if card.cutoff is None else card.cutoff
    )
    amounts = purse.amounts(sample) if purse else None
    ledger = ledger_of(purse, sample, {}) if purse else None
    strategy = []
    if settings.scorecard or settings.amount:
        strategy = strategy_of(scale.of_rows(fit.model, design, tested.log_odds), sample, purse, card.cutoff)
    development = Scored(drawn, fit.design, rankings["development"].row_scores, rankings["development"].order)
    groups: list[tuple[Impact, Accuracy]] = []
    gaps = []
    for attribute, options in settings.fairness.items():
        grouping = Grouping.of(attribute, options, sample, is_accepted, is_strict=not is_segment)
        impacts = impacts_of(grouping, sample, is_accepted, fit.z, 1 - settings.model.confidence)
        groups += zip(impacts, _accuracies(grouping, impacts, tested, is_accepted, fit.z), strict=True)
        if lower := [one for one in impacts if one.standing in ("adverse", "lower")]:
            lowest = min(lower, key=lambda one: (one.standing != "adverse", one.ratio.estimate))
            gaps.append(gap_of(fit, grouping, lowest.group, tested, development, cutoff.accepted, profiles))
    return Decisions(
        sample=name,
        cutoff=cutoff,
        strategy=strategy,
        blank_amounts=0 if amounts is None else round(sample.cases[np.isnan(amounts)].sum()),
        ledger=ledger,
        reasons=[] if card.cutoff is None else _reason_uses(fit, tested, np.flatnonzero(~is_accepted)),
        scale=_scale(settings.grades, tested, baseline) if settings.grades else None,
        groups=groups,
        gaps=gaps,
    )


def _cutoff(sample: Sample, is_accepted: np.ndarray, threshold: float, points: float) -> Cutoff:
    mass = float(sample.mass @ is_accepted)
    events = float(sample.event_mass @ is_accepted)
    return Cutoff(
        probability=threshold,
        points=points,
        accepted=min(mass / sample.case_count, 1),
        event_rate=events / mass if mass else np.nan,
        overall_event_rate=sample.event_rate,
        events_declined=float(sample.event_mass @ ~is_accepted / sample.event_mass.sum())
        if sample.event_count
        else np.nan,
    )


def _scale(grades: Mapping[str, float], tested: Scored, baseline: Baseline) -> Scale:
    sample = tested.sample
    places = grade_places(grades, tested.log_odds).astype(np.intp)
    shares = np.bincount(places, sample.mass, len(grades)) / sample.case_count
    measured = grades_of(sample, expit(tested.log_odds), list(grades), places, baseline.level_error)
    return Scale(with_lights(measured, Limits()), dict(zip(grades, shares.tolist(), strict=True)))


def _accuracies(
    grouping: Grouping, impacts: list[Impact], tested: Scored, is_accepted: np.ndarray, z: float
) -> list[Accuracy]:
    bare = tested.sample.with_columns(())

    def accuracy(impact: Impact) -> Accuracy:
        rows = np.flatnonzero(grouping.codes == grouping.names.index(impact.group))
        return accuracy_in(bare.rows(rows), tested.log_odds[rows], is_accepted[rows], z, len(impacts))

    return list(side_by_side(accuracy, impacts))


def _reason_uses(fit: Applied, tested: Scored, declined: np.ndarray) -> list[ReasonUse]:
    names = list(fit.encoding.by_name)
    if not len(declined):
        return []
    by_rank = []
    for rows in np.array_split(declined, len(declined) // _ROWS_AT_ONCE + 1):
        design = tested.design[rows]
        added = np.array([fit.model.contribution(design, name) for name in names])
        mass = tested.sample.mass[rows]
        by_rank.append(
            [np.bincount(largest, mass * is_raised, len(names)) for largest, is_raised in leading_reasons(added)]
        )
    shares = np.sum(by_rank, axis=0) / tested.sample.mass[declined].sum()
    uses = [ReasonUse(name, own[0], min(own.sum(), 1)) for name, own in zip(names, shares.T, strict=True)]
    return sorted(uses, key=lambda use: (-use.first, -use.at_all))
