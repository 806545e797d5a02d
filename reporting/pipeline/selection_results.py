"""A search, as results.json holds it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reporting.interpret import selection as wording
from reporting.pipeline.model_report import Fitted
from reporting.results.selection import Candidate, Search, Step

if TYPE_CHECKING:
    from reporting.select.screening import Screened


def candidates(own: Fitted) -> list[Candidate]:
    selection = own.selection
    if selection is None:
        return []
    places = {step.added: place for place, step in enumerate(selection.steps)}

    def rank(one: Screened) -> tuple[int, float]:
        return places.get(one.name, len(places)), -one.profile.information_value if one.profile else 1

    return [
        Candidate(
            name=one.name,
            chosen=one.name in places,
            reason=wording.reason(one.name, selection, own.analysis.fit.encoding),
            information_value=one.profile.information_value if one.profile else None,
            gini=one.profile.gini if one.profile else None,
            blanks=one.profile.blanks / one.profile.cases.sum() if one.profile else None,
            stability=one.psi,
        )
        for one in sorted(selection.screened, key=rank)
    ]


def search(own: Fitted) -> Search | None:
    if own.selection is None:
        return None
    return Search(
        sentences=list(wording.account(own.selection, own.analysis, own.words)),
        steps=[Step(added=own.words.label(step.added), auc=step.aucs) for step in own.selection.steps],
    )
