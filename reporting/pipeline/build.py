"""One config's results, with its segments and what changed since the last run."""

from collections.abc import Callable
from dataclasses import replace

from threadpoolctl import threadpool_limits

from reporting.assess.data.extracts import Outcomes
from reporting.assess.effects.scenarios import scenarios_in
from reporting.config.schema import RecalibrationSettings
from reporting.core.errors import Problems
from reporting.core.threads import meanwhile
from reporting.interpret.findings import Finding
from reporting.interpret.findings.extracts import for_segment
from reporting.interpret.findings.segments import segment_findings
from reporting.load.dataset import Dataset
from reporting.load.study import study_of
from reporting.pipeline.chosen_config import chosen_text
from reporting.pipeline.data_changes import change_findings
from reporting.pipeline.inputs import AnyInputs, ModelInputs, ReplayInputs
from reporting.pipeline.learning import learned
from reporting.pipeline.model_report import Fitted, fitted, supplied
from reporting.pipeline.model_results import model_results, stored_text
from reporting.pipeline.monitor_report import Whole, measured
from reporting.pipeline.monitor_results import monitor_results
from reporting.pipeline.monitor_sample import Monitored, latest_date, monitored_sample
from reporting.pipeline.monitor_segments import monitored_segments
from reporting.pipeline.outputs import Outputs
from reporting.pipeline.past import NO_PAST, Past
from reporting.pipeline.recalibrating import recalibrated
from reporting.pipeline.recalibration_results import recalibration_outputs
from reporting.pipeline.searching import chooser_for
from reporting.pipeline.segments import segment_comparison
from reporting.pipeline.staleness import stale_findings
from reporting.pipeline.supplying import equation_of, without_unscorable
from reporting.results.model_report import ModelResults
from reporting.results.monitor_report import MonitorResults

# Told of each report as soon as it is done, so that rendering can start: a segment's folder name, or "" for the whole.
Ready = Callable[[str, Outputs], None]


def build(inputs: AnyInputs, past: Past = NO_PAST, ready: Ready = lambda folder, outputs: None) -> Outputs:
    # Blocks are too small for BLAS threads to pay, and with one thread the digits are the same on any machine size.
    with inputs.config.locating_errors(), threadpool_limits(1, "blas"):
        if isinstance(inputs, ModelInputs):
            outputs = _model_outputs(inputs, past, ready)
        elif isinstance(inputs.config.settings, RecalibrationSettings):
            findings = _data_findings(inputs, past, None)
            outputs = recalibration_outputs(inputs, recalibrated(inputs), findings, past.previous_results())
        else:
            outputs = _monitor_outputs(inputs, past, ready)
    ready("", outputs)
    return outputs


def check_data(inputs: AnyInputs, problems: Problems) -> None:
    """Everything short of fitting."""
    with problems.gathered():
        if isinstance(inputs, ReplayInputs):
            monitored_sample(inputs, inputs.datasets[0])
            return
        if inputs.terms:
            config = without_unscorable(inputs.settled, inputs.terms, inputs.datasets[0])
            equation_of(config.settings, study_of(config, inputs.datasets), inputs.terms)
            return
        study = study_of(inputs.config, inputs.datasets)
        if inputs.config.settings.select:
            chooser_for(study, inputs.config.settings)
        encoding, _ = learned(inputs.config.settings, study)
        scenarios_in(inputs.config.settings, encoding, study.development, skip_impossible=False)


def _model_outputs(inputs: ModelInputs, past: Past, ready: Ready) -> Outputs:
    datasets = inputs.datasets
    # Parts of a fit leave a core idle.
    with meanwhile(lambda: inputs.extract):
        whole = supplied(inputs.settled, datasets, inputs.terms) if inputs.terms else fitted(inputs.config, datasets)
    development = whole.analysis.study.development
    findings = _data_findings(inputs, past, Outcomes(development.case_count, development.event_count))
    inherited = list(map(for_segment, findings))
    by_folder: dict[str, Outputs] = {}

    def finish_segment(name: str, folder: str, own: Fitted) -> ModelResults:
        results = model_results(inputs, own, inherited, past.previous_results(folder))
        by_folder[folder] = Outputs(results, stored_text(own), segment_name=name)
        ready(folder, by_folder[folder])
        return results

    segments = segment_comparison(inputs, whole, finish_segment) if inputs.config.settings.segment_by else None
    findings += segment_findings(segments) if segments else ()
    results = model_results(inputs, whole, findings, past.previous_results(), segments)
    chosen = chosen_text(inputs.config, whole) if whole.selection else None
    return Outputs(results, stored_text(whole), by_folder, chosen=chosen)


def _monitor_outputs(inputs: ReplayInputs, past: Past, ready: Ready) -> Outputs:
    whole = monitored_sample(inputs, inputs.datasets[0])
    latest = latest_date(inputs, whole.sample)
    monitoring = measured(inputs, whole, next(iter(inputs.datasets[1:]), None), latest)
    findings = _data_findings(inputs, past, None)
    inherited = list(map(for_segment, findings))
    model = inputs.approved.text if inputs.approved else None
    by_folder: dict[str, Outputs] = {}

    def finish_segment(name: str, folder: str, own: Monitored, baseline: Dataset | None, count: int) -> MonitorResults:
        facts = measured(inputs, own, baseline, latest, Whole(monitoring, count))
        results = monitor_results(inputs, own, facts, inherited, past.previous_results(folder), segment=name)
        by_folder[folder] = Outputs(results, model, segment_name=name)
        ready(folder, by_folder[folder])
        return results

    segments = monitored_segments(inputs, whole, finish_segment) if inputs.config.settings.segment_by else None
    if segments:
        findings += segment_findings(segments)
        monitoring = replace(
            monitoring, verdict=monitoring.verdict.with_segments([one.status for one in segments.reported])
        )
    results = monitor_results(inputs, whole, monitoring, findings, past.previous_results(), segments=segments)
    return Outputs(results, model, by_folder)


def _data_findings(inputs: AnyInputs, past: Past, outcomes: Outcomes | None) -> list[Finding]:
    return [*stale_findings(inputs, past), *change_findings(inputs, past, outcomes)]
