"""The parts of results.json that model reports and monitors share."""

from importlib.metadata import version
from typing import Any

from reporting.assess.drift import Baseline, Drift
from reporting.interpret.drift import drift_label, shares
from reporting.interpret.findings import Finding, ranked
from reporting.interpret.summary import account_label
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.dataset import Dataset
from reporting.results.inputs import Inputs
from reporting.results.outputs import RESULTS_FORMAT, Results, fields_of
from reporting.version import VERSION

_VERSIONS = {"oddsreport": VERSION} | {
    name: version(name) for name in ("numpy", "scipy", "pandas", "statsmodels", "matplotlib", "weasyprint")
}


def heading(inputs: Inputs, kind: str, title: str, words: Vocabulary) -> Results:
    config = inputs.config
    return {
        "format": RESULTS_FORMAT,
        "kind": kind,
        "title": title,
        "as_of": config.as_of.isoformat(),
        "outcome": words.outcome,
        "cases": words.cases,
        "style": config.settings.report.model_dump(include={"owner", "purpose", "colour", "paper"}),
    }


def provenance(inputs: Inputs) -> Results:
    return {
        "config": inputs.config.written,
        "config_sha256": inputs.config_hash,
        "data": inputs.data_hashes,
        "versions": _VERSIONS,
    }


def row_account(dataset: Dataset, kept: dict[str, int], *, is_separate: bool = False) -> list[dict[str, Any]]:
    lines = {"read": dataset.rows_read} | dataset.left_out | kept
    return [{"label": account_label(reason, is_separate=is_separate), "rows": rows} for reason, rows in lines.items()]


def findings_json(findings: list[Finding]) -> list[dict[str, Any]]:
    return [fields_of(one) | {"message": f"{one.seen} {one.why} {one.action}"} for one in ranked(findings)]


def drift_json(drifts: list[Drift], words: Vocabulary, baseline: Baseline) -> list[dict[str, Any]]:
    return [
        {"predictor": d.predictor, "label": drift_label(d, words), "psi": d.psi, "p_value": d.p_value, "light": d.light}
        | {"largest_move": shares(d, words, baseline)}
        for d in drifts
    ]
