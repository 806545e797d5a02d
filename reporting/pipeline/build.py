"""One config's results, with its segments and what changed since the last run."""

from collections.abc import Callable

from threadpoolctl import threadpool_limits

from reporting.assess.data.extracts import Outcomes
from reporting.assess.effects.scenarios import scenarios_in
from reporting.core.errors import Problems
from reporting.interpret.findings import Finding
from reporting.interpret.findings.extracts import for_segment
from reporting.interpret.findings.segments import segment_findings
from reporting.load.study import study_of
from reporting.pipeline.chosen_config import chosen_text
from reporting.pipeline.data_changes import change_findings
from reporting.pipeline.inputs import AnyInputs, ModelInputs, MonitorInputs
from reporting.pipeline.learning import learned
from reporting.pipeline.model_report import Fitted, fitted
from reporting.pipeline.model_results import model_results, stored_text
from reporting.pipeline.monitor_report import monitored_sample
from reporting.pipeline.monitor_results import monitor_results
from reporting.pipeline.outputs import Outputs
from reporting.pipeline.past import NO_PAST, Past
from reporting.pipeline.searching import chooser_for
from reporting.pipeline.segments import segment_comparison
from reporting.pipeline.staleness import stale_findings
from reporting.results.model_report import ModelResults

# Told of each report as soon as it is done, so that rendering can start: a segment's folder name, or "" for the whole.
Ready = Callable[[str, Outputs], None]


def build(inputs: AnyInputs, past: Past = NO_PAST, ready: Ready = lambda folder, outputs: None) -> Outputs:
    # Blocks are too small for BLAS threads to pay, and with one thread the digits are the same on any machine size.
    with inputs.config.locating_errors(), threadpool_limits(1, "blas"):
        if isinstance(inputs, MonitorInputs):
            results = monitor_results(inputs, _data_findings(inputs, past, None), past.previous_results())
            outputs = Outputs(results, inputs.approved.text)
        else:
            outputs = _model_outputs(inputs, past, ready)
    ready("", outputs)
    return outputs


def check_data(inputs: AnyInputs, problems: Problems) -> None:
    """Everything short of fitting."""
    with problems.gathered():
        if isinstance(inputs, MonitorInputs):
            monitored_sample(inputs)
            return
        study = study_of(inputs.config, inputs.datasets)
        if inputs.config.settings.select:
            chooser_for(study, inputs.config.settings)
        encoding, _ = learned(inputs.config.settings, study)
        scenarios_in(inputs.config.settings, encoding, study.development, skip_impossible=False)


def _model_outputs(inputs: ModelInputs, past: Past, ready: Ready) -> Outputs:
    whole = fitted(inputs.config, inputs.datasets)
    development = whole.analysis.study.development
    findings = _data_findings(inputs, past, Outcomes(development.case_count, development.event_count))
    inherited = list(map(for_segment, findings))
    by_folder: dict[str, Outputs] = {}

    def finish_segment(folder: str, own: Fitted) -> ModelResults:
        results = model_results(inputs, own, inherited, past.previous_results(folder))
        by_folder[folder] = Outputs(results, stored_text(own))
        ready(folder, by_folder[folder])
        return results

    segments = segment_comparison(inputs, whole, finish_segment) if inputs.config.settings.segment_by else None
    findings += segment_findings(segments) if segments else ()
    results = model_results(inputs, whole, findings, past.previous_results(), segments)
    return Outputs(
        results, stored_text(whole), by_folder, chosen_text(inputs.config, whole) if whole.selection else None
    )


def _data_findings(inputs: AnyInputs, past: Past, outcomes: Outcomes | None) -> list[Finding]:
    return [*stale_findings(inputs, past), *change_findings(inputs, past, outcomes)]
