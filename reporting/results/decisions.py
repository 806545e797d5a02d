"""What a report says of grades, the cutoff and fairness."""

from reporting.results.base import Figure, Interval, Light, Part

FOUR_FIFTHS = 0.8  # The impact ratio below which a gap is called adverse.


class Cutoff(Part):
    probability: Figure
    points: Figure
    accepted: Figure
    """A share of the cases."""
    accepted_event_rate: Figure


class Acceptance(Cutoff):
    events_declined: Figure
    """A share of the events."""
    amount: float | None
    """The money accepted."""
    amount_in_events: float | None


class ReasonUse(Part):
    predictor: str
    reason: str
    first: Figure
    """The share of declined cases for which it is the first reason."""
    at_all: Figure


class Strategy(Part):
    sentences: list[str]
    cutoffs: list[Acceptance]
    reasons: list[ReasonUse]
    has_cutoff: bool = False
    """If so, the first sentence is about it."""


class ScaleGrade(Part):
    name: str
    bound: float
    rows: int
    events: int | None
    """Null where it would tell of a case or two."""
    share: Figure
    predicted: Figure
    observed: Figure
    jeffreys_p_value: Figure
    light: Light


class Migration(Part):
    start: str
    end: str
    grades: list[str]
    """The safest first."""
    counts: list[list[int]]
    """From the row's grade to the column's."""
    sentence: str


class Impact(Part):
    name: str
    """The attribute and the group, as in "sex: female"."""
    attribute: str
    group: str
    rows: int
    accepted: Figure
    impact_ratio: Interval
    standing: str
    is_reference: bool


class Group(Impact):
    predicted: Figure
    observed: Figure
    auc: Interval
    good_declined: Figure
    """The share of cases without the event that are declined."""
    bad_accepted: Figure


class GapPart(Part):
    label: str
    points: Figure
    """How many fewer the group gets than the reference, on average."""
    tells_apart: float | None
    """The AUC with which it tells the group from the reference."""
    ratio_without: float | None
    auc_without: float | None


class Attribute(Part):
    name: str
    sentences: list[str]
    explained_group: str | None
    """The one whose gap is taken apart."""
    gap: list[GapPart]


class Decisions(Part):
    sample: str
    strategy: Strategy | None
    grade_sentences: list[str]
    concentration: float | None
    """Herfindahl's index of the grades."""
    fairness_sentences: list[str]
    attributes: list[Attribute]
