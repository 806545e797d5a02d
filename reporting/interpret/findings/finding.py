from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Generic, TypeVar

from reporting.assess.analysis import Analysis
from reporting.assess.monitor.monitoring import Monitoring
from reporting.interpret.vocabulary import Vocabulary
from reporting.results.base import Severity

Facts = TypeVar("Facts")


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    seen: str
    why: str
    action: str
    _: KW_ONLY
    # Orders findings of one severity: how many times over its threshold the problem is, or more to put it first.
    size: float = 1.0
    subject: str = ""  # Tells findings of one code apart from run to run.
    plain: str = ""  # For a brief, where the usual words for its code would not do.


Check = Callable[[Facts, Vocabulary], Iterator[Finding]]


class Checks(Generic[Facts]):
    """A decorator that gathers the checks for one kind of report."""

    def __init__(self) -> None:
        self._functions: list[Check[Facts]] = []

    def __call__(self, function: Check[Facts]) -> Check[Facts]:
        self._functions.append(function)
        return function

    def findings(self, facts: Facts, words: Vocabulary) -> list[Finding]:
        return [finding for function in self._functions for finding in function(facts, words)]


check = Checks[Analysis]()
monitor_check = Checks[Monitoring]()


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda one: (("critical", "warning", "info").index(one.severity), -one.size))
