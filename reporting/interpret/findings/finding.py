from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from reporting.assess.analysis import Analysis
from reporting.interpret.vocabulary import Vocabulary

Severity = Literal["info", "warning", "critical"]


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    seen: str
    why: str
    action: str
    size: float = 1.0  # How many times over its threshold the problem is. Orders findings of one severity.
    subject: str = ""  # Tells findings of one code apart from run to run.


Check = Callable[[Analysis, Vocabulary], Iterator[Finding]]
_CHECKS: list[Check] = []


def check(function: Check) -> Check:
    _CHECKS.append(function)
    return function


def findings_in(analysis: Analysis, words: Vocabulary) -> list[Finding]:
    return [finding for function in _CHECKS for finding in function(analysis, words)]


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(
        findings, key=lambda finding: (("critical", "warning", "info").index(finding.severity), -finding.size)
    )
