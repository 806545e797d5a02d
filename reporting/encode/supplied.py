"""The encoding of a supplied model. Its terms set the shape; the data give only medians, ranges and unlisted levels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from reporting.config.schema import ModelSettings
from reporting.config.supplied import BLANK_WORDS, Factor, SuppliedTerm, code_in, factors_of
from reporting.core.errors import Problems
from reporting.core.names import MISSING, OTHER, fold, suggestion
from reporting.core.notice import Notice
from reporting.encode.amounts import NO_CAP, capped
from reporting.encode.bins import Bins
from reporting.encode.brief import Brief
from reporting.encode.distribution import Distribution
from reporting.encode.encoding import AnyEncoder, Encoding
from reporting.encode.learn import within_limits
from reporting.encode.learn_levels import check_named, learn_levels
from reporting.encode.learn_numbers import continuous
from reporting.encode.levels import Levels
from reporting.encode.number import Number
from reporting.encode.values import key_of, plain
from reporting.load.levels import as_levels, flag_levels, level_counts
from reporting.load.study import Study


def supplied_encoding(
    study: Study, settings: ModelSettings, terms: list[SuppliedTerm]
) -> tuple[Encoding, list[Notice]]:
    problems = Problems()
    predictors = []
    notices = []
    for name, options in settings.predictors.items():
        factors = factors_of(name, terms)
        brief = Brief.of(name, options, study, [factor.level for factor in factors if factor.kind == "level"])
        with problems.gathered("predictors", name):
            predictors.append(_predictor(brief, factors))
        notices += [notice for notice in brief.notices if notice.code not in ("pooled", "strays")]
    problems.raise_any()
    return within_limits(Encoding(predictors=tuple(predictors), interactions=settings.interactions)), notices


def has_blank_term(factors: Sequence[Factor], column: pd.Series) -> bool:
    """A word such as Missing means blank, unless it is one of the column's own levels."""
    own = set() if column.dtype.kind in "fM" else set(map(fold, as_levels(column).categories))
    return any(fold(factor.level) in BLANK_WORDS and fold(factor.level) not in own for factor in factors)


def _predictor(brief: Brief, factors: list[Factor]) -> AnyEncoder:
    column = brief.sample.column(brief.name)
    if column.dtype.kind == "M":
        raise brief.error("holds dates. Make a number of it with `derive`.")
    if column.dtype.kind != "f" or (brief.options.declared_type == "categorical" and not brief.options.bins):
        return _levels(brief, factors)
    codes = tuple(sorted(brief.options.special or ()))
    spread = Distribution.of(column.to_numpy(), brief.sample.frequencies).without(codes)
    if not len(spread.values):
        raise brief.error("has no amounts in these data, only blanks or codes.")
    fill = None if brief.options.fill is None else code_in(brief.options.fill)
    if fill is None and brief.options.fill is not None:
        raise brief.error(f"is a number, so its `fill` must be one, not '{brief.options.fill}'.", "fill")
    cap = brief.options.cap or NO_CAP
    shared = {
        "name": brief.name,
        "range": tuple(spread.values[[0, -1]].tolist()),
        "cap": cap,
        "codes": codes,
        "saw_blanks": has_blank_term(factors, column) or (fill is not None and (not codes or column.isna().any())),
        "has_blank_effect": has_blank_term(factors, column),
        "finds_codes": brief.options.special != (),
    }
    spread = Distribution(capped(spread.values, cap), spread.counts)
    return _bins(brief, spread, fill, shared) if brief.options.bins else _number(brief, spread, fill, shared)


def _number(brief: Brief, spread: Distribution, fill: float | None, shared: dict[str, Any]) -> Number:
    number = continuous(brief, spread, shared | {"fill": fill})
    if number.markers and fill is None:
        nothing = 1 if number.log else 0
        raise brief.error(
            "has a coefficient for blanks or codes, so say what amount they count as besides. Under `predictors`, "
            f"give it `fill: {nothing}` if that coefficient is their whole effect, or else the value that the model "
            f"fills in. The median here is {plain(number.median)}."
        )
    if number.log and fill is not None and fill <= 0:
        raise brief.error("is logged, so its `fill` must be above zero. With 1, it adds nothing.", "fill")
    return number


def _bins(brief: Brief, spread: Distribution, fill: float | None, shared: dict[str, Any]) -> Bins:
    edges = np.array(brief.options.bins)
    typical_at = int(np.searchsorted(edges, spread.quantiles(0.5) if fill is None else fill, "right"))
    bins = Bins(edges=tuple(edges.tolist()), typical_at=typical_at, **shared)
    keys = [key_of(level) for level in bins.steps]
    return Bins.model_validate(bins.model_dump() | {"reference_at": keys.index(brief.reference_among(keys, keys[0]))})


def _levels(brief: Brief, factors: list[Factor]) -> Levels:
    learned = learn_levels(brief)
    if learned is None:
        raise brief.error("is blank in every row.")
    sizes = level_counts(as_levels(brief.sample.column(brief.name)), brief.sample.frequencies)
    present = [level for level in learned.levels if level not in (MISSING, OTHER)]
    if any(factor.kind != "level" for factor in factors) and not flag_levels(present):
        raise brief.error(f"is a category, so it needs a coefficient for each level, as in `{{{present[-1]}: 0.5}}`.")
    listed = _listed(brief, learned, factors, sizes)
    unlisted = [level for level in present if level not in listed]
    if OTHER in listed:
        unlisted = [_reference_beside_other(brief, unlisted)]
    is_pooled = OTHER in listed or bool(learned.pooled_below)
    named = [level for level in [*present, *listed] if level in (*listed, *unlisted) and level not in (MISSING, OTHER)]
    levels = [*dict.fromkeys(named), *[OTHER] * is_pooled, *[MISSING] * (MISSING in listed)]
    if len(levels) < 2:
        levels.append(OTHER)
    usual = (
        learned.reference
        if learned.reference in unlisted or not unlisted
        else max(unlisted, key=lambda one: sizes.get(one, 0))
    )
    reference = brief.reference_among(levels, default=usual if usual in levels else levels[0])
    return Levels(
        name=brief.name,
        saw_blanks=MISSING in listed or brief.options.fill is not None,
        levels=tuple(levels),
        reference=reference,
        members={value: group for value, group in learned.members.items() if group in levels},
        blank_level=MISSING if MISSING in listed else _filled_level(brief, levels) or reference,
        unseen_level=OTHER if OTHER in levels else reference,
        pooled_below=learned.pooled_below,
    )


def _listed(brief: Brief, learned: Levels, factors: list[Factor], sizes: dict[str, float]) -> list[str]:
    """The levels that have coefficients, spelled as in the data where they occur there."""

    def spelled(text: str) -> str:
        if fold(text) in learned.lookup:
            return learned.levels[learned.lookup[fold(text)]]
        return MISSING if fold(text) in BLANK_WORDS else OTHER if fold(text) == OTHER else text

    written = brief.labelled([factor.level for factor in factors if factor.kind == "level"])
    if any(factor.kind != "level" for factor in factors):
        written.append("1")
    listed = list(dict.fromkeys(map(spelled, written)))
    real = [level for level in listed if level not in (MISSING, OTHER)]
    check_named(brief, "coefficients", real, sizes | dict.fromkeys(brief.options.named_groups, 0.0))
    return listed


def _reference_beside_other(brief: Brief, unlisted: list[str]) -> str:
    if brief.options.reference is None and len(unlisted) != 1:
        raise brief.error(f"has a coefficient for {OTHER}, so give its `reference`: the level that has 0.")
    return brief.reference_among(unlisted, default=unlisted[0] if unlisted else "")


def _filled_level(brief: Brief, levels: list[str]) -> str | None:
    if brief.options.fill is None:
        return None
    (fill,) = brief.labelled([brief.options.fill])
    if (level := next((level for level in levels if fold(level) == fold(fill)), None)) is None:
        raise brief.error(f"has no level '{fill}' to fill blanks with. {suggestion(fill, levels, listed=True)}", "fill")
    return level
