from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reporting.results.file import Results


@dataclass(frozen=True)
class Outputs:
    """What one run gives."""

    results: Results
    model: str | None  # The text of model.json. A monitor of a score has none.
    segments: dict[str, Outputs] = field(default_factory=dict)  # By folder name.
    segment_name: str = ""  # Where this is one segment.
    chosen: str | None = None  # The text of chosen.yaml, after a search.
