"""What the config calls the outcome, the cases and the predictors. `interpret` makes phrases of these."""

from pydantic import Field

from reporting.config.schema import Reason
from reporting.core.record import Record


class Naming(Record):
    label: str
    unit: str | None = None
    reason: Reason | None = None
    levels: dict[str, str] = Field(default_factory=dict)  # By folded level.
    lowest_whole: float | None = None  # For a column of whole numbers, whose bands read better as "2 to 4".


class Names(Record):
    outcome: str
    cases: str
    predictors: dict[str, Naming]
    calendar: tuple[str, ...] = ()  # Predictors whose levels are days of the week.
