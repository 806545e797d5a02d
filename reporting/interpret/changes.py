"""What changed since the last run, from its results and the new ones."""

import json
import math
from collections.abc import Iterator
from typing import Any

from scipy.special import ndtri

from reporting.assess.comparisons import Comparison
from reporting.assess.effects import odds_ratio
from reporting.fit.model import Estimate
from reporting.interpret import formats
from reporting.interpret.effects import subject
from reporting.interpret.vocabulary import Vocabulary

Results = dict[str, Any]


def changes_in_figures(old: Results, new: Results, words: Vocabulary) -> Iterator[str]:
    before, after = old["rows"], new["rows"]
    if before["used"] == after["used"]:
        yield f"The number of {words.cases} is unchanged at {formats.count(after['used'])}."
    else:
        yield (
            f"The number of {words.cases} went from {formats.count(before['used'])} to {formats.count(after['used'])}."
        )
    if "performance" in old and "performance" in new:
        rates = [results["performance"]["development"]["event_rate"] for results in (old, new)]
        yield _went("The event rate", *formats.percent_pair(*rates))
        for name in (name for name in new["performance"] if name in old["performance"]):
            yield _went(
                f"The {name} AUC", *(formats.auc(r["performance"][name]["auc"]["estimate"]) for r in (old, new))
            )
    known = {period["name"] for period in old.get("monitoring", [])}
    if added := [period["name"] for period in new.get("monitoring", []) if period["name"] not in known]:
        yield f"New periods: {formats.listed(added)}."


def changes_in_effects(
    pairs: list[tuple[dict[str, Any], Comparison, Estimate | None]], words: Vocabulary
) -> Iterator[str]:
    """Takes each old effect with the same comparison made in the new model."""
    shared = [(old, comparison, new) for old, comparison, new in pairs if new]
    limit, moved = ndtri(1 - 0.025 / max(len(shared), 1)), 0
    for old, comparison, new in shared:
        if abs(new.value - old["log_odds_ratio"]) > limit * math.hypot(new.error, old["standard_error"]):
            moved += 1
            now = odds_ratio(new, (old["step"] or 1) / (comparison.per or 1)).estimate
            if moved <= 10:
                yield (
                    f"The odds ratio for {subject(comparison, old['step'], words)} moved from"
                    f" {formats.ratio(old['stated_odds_ratio']['estimate'])} to {formats.ratio(now)}, which is more"
                    " than noise."
                )
    if moved > 10:
        yield f"Another {formats.counted(moved - 10, 'odds ratios')} moved by more than noise."
    if shared and not moved:
        yield "No odds ratio moved by more than noise."
    if len(shared) < len(pairs):
        yield (
            f"{formats.counted(len(pairs) - len(shared), 'earlier odds ratios')} cannot be compared, as the predictors"
            " or levels differ."
        )


def changes_in_findings(old: Results, new: Results) -> Iterator[str]:
    def keyed(results: Results) -> dict[tuple[str, ...], dict[str, Any]]:
        return {(one["code"], one["severity"], one["subject"]): one for one in results["findings"]}

    before, after = keyed(old), keyed(new)
    yield from (f"New finding ({one['severity']}): {one['seen']}" for key, one in after.items() if key not in before)
    yield from (
        f"No longer found ({one['severity']}): {one['seen']}" for key, one in before.items() if key not in after
    )
    if before.keys() == after.keys():
        yield "No finding is new, and none has gone."


def changes_in_config(old: Results, new: Results) -> Iterator[str]:
    before, after = (dict(_flattened(results["provenance"]["config"])) for results in (old, new))
    edits = [
        f"{key} was {before[key]} and is now {value}" for key, value in after.items() if before.get(key, value) != value
    ]
    edits += [f"{key}: {value} was added" for key, value in after.items() if key not in before]
    edits += [f"{key} was removed" for key in before if key not in after]
    yield f"In the config, {formats.listed(edits, 10)}." if edits else "The config is unchanged."


def _went(what: str, before: str, after: str) -> str:
    return f"{what} is unchanged at {after}." if before == after else f"{what} went from {before} to {after}."


def _flattened(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and value:
        for name, item in value.items():
            yield from _flattened(item, f"{key}.{name}" if key else name)
    else:
        yield key, json.dumps(value or {}, ensure_ascii=False).replace('"', "")
