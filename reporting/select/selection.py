"""What a search considered, and what came of it."""

from dataclasses import dataclass

from reporting.select.chooser import Step
from reporting.select.screening import Screened
from reporting.select.verdicts import Verdict


@dataclass(frozen=True)
class Selection:
    screened: list[Screened]
    verdicts: dict[str, Verdict]  # For every candidate.
    steps: list[Step]  # One for each predictor in the model.
    dated_by: str | None  # The column over which drift was measured.
