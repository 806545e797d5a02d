"""oddsreport: logistic-regression reports in plain sentences."""

from reporting.api import Report, export, run, score
from reporting.core.errors import FitError, InputError, ReportError

__all__ = ["FitError", "InputError", "Report", "ReportError", "export", "run", "score"]
