"""What a model report says of its search for predictors."""

from reporting.results.base import Figure, Part


class Candidate(Part):
    name: str
    chosen: bool
    reason: str
    information_value: float | None
    """Null for a column that was not measured, such as an identifier."""
    gini: float | None
    blanks: float | None
    """A share of the development cases."""
    stability: float | None
    """The stability index between the earlier and the later half of development."""


class Step(Part):
    added: str
    auc: dict[str, Figure]
    """By sample, from the search's own quick fits."""


class Search(Part):
    sentences: list[str]
    steps: list[Step]
