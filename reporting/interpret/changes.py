"""What changed since the last run, from its results and the new ones."""

import json
from collections.abc import Iterator
from typing import Any

from reporting.interpret import formats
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
                f"The {formats.sample(name)} AUC",
                *(formats.auc(r["performance"][name]["auc"]["estimate"]) for r in (old, new)),
            )
    known = {period["name"] for period in old.get("monitoring", [])}
    if added := [period["name"] for period in new.get("monitoring", []) if period["name"] not in known]:
        yield f"New periods: {formats.listed(added)}."


def changes_in_effects(
    moved: list[tuple[dict[str, Any], float]], compared: int, earlier: int, *, is_same_sample: bool
) -> Iterator[str]:
    """Takes each old effect that moved, with its odds ratio in the new model."""
    if moved and is_same_sample:
        yield "The data appear to hold the same cases, so these moves come from the coding or the config, not noise."
    beyond = "" if is_same_sample else ", which is more than noise"
    for old, now in moved[:10]:
        before, after = formats.ratio_pair(old["stated_odds_ratio"]["estimate"], now)
        yield f"The odds ratio for {old['subject']} moved from {before} to {after}{beyond}."
    if len(moved) > 10:
        yield f"Another {formats.counted(len(moved) - 10, 'odds ratios')} moved too."
    if compared and not moved:
        yield (
            "No odds ratio moved." if is_same_sample else "No odds ratio moved by more than two separate samples would."
        )
    if compared < earlier:
        others = formats.counted(earlier - compared, "earlier odds ratios")
        yield f"{others} cannot be compared, as the predictors or levels differ."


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
    edits += [
        f"{key}: {value} was added"
        for key, value in after.items()
        if key not in before and not (value == "{}" and any(old.startswith(f"{key}.") for old in before))
    ]
    edits += [f"{key} was removed" for key in before if not any(f"{new}.".startswith(f"{key}.") for new in after)]
    yield f"In the config, {formats.listed(edits, 10)}." if edits else "The config is unchanged."


def _went(what: str, before: str, after: str) -> str:
    return f"{what} is unchanged at {after}." if before == after else f"{what} went from {before} to {after}."


def _flattened(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and value:
        for name, item in value.items():
            yield from _flattened(item, f"{key}.{name}" if key else name)
    else:
        yield key, json.dumps(value or {}, ensure_ascii=False).replace('"', "")
