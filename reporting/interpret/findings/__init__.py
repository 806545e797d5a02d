"""Findings. Each is a function under `@check` or `@monitor_check`, in any module of this package."""

import importlib
import pkgutil

from reporting.interpret.findings.finding import Finding, check, monitor_check, ranked

__all__ = ["Finding", "check", "monitor_check", "ranked"]

for module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{module.name}")
