"""One config's results, with its segments and what changed since the last run."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from threadpoolctl import threadpool_limits

from reporting.assess.effects import odds_ratio
from reporting.assess.extracts import Outcomes
from reporting.assess.movement import estimates_in, has_moved
from reporting.assess.scenarios import scenarios_in
from reporting.errors import Problems
from reporting.fit.model import Model
from reporting.interpret import changes
from reporting.interpret.findings import Finding
from reporting.interpret.findings.extracts import for_segment
from reporting.interpret.findings.segments import segment_findings
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.study import study_of
from reporting.results.data_changes import change_findings
from reporting.results.inputs import Inputs
from reporting.results.model_json import comparison_of
from reporting.results.model_report import Fitted, fitted, learned
from reporting.results.monitor_report import monitor_outputs, monitored_sample
from reporting.results.outputs import Outputs, Results
from reporting.results.past import NO_PAST, Past
from reporting.results.segments import segment_comparison
from reporting.results.staleness import stale_findings


def build(
    inputs: Inputs,
    past: Past = NO_PAST,
    ready: Callable[[str, Outputs], None] = lambda folder, outputs: None,
) -> Outputs:
    """`ready` lets rendering start early. It takes a segment's folder name, or "" for the whole."""
    config = inputs.config
    segments: dict[str, Outputs] = {}

    def finished(folder: str, outputs: Outputs, words: Vocabulary, model: Model | None) -> Outputs:
        outputs.results["changes"] = _changes(past.previous_results(folder), outputs.results, words, model)
        ready(folder, outputs)
        return outputs

    def finish_segment(about_data: list[Finding], folder: str, own: Fitted) -> Results:
        outputs = own.outputs(inputs, list(map(for_segment, about_data)))
        segments[folder] = finished(folder, outputs, own.words, own.analysis.model)
        return segments[folder].results

    # Blocks are too small for BLAS threads to pay, and with one thread the digits are the same on any machine size.
    with config.locating_errors(), threadpool_limits(1, "blas"):
        if config.settings.monitor:
            return finished("", *monitor_outputs(inputs, _data_findings(inputs, past, None)), None)
        whole = fitted(config, inputs.datasets)
        development = whole.analysis.study.development
        about_data = _data_findings(inputs, past, Outcomes(development.case_count, development.event_count))
        finish = partial(finish_segment, about_data)
        comparison = segment_comparison(inputs, whole, finish) if config.settings.segment_by else None
        about_segments = list(segment_findings(comparison["segments"])) if comparison else []
        outputs = whole.outputs(inputs, about_data + about_segments)
        outputs.results["segments"] = comparison
        return finished("", replace(outputs, segments=segments), whole.words, whole.analysis.model)


def check_data(inputs: Inputs, problems: Problems) -> None:
    """Everything short of fitting."""
    with problems.gathered():
        if inputs.config.settings.monitor:
            monitored_sample(inputs)
        else:
            study = study_of(inputs.config, inputs.datasets)
            scenarios_in(inputs.config, learned(inputs.config, study)[0], study.development, skip_impossible=False)


def _data_findings(inputs: Inputs, past: Past, outcomes: Outcomes | None) -> list[Finding]:
    return [*stale_findings(inputs, past), *change_findings(inputs, past, outcomes)]


def _changes(old: Results | None, new: Results, words: Vocabulary, model: Model | None) -> Results | None:
    if old is None or old["kind"] != new["kind"]:
        return None
    # Running the same inputs again gives the same report, down to its account of the run before.
    if (old["provenance"], old["as_of"]) == (new["provenance"], new["as_of"]):
        return old["changes"]
    sentences = list(changes.changes_in_figures(old, new, words))
    if model:
        sentences += _changes_in_effects(old, new, model)
    sentences += [*changes.changes_in_findings(old, new), *changes.changes_in_config(old, new)]
    return {"since": old["as_of"], "sentences": sentences}


def _changes_in_effects(old: Results, new: Results, model: Model) -> Iterator[str]:
    effects = old["effects"]
    estimates = estimates_in(model, [comparison_of(effect) for effect in effects])
    shared = [(effect, estimate) for effect, estimate in zip(effects, estimates, strict=True) if estimate]
    is_same_sample = old["provenance"]["data"] == new["provenance"]["data"] or all(
        old["rows"][key] == new["rows"][key] for key in ("read", "used", "events")
    )
    moved = [
        (effect, odds_ratio(estimate, (effect["step"] or 1) / (effect["per"] or 1)).estimate)
        for effect, estimate in shared
        if has_moved(
            (effect["log_odds_ratio"], effect["standard_error"]), estimate, len(shared), is_same_sample=is_same_sample
        )
    ]
    return changes.changes_in_effects(moved, len(shared), len(effects), is_same_sample=is_same_sample)
