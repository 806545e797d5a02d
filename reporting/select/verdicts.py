"""Why a column is in the model, or out of it. `interpret/selection.py` words these."""

from typing import Literal, NamedTuple

Reason = Literal[
    "listed", "gain", "best_of_nothing",
    "protected", "looks_protected", "excluded", "from_excluded", "makes_outcome", "unreadable", "not_in_validation",
    "empty", "constant", "date", "identifier", "free_text", "many_levels",
    "unusable", "leak", "one_outcome", "weight", "copy", "drift",
    "no_relation", "nothing_new", "no_room", "against_expect", "overlap",
]  # fmt: skip


class Verdict(NamedTuple):
    reason: Reason
    other: str = ""  # The column that it copies, or the date that it follows.
    levels: int = 0
