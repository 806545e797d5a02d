"""Findings about the odds ratios."""

from collections.abc import Iterator
from dataclasses import astuple
from itertools import groupby

from reporting.assess.analysis import Analysis
from reporting.assess.checks.trend import EffectOverTime
from reporting.assess.effects.comparisons import Comparison
from reporting.assess.effects.odds_ratios import Effect
from reporting.assess.scores.drift import FALSE_ALARM_RATE
from reporting.core.names import MISSING, OTHER
from reporting.encode.values import Code
from reporting.fit.fit import Fit
from reporting.interpret import formats
from reporting.interpret.effects import subject
from reporting.interpret.findings.finding import Finding, check
from reporting.interpret.findings.mends import advice, cap_line, curve_line
from reporting.interpret.supplied import contradiction
from reporting.interpret.trend import change
from reporting.interpret.vocabulary import Vocabulary

_INFLATED = 5  # The usual rule: the others explain four fifths of the predictor.
_MISSED_CURVE = 0.15  # In log-odds, so odds that are typically off by a sixth.
_OUTLIER_Z = 3.3  # One in a thousand, since every number is tested.
_MOVED_FAR = 0.2  # In log-odds, for a level or a standard deviation.
_SWAYED = 0.2  # The share of a slope that its few most extreme cases must account for.


@check
def separation(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    fit = analysis.fit
    if not isinstance(fit, Fit) or fit.separation is None:
        return
    encoding = fit.encoding
    involved = [name for name in encoding.by_name if fit.separation.columns[encoding.columns_of(name)].any()]
    pure = [
        (
            cases,
            f"{words.when(name, band, word='where')} ({formats.count(events)} of {formats.count(cases)} had the event)",
        )
        for name in involved
        for profile in [analysis.profiles[name]]
        for band, cases, events in zip(profile.names, profile.cases, profile.events, strict=True)
        if cases and events in (0, cases) and band in encoding[name].effect_levels
    ]
    largest_first = [text for _, text in sorted(pure, key=lambda one: -one[0])]
    remedy = "Firth's method was used" if fit.method == "firth" else "those ratios were pulled gently towards 1"
    # A search chooses no bin or group with one outcome, but a column's blanks and codes come with it.
    is_expected = analysis.settings.model.chosen_among and all(
        _is_of_a_gap(effect.comparison) or effect.comparison.end == OTHER
        for effect in analysis.effects
        if effect.is_separated
    )
    yield Finding(
        "separation",
        "info" if is_expected else "warning",
        (
            f"The data are separated: every outcome is the same {formats.listed(largest_first, 3)}."
            if pure
            else f"The data are separated: some outcomes are predicted perfectly by {words.labels(involved, 4)}."
        ),
        f"Maximum likelihood has no finite answer, so {remedy}. They show a direction more than a size.",
        "Check that these values are not recorded after the event. Pool small levels with pool or groups.",
        size=3,
    )


@check
def impossible_comparisons(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    # Columns from one source often share their blanks and codes, and after a search nobody is to blame for that.
    is_expected = analysis.settings.model.chosen_among and all(map(_is_of_a_gap, analysis.impossible))
    if analysis.impossible and is_expected:
        names = list(dict.fromkeys(one.predictor for one in analysis.impossible))
        yield Finding(
            "not_estimable",
            "info",
            f"Some blanks or codes of {words.labels(names, 4)} fall on the same {words.cases} as another predictor's.",
            "One effect, under the other predictor, covers them all.",
            "Nothing.",
        )
    elif analysis.impossible:
        yield Finding(
            "not_estimable",
            "warning",
            "No odds ratio can be estimated for"
            f" {formats.listed([subject(c, c.per, words) for c in analysis.impossible], 4)}.",
            "Either no cases have that combination, or it repeats a predictor listed earlier.",
            "Merge levels with groups, or remove the overlap.",
        )


def _is_of_a_gap(comparison: Comparison) -> bool:
    """Whether a blank or a code is on either side of it, or is a partner's value."""
    values = [comparison.start, comparison.end, *comparison.given.values()]
    return comparison.is_marker or any(isinstance(value, Code) or value == MISSING for value in values)


@check
def collinearity(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    inflated = sorted(
        (term for term in analysis.terms if (term.vif or 0) >= _INFLATED), key=lambda term: -(term.vif or 0)
    )
    if inflated:
        worst = inflated[0]
        others = [term.term for term in inflated[1:] if term.term != worst.closest]
        yield Finding(
            "collinearity",
            "warning",
            f"The predictor {words.label(worst.term)} overlaps heavily with others, most of all"
            f" {words.label(worst.closest or '')} (variance inflation {formats.fixed(worst.vif, 1)})."
            + _also(others, words),
            "Their separate odds ratios are imprecise and may swing between samples. Predictions suffer little.",
            "Keep one of each overlapping set, or combine them with derive.",
            size=min((worst.vif or 0) / _INFLATED, 4),
        )


@check
def unexpected_sign(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    for name, effects in groupby(analysis.effects, lambda effect: effect.comparison.predictor):
        expect = analysis.settings.predictors[name].expect
        if not expect:
            continue
        wanted = 1 if expect == "increases" else -1
        wrong = [
            effect
            for effect in effects
            if effect.estimate.value * effect.comparison.direction(analysis.fit.encoding) * wanted < 0
        ]
        if wrong:
            worst = min(wrong, key=lambda effect: effect.estimate.p_value)
            yield Finding(
                "unexpected_sign",
                "warning" if worst.is_clear else "info",
                f"The odds were expected to {'increase' if wanted > 0 else 'decrease'} as {words.label(name)} rises,"
                f" but the odds ratio for {subject(worst.comparison, worst.step, words)} is {_stated(worst)}.",
                (
                    "A sign against experience often points to a coding error or to overlap with another predictor."
                    if worst.is_clear
                    else "Its interval includes 1, so this may be chance."
                ),
                "Check how the column is coded, and compare with the unadjusted odds ratio.",
                size=3,
                subject=name,
            )


@check
def sign_flip(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    for name, effects in groupby(analysis.effects, lambda effect: effect.comparison.predictor):
        flipped = [effect for effect in effects if effect.reversed_by]
        if flipped:
            effect = min(flipped, key=lambda effect: effect.estimate.p_value)
            assert effect.unadjusted and effect.reversed_by
            yield Finding(
                "sign_flip",
                "warning",
                f"The odds ratio for {subject(effect.comparison, effect.step, words)} is"
                f" {formats.ratio(effect.in_stated_steps(effect.unadjusted).estimate)} on its own, but"
                f" {_stated(effect)} once the other predictors are held constant. The reversal comes mostly from"
                f" {words.label(effect.reversed_by)}.",
                f"Both are true: the first compares {words.cases} as they come, the second compares ones that are"
                " otherwise alike.",
                f"Do not quote the adjusted ratio for {words.label(name)} without saying what is held constant.",
                size=2,
                subject=name,
            )


@check
def contradicted(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    if differing := [one for one in (analysis.refit.effects if analysis.refit else ()) if one.standing == "differs"]:
        listed = "; for ".join(contradiction(one, words) for one in differing[:3])
        yield Finding(
            "coefficient_changed",
            "warning",
            f"These data contradict {len(differing)} of the supplied odds ratios. For {listed}.",
            f"The model weighs those predictors wrongly for these {words.cases}.",
            "Check the coefficients and their units against their source. If they are right, refit the model.",
            size=2,
        )


@check
def changed_over_time(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    trend = analysis.trend
    if trend and (changed := [one for one in trend.effects if one.differs and _has_moved_far(one, analysis)]):
        worst = min(changed, key=lambda one: one.p_value)
        others = {one.effect.comparison.predictor: None for one in changed}
        del others[worst.effect.comparison.predictor]
        yield Finding(
            "effect_changed",
            "warning",
            f"Over time, {change(worst, trend, words)}.{_also(list(others), words)}",
            "The model averages over periods that differ, and may not describe the next.",
            "Check whether the column's meaning or the policy changed. Consider fitting to recent periods only.",
            size=2,
        )


def _has_moved_far(one: EffectOverTime, analysis: Analysis) -> bool:
    values = [estimate.value for estimate in one.estimates if estimate]
    return (max(values) - min(values)) * one.effect.comparison.typical_steps(analysis.fit.encoding) >= _MOVED_FAR


@check
def missed_curve(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    curves = {name: found.curvature for name, found in analysis.diagnostics.items() if found.curvature}
    missed = [
        name
        for name, curve in curves.items()
        if curve.gap >= _MISSED_CURVE and curve.p_value * len(curves) < FALSE_ALARM_RATE
    ]
    missed.sort(key=lambda name: -curves[name].gap)
    for zigzags in (True, False):
        if not (own := [name for name in missed if curves[name].zigzags == zigzags]):
            continue
        name, *others = own
        curve = curves[name]
        observed, predicted = formats.percent_pair(curve.observed, curve.predicted)
        opening = f"A straight line fits {words.label(name)} badly."
        if zigzags:
            opening = f"The values of {words.label(name)} behave more like categories than like an amount."
        yield Finding(
            "nonlinear",
            "warning",
            f"{opening} Where it is {words.level(name, curve.worst_band)}, the sample's event rate is "
            f"{observed} but the line gives {predicted}.{_also(others, words)}",
            "One odds ratio for the whole range overstates the change in some parts and understates it in others.",
            advice([curve_line(one, analysis) for one in own]),
            size=curve.gap / _MISSED_CURVE,
            subject=name,
        )


@check
def influential_outliers(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    tested = {name: found.outliers for name, found in analysis.diagnostics.items() if found.outliers}
    swayed = [
        n
        for n, one in tested.items()
        if one.z > _OUTLIER_Z and one.shift_in_errors > 1 and abs(one.slope_ratio - 1) > _SWAYED
    ]
    if swayed:
        name, *others = sorted(swayed, key=lambda name: -tested[name].shift_in_errors)
        found = tested[name]
        change = (
            "reverse" if found.slope_ratio < 0 else "be markedly " + ("stronger" if found.slope_ratio > 1 else "weaker")
        )
        yield Finding(
            "outliers",
            "warning",
            f"Extreme values of {words.label(name)}, in {words.cases_of(found.cases)}, sway its odds ratio: "
            f"without them the effect would {change}.{_also(others, words)}",
            f"The ratio then describes those few more than the other {words.cases}.",
            "Check those values, and list any codes under special."
            f" {advice([cap_line(one, analysis) for one in (name, *others)])}",
            size=min(abs(found.slope_ratio - 1) / _SWAYED, 3),
            subject=name,
        )


def _also(others: list[str], words: Vocabulary) -> str:
    return f" Also affected: {words.labels(others, 20)}." if others else ""


def _stated(effect: Effect) -> str:
    return formats.ratio_interval(*astuple(effect.stated_ratio))[0]
