"""Brings the values of an older model.json up to today's format."""

from reporting.core.migration import Migrations, Values
from reporting.core.names import MISSING
from reporting.load.outcome import EventRule
from reporting.load.scope import scope_of


def _from_format_1(old: Values) -> Values:
    baseline = old["development"]
    predictors = [
        _predictor_from_format_1(one, baseline["predictors"][one["name"]]["counts"])
        for one in old["encoding"]["predictors"]
    ]
    rule = EventRule.model_validate(old["outcome"])
    return old | {
        "words": {key: value for key, value in old["words"].items() if key != "binned"},
        "encoding": old["encoding"] | {"predictors": predictors},
        "scope": scope_of(baseline["where"], old["derive"], old["source_kinds"], rule),
        "saw_all_blank": len(predictors) == 1,
        "development": baseline
        | {"auc_sample": "development", "rate_design_effect": 1, "counts_dropped_blanks": False},
    }


def _predictor_from_format_1(old: Values, counts: list[float]) -> Values:
    """Format 1 had one kind for levels and bins, and stored each bin's name."""
    levels = old.get("levels", [])
    saw_blanks = {"saw_blanks": MISSING in levels or counts[-2] > 0}
    if old["kind"] == "number":
        return old | saw_blanks
    if old["range"] is None:
        kept = ("name", "levels", "reference", "blank_level", "unseen_level", "members")
        return {key: old[key] for key in kept} | saw_blanks | {"kind": "levels"}
    places = {
        "reference_at": levels.index(old["reference"]),
        "typical_at": levels.index(old["unseen_level"]),
        "has_blank_effect": MISSING in levels,
    }
    return {key: old[key] for key in ("name", "edges", "cap", "range")} | saw_blanks | places | {"kind": "bins"}


MIGRATIONS: Migrations = {1: _from_format_1}
