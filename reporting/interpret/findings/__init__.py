"""Findings. To add one, write a function under `@check` in the module that suits it."""

from reporting.interpret.findings import data, estimates, performance
from reporting.interpret.findings.finding import Finding, findings_in, ranked

__all__ = ["Finding", "data", "estimates", "findings_in", "performance", "ranked"]
