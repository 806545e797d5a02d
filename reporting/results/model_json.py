"""An analysis laid out as results.json and model.json."""

from typing import Any

import numpy as np

from reporting.assess.analysis import Analysis
from reporting.assess.comparisons import Comparison
from reporting.assess.curves import Curve
from reporting.assess.effects import Effect
from reporting.assess.profiles import Profile
from reporting.config.names import MISSING
from reporting.config.schema import Scorecard
from reporting.encode.encoder import Stepped
from reporting.encode.number import Number
from reporting.encode.values import Code, Value, key_of
from reporting.interpret import summary
from reporting.interpret.effects import Narrator, row_label, subject
from reporting.interpret.equation import SPLINE_FORMULA, coefficient_name, digits_for, how_it_enters
from reporting.interpret.findings import Finding
from reporting.interpret.methods import methods, optimism_note
from reporting.interpret.verdict import verdict
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.losses import has_blank
from reporting.load.scope import scope_of
from reporting.results.inputs import Inputs
from reporting.results.outputs import Results, as_json, fields_of
from reporting.results.sections import drift_json, findings_json, heading, provenance, row_account
from reporting.results.stored_model import StoredModel


def model_results(
    inputs: Inputs, analysis: Analysis, words: Vocabulary, title: str, findings: list[Finding]
) -> Results:
    narrator, settings = Narrator(analysis, words), analysis.settings
    body = {
        "headline": {
            "sample": analysis.headline,
            "auc": analysis.performance[analysis.headline].auc,
            "drivers": analysis.drivers,
            "verdict": verdict(analysis, words),
        },
        "summary": {
            "scope": summary.scope(analysis, words),
            "drivers": [narrator.brief(effect) for effect in summary.leading_effects(analysis, 4)],
            "leading": [analysis.effects.index(effect) for effect in summary.leading_effects(analysis, 6)],
            "no_drivers": summary.no_drivers(analysis, words),
            "is_weighted": analysis.baseline.is_weighted,
            "quality": summary.quality(analysis, words),
            "sample": analysis.headline,
            "caution": optimism_note(analysis, words),
        },
        "rows": _rows(analysis),
        "model": _model(analysis, words),
        "predictors": [
            _predictor(analysis, analysis.profiles[name], words) | {"sentences": narrator.digest(name)}
            for name in summary.by_strength(analysis)
        ],
        "effects": [_effect(effect, narrator) for effect in analysis.effects],
        "terms": [
            fields_of(term)
            | {
                "label": " × ".join(map(words.label, term.predictors)),
                "sentence": summary.interaction_sentence(term, analysis, words),
            }
            for term in analysis.terms
        ],
        "performance": analysis.performance,
        "scenarios": [
            {"name": scenario.name, **fields_of(prediction), "values": _stored_values(scenario.values)}
            | {"description": summary.scenario_description(scenario, words)}
            for scenario, prediction in analysis.scenarios
        ],
        "findings": findings_json(findings),
        "curves": [_curve(curve, words) for curve in analysis.curves],
        "ladders": [fields_of(ladder) | {"label": words.axis_label(ladder.predictor)} for ladder in analysis.ladders],
        "stability": {
            name: drift_json(drifts, words, analysis.baseline) for name, drifts in analysis.stability.items()
        },
        "challengers": [
            fields_of(one) | {"sentence": summary.challenger_sentence(one, analysis)} for one in analysis.challenges
        ],
        "scorecard": _scorecard(analysis, settings.scorecard, words) if settings.scorecard else None,
        "segments": None,
        "changes": None,
        "methods": methods(analysis, words),
        "provenance": provenance(inputs),
    }
    return as_json(heading(inputs, "model", title, words) | body)


def stored_model(analysis: Analysis, words: Vocabulary, title: str) -> StoredModel:
    settings = analysis.settings
    model = analysis.model
    sample = analysis.study.development
    dataset = analysis.study.dataset
    return StoredModel(
        title=title,
        outcome=analysis.study.rule,
        words=words,
        missing=list(settings.data.missing if settings.data else ()),
        derive=settings.derive,
        source_kinds=analysis.study.dataset.source_kinds,
        drops_blanks=tuple(name for name in model.encoding.by_name if settings.drops_blanks(name)),
        saw_all_blank=bool(np.logical_and.reduce([has_blank(sample, [name]) for name in model.encoding.by_name]).any()),
        scope=scope_of(settings.where, settings.derive, dataset.source_kinds, analysis.study.rule),
        scope_blank_share=dataset.left_out.get("where_blank", 0)
        / (dataset.rows_read - dataset.left_out.get("where", 0)),
        weights=settings.weights,
        cluster=settings.model.cluster,
        clusters_by_row=analysis.overdispersion is not None,
        encoding=model.encoding,
        coefficients=tuple(model.coefficients.tolist()),
        column_means=tuple(model.column_means.tolist()),
        equation={
            coefficient_name(one, analysis.model.encoding, words): one.estimate.value for one in analysis.coefficients
        },
        scorecard=settings.scorecard or Scorecard(),
        development=analysis.baseline,
    )


def comparison_of(effect: dict[str, Any]) -> Comparison:
    return Comparison(effect["predictor"], effect["kind"], effect["from"], effect["to"], effect["per"], effect["given"])


def _stored(value: Value | None) -> str | float | None:
    return value if value is None or isinstance(value, int | float) else key_of(value)


def _stored_values(values: dict[str, Value]) -> dict[str, str | float | None]:
    return {name: _stored(value) for name, value in values.items()}


def _rows(analysis: Analysis) -> Results:
    study = analysis.study
    kept: dict[str, int] = {
        name: len(study.samples[name]) for name in ("development", "holdout", "validation") if name in study.samples
    }
    separate = kept.pop("validation") if study.validation_dataset else 0
    unsplit = study.dataset.rows_read - sum(study.dataset.left_out.values()) - kept.get("validation", 0)
    if kept["development"] + kept.get("holdout", 0) != unsplit:  # A counted row may have cases on both sides.
        kept = {"split": unsplit, "validation": kept.get("validation", 0)}
    account = row_account(study.dataset, {name: rows for name, rows in kept.items() if rows})
    if other := study.validation_dataset:
        account += row_account(other, {"validation": separate}, is_separate=True)
    sample = study.development
    return {
        "read": study.dataset.rows_read,
        "used": sample.case_count,
        "events": sample.event_count,
        "account": account,
    }


def _model(analysis: Analysis, words: Vocabulary) -> Results:
    predictors = analysis.model.encoding.predictors
    coefficients = [
        {
            "name": coefficient_name(one, analysis.model.encoding, words),
            "estimate": one.estimate.value,
            "digits": digits_for(one, len(analysis.coefficients)),
            "standard_error": one.estimate.error,
            "low": one.estimate.low,
            "high": one.estimate.high,
            "p_value": one.estimate.p_value,
        }
        for one in analysis.coefficients
    ]
    return {
        "method": analysis.model.method,
        "confidence": analysis.settings.model.confidence,
        **fields_of(analysis.overall),
        "intercept": coefficients[0]["estimate"],
        "coefficients": coefficients,
        "inputs": [
            {"label": words.label(one.name), "rule": rule}
            for one in predictors
            if (rule := how_it_enters(one, analysis.settings, words))
        ],
        "spline_formula": SPLINE_FORMULA if any(isinstance(one, Number) and one.knots for one in predictors) else None,
    }


def _effect(effect: Effect, narrator: Narrator) -> Results:
    comparison = effect.comparison
    return {
        "predictor": comparison.predictor,
        "kind": comparison.kind,
        "from": _stored(comparison.start),
        "to": _stored(comparison.end),
        "per": comparison.per,
        "given": _stored_values(comparison.given),
        "odds_ratio": effect.odds_ratio,
        "p_value": effect.estimate.p_value,
        "probability": {"from": effect.risk.before, "to": effect.risk.after},
        "risk_ratio": effect.risk.ratio,
        "risk_difference": effect.risk.difference,
        "sentence": " ".join(narrator.sentences(effect)),
        "label": row_label(comparison, effect.step, narrator.words),
        "label_per": row_label(comparison, comparison.per, narrator.words, with_reference=True),
        "subject": subject(comparison, effect.step, narrator.words),
        "clear": effect.is_clear,
        "interval_method": effect.interval_method,
        "log_odds_ratio": effect.estimate.value,
        "standard_error": effect.estimate.error,
        "step": effect.step,
        "stated_odds_ratio": effect.stated_ratio,
        "stated_risk": effect.stated_risk,
        "label_in_full": row_label(comparison, effect.step, narrator.words, with_reference=True),
        "unadjusted_odds_ratio": effect.unadjusted and effect.in_stated_steps(effect.unadjusted),
    }


def _predictor(analysis: Analysis, profile: Profile, words: Vocabulary) -> Results:
    name, predictor = profile.predictor, analysis.model.encoding[profile.predictor]
    rows = zip(
        profile.names, profile.cases, profile.events, profile.mass, profile.event_mass, profile.evidence, strict=True
    )
    return {
        "name": name,
        "label": words.label(name),
        "kind": "number" if isinstance(predictor, Number) else "category",
        "reference": key_of(predictor.base) if isinstance(predictor, Stepped) else None,
        "median": predictor.median if isinstance(predictor, Number) else None,
        "interacts_with": [words.label(partner) for partner in analysis.model.encoding.partners(name)],
        "recorded": profile.recorded,
        "information_value": profile.information_value,
        "bands": [
            {
                "name": key_of(band),
                "is_amount": band != MISSING and not isinstance(band, Code),
                "label": words.value(name, band),
                "rows": round(cases),
                "events": round(events),
            }
            | {"event_rate": event_mass / mass, "weight_of_evidence": evidence}
            for band, cases, events, mass, event_mass, evidence in rows
            if cases
        ],
    }


def _curve(curve: Curve, words: Vocabulary) -> Results:
    name, partner = curve.predictor, curve.partner
    return fields_of(curve) | {
        "label": words.axis_label(name),
        "partner_label": partner and words.label(partner),
        "values": [value if isinstance(value, float) else words.value(name, value) for value in curve.values],
        "lines": [
            fields_of(line)
            | {
                "given": _stored(line.given),
                "label": words.value(partner, line.given) if partner and line.given is not None else "",
            }
            for line in curve.lines
        ],
    }


def _scorecard(analysis: Analysis, card: Scorecard, words: Vocabulary) -> Results:
    assert analysis.scorecard
    rows = [
        {
            "label": " × ".join(map(words.label, row.values)),
            "value": " and ".join(words.value(*pair) for pair in row.values.items()),
        }
        | {"values": _stored_values(row.values), "points": row.points}
        for row in analysis.scorecard.rows
    ]
    return card.model_dump() | {
        "base": analysis.scorecard.base,
        "rows": rows,
        "sentence": summary.scorecard_sentence(card, analysis, words),
    }
