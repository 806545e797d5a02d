"""Learns a number's codes, and then its median, scale and knots, or its bins."""

from typing import Any

import numpy as np

from reporting.core.notice import Code, Notice
from reporting.encode.amounts import NO_CAP, Amounts, capped, without_codes
from reporting.encode.binning import EXPECTED_TRENDS, Binning, best_bins
from reporting.encode.bins import Bins
from reporting.encode.brief import Brief
from reporting.encode.codes import far_values
from reporting.encode.distribution import Distribution
from reporting.encode.encoder import BLANKS_FOR_AN_EFFECT
from reporting.encode.number import Number
from reporting.encode.values import key_of, plain

_OUTER_KNOT = {3: 0.1, 4: 0.05, 5: 0.05, 6: 0.05, 7: 0.025}  # Harrell's quantiles are evenly spaced from these.
_LARGEST = 1e75  # Its fourth power, which an interaction's variance needs, is still a float.


def learn_number(brief: Brief, spread: Distribution) -> Number | Bins | None:
    """None if nothing but codes is left."""
    codes = _codes(brief, spread)
    spread = spread.without([code for kind in codes.values() for code in kind])
    if not len(spread.values):
        return None
    low, high = spread.values[[0, -1]].tolist()
    if max(-low, high) > _LARGEST:
        raise brief.error(f"has values too large to model, such as {max(-low, high):g}.")
    cap = brief.options.cap or NO_CAP
    spread = Distribution(capped(spread.values, cap), spread.counts)
    if low < high and spread.values[0] == spread.values[-1] and not brief.is_segment:
        message = f"runs from {low:g} to {high:g}, so `cap`, which is in its own units, leaves one value."
        raise brief.error(message, "cap")
    values = without_codes(brief.sample.column(brief.name).to_numpy(), codes["blank_codes"])
    blanks = brief.sample.cases[np.isnan(values)].sum()
    shared = {
        "name": brief.name,
        "range": (low, high),
        "cap": cap,
        "saw_blanks": bool(blanks),
        "has_blank_effect": bool(blanks >= BLANKS_FOR_AN_EFFECT),
        "finds_codes": brief.options.special != (),
        **codes,
    }
    if brief.options.bins:
        return _binned(brief, spread, capped(without_codes(values, codes["codes"]), cap), shared)
    return continuous(brief, spread, shared)


def _codes(brief: Brief, spread: Distribution) -> dict[str, tuple[float, ...]]:
    listed = brief.options.special
    rare: tuple[float, ...] = ()
    if isinstance(brief.in_whole_book, Amounts):
        listed = (*brief.in_whole_book.codes, *brief.in_whole_book.unseen_codes)
        rare = brief.in_whole_book.blank_codes
    elif listed is None:
        listed, rare = (
            tuple(code for code in kind if not _has_a_bin(code, brief, spread)) for kind in far_values(spread)
        )
        found: dict[Code, tuple[float, ...]] = {"far_codes": listed, "rare_codes": rare}
        for kind, values in found.items():
            if values:
                cases = round(sum(map(spread.cases_at, values)))
                brief.notices.append(Notice(kind, brief.name, cases, tuple(map(plain, values))))
    present = tuple(code for code in sorted(set(listed)) if spread.cases_at(code))
    absent = tuple(code for code in sorted(set(listed)) if code not in present)
    if absent and not brief.is_segment:
        brief.notices.append(Notice("absent_levels", brief.name, values=tuple(map(plain, absent))))
    return {"codes": present, "blank_codes": rare, "unseen_codes": absent}


def _has_a_bin(code: float, brief: Brief, spread: Distribution) -> bool:
    """Whether the config's own cuts already keep the code apart from every amount."""
    edges = brief.options.bins
    if not isinstance(edges, tuple) or brief.options.cap:
        return False
    amounts = spread.without([value for kind in far_values(spread) for value in kind]).values
    return np.searchsorted(edges, code, "right") not in np.searchsorted(edges, amounts[[0, -1]], "right")


def continuous(brief: Brief, spread: Distribution, shared: dict[str, Any]) -> Number:
    lower, median, upper = spread.quantiles([0.25, 0.5, 0.75]).tolist()
    if brief.options.transform:
        if faulty := np.count_nonzero(spread.values <= 0):
            advice = "Set a positive lower `cap`, list codes under `special`, or remove the rows with `where`."
            raise brief.error(f"is zero or negative in {faulty:,} rows, so it has no logarithm. {advice}", "transform")
        spread = Distribution(np.log(spread.values), spread.counts)
    centred = spread.values - np.average(spread.values, weights=spread.counts)
    return Number(
        median=median,
        quartiles=(lower, upper),
        scale=float(np.sqrt(np.average(centred * centred, weights=spread.counts))) or 1.0,
        log=bool(brief.options.transform),
        knots=brief.options.knots or (_knots(brief, spread, brief.options.spline) if brief.options.spline else ()),
        **shared,
    )


def knots_for(spread: Distribution, count: int) -> list[float]:
    """Fewer than `count` where many cases share a value."""
    return np.unique(spread.quantiles(np.linspace(_OUTER_KNOT[count], 1 - _OUTER_KNOT[count], count))).tolist()


def _knots(brief: Brief, spread: Distribution, count: int) -> tuple[float, ...]:
    knots = knots_for(spread, count)
    if len(knots) < 3:
        raise brief.error("has too few distinct values for a spline. Use `bins`.", "spline")
    if len(knots) < count:
        brief.notices.append(Notice("fewer_knots", brief.name, stand_in=str(len(knots))))
    return tuple(knots)


def _binned(brief: Brief, spread: Distribution, amounts: np.ndarray, shared: dict[str, Any]) -> Bins:
    options = brief.options
    if not isinstance(options.bins, str):
        asked, cuts_tried, trend = Binning(options.bins or (), 0, options.trend)
    elif isinstance(brief.in_whole_book, Bins):
        asked, cuts_tried, trend = Binning(brief.in_whole_book.edges, brief.in_whole_book.cuts_tried, None)
    else:
        wanted = options.trend or EXPECTED_TRENDS.get(options.expect)
        asked, cuts_tried, trend = best_bins(amounts, spread, brief.sample.event_mass, brief.sample.mass, wanted)
    if cuts_tried and trend and not asked:
        brief.notices.append(Notice("against_trend", brief.name))
    # An edge stays if there are cases on both sides of it, and between it and the edge before.
    below = np.searchsorted(spread.values, asked)
    edges = [e for e, n, before in zip(asked, below, [0, *below], strict=False) if before < n < len(spread.values)]
    if unused := tuple(plain(edge) for edge in asked if edge not in edges):
        brief.notices.append(Notice("empty_bins", brief.name, values=unused))
    typical_at = int(np.searchsorted(edges, spread.quantiles(0.5), "right"))
    bins = Bins(edges=tuple(edges), typical_at=typical_at, cuts_tried=cuts_tried, trend=trend, **shared)
    keys = [key_of(level) for level in bins.steps]
    return bins.model_copy(update={"reference_at": keys.index(brief.reference_among(keys, default=keys[0]))})
