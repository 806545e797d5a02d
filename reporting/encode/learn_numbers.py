"""Learns a number's median, scale and knots, or its bins."""

import numpy as np

from reporting.config.names import MISSING
from reporting.encode.binning import monotone_edges
from reporting.encode.distribution import Distribution, band_names, plain
from reporting.encode.learn_levels import Brief, reference_among
from reporting.encode.predictors import BLANKS_FOR_AN_EFFECT, Category, Encoder, Number, capped
from reporting.load.notice import Notice

_OUTER_KNOT = {3: 0.1, 4: 0.05, 5: 0.05, 6: 0.05, 7: 0.025}  # Harrell's quantiles are evenly spaced from these.


def learn_number(brief: Brief, spread: Distribution) -> Encoder:
    low, high = spread.values[[0, -1]].tolist()
    if max(-low, high) > 1e75:
        raise brief.error(f"has values too large to model, such as {max(-low, high):g}.")
    spread = Distribution(capped(spread.values, brief.settings.cap or (None, None)), spread.counts)
    if spread.values[0] == spread.values[-1] and not brief.is_segment:
        raise brief.error(
            f"runs from {low:g} to {high:g}, so `cap`, which is in its own units, leaves one value.", "cap"
        )
    blanks = brief.sample.cases[brief.sample.column(brief.name).isna().to_numpy()].sum()
    learn = _binned if brief.settings.bins else _continuous
    return learn(brief, spread, (low, high), bool(blanks >= BLANKS_FOR_AN_EFFECT))


def _continuous(brief: Brief, spread: Distribution, seen: tuple[float, float], has_blank_effect: bool) -> Number:
    lower, median, upper = spread.quantiles([0.25, 0.5, 0.75]).tolist()
    if brief.settings.transform:
        if faulty := np.count_nonzero(spread.values <= 0):
            advice = "Set a positive lower `cap`, or remove the rows with `where`."
            raise brief.error(f"is zero or negative in {faulty:,} rows, so it has no logarithm. {advice}", "transform")
        spread = Distribution(np.log(spread.values), spread.counts)
    centred = spread.values - np.average(spread.values, weights=spread.counts)
    return Number(
        name=brief.name,
        median=median,
        quartiles=(lower, upper),
        range=seen,
        scale=float(np.sqrt(np.average(centred * centred, weights=spread.counts))) or 1.0,
        cap=brief.settings.cap or (None, None),
        log=bool(brief.settings.transform),
        knots=_knots(brief, spread, brief.settings.spline) if brief.settings.spline else (),
        has_blank_effect=has_blank_effect,
    )


def _knots(brief: Brief, spread: Distribution, count: int) -> tuple[float, ...]:
    knots = np.unique(spread.quantiles(np.linspace(_OUTER_KNOT[count], 1 - _OUTER_KNOT[count], count))).tolist()
    if len(knots) < 3:
        raise brief.error("has too few distinct values for a spline. Use `bins`.", "spline")
    if len(knots) < count:
        brief.notices.append(Notice("fewer_knots", brief.name, stand_in=str(len(knots))))
    return tuple(knots)


def _binned(brief: Brief, spread: Distribution, seen: tuple[float, float], has_blank_effect: bool) -> Category:
    cap, sample = brief.settings.cap or (None, None), brief.sample
    if not isinstance(brief.settings.bins, str):
        asked = brief.settings.bins or ()
    elif isinstance(brief.in_whole_book, Category):
        asked = brief.in_whole_book.edges
    else:
        asked = monotone_edges(
            capped(sample.column(brief.name).to_numpy(), cap), spread, sample.event_mass, sample.mass
        )
    # An edge stays if there are cases on both sides of it, and between it and the edge before.
    below = np.searchsorted(spread.values, asked)
    edges = [e for e, n, before in zip(asked, below, [0, *below], strict=False) if before < n < len(spread.values)]
    if unused := tuple(plain(edge) for edge in asked if edge not in edges):
        brief.notices.append(Notice("empty_bins", brief.name, values=unused))
    bins = band_names(edges)
    typical = bins[int(np.searchsorted(edges, spread.quantiles(0.5), "right"))]
    levels = [*bins, MISSING] if has_blank_effect else bins
    return Category(
        name=brief.name,
        levels=tuple(levels),
        reference=reference_among(levels, brief, default=bins[0]),
        blank_level=MISSING if has_blank_effect else typical,
        unseen_level=typical,
        edges=tuple(edges),
        cap=cap,
        range=seen,
    )
