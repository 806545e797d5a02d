"""What a reader must be told of a search: what it left out that mattered, and what it chose that drifts."""

from collections.abc import Collection, Iterator

import numpy as np

from reporting.assess.data.repeats import clustering_identifier
from reporting.assess.ranking import Ranking
from reporting.core.names import fold
from reporting.core.notice import Code, Notice
from reporting.load.sample import Sample
from reporting.select.screening import Screened
from reporting.select.verdicts import Reason

_MATTERS = 0.55  # In AUC, at the low end of its interval.
_ALWAYS_TOLD: dict[Reason, Code] = {
    "leak": "left_out_leak",
    "one_outcome": "left_out_one_outcome",
    "weight": "sampling_weight",
    "looks_protected": "held_back",
}
# For these, the screening may have guessed wrong, or the user can mend the column.
_TOLD_IF_RELATED = ("identifier", "free_text", "many_levels", "drift", "not_in_validation")


def search_notices(
    screened: list[Screened], chosen: Collection[str], sample: Sample, clusters: Collection[str]
) -> Iterator[Notice]:
    for column in screened:
        reason = column.fault.reason if column.fault else None
        if reason in _ALWAYS_TOLD:
            yield Notice(_ALWAYS_TOLD[reason], column.name)
        elif reason == "unreadable" or (
            reason in _TOLD_IF_RELATED and column.name not in clusters and _is_related(column.name, sample)
        ):
            yield Notice("left_out_related", column.name)
        elif column.name in chosen and column.has_drifted:
            yield Notice("drifting", column.name, stand_in=f"{column.psi:.2f}")


def _is_related(name: str, sample: Sample) -> bool:
    if fold(name) not in sample.frame:
        return False
    column = sample.column(name)
    if column.dtype.kind != "f":
        return clustering_identifier(sample, [name]) is not None
    auc = Ranking(np.nan_to_num(column.to_numpy(), nan=column.median()), sample.with_columns(())).auc_interval(3)
    return bool(auc.low > _MATTERS or auc.high < 1 - _MATTERS)
