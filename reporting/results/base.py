"""The parts that every stored result is made of."""

import math
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, WithJsonSchema

from reporting.core.record import Record

# An undefined or unbounded number is null in JSON, and NaN once it is read back.
Figure = Annotated[
    float,
    BeforeValidator(lambda value: math.nan if value is None else value),
    WithJsonSchema({"type": ["number", "null"]}),
]
Value = str | float  # A level's name, or an amount.
Severity = Literal["info", "warning", "critical"]
Light = Literal["none", "green", "grey", "amber", "red"]  # Grey means that the data cannot tell.
LIT = ("amber", "red")


class Part(Record):
    model_config = ConfigDict(
        allow_inf_nan=True, ser_json_inf_nan="null", serialize_by_alias=True, validate_by_name=True
    )


class Interval(Part):
    estimate: Figure
    low: Figure
    high: Figure

    @property
    def ends(self) -> tuple[float, float, float]:
        return self.estimate, self.low, self.high

    @property
    def gini(self) -> float:
        """Of an AUC."""
        return 2 * self.estimate - 1

    @property
    def as_gini(self) -> "Interval":
        return Interval(estimate=self.gini, low=2 * self.low - 1, high=2 * self.high - 1)


class DataHash(Part):
    name: str
    sha256: str


class Provenance(Part):
    config: dict[str, Any]
    """As it was written, after `extends` and without passwords."""
    config_sha256: str
    data: list[DataHash]
    versions: dict[str, str]


class Style(Part):
    owner: str | None
    purpose: str | None
    colour: str
    paper: str
    length: Literal["full", "brief"] = "full"
    id: str | None = None
    version: str | None = None
    notes: dict[str, str] = Field(default_factory=dict)
    """The analyst's Markdown, by heading."""
    unused_responses: dict[str, str] = Field(default_factory=dict)
    """Those that answer no finding of this run."""


class AccountLine(Part):
    label: str
    rows: int


class Rows(Part):
    read: int
    used: int
    """The cases in the development sample, or those monitored."""
    events: int
    account: list[AccountLine]


class Finding(Part):
    code: str
    severity: Severity
    seen: str
    why: str
    action: str
    size: Figure
    """Orders the findings of one severity."""
    subject: str
    """Tells findings of one code apart from run to run."""
    message: str
    plain: str = ""
    """What was seen, without statistical terms."""
    response: str | None = None
    """The analyst's."""


class Drift(Part):
    predictor: str | None
    """Null for the score."""
    label: str
    psi: Figure
    p_value: Figure
    light: Light
    largest_move: str


class Changes(Part):
    since: str
    sentences: list[str]
    plain: list[str] = Field(default_factory=list)


class Money(Part):
    amount: float | None
    amount_in_events: float | None
    """Null where it would show the money of a few cases."""


class Report(Part):
    format: int
    title: str
    as_of: str
    outcome: str
    cases: str
    style: Style
    rows: Rows
    findings: list[Finding]
    """The worst first."""
    changes: Changes | None
    methods: dict[str, str]
    provenance: Provenance
    money_sentence: str | None = None
