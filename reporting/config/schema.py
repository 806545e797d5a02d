"""Every config key, with its type, default and the description that editors show."""

import unicodedata
from abc import abstractmethod
from collections.abc import Callable
from datetime import date as Day
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, WithJsonSchema, model_validator

from reporting.core import limits
from reporting.core.json_schema import Described
from reporting.core.names import fold
from reporting.core.record import Record

T = TypeVar("T")
NOTHING = (None, "null", "~")
_KEYS_THAT_HOLD_ANY_TEXT = ("event", "reference", "missing", "separator")
_SEPARATORS = {"tab": "\t", r"\t": "\t", "space": " "}


def _short_for(key: str, section: Any) -> BeforeValidator:
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value, section | str)


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_mapping(value: Any) -> Any:
    """Columns with keys may be a list of names, a mapping, or a list that mixes the two."""
    if isinstance(value, dict):
        return {name: options or {} for name, options in value.items()}
    merged: dict[str, Any] = {}
    for item in _as_list(value):
        for name, options in _as_mapping(item if isinstance(item, dict) else {str(item): {}}).items():
            if name in merged:
                raise ValueError(f"'{name}' is listed twice")
            merged[name] = options
    return merged


def _text(change: Callable[[str], Any]) -> BeforeValidator:
    return BeforeValidator(lambda value: change(value) if isinstance(value, str) else value)


def _rising(value: Any) -> Any:
    ends = [end for end in value if end is not None]
    if ends != sorted(set(ends)):
        raise ValueError("the numbers must rise from left to right")
    return value


def _not_falling(value: Any) -> Any:
    if None not in value and value[0] > value[1]:
        raise ValueError("the smaller number comes first")
    return value


Word = Annotated[T, _text(str.lower)]
Level = Annotated[str, WithJsonSchema({"type": ["string", "number", "boolean"]})]
Levels = Annotated[tuple[Level, ...], BeforeValidator(_as_list, tuple[Level, ...] | Level)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(gt=0, lt=1)]
OpenEnd = Annotated[float | None, _text(lambda text: None if text in NOTHING else text)]
Trend = Literal["rising", "falling", "peak", "valley"]
Blanks = Word[Literal["keep", "drop"]]
Duration = Annotated[str, Field(pattern=r"^\d{1,4} (day|week|month|year)s?$"), _text(str.lower)]
Codes = Annotated[tuple[float, ...], Field(max_length=40), BeforeValidator(_as_list)]


class Section(Record):
    @model_validator(mode="before")
    @classmethod
    def _without_empty_keys(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {
            key: item
            for key, item in value.items()
            if item not in NOTHING or (item is not None and key in _KEYS_THAT_HOLD_ANY_TEXT)
        }


class Data(Section):
    path: str | None = None
    """A file or a glob, relative to the config. Takes ${NAME} and {as_of:%Y-%m}."""
    url: str | None = Field(default=None, repr=False)
    """A SQLAlchemy database URL. Takes ${NAME}."""
    query: str | None = None
    """The SELECT to run. :as_of is bound to the report's date."""
    missing: Levels = ()
    """Values that stand for a blank, in every column."""
    sheet: Level | None = None
    """The worksheet, by name or counting from 1."""
    header: Annotated[int, Field(ge=1, le=200)] | None = None
    """The row that holds the column names, counting from 1."""
    columns: Levels = ()
    """The names of the columns, for a file with no header."""
    separator: Annotated[str, Field(pattern=r"^[\t -~]$"), _text(lambda t: _SEPARATORS.get(t, t))] | None = None
    """The character between cells, `tab` or `space`."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark."""
    encoding: str | None = None
    """The text encoding, such as cp1251."""
    date_format: str | None = None
    """How dates are spelled, such as %d/%m/%Y."""


Source = Annotated[Data, _short_for("path", Data)]


class Outcome(Section):
    column: str
    event: Levels = ()
    """The value or values that count as the event."""
    label: str | None = None
    """What sentences call the event."""
    trials: str | None = None
    """The column of cases, where `column` counts events."""
    within: Duration | None = None
    """How long the outcome takes to show, such as `12 months`. A model stores it as its monitors' `window`."""


class Reason(Section):
    code: Level | None = None
    """The bank's own code for it, such as R07."""
    text: str
    """What a letter to the applicant would say."""


class Predictor(Section):
    type: Word[Literal["numeric", "categorical"]] | None = None
    """Overrules the type found in the data."""
    label: str | None = None
    """What sentences call the predictor."""
    reason: Annotated[Reason, _short_for("text", Reason)] | None = None
    """What `score` says where this predictor raises a case's risk."""
    missing: Blanks | None = None
    """Keep or drop the rows where this predictor is blank."""
    expect: Word[Literal["increases", "decreases"]] | None = None
    """The direction that the odds should take as the predictor rises."""
    reference: Level | None = None
    """The level that the others are compared with."""
    order: Levels = ()
    """The order of the levels. The first is the default reference."""
    levels: dict[str, str] = {}
    """A phrase for each level, such as `on weekdays`."""
    groups: dict[str, Levels] | Word[Literal["auto"]] = {}
    """New levels, each made of the levels listed. `auto` joins levels whose event rates are alike."""
    pool: Annotated[int, Field(ge=1)] | None = None
    """Levels with fewer rows than this become (other). The default is 5."""
    per: Positive | None = None
    """The size of the increase that the odds ratio is stated for."""
    unit: str | None = None
    """The unit of the number, such as dollars."""
    special: Codes | None = None
    """Values that are codes, not amounts. Each gets an effect of its own. An empty list says that there are none."""
    strays: Word[Literal["blank"]] | None = None
    """`blank` takes a cell that is no finite number as blank. By default it is refused."""
    cap: Annotated[tuple[OpenEnd, OpenEnd], AfterValidator(_rising)] | None = None
    """Lower and upper limits. Either may be null."""
    transform: Word[Literal["log"]] | None = None
    """Fit the logarithm, and report the effect of a doubling."""
    spline: Annotated[int, Field(ge=3, le=7)] | None = None
    """The number of knots of a restricted cubic spline."""
    compare: tuple[float, float] | None = None
    """The two values that a spline's odds ratio compares."""
    bins: Annotated[tuple[float, ...], Field(min_length=1), AfterValidator(_rising)] | Word[Literal["auto"]] | None = (
        None
    )
    """Where to cut the number into bands, or `auto`."""
    trend: Word[Trend] | None = None
    """How risk must run across the bins in the fitted model. Bins that go against it are merged."""
    at: Annotated[tuple[float, ...], BeforeValidator(_as_list)] = ()
    """The values at which effects that interact with this number are stated."""
    fill: Level | None = None
    """In a supplied model, the value that a blank counts as."""
    knots: Annotated[tuple[float, ...], Field(max_length=7), AfterValidator(_rising)] = ()
    """In a supplied model, the knots of a restricted cubic spline, after any logarithm."""

    @property
    def named_groups(self) -> dict[str, tuple[str, ...]]:
        return {} if isinstance(self.groups, str) else self.groups

    @property
    def number_keys(self) -> list[str]:
        keys = ("per", "special", "cap", "transform", "spline", "compare", "bins", "at", "knots")
        return [key for key in keys if getattr(self, key)]

    @property
    def category_keys(self) -> list[str]:
        keys = ("order", "groups", "pool") if self.bins else ("order", "groups", "pool", "reference", "levels")
        return [key for key in keys if getattr(self, key)]

    @property
    def declared_type(self) -> str | None:
        return self.type or ("numeric" if self.number_keys else "categorical" if self.category_keys else None)


Predictors = Annotated[
    dict[str, Predictor],
    BeforeValidator(_as_mapping, dict[str, Predictor | None] | list[str | dict[str, Predictor | None]]),
]


class Select(Section):
    among: Predictors = Field(default={}, alias="from")
    """The columns to choose from, with any keys of their own. The default is every column."""
    exclude: Levels = ()
    """Columns that must not be chosen."""
    most: Annotated[int, Field(ge=1, le=100)] = 20
    """The most predictors that the model may have, with those under `predictors`."""
    interactions: Annotated[int, Field(ge=0, le=20)] = 8
    """The most interactions that the search may add."""


class Weights(Section):
    column: str
    kind: Word[Literal["frequency", "sampling"]]
    """`frequency` if a row stands for that many identical cases; `sampling` if it was drawn to represent them."""


class Amount(Section):
    column: str
    special: Codes | None = None
    """Values that are codes, not money. By default they are found; an empty list says that there are none."""


class Clustering(Section):
    cluster: str | None = None
    """A column, such as the customer, within which cases are not independent."""
    independent: bool = False
    """Each row is a case of its own, though an identifier repeats."""


def plain_number(text: str) -> str:
    """A report prints a true minus sign, and powers of ten in superscript."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("×10", "e").strip()


Coefficient = Annotated[float, _text(plain_number)]
Coefficients = dict[str, Coefficient | dict[str, Coefficient] | tuple[Coefficient, ...]]


class Estimation(Clustering):
    coefficients: Coefficients | str | None = None
    """A model that is supplied and not fitted: its terms with their coefficients, or a two-column file of them."""
    coding: Word[Literal["effect", "reference"]] | None = None
    """What a supplied category's unlisted level has: minus the sum of the others (SAS's default), or 0."""
    method: Word[Literal["auto", "ml", "firth"]] = "auto"
    """`auto` is maximum likelihood, with a penalty where the data are separated."""
    errors: Word[Literal["standard", "robust"]] = "standard"
    intervals: Word[Literal["wald", "profile"]] = "wald"
    confidence: Annotated[float, Field(ge=0.5, lt=1)] = 0.95
    population_rate: Share | None = None
    """The true event rate, where events were oversampled."""
    chosen_among: Annotated[int, Field(ge=1)] | None = None
    """How many columns an earlier search chose the predictors from. The report then allows for that search."""


class Validation(Section):
    date: str | None = None
    """The date column of an out-of-time sample."""
    start: Day | None = Field(default=None, alias="from")
    end: Day | None = Field(default=None, alias="to")
    holdout: Share | None = None
    """The share of cases held out at random."""
    seed: Annotated[int, Field(ge=0)] = 1
    drawn_by: Levels = ()
    """The columns whose values draw the holdout and the folds. The default is the predictors."""
    data: Source | None = None
    """A separate validation sample."""
    oversampled: bool | None = None
    """With `population_rate`, whether that sample's events were oversampled too. By default its event rate tells."""


class Costs(Section):
    false_positive_cost: Positive
    false_negative_cost: Positive


class Challenger(Section):
    drop: Levels = ()
    """Predictors that this model does without."""
    add: Predictors = {}
    """Predictors that this model adds, or shapes differently."""


class Scorecard(Section):
    points: float = 600
    odds: Positive = 50
    """Cases without the event for each one with it, at `points`."""
    double: Positive = 20
    """The points that halve the odds of the event."""
    round: bool = False
    """Whole points, which add up exactly."""
    cutoff: float | None = None
    """Cases are accepted from this many points up."""


def _a_scale(grades: dict[str, float]) -> dict[str, float]:
    _rising(grades.values())
    if grades and max(grades.values()) != 1:
        raise ValueError("the last grade's bound must be 1, so that every probability has a grade")
    return grades


Grades = Annotated[
    dict[str, Annotated[float, Field(gt=0, le=1)]], Field(max_length=limits.GRADES), AfterValidator(_a_scale)
]


class Attribute(Section):
    reference: Level | None = None
    """The group that the others are compared with. The default is the most accepted of a fair size."""
    bins: Annotated[tuple[float, ...], BeforeValidator(_as_list), AfterValidator(_rising)] = ()
    """Where to cut a number into groups."""


Attributes = Annotated[
    dict[str, Attribute],
    BeforeValidator(_as_mapping, dict[str, Attribute | None] | list[str | dict[str, Attribute | None]] | str),
]


class Period(Section):
    date: str
    every: Word[Literal["month", "quarter", "year"]] = "quarter"


Dated = Annotated[Period, _short_for("date", Period)]
AmberRed = Annotated[tuple[Positive, Positive], AfterValidator(_rising)]


class Limits(Section):
    psi: AmberRed = (0.1, 0.25)
    """Amber and red for the population stability index."""
    auc_drop: AmberRed = (0.05, 0.1)
    """Amber and red for how far the AUC is below what the model should achieve on the same cases."""
    gini_loss: AmberRed = (0.2, 0.4)
    """Amber and red for the same fall, as a share of the Gini that it should achieve."""
    calibration: AmberRed = (0.2, 0.5)
    """Amber and red for the gap between observed and predicted events, as a share of the smaller."""
    slope: AmberRed = (0.2, 0.4)
    """Amber and red for how far the calibration slope is from 1."""
    jeffreys: tuple[Share, Share] = (0.01, 0.001)
    """Amber and red for a grade's Jeffreys p-value, times the number of grades."""


def is_instant(window: str) -> bool:
    return int(window.split()[0]) == 0


class Freshness(Section):
    date: str
    """The date column."""
    within: Duration
    """How long before the report's date its latest value may be, such as `35 days`."""


class Checks(Section):
    rows: Annotated[tuple[OpenEnd, OpenEnd], AfterValidator(_not_falling)] | None = None
    """The fewest and the most rows that the source may have. Either may be null."""
    unique: Levels = ()
    """A column, or several together, whose values must not repeat."""
    fresh: Freshness | None = None


class Score(Section):
    column: str
    higher: Word[Literal["safer", "riskier"]] | None = None
    """For points: what a higher score means. Without it, the column holds probabilities."""
    cutoff: float | None = None
    """Cases are accepted from here towards safety; for probabilities, below it."""
    special: Codes | None = None
    """Values that mean no score. By default they are found; an empty list says that there are none."""


class Replay(Section):
    """How a stored model is applied to later data."""

    model: str | None = None
    """The approved model.json."""
    sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$"), _text(str.lower)] | None = None
    """The approved file's hash. Any other file is refused."""
    period: Dated | None = None
    """Without this, each file is a period."""
    window: Duration | None = None
    """How long an outcome takes to show, such as `12 months`, or `0 days` if all are complete."""
    accept_drift: Levels = ()
    """Predictors whose move is real, however far it goes, and is no broken feed."""
    unweighted: bool = False
    """Each row is one case of the whole book, though the model was built on weighted rows."""
    scope: Word[Literal["model", "all"]] = "model"
    """`model` keeps to the cases that the model was built for; `all` takes every row."""


class Monitor(Replay):
    score: Annotated[Score, _short_for("column", Score)] | None = None
    """In place of `model`: a column that already holds probabilities or points."""
    baseline: Source | None = None
    """The data to compare with. The default is the model's development, or a score's first period."""
    predictors: Predictors = {}
    """Beside a score, the columns to watch for drift."""
    grade: str | None = None
    """The column of rating grades. Without it, grades are bands of the score."""
    key: str | None = None
    """The column that identifies a case from period to period."""
    limits: Limits = Field(default_factory=Limits)


class Recalibrate(Replay):
    method: Word[Literal["intercept", "slope"]] = "intercept"
    """`slope` fits both a new intercept and a slope."""
    rate: Share | None = None
    """Moves the intercept until the mean probability is this."""


class Style(Section):
    wording: Word[Literal["likely", "odds"]] = "likely"
    length: Word[Literal["full", "brief"]] = "full"
    """`brief` is two pages for a manager, with no statistical terms."""
    id: Annotated[str, Field(max_length=60)] | None = None
    """The model's name in the bank's inventory."""
    version: Annotated[str, Field(max_length=30)] | None = None
    notes: Annotated[dict[str, str], Field(max_length=limits.NOTES)] = {}
    """The analyst's own sections: each heading with its Markdown, or with a .md file."""
    responses: dict[str, str] = {}
    """What to print under a finding, by its code."""
    owner: str | None = None
    purpose: str | None = None
    logo: str | None = None
    """An SVG, PNG or JPEG file."""
    colour: Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")] = "#1b4f72"
    """The house colour. Quote it, since # starts a comment."""
    templates: str | None = None
    """A folder whose report.html and house.css change the built-in ones."""
    paper: Annotated[Literal["A4", "Letter"], _text(str.capitalize)] = "A4"


class Settings(Section):
    """The keys that every kind of report has."""

    extends: str | None = None
    """A config to start from. Mappings merge; the rest replaces."""
    title: str | None = None
    data: Source | None = None
    checks: Checks = Field(default_factory=Checks)
    """What the data must satisfy. If they do not, nothing is published."""
    derive: dict[str, str] = {}
    """New columns, as SQL expressions."""
    where: str | None = None
    """A SQL condition that rows must meet."""
    outcome: Annotated[Outcome, _short_for("column", Outcome)] | None = None
    cases: str | None = None
    """What a row is called in sentences, in the plural."""
    weights: Weights | None = None
    model: Clustering = Field(default_factory=Clustering)
    fairness: Attributes = {}
    """Columns, such as sex or age, whose groups are compared."""
    grades: Grades = {}
    """The master scale. Each grade holds the probabilities below its bound, down to the grade before."""
    period: Dated | None = None
    """The date column, and the length of a period, for the trend."""
    amount: Annotated[Amount, _short_for("column", Amount)] | None = None
    """The column of money at stake, for the trend and the table of cutoffs."""
    segment_by: str | None = None
    """A column whose every value gets a report of its own."""
    fail_on: Word[Literal["never", "critical", "warning"]] = "never"
    """The least severity of finding that gives exit code 3."""
    report: Style = Field(default_factory=Style)

    def sources(self) -> dict[tuple[str, ...], Data]:
        return {("data",): self.data} if self.data else {}


class ModelSettings(Settings):
    """A config that fits a model."""

    missing: Blanks = "keep"
    """Keep or drop the rows where a predictor is blank."""
    predictors: Annotated[Predictors, BeforeValidator(lambda value: value, Predictors | Literal["auto"])] = {}
    """The predictors, or `auto`, which is short for `select: {}`."""
    select: Select | None = None
    """Searches for predictors and their shapes. Those under `predictors` are always kept."""
    interactions: tuple[tuple[str, str], ...] = ()
    model: Estimation = Field(default_factory=Estimation)
    validation: Validation = Field(default_factory=Validation)
    threshold: Share | Costs | None = None
    """Cases at or above this probability are flagged. The default is the event rate."""
    scenarios: dict[str, dict[str, Level | None]] = {}
    challengers: dict[str, Challenger] = {}
    scorecard: Scorecard | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_auto_spelled_out(cls, value: Any) -> Any:
        if not isinstance(value, dict) or str(value.get("predictors")).lower() != "auto":
            return value
        return value | {"predictors": {}, "select": value.get("select") or {}}

    @property
    def robust(self) -> bool:
        sampled = self.weights is not None and self.weights.kind == "sampling"
        return sampled or self.model.errors == "robust" or self.model.cluster is not None

    @property
    def finds_predictors(self) -> bool:
        """Whether they need not be listed."""
        return bool(self.select) or self.is_supplied

    @property
    def is_supplied(self) -> bool:
        return self.model.coefficients is not None

    @property
    def dated_by(self) -> str | None:
        return self.period.date if self.period else self.validation.date

    @property
    def window(self) -> str | None:
        return self.outcome.within if self.outcome else None

    @property
    def cutoff(self) -> float | None:
        return self.scorecard.cutoff if self.scorecard else None

    def drops_blanks(self, name: str) -> bool:
        return (self.predictors[name].missing or self.missing) == "drop"

    def sources(self) -> dict[tuple[str, ...], Data]:
        return super().sources() | ({("validation", "data"): self.validation.data} if self.validation.data else {})

    def predictor_named(self, name: str) -> str:
        """A predictor's name as it is spelled under `predictors`."""
        return next((known for known in self.predictors if fold(known) == fold(name)), name)


class ReplaySettings(Settings):
    """A config that applies a model, or a score, that already exists."""

    section: ClassVar[str]

    @property
    @abstractmethod
    def watch(self) -> Monitor:
        """Its own section, with the keys that may also stand at the top level."""

    def sources(self) -> dict[tuple[str, ...], Data]:
        return super().sources() | ({("monitor", "baseline"): self.watch.baseline} if self.watch.baseline else {})


class MonitorSettings(ReplaySettings):
    """A config that tests a stored model, or a score, on later data."""

    section: ClassVar[str] = "monitor"
    # The default serves only a draft whose `monitor` was left out for being faulty.
    monitor: Monitor = Field(default_factory=Monitor)
    predictors: Predictors = {}
    """The same as under `monitor`."""

    @cached_property
    def watch(self) -> Monitor:
        own = self.monitor
        return own.model_copy(
            update={"period": own.period or self.period, "predictors": own.predictors or self.predictors}
        )


class RecalibrationSettings(ReplaySettings):
    """A config that gives a stored model a new level."""

    section: ClassVar[str] = "recalibrate"
    recalibrate: Recalibrate = Field(default_factory=Recalibrate)
    validation: Validation = Field(default_factory=Validation)
    """Cases to keep back, and judge the new model on."""
    scorecard: Scorecard | None = None
    """Replaces the model's own scale and cutoff."""

    @property
    def watch(self) -> Monitor:
        own = self.recalibrate
        dated = Period(date=self.validation.date) if self.validation.date else None
        period = own.period or self.period or dated
        return Monitor.model_validate({key: getattr(own, key) for key in Replay.model_fields} | {"period": period})


AnySettings = ModelSettings | MonitorSettings | RecalibrationSettings


def config_schema() -> dict[str, Any]:
    return {"title": "oddsreport config"} | TypeAdapter(AnySettings).json_schema(schema_generator=Described)
