"""Brings the values of an older model.json up to today's format."""

import numpy as np

from reporting.core.migration import Migrations, Values
from reporting.core.names import MISSING
from reporting.encode.encoding import Encoding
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


def _from_format_2(old: Values) -> Values:
    """The columns' means give each term's, unless they were of a sample whose events may have been oversampled."""
    baseline = old["development"]
    if baseline["is_weighted"]:
        return old
    added = np.array(old["coefficients"]) * old["column_means"]
    means: dict[str, float] = {}
    for term in Encoding.model_validate(old["encoding"]).terms[1:]:
        means[term.name] = means.get(term.name, 0) + float(added[term.columns].sum())
    return old | {"development": baseline | {"term_means": means}}


def _from_format_3(old: Values) -> Values:
    """What format 4 adds was measured on development's rows, so an older model does without it."""
    return old


MIGRATIONS: Migrations = {1: _from_format_1, 2: _from_format_2, 3: _from_format_3}
