"""An analysis's effects, as results.json has them."""

import math
from collections.abc import Mapping

from reporting.assess.analysis import Analysis
from reporting.assess.data.profiles import Profile
from reporting.assess.effects.comparisons import Comparison
from reporting.assess.effects.curves import Curve, Ladder
from reporting.assess.effects.odds_ratios import Effect
from reporting.assess.effects.scenarios import Prediction, Scenario
from reporting.assess.effects.terms import TermTest
from reporting.encode.encoder import Stepped
from reporting.encode.values import Value, is_recorded, key_of
from reporting.interpret import summary
from reporting.interpret.digest import Digest
from reporting.interpret.effects import Narrator, row_label, subject
from reporting.interpret.vocabulary import Vocabulary
from reporting.pipeline.decision_results import characteristics
from reporting.pipeline.shared_results import interval
from reporting.results import base
from reporting.results import effects as stored


def effect(own: Effect, narrator: Narrator) -> stored.Effect:
    comparison = own.comparison
    words = narrator.words
    return stored.Effect(
        predictor=comparison.predictor,
        kind=comparison.kind,
        start=None if comparison.start is None else _value(comparison.start),
        to=None if comparison.end is None else _value(comparison.end),
        per=comparison.per,
        given=_values(comparison.given),
        odds_ratio=interval(own.odds_ratio),
        p_value=own.estimate.p_value,
        probability=stored.Probabilities(start=own.risk.before, to=own.risk.after),
        risk_ratio=interval(own.risk.ratio),
        risk_difference=interval(own.risk.difference),
        sentence=" ".join(narrator.sentences(own)),
        label=row_label(comparison, own.step, words),
        label_per=row_label(comparison, comparison.per, words, with_reference=True),
        label_in_full=row_label(comparison, own.step, words, with_reference=True),
        subject=subject(comparison, own.step, words),
        clear=own.is_clear,
        interval_method=own.interval_method,
        log_odds_ratio=own.estimate.value,
        standard_error=own.estimate.error,
        step=own.step,
        stated_odds_ratio=interval(own.stated_ratio),
        is_aside=comparison.is_aside,
        stated_risk=stored.Risk(
            before=own.stated_risk.before,
            after=own.stated_risk.after,
            ratio=interval(own.stated_risk.ratio),
            difference=interval(own.stated_risk.difference),
        ),
        unadjusted_odds_ratio=interval(own.in_stated_steps(own.unadjusted)) if own.unadjusted else None,
    )


def comparison_of(own: stored.Effect) -> Comparison:
    return Comparison(own.predictor, own.kind, own.start, own.to, own.per, dict(own.given))


def predictor(profile: Profile, narrator: Narrator) -> stored.Predictor:
    name = profile.predictor
    words = narrator.words
    encoding = narrator.analysis.fit.encoding
    encoder = encoding[name]
    reference, median = (key_of(encoder.base), None) if isinstance(encoder, Stepped) else (None, encoder.median)
    evidence = profile.evidence
    bands = [
        stored.Band(
            name=key_of(band),
            label=words.value(name, band),
            is_amount=is_recorded(band),
            rows=round(profile.cases[place]),
            events=round(profile.events[place]),
            event_rate=profile.event_mass[place] / profile.mass[place],
            weight_of_evidence=evidence[place],
        )
        for place, band in enumerate(profile.names)
        if profile.cases[place]
    ]
    rows, events, event_rate = profile.recorded
    return stored.Predictor(
        name=name,
        label=words.label(name),
        kind="number" if reference is None else "category",
        reference=reference,
        median=median,
        interacts_with=[words.label(partner) for partner in encoding.partners(name)],
        recorded=stored.Counts(rows=rows, events=events, event_rate=event_rate),
        information_value=profile.information_value,
        bands=bands,
        sentences=Digest(narrator).paragraph(name),
    )


def term(test: TermTest, analysis: Analysis, words: Vocabulary) -> stored.Term:
    return stored.Term(
        term=test.term,
        label=" × ".join(map(words.label, test.predictors)),
        predictors=list(test.predictors),
        chi2=test.chi2,
        df=test.df,
        p_value=test.p_value,
        strength=test.strength,
        vif=math.nan if test.vif is None else test.vif,
        closest=test.closest,
        sentence=summary.interaction_sentence(test, analysis, words),
    )


def scenario(own: Scenario, prediction: Prediction, words: Vocabulary) -> stored.Scenario:
    return stored.Scenario(
        name=own.name,
        probability=interval(prediction.probability),
        odds=prediction.odds,
        log_odds=prediction.log_odds,
        values=dict(_values(own.values)),
        description=summary.scenario_description(own, words),
    )


def curve(own: Curve, words: Vocabulary) -> stored.Curve:
    partner = own.partner
    amounts = [value for value in own.values if isinstance(value, float)]
    return stored.Curve(
        predictor=own.predictor,
        label=words.axis_label(own.predictor),
        partner=partner,
        partner_label=words.label(partner) if partner else None,
        values=amounts or [words.value(own.predictor, value) for value in own.values],
        log_axis=own.log_axis,
        lines=[
            stored.Line(
                given=None if line.given is None else _value(line.given),
                label=words.value(partner, line.given) if partner and line.given is not None else "",
                probability=[interval(point) if point else None for point in line.probability],
            )
            for line in own.lines
        ],
        observed=[
            stored.Observed(low=band.low, middle=band.middle, high=band.high, event_rate=band.event_rate)
            for band in own.observed
        ],
        is_partial=own.is_partial,
    )


def ladder(own: Ladder, words: Vocabulary) -> stored.Ladder:
    return stored.Ladder(
        predictor=own.predictor,
        label=words.axis_label(own.predictor),
        shape=own.shape,
        values=own.values,
        rungs=list(map(_prediction, own.rungs)),
        fine_values=own.fine_values,
        fine=list(map(_prediction, own.fine)),
    )


def scorecard(analysis: Analysis, words: Vocabulary) -> stored.Scorecard | None:
    card = analysis.settings.scorecard
    if not (card and analysis.scorecard):
        return None
    rows = [
        stored.PointsRow(
            label=" × ".join(map(words.label, row.values)),
            value=" and ".join(words.value(name, value) for name, value in row.values.items()),
            values=dict(_values(row.values)),
            points=row.points,
        )
        for row in analysis.scorecard.rows
    ]
    return stored.Scorecard(
        points=card.points,
        odds=card.odds,
        double=card.double,
        base=analysis.scorecard.base,
        rows=rows,
        sentence=summary.scorecard_sentence(card, analysis, words),
        is_rounded=card.round,
        characteristics=characteristics(analysis, words),
    )


def _prediction(own: Prediction) -> stored.Prediction:
    return stored.Prediction(probability=interval(own.probability), odds=own.odds, log_odds=own.log_odds)


def _value(value: Value) -> base.Value:
    return value if isinstance(value, int | float) else key_of(value)


def _values(values: Mapping[str, Value]) -> dict[str, base.Value]:
    return {name: _value(value) for name, value in values.items()}
