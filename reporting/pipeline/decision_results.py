"""Grades, the cutoff, the card's bins and fairness, as results.json holds them."""

import math

from scipy.special import expit

from reporting.assess.analysis import Analysis
from reporting.assess.decisions.decisions import Decisions
from reporting.assess.scores.fairness import Impact
from reporting.config.schema import Attribute, Scorecard
from reporting.core.names import MISSING
from reporting.encode.encoder import Stepped
from reporting.encode.levels import Levels
from reporting.encode.values import NEW, Value
from reporting.interpret import decisions as wording
from reporting.interpret import fairness
from reporting.interpret.reasons import own_reason
from reporting.interpret.vocabulary import Vocabulary
from reporting.model.points import PointsScale
from reporting.pipeline.shared_results import interval
from reporting.results import decisions as stored
from reporting.results.effects import CardBand, Characteristic


def cutoff(analysis: Analysis) -> stored.Cutoff | None:
    if not analysis.decisions:
        return None
    own = analysis.decisions.cutoff
    return stored.Cutoff(
        probability=own.probability, points=own.points, accepted=own.accepted, accepted_event_rate=own.event_rate
    )


def grades(analysis: Analysis) -> list[stored.ScaleGrade]:
    scale = analysis.decisions.scale if analysis.decisions else None
    if scale is None:
        return []
    measured = {grade.name: grade for grade in scale.grades}
    return [
        stored.ScaleGrade(
            name=name,
            bound=bound,
            rows=grade.rows if grade else 0,
            events=grade.shown.events if grade else 0,
            share=scale.shares[name],
            predicted=grade.predicted if grade else math.nan,
            observed=grade.shown.observed if grade else math.nan,
            jeffreys_p_value=grade.shown.jeffreys_p_value if grade else math.nan,
            light=grade.light if grade else "none",
        )
        for name, bound in analysis.settings.grades.items()
        for grade in [measured.get(name)]
    ]


def impact(own: Impact) -> stored.Impact:
    return stored.Impact(
        name=fairness.group_name(own.attribute, own.group),
        attribute=own.attribute,
        group=own.group,
        rows=own.rows,
        accepted=own.accepted,
        impact_ratio=interval(own.ratio),
        standing=fairness.STANDINGS[own.standing],
        is_reference=own.standing == "reference",
    )


def groups(analysis: Analysis) -> list[stored.Group]:
    return [
        stored.Group(
            **dict(impact(own)),
            predicted=accuracy.predicted,
            observed=accuracy.observed.estimate,
            auc=interval(accuracy.auc),
            good_declined=accuracy.good_declined,
            bad_accepted=accuracy.bad_accepted,
        )
        for own, accuracy in (analysis.decisions.groups if analysis.decisions else ())
    ]


def attributes_as_used(analysis: Analysis) -> dict[str, Attribute]:
    """So that a monitor keeps the same reference, whichever group is then accepted most."""
    references = {own.attribute: own.reference for own, _ in (analysis.decisions.groups if analysis.decisions else ())}
    return {
        name: one.model_copy(update={"reference": references[name]}) for name, one in analysis.settings.fairness.items()
    }


def decisions(analysis: Analysis, words: Vocabulary) -> stored.Decisions | None:
    own = analysis.decisions
    if own is None:
        return None
    return stored.Decisions(
        sample=own.sample,
        strategy=_strategy(own, analysis, words) if own.strategy else None,
        grade_sentences=list(wording.grade_sentences(own.scale, analysis, words)) if own.scale else [],
        concentration=own.scale.concentration if own.scale else None,
        fairness_sentences=list(fairness.opening(analysis, words)) if own.groups else [],
        attributes=[_attribute(name, own, analysis, words) for name in analysis.settings.fairness],
    )


def characteristics(analysis: Analysis, words: Vocabulary) -> list[Characteristic]:
    predictors = (analysis.fit.encoding[name] for name in analysis.ranked)
    return [_characteristic(one, analysis, words) for one in predictors if isinstance(one, Stepped)]


def _characteristic(predictor: Stepped, analysis: Analysis, words: Vocabulary) -> Characteristic:
    """Blanks and unseen values have rows even where development had none, to show what scoring does with them."""
    assert analysis.scorecard
    name = predictor.name
    profile = analysis.profiles[name]
    points: dict[Value, float | None] = {
        row.values[name]: row.points for row in analysis.scorecard.rows if row.values.keys() == {name}
    }
    unseen, blank = predictor.stand_ins
    is_blank_scored = predictor.saw_blanks and not analysis.settings.drops_blanks(name)
    points |= {
        MISSING: points[blank] if is_blank_scored else None,
        NEW: points[unseen] if isinstance(predictor, Levels) and predictor.has_pool else None,
    }
    labels: dict[Value, str] = {MISSING: "blank", NEW: "a new level" if isinstance(predictor, Levels) else "a new code"}
    bands = [
        CardBand(
            label=labels.get(band) or words.value(name, band),
            share=mass / profile.mass.sum(),
            event_rate=events / mass if mass else math.nan,
            weight_of_evidence=evidence if mass else math.nan,
            points=points[band],
        )
        for band, mass, events, evidence in zip(
            profile.names, profile.mass, profile.event_mass, profile.evidence, strict=True
        )
    ]
    return Characteristic(label=words.label(name), bands=bands, interacts=bool(analysis.fit.encoding.partners(name)))


def _strategy(own: Decisions, analysis: Analysis, words: Vocabulary) -> stored.Strategy:
    scale = PointsScale(analysis.settings.scorecard or Scorecard())
    cutoffs = [
        stored.Acceptance(
            points=one.points,
            probability=float(expit(scale.log_odds(one.points))),
            accepted=one.accepted,
            accepted_event_rate=one.event_rate,
            events_declined=one.events_declined,
            amount=one.amount,
            amount_in_events=one.amount_in_events,
        )
        for one in own.strategy
    ]
    reasons = [
        stored.ReasonUse(
            predictor=use.predictor,
            reason=own_reason(use.predictor, words) or words.label(use.predictor),
            first=use.first,
            at_all=use.at_all,
        )
        for use in own.reasons
    ]
    return stored.Strategy(
        sentences=[
            *wording.strategy_sentences(analysis, words),
            *filter(None, [wording.cutoff_money_sentence(analysis, words)]),
        ],
        cutoffs=cutoffs,
        reasons=reasons,
        has_cutoff=analysis.settings.cutoff is not None,
    )


def _attribute(name: str, own: Decisions, analysis: Analysis, words: Vocabulary) -> stored.Attribute:
    gap = next((gap for gap in own.gaps if gap.attribute == name), None)
    parts = [
        stored.GapPart(
            label=fairness.term_label(part.term, words),
            points=fairness.gap_points(part.log_odds, analysis),
            tells_apart=part.tells_apart,
            ratio_without=part.without.ratio if part.without else None,
            auc_without=part.without.auc if part.without else None,
        )
        for part in (gap.parts if gap else ())
    ]
    members = [pair for pair in own.groups if pair[0].attribute == name]
    sentences = list(fairness.attribute_sentences(members, gap, analysis, words))
    return stored.Attribute(name=name, sentences=sentences, explained_group=gap.group if gap else None, gap=parts)
