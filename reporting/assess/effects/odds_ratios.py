"""Odds ratios, averaged probabilities, risk ratios and risk differences."""

import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from reporting.assess.data.profiles import Profile
from reporting.assess.effects.averages import Population, Risk
from reporting.assess.effects.comparisons import Comparison, comparisons_in, contrasts_of
from reporting.assess.effects.search import p_after_search, searched_steps, z_after_search
from reporting.assess.effects.terms import confounder, joint_test, wald_test
from reporting.assess.effects.unadjusted import unadjusted_estimates
from reporting.assess.interval import Interval
from reporting.config.schema import Predictor
from reporting.core.threads import side_by_side
from reporting.encode.bins import Bins
from reporting.encode.design import Assignment, rows_at
from reporting.encode.distribution import round_near, round_step
from reporting.encode.encoding import Encoding
from reporting.encode.levels import Levels
from reporting.encode.number import Number
from reporting.encode.values import Value
from reporting.fit.applied import Applied, Estimate
from reporting.fit.fit import Fit
from reporting.load.sample import Sample

log = logging.getLogger(__name__)
_CLEARLY_CURVED = 0.01  # The p-value below which a spline's extremes are worth a second effect.
# How many times the stated change the whole curve must span, for that: if it turns, and if it only rises or falls.
_SPAN_OF_A_TURN = 4
_SPAN_OF_A_SLOPE = 10
_SMALLEST_REVERSAL = 0.05  # In log-odds for a typical step. A smaller flip is no news, however clear.
_ROWS_WORTH_THREADS = 2000
_NO_DIFFERENCE = 1e-12  # In log-odds: what rounding leaves between two levels with the same coefficient.
# Odds ratios for one unit that read badly.
_TOO_NEAR_ONE = 1.02
_TOO_LARGE = 20


@dataclass(frozen=True, eq=False)
class Effect:
    comparison: Comparison
    estimate: Estimate
    interval_method: str
    is_separated: bool
    allows_for_search: bool  # Its bins are no clearer than noise would give, so its intervals were widened.
    step: float | None  # The increase that the sentence is about, where `per` would read badly.
    risk: Risk
    stated_risk: Risk  # For `step`.
    quoted_values: tuple[float, float] | None
    quoted_probabilities: tuple[float, ...]
    unadjusted: Estimate | None
    reversed_by: str | None  # Where the unadjusted effect clearly runs the other way, the predictor most to blame.
    mixed_with: list[str]  # Predictors whose effect this one cannot be told apart from.
    may_be_luck: bool = False  # A search chose its predictor, and the best of so many noise columns could do as well.

    @property
    def is_clear(self) -> bool:
        """A supplied effect has no interval, and is whatever its model says."""
        if self.is_supplied:
            return abs(self.estimate.value) > _NO_DIFFERENCE
        return self.excludes_one and not self.may_be_luck

    @property
    def excludes_one(self) -> bool:
        return self.estimate.low > 0 or self.estimate.high < 0

    @property
    def is_supplied(self) -> bool:
        return self.interval_method == "none"

    @property
    def odds_ratio(self) -> Interval:
        return odds_ratio(self.estimate)

    @property
    def stated_ratio(self) -> Interval:
        return self.in_stated_steps(self.estimate)

    @property
    def reversed_ratio(self) -> Interval:
        """The stated ratio for the comparison made the other way round."""
        own = self.estimate
        return self.in_stated_steps(own._replace(value=-own.value, low=-own.high, high=-own.low))

    def in_stated_steps(self, estimate: Estimate) -> Interval:
        return odds_ratio(estimate, (self.step or 1) / (self.comparison.per or 1))


def odds_ratio(estimate: Estimate, times: float = 1) -> Interval:
    return Interval(estimate.value, estimate.low, estimate.high).ratio(times)


def effects_of(
    population: Population,
    thinned: Population,
    sample: Sample,
    profiles: Mapping[str, Profile],
    options: Mapping[str, Predictor],
) -> tuple[list[Effect], list[Comparison]]:
    """The effects, and the comparisons that the data cannot make."""
    fit = population.fit
    encoding = population.fit.encoding
    # A search can give a predictor several partners, and no reader would follow all their combinations.
    usual = (
        {name: _usual_value(encoding, profile) for name, profile in profiles.items()}
        if fit.options.chosen_among
        else None
    )
    listed = [each for one in comparisons_in(encoding, options, usual) for each in _with_extremes(one, fit, profiles)]
    possible = []
    impossible = []
    for comparison, contrast in zip(listed, contrasts_of(listed, encoding), strict=True):
        if is_estimable(fit, comparison, contrast):
            possible.append((comparison, contrast))
        else:
            impossible.append(comparison)
    comparisons = [comparison for comparison, _ in possible]
    estimates = _estimates(fit, [contrast for _, contrast in possible])
    unadjusted: list[Estimate | None] = [None] * len(comparisons)
    if isinstance(fit, Fit):
        unadjusted = unadjusted_estimates(fit, sample, comparisons)
    unclear = {one.name: one for one in encoding.searched if not _beats_the_search(fit, one)}
    widths = [fit.z] * len(comparisons)
    for index, comparison in enumerate(comparisons):
        shaped = unclear.get(comparison.predictor)
        if shaped and {comparison.start, comparison.end} <= set(searched_steps(shaped)):
            widths[index] = z_after_search(fit.options.confidence, shaped)
            chi2 = (estimates[index].value / estimates[index].error) ** 2
            estimates[index] = estimates[index].widened(widths[index])._replace(p_value=p_after_search(chi2, shaped))
            alone = unadjusted[index]
            unadjusted[index] = alone and alone.widened(widths[index])
    steps = _readable_steps(comparisons, estimates, fit, options, profiles)
    quoted = _values_that_show_the_change(comparisons, thinned, profiles)
    pairs = {}
    for index, (comparison, step) in enumerate(zip(comparisons, steps, strict=True)):
        pairs[index, "per"] = comparison.assignments(encoding)
        pairs[index, "step"] = replace(comparison, per=step).assignments(encoding)
    tested = [side for pair in pairs.values() for side in pair]
    for index, (comparison, values) in enumerate(zip(comparisons, quoted, strict=True)):
        pairs[index, "quoted"] = _at(comparison, values) if values else pairs[index, "per"]
    flat = population.averages(tested, [side for index in range(len(quoted)) for side in pairs[index, "quoted"]])
    averages = dict(zip(pairs, zip(flat[::2], flat[1::2], strict=True), strict=True))
    reaches = [_reach(e) if fit.is_separated(c) else None for e, (_, c) in zip(estimates, possible, strict=True)]
    effects = [
        Effect(
            comparison=comparison,
            estimate=estimates[index],
            interval_method="profile" if fit.is_profiled(contrast) else "wald" if isinstance(fit, Fit) else "none",
            is_separated=fit.is_separated(contrast),
            allows_for_search=widths[index] != fit.z,
            step=steps[index],
            risk=population.risk(*averages[index, "per"], widths[index], reaches[index]),
            stated_risk=population.risk(*averages[index, "step"], widths[index], reaches[index]),
            quoted_values=quoted[index],
            quoted_probabilities=tuple(average.probability for average in averages[index, "quoted"]),
            unadjusted=unadjusted[index],
            reversed_by=_reversed_by(fit, comparison, estimates[index], unadjusted[index]),
            mixed_with=_mixed_with(fit, comparison, contrast),
        )
        for index, (comparison, contrast) in enumerate(possible)
    ]
    return effects, impossible


def _usual_value(encoding: Encoding, profile: Profile) -> Value:
    """The median, or the commonest level."""
    if number := encoding.numbers.get(profile.predictor):
        return number.median
    return profile.names[int(profile.cases.argmax())]


def _with_extremes(comparison: Comparison, fit: Applied, profiles: Mapping[str, Profile]) -> list[Comparison]:
    """A U shape can have equal odds at the two values compared. Then its low and high points are compared too."""
    name = comparison.predictor
    encoding = fit.encoding
    profile = profiles[comparison.predictor]
    if (
        comparison.kind != "span"
        or comparison.is_aside
        or not wald_test(fit, encoding.mask([encoding.main_term(name)])).p_value < _CLEARLY_CURVED
    ):
        return [comparison]
    low, high = profile.usual_range
    plotted = [round(value) if profile.is_whole else value for value in np.linspace(low, high, 200).tolist()]
    values = [
        value
        for value in (round_near(one, min(high - low, abs(one) or np.inf) / 10) for one in plotted)
        if low <= value <= high
    ] or [low]
    curve = rows_at(encoding, [{**comparison.given, name: value} for value in values]) @ fit.coefficients
    # Along a straight line, the plotted range is already several times the gap between the quartiles.
    is_monotone = {int(curve.argmin()), int(curve.argmax())} == {0, len(curve) - 1}
    if np.ptp(curve) < (_SPAN_OF_A_SLOPE if is_monotone else _SPAN_OF_A_TURN) * abs(
        contrasts_of([comparison], encoding)[0] @ fit.coefficients
    ):
        return [comparison]
    return [
        comparison,
        replace(comparison, start=values[curve.argmin()], end=values[curve.argmax()], spans_the_curve=True),
    ]


def _beats_the_search(fit: Applied, shaped: Bins | Levels) -> bool:
    first, *rest = rows_at(fit.encoding, [{shaped.name: step} for step in searched_steps(shaped)])
    chi2 = joint_test(fit, np.array(rest) - first).chi2 if rest else 0
    return not rest or p_after_search(chi2, shaped) < 1 - fit.options.confidence


def _reach(estimate: Estimate) -> tuple[float, float]:
    """How many standard errors the interval runs each way. Past 50, a probability is 0 or 1 anyway."""
    error = max(estimate.error, 1e-300)
    return min((estimate.value - estimate.low) / error, 50), min((estimate.high - estimate.value) / error, 50)


def is_estimable(fit: Applied, comparison: Comparison, contrast: np.ndarray) -> bool:
    """Where two predictors overlap, the one listed first keeps the shared effect, and its sentence says so."""
    if not contrast.any():
        return False
    confounded = fit.redundancy.confounded(contrast)
    encoding = fit.encoding
    # A level of its own that was left out would silently become the reference.
    own = encoding.mask([term for term in encoding.terms if contrast[term.columns].any()])
    loses_a_level = any(own[column] for column in confounded)
    return not confounded or not (comparison.given or loses_a_level)


def _reversed_by(fit: Applied, comparison: Comparison, adjusted: Estimate, alone: Estimate | None) -> str | None:
    if alone is None or not (alone.high < 0 < adjusted.low or adjusted.high < 0 < alone.low):
        return None
    typical = fit.encoding.numbers[comparison.predictor].scale / comparison.per if comparison.per else 1
    return (
        confounder(fit, comparison)
        if min(abs(alone.value), abs(adjusted.value)) * typical > _SMALLEST_REVERSAL
        else None
    )


def _mixed_with(fit: Applied, comparison: Comparison, contrast: np.ndarray) -> list[str]:
    columns = fit.redundancy.confounded(contrast)
    terms = [term for term in fit.encoding.terms if any(term.columns.start <= c < term.columns.stop for c in columns)]
    return list(dict.fromkeys(name for term in terms for name in term.predictors if name != comparison.predictor))


def _estimates(fit: Applied, contrasts: list[np.ndarray]) -> list[Estimate]:
    estimates = []
    last_told = time.monotonic()
    is_slow = any(map(fit.is_profiled, contrasts)) and fit.design.rows > _ROWS_WORTH_THREADS
    for estimate in side_by_side(fit.estimate, contrasts) if is_slow else map(fit.estimate, contrasts):
        estimates.append(estimate)
        if time.monotonic() - last_told > 2:
            log.info("profile intervals: %d of %d effects", len(estimates), len(contrasts))
            last_told = time.monotonic()
    return estimates


def _readable_steps(
    comparisons: list[Comparison],
    estimates: list[Estimate],
    fit: Applied,
    options: Mapping[str, Predictor],
    profiles: Mapping[str, Profile],
) -> list[float | None]:
    """One step for each number, so that its effects beside different partners can be compared."""
    slopes: dict[str, list[float]] = {}
    for comparison, estimate in zip(comparisons, estimates, strict=True):
        if comparison.kind == "step" and not options[comparison.predictor].per:
            slopes.setdefault(comparison.predictor, []).append(abs(estimate.value))
    numbers = [fit.encoding.numbers[name] for name in slopes]
    steps = {one.name: _readable_step(one, slopes[one.name], profiles[one.name]) for one in numbers}
    return [steps.get(one.predictor, one.per) if one.kind == "step" else one.per for one in comparisons]


def _readable_step(number: Number, slopes: list[float], profile: Profile) -> float:
    lower, upper = number.quartiles
    step = round_step(min(number.scale, upper - lower or np.inf))
    is_too_small = min(slopes) <= np.log(_TOO_NEAR_ONE) and step >= 5
    # One unit of a share would run past nearly all of the data, whatever a few strays do to its range.
    is_too_large = (
        step < 1 and not profile.is_whole and (profile.central_width <= 1 or max(slopes) > np.log(_TOO_LARGE))
    )
    return step if is_too_small or is_too_large else 1.0


def _values_that_show_the_change(
    comparisons: list[Comparison], thinned: Population, profiles: Mapping[str, Profile]
) -> list[tuple[float, float] | None]:
    """The quartiles, or values further out where the probability is nearly 0 or 1 at both."""
    options = [profiles[c.predictor].landmarks if c.is_slope else [] for c in comparisons]
    assignments = [
        s
        for comparison, pairs in zip(comparisons, options, strict=True)
        for pair in pairs
        for s in _at(comparison, pair)
    ]
    overall, *averages = (average.probability for average in thinned.averages([], [{}, *assignments]))
    probabilities = iter(averages)
    chosen = []
    for pairs in options:
        ends = [sorted((next(probabilities), next(probabilities))) for _ in pairs]
        telling = [high > overall / 10 and 1 - low > (1 - overall) / 10 for low, high in ends]
        chosen.append(pairs[telling.index(True) if any(telling) else 0] if pairs else None)
    return chosen


def _at(comparison: Comparison, values: tuple[float, float]) -> tuple[Assignment, Assignment]:
    return {**comparison.given, comparison.predictor: values[0]}, {**comparison.given, comparison.predictor: values[1]}
