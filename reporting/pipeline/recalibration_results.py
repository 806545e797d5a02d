"""A recalibration as results.json and model.json."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from itertools import product
from typing import Literal, cast

from scipy.special import logit

from reporting.assess.interval import Z_95, Interval
from reporting.assess.monitor.recalibration import Outlook, Recalibration
from reporting.config.schema import RecalibrationSettings
from reporting.encode.design import Design
from reporting.encode.encoder import Stepped
from reporting.interpret import recalibration as wording
from reporting.interpret.changes import Standing
from reporting.interpret.findings import Finding, monitor_check
from reporting.interpret.monitor.sentences import conditions
from reporting.interpret.vocabulary import Vocabulary
from reporting.model.file import model_text
from reporting.model.points import PointsScale
from reporting.model.stored import StoredModel
from reporting.pipeline import shared_results
from reporting.pipeline.changes import changes_since
from reporting.pipeline.inputs import ReplayInputs
from reporting.pipeline.monitor_results import monitor_words
from reporting.pipeline.outputs import Outputs
from reporting.pipeline.performance_results import performance
from reporting.pipeline.recalibrating import Recalibrated
from reporting.results import recalibration as stored
from reporting.results.base import Rows
from reporting.results.decisions import Cutoff, Migration
from reporting.results.file import Results
from reporting.results.migrations import RESULTS_FORMAT
from reporting.results.model_report import sample_name

# What a monitor would say of the old model, and is either being mended or beside the point.
_NOT_RAISED = (
    "poor_calibration",
    "grade_understated",
    "no_outcomes",
    "no_window",
    "accepts_alone",
    "adverse_impact",
    "stale_data",
)
_DIGITS = 10  # Enough to work out by hand a score whose terms nearly cancel.


def recalibration_outputs(
    inputs: ReplayInputs, own: Recalibrated, more_findings: list[Finding], previous: Results | None
) -> Outputs:
    settings = cast(RecalibrationSettings, inputs.config.settings)
    old, new, monitored, monitoring, samples, facts = own
    rate = settings.recalibrate.rate
    words = monitor_words(inputs, monitored)
    dataset = monitored.dataset
    findings = [one for one in monitor_check.findings(monitoring, words) if one.code not in _NOT_RAISED]
    findings += wording.findings(facts, rate, monitoring, words)
    used = samples["development"]
    kept = {sample_name(name, "recalibrated"): len(sample) for name, sample in samples.items()}
    now = Standing(
        kind="recalibration",
        as_of=inputs.config.as_of.isoformat(),
        rows=Rows(
            read=dataset.rows_read,
            used=used.case_count,
            events=facts.samples["development"].event_count if "development" in facts.samples else 0,
            account=shared_results.row_account(dataset, kept),
        ),
        findings=shared_results.findings(findings + more_findings, inputs, words),
        provenance=shared_results.provenance(inputs),
    )
    judged = facts.performance.get(facts.judged_on)
    results = stored.RecalibrationResults(
        format=RESULTS_FORMAT,
        title=new.title,
        as_of=now.as_of,
        outcome=words.outcome,
        cases=words.cases,
        style=shared_results.style(inputs, now.findings),
        rows=now.rows,
        findings=now.findings,
        changes=changes_since(previous, now, words),
        methods=wording.methods(facts, rate),
        provenance=now.provenance,
        headline=stored.RecalibrationHeadline(
            sample=facts.judged_on if judged else None,
            auc=shared_results.interval(judged.auc) if judged and math.isfinite(judged.auc.estimate) else None,
            verdict=wording.verdict(facts),
            grounds=list(wording.grounds(facts, rate, words)),
        ),
        summary=stored.RecalibrationSummary(
            scope=" ".join([wording.scope(old, used.case_count, dataset.files, words), *conditions(monitoring, words)]),
            moves=list(wording.moves(facts, old, new, words)),
        ),
        model=_equation(old, new, inputs.model_hash),
        recalibration=_line(facts, "rate" if rate else settings.recalibrate.method),
        performance_before={name: performance(one) for name, one in facts.performance_before.items()},
        performance={name: performance(one) for name, one in facts.performance.items()},
        moved_sample=facts.judged_on,
        bands=list(_bands(facts)),
        points=list(_points(old, new, words)),
        grades=[stored.MovedGrade(**asdict(grade)) for grade in facts.grades],
        migration=_migration(facts, words),
        cutoff_before=_cutoff(old, facts.before),
        cutoff=_cutoff(new, facts.after),
    )
    return Outputs(results, model_text(new))


def _line(facts: Recalibration, method: Literal["intercept", "slope", "rate"]) -> stored.Recalibration:
    line = facts.line
    return stored.Recalibration(
        intercept=line.intercept,
        slope=line.slope,
        method=method,
        intercept_interval=shared_results.interval(
            Interval.around(line.intercept, Z_95 * line.intercept_error or math.nan)
        ),
        slope_interval=shared_results.interval(Interval.around(line.slope, Z_95 * line.slope_error or math.nan)),
        mean_probability=(facts.before.mean_probability, facts.after.mean_probability),
    )


def _equation(old: StoredModel, new: StoredModel, parent_sha256: str) -> stored.NewEquation:
    names = sorted(new.equation, key=lambda name: name != "Intercept")
    coefficients = [
        stored.MovedCoefficient(name=name, before=old.equation[name], estimate=new.equation[name], digits=_DIGITS)
        for name in names
    ]
    return stored.NewEquation(
        parent_sha256=parent_sha256, intercept=new.equation["Intercept"], coefficients=coefficients
    )


def _bands(facts: Recalibration) -> Iterator[stored.MovedBand]:
    for place, share in enumerate(facts.band_shares):
        yield stored.MovedBand(
            share=share,
            probability_before=facts.before.band_probabilities[place],
            probability=facts.after.band_probabilities[place],
            points_before=facts.before.band_points[place],
            points=facts.after.band_points[place],
        )


def _points(old: StoredModel, new: StoredModel, words: Vocabulary) -> Iterator[stored.MovedPoints]:
    """The base, and every level and bin whose points change."""
    before, after = PointsScale(old.scorecard), PointsScale(new.scorecard)
    yield stored.MovedPoints(label="Base", value="every case", before=before.base(old), points=after.base(new))
    for term in new.encoding.terms[1:]:
        predictors = [new.encoding[name] for name in term.predictors]
        steps = [one.steps for one in predictors if isinstance(one, Stepped)]
        if len(steps) < len(predictors):
            continue
        assignments = [dict(zip(term.predictors, values, strict=True)) for values in product(*steps)]
        design = Design.at(new.encoding, assignments)
        was, now = (
            scale.rounded(scale.factor * model.log_odds(design, [term])) + 0.0
            for scale, model in ((before, old), (after, new))
        )
        for values, first, second in zip(assignments, was, now, strict=True) if (was != now).any() else ():
            value = " and ".join(words.value(name, one) for name, one in values.items())
            yield stored.MovedPoints(label=words.term_label(term.name), value=value, before=first, points=second)


def _migration(facts: Recalibration, words: Vocabulary) -> Migration | None:
    migration = facts.migration
    if migration is None:
        return None
    return Migration(
        start="before",
        end="after",
        grades=list(map(str, migration.grades)),
        counts=migration.whole_counts,
        sentence=wording.migration_sentence(migration, words),
    )


def _cutoff(model: StoredModel, outlook: Outlook) -> Cutoff:
    card = model.scorecard
    return Cutoff(
        probability=model.flagged_from,
        points=float(PointsScale(card).points(logit(model.flagged_from))) if card.cutoff is None else card.cutoff,
        accepted=outlook.accepted,
        accepted_event_rate=outlook.accepted_event_rate,
    )
