"""manifest.json: what a run was made from, and the hash of every file that it wrote."""

import json
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

from pydantic import Field

from reporting.core.migration import Migrations, current_format, upgraded
from reporting.results.base import DataHash, Part, Severity

MANIFEST = "manifest.json"
_MIGRATIONS: Migrations = {}  # Every field added since format 1 has a default.


class Fingerprint(Part):
    """A report is made again only if this changes. Today's date counts only through what it selects, and lateness."""

    config: str
    data: list[DataHash]
    templates: str
    version: str
    as_of: date | None
    dates_in_sources: list[str] = Field(default_factory=list)
    dates_in_where: list[str] = Field(default_factory=list)
    overdue: bool = False


class Extract(Part):
    """A few figures that describe the data, and no row's values."""

    rows_read: int
    files: int = 1
    rows: int = 0  # Those that `where` keeps. The figures below are of these, in the columns used.
    digest: str = ""  # The same for the same rows in any order.
    repeats: int = 0  # Rows that equal an earlier one.
    copies: int = 1  # How many times over the whole extract was loaded.
    columns: list[str] = Field(default_factory=list)
    blanks: dict[str, int] = Field(default_factory=dict)
    means: dict[str, float] = Field(default_factory=dict)
    deviations: dict[str, float] = Field(default_factory=dict)


class WorstFinding(Part):
    code: str
    severity: Severity
    seen: str


class Gist(Part):
    title: str
    as_of: date
    auc: float | None
    worst_finding: WorstFinding | None
    sample: str | None = None  # The one that the AUC is of.
    verdict: str | None = None
    severities: dict[Severity, int] = Field(default_factory=dict)  # How many findings there are of each.


class Manifest(Part):
    format: int = current_format(_MIGRATIONS)
    created: datetime
    inputs: Fingerprint
    extract: Extract | None = None
    fresh_until: date | None = None
    versions: dict[str, str]
    exit_code: int
    summary: Gist
    outputs: dict[str, str] = Field(min_length=1)


def read_manifest(folder: Path) -> Manifest | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        return Manifest.model_validate(upgraded(json.loads((folder / MANIFEST).read_bytes()), _MIGRATIONS))
    return None
