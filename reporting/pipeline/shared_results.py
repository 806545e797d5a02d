"""The parts of results.json that model reports and monitors share."""

from importlib.metadata import version

from reporting.assess.interval import Interval
from reporting.assess.scores.drift import Drift
from reporting.config.schema import Style
from reporting.core.version import VERSION
from reporting.interpret.drift import drift_label, shares
from reporting.interpret.findings import Finding, ranked
from reporting.interpret.summary import account_label
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.dataset import Dataset
from reporting.model.baseline import Baseline
from reporting.pipeline.inputs import Inputs
from reporting.results import base as stored

_VERSIONS = {"oddsreport": VERSION} | {
    name: version(name) for name in ("numpy", "scipy", "pandas", "statsmodels", "matplotlib", "weasyprint")
}


def interval(own: Interval) -> stored.Interval:
    return stored.Interval(estimate=own.estimate, low=own.low, high=own.high)


def style(own: Style) -> stored.Style:
    return stored.Style(owner=own.owner, purpose=own.purpose, colour=own.colour, paper=own.paper)


def provenance(inputs: Inputs) -> stored.Provenance:
    return stored.Provenance(
        config=inputs.config.written, config_sha256=inputs.config_hash, data=inputs.data_hashes, versions=_VERSIONS
    )


def row_account(dataset: Dataset, kept: dict[str, int], *, is_separate: bool = False) -> list[stored.AccountLine]:
    lines = {"read": dataset.rows_read} | dataset.left_out | kept
    return [
        stored.AccountLine(label=account_label(reason, is_separate=is_separate), rows=rows)
        for reason, rows in lines.items()
    ]


def findings(found: list[Finding]) -> list[stored.Finding]:
    return [
        stored.Finding(
            code=one.code,
            severity=one.severity,
            seen=one.seen,
            why=one.why,
            action=one.action,
            size=one.size,
            subject=one.subject,
            message=f"{one.seen} {one.why} {one.action}",
        )
        for one in ranked(found)
    ]


def drifts(found: list[Drift], words: Vocabulary, baseline: Baseline) -> list[stored.Drift]:
    return [
        stored.Drift(
            predictor=one.predictor,
            label=drift_label(one, words),
            psi=one.psi,
            p_value=one.p_value,
            light=one.light,
            largest_move=shares(one, words, baseline),
        )
        for one in found
    ]
