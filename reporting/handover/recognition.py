"""Tells an export, from this release or an earlier one, from any other file."""

import re
from pathlib import Path

from reporting.core.output_file import opening_of

_OPENINGS = {
    "sql": re.compile(r"(--.*\n)*--.*Written by oddsreport \d"),
    "pmml": re.compile(r'(<\?xml[^>]*>)?\s*<PMML[^>]*>\s*<Header[^>]*>\s*<Application name="oddsreport"'),
    "cases": re.compile(r'"tested_for",("[^"]*",?)*"probability","points",'),
}


def holds_export(to: str, path: Path) -> bool:
    return bool(_OPENINGS[to].match(opening_of(path)))
