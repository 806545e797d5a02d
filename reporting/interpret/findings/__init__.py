"""Findings. To add one, write a function under `@check` or `@monitor_check` in the module that suits it."""

from reporting.interpret.findings import data, estimates, monitoring, performance
from reporting.interpret.findings.finding import Finding, check, monitor_check, ranked

__all__ = ["Finding", "check", "data", "estimates", "monitor_check", "monitoring", "performance", "ranked"]
