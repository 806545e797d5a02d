"""An analysis laid out as results.json and model.json."""

from typing import Any

from reporting.assess.analysis import Analysis
from reporting.assess.comparisons import Comparison
from reporting.assess.curves import Curve
from reporting.assess.effects import Effect
from reporting.assess.profiles import Profile
from reporting.config.schema import Scorecard
from reporting.encode.predictors import Category, Number
from reporting.interpret import summary
from reporting.interpret.effects import Narrator, row_label, subject
from reporting.interpret.findings import Finding
from reporting.interpret.methods import methods, optimism_note
from reporting.interpret.vocabulary import Vocabulary
from reporting.results.inputs import Inputs
from reporting.results.outputs import Results, as_json, fields_of
from reporting.results.sections import drift_json, findings_json, heading, provenance, row_account
from reporting.results.stored_model import StoredModel


def model_results(
    inputs: Inputs, analysis: Analysis, words: Vocabulary, title: str, findings: list[Finding]
) -> Results:
    narrator, settings = Narrator(analysis, words), analysis.settings
    body = {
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
            {"name": scenario.name, **fields_of(prediction), "values": scenario.values}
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
    settings, model = analysis.settings, analysis.model
    return StoredModel(
        title=title,
        outcome=analysis.study.rule,
        words=words,
        missing=list(settings.data.missing if settings.data else ()),
        derive=settings.derive,
        source_kinds=analysis.study.dataset.source_kinds,
        drops_blanks=tuple(name for name in model.encoding.by_name if settings.drops_blanks(name)),
        encoding=model.encoding,
        coefficients=tuple(model.coefficients.tolist()),
        column_means=tuple(model.column_means.tolist()),
        equation={summary.coefficient_name(one.parts, words): one.estimate.value for one in analysis.coefficients},
        scorecard=settings.scorecard or Scorecard(),
        development=analysis.baseline,
    )


def comparison_of(effect: dict[str, Any]) -> Comparison:
    return Comparison(effect["predictor"], effect["kind"], effect["from"], effect["to"], effect["per"], effect["given"])


def _rows(analysis: Analysis) -> Results:
    study = analysis.study
    later = study.samples["validation"] if analysis.settings.validation.date else None
    fitted = study.dataset.rows_read - sum(study.dataset.left_out.values()) - (len(later) if later else 0)
    holdout = study.samples.get("holdout")
    kept = {"development": len(study.development), "holdout": len(holdout) if holdout else 0}
    if sum(kept.values()) != fitted:  # A counted row may have cases on both sides.
        kept = {"split": fitted}
    kept["validation"] = len(later) if later else 0
    account = row_account(study.dataset, {name: rows for name, rows in kept.items() if rows})
    if other := study.validation_dataset:
        account += row_account(other, {"validation": len(study.samples["validation"])}, is_separate=True)
    sample = study.development
    return {
        "read": study.dataset.rows_read,
        "used": sample.case_count,
        "events": sample.event_count,
        "account": account,
    }


def _model(analysis: Analysis, words: Vocabulary) -> Results:
    coefficients = [
        {
            "name": summary.coefficient_name(one.parts, words),
            "estimate": one.estimate.value,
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
        "has_splines": any(isinstance(one, Number) and one.knots for one in analysis.model.encoding.predictors),
    }


def _effect(effect: Effect, narrator: Narrator) -> Results:
    comparison = effect.comparison
    return {
        "predictor": comparison.predictor,
        "kind": comparison.kind,
        "from": comparison.start,
        "to": comparison.end,
        "per": comparison.per,
        "given": comparison.given,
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
    is_category = isinstance(predictor, Category)
    rows = zip(
        profile.names, profile.cases, profile.events, profile.mass, profile.event_mass, profile.evidence, strict=True
    )
    return {
        "name": name,
        "label": words.label(name),
        "kind": predictor.kind,
        "reference": predictor.reference if isinstance(predictor, Category) else None,
        "median": predictor.median if isinstance(predictor, Number) else None,
        "interacts_with": [words.label(partner) for partner in analysis.model.encoding.partners(name)],
        "recorded": profile.recorded,
        "information_value": profile.information_value,
        "bands": [
            {
                "name": band,
                "label": words.value(name, band) if is_category else words.band(name, band),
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
        "values": [words.value(name, value) if isinstance(value, str) else value for value in curve.values],
        "lines": [
            fields_of(line) | {"label": words.value(partner, line.given) if partner and line.given is not None else ""}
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
        | fields_of(row)
        for row in analysis.scorecard.rows
    ]
    return card.model_dump() | {
        "base": analysis.scorecard.base,
        "rows": rows,
        "sentence": summary.scorecard_sentence(card, analysis, words),
    }
