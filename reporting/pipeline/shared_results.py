"""The parts of results.json that model reports and monitors share."""

from importlib.metadata import version

from reporting.assess.interval import Interval
from reporting.assess.scores.drift import Drift
from reporting.core.names import letters
from reporting.core.version import VERSION
from reporting.interpret.drift import drift_label, shares
from reporting.interpret.findings import Finding, ranked
from reporting.interpret.findings.plain import plainly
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


def style(inputs: Inputs, found: list[stored.Finding]) -> stored.Style:
    own = inputs.config.settings.report
    answered = {name for one in found for name in _names_of(one.code, one.subject)}
    return stored.Style(
        owner=own.owner,
        purpose=own.purpose,
        colour=own.colour,
        paper=own.paper,
        length=own.length,
        id=own.id,
        version=own.version,
        notes=inputs.notes,
        unused_responses={name: text for name, text in own.responses.items() if _spelled(name) not in answered},
    )


def _spelled(name: str) -> str:
    return letters(name.replace(":", "").replace(".", ""))


def _names_of(code: str, subject: str) -> tuple[str, str]:
    """A response may name one finding, as `sign_flip student`, or all those of a code."""
    return _spelled(code + subject), _spelled(code)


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


def findings(found: list[Finding], inputs: Inputs, words: Vocabulary) -> list[stored.Finding]:
    responses = {_spelled(name): text for name, text in inputs.config.settings.report.responses.items()}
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
            plain=plainly(one, words),
            response=next((responses[name] for name in _names_of(one.code, one.subject) if name in responses), None),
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
