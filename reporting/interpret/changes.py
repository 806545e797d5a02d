"""What changed since the last run."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from reporting.interpret import formats
from reporting.interpret.vocabulary import Vocabulary
from reporting.results.base import Finding, Provenance, Rows
from reporting.results.effects import Effect
from reporting.results.file import Results
from reporting.results.model_report import ModelResults
from reporting.results.performance import Performance

ConfigKey = tuple[str, ...]
_MOST_LISTED = 10


@dataclass(frozen=True, kw_only=True)
class Standing:
    """The parts of a report that the next one is compared with."""

    kind: str
    as_of: str
    rows: Rows
    findings: list[Finding]
    provenance: Provenance
    performance: dict[str, Performance] = field(default_factory=dict)
    periods: list[str] = field(default_factory=list)
    verdict: str = ""  # A monitor's.

    @classmethod
    def of(cls, results: Results) -> "Standing":
        return cls(
            kind=results.kind,
            as_of=results.as_of,
            rows=results.rows,
            findings=results.findings,
            provenance=results.provenance,
            performance=results.performance if isinstance(results, ModelResults) else {},
            periods=[period.name for period in results.monitoring] if results.kind == "monitor" else [],
            verdict=results.verdict if results.kind == "monitor" else "",
        )


def changes_in_size(old: Standing, new: Standing, words: Vocabulary) -> Iterator[str]:
    yield _went(f"The number of {words.cases}", formats.count(old.rows.used), formats.count(new.rows.used))
    if old.performance and new.performance:
        rates = (standing.performance["development"].event_rate for standing in (old, new))
        yield _went("The event rate", *formats.percent_pair(*rates))
    if added := [name for name in new.periods if name not in old.periods]:
        yield f"New periods: {formats.listed(added)}."
    if old.verdict and new.verdict and old.verdict != new.verdict:
        yield f"The verdict was: {old.verdict}"


def changes_in_figures(old: Standing, new: Standing, words: Vocabulary) -> Iterator[str]:
    yield from changes_in_size(old, new, words)
    for name in (name for name in new.performance if name in old.performance):
        aucs = (formats.auc(standing.performance[name].auc.estimate) for standing in (old, new))
        yield _went(f"The {formats.sample(name)} AUC", *aucs)


def plain_changes(old: Standing, new: Standing, moved: list[str], words: Vocabulary) -> Iterator[str]:
    """`moved` names the predictors whose effects moved."""
    yield from changes_in_size(old, new, words)
    if moved:
        yield f"The weight of {words.labels(moved, 4)} has moved."
    before, after = (
        {(one.code, one.subject) for one in side.findings if one.severity != "info"} for side in (old, new)
    )
    if before == after:
        yield "No point for attention is new, and none has gone."
    else:
        yield f"Points for attention: {len(after - before)} new, and {len(before - after)} gone."
    if old.provenance.config != new.provenance.config:
        yield "The report's settings were edited."


def changes_in_effects(
    moved: list[tuple[Effect, float]], compared: int, earlier: int, *, is_same_sample: bool, is_exact: bool
) -> Iterator[str]:
    """Takes each old effect that moved, with its odds ratio in the new model. `is_exact` if noise plays no part."""
    if moved and is_same_sample:
        yield "The data appear to hold the same cases, so these moves come from the coding or the config, not noise."
    for old, now in moved[:_MOST_LISTED]:
        before, after = formats.ratio_pair(old.stated_odds_ratio.estimate, now)
        if is_exact:
            yield f"The odds ratio for {old.subject} moved from {before} to {after}."
        else:
            yield f"The odds ratio for {old.subject} moved from {before} to {after}, which is more than noise."
    if len(moved) > _MOST_LISTED:
        yield f"Another {formats.counted(len(moved) - _MOST_LISTED, 'odds ratios')} moved too."
    if compared and not moved:
        yield ("No odds ratio moved." if is_exact else "No odds ratio moved by more than two separate samples would.")
    if compared < earlier:
        others = formats.counted(earlier - compared, "earlier odds ratios")
        yield f"{others} cannot be compared, as the predictors or levels differ."


def changes_in_findings(old: Standing, new: Standing) -> Iterator[str]:
    before, after = ({(one.code, one.severity, one.subject): one for one in side.findings} for side in (old, new))
    yield from (f"New finding ({one.severity}): {one.seen}" for key, one in after.items() if key not in before)
    yield from (f"No longer found ({one.severity}): {one.seen}" for key, one in before.items() if key not in after)
    if before.keys() == after.keys():
        yield "No finding is new, and none has gone."


def changes_in_config(old: Standing, new: Standing) -> Iterator[str]:
    before, after = (dict(_flattened(side.provenance.config)) for side in (old, new))
    edits = [
        f"{_dotted(key)} was {_shown(before[key])} and is now {_shown(value)}"
        for key, value in after.items()
        if before.get(key, value) != value
    ]
    # A mapping that has only lost its keys is not new.
    edits += [
        f"{_dotted(key)}: {_shown(value)} was added"
        for key, value in after.items()
        if key not in before and (value or not _any_within(key, before))
    ]
    edits += [f"{_dotted(key)} was removed" for key in before if not _any_within(key, after)]
    yield f"In the config, {formats.listed(edits, _MOST_LISTED)}." if edits else "The config is unchanged."


def _went(what: str, before: str, after: str) -> str:
    return f"{what} is unchanged at {after}." if before == after else f"{what} went from {before} to {after}."


def _flattened(value: Any, key: ConfigKey = ()) -> Iterator[tuple[ConfigKey, Any]]:
    if isinstance(value, dict) and value:
        for name, item in value.items():
            yield from _flattened(item, (*key, name))
    else:
        yield key, value or {}


def _any_within(key: ConfigKey, keys: Iterable[ConfigKey]) -> bool:
    return any(other[: len(key)] == key for other in keys)


def _dotted(key: ConfigKey) -> str:
    return ".".join(key)


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).replace('"', "")
