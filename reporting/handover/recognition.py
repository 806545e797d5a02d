"""Tells an export, from this release or an earlier one, from any other file."""

import re
from pathlib import Path

from reporting.core.output_file import opening_of
from reporting.scoring.recognition import are_acceptance_cases

_OPENINGS = {
    "sql": re.compile(r"(--.*\n)*--.*Written by oddsreport \d"),
    "pmml": re.compile(r'(<\?xml[^>]*>)?\s*<PMML[^>]*>\s*<Header[^>]*>\s*<Application name="oddsreport"'),
}


def holds_export(to: str, path: Path) -> bool:
    opening = opening_of(path)
    return are_acceptance_cases(opening) if to == "cases" else bool(_OPENINGS[to].match(opening))
