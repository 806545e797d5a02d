"""The sentence for each effect."""

import math
from dataclasses import dataclass

from reporting.assess.analysis import Analysis
from reporting.assess.comparisons import Comparison
from reporting.assess.effects import Effect
from reporting.assess.interval import Interval
from reporting.config.names import MISSING
from reporting.encode.distribution import rounded
from reporting.encode.predictors import Number
from reporting.interpret import formats
from reporting.interpret.vocabulary import Vocabulary

_MOST_SENTENCES = 16


def row_label(comparison: Comparison, step: float | None, words: Vocabulary, *, with_reference: bool = False) -> str:
    """The comparison in a few words, to stand under its predictor's name."""
    name = comparison.predictor
    if comparison.kind == "step":
        own = f"per {words.quantity(name, step or 1)}"
    elif comparison.kind == "blank":
        own = "blank against the median"
    elif comparison.kind == "span" or (comparison.kind == "level" and with_reference):
        own = f"{words.value(name, comparison.end or 0.0)} against {words.value(name, comparison.start or 0.0)}"
    else:
        own = "per doubling" if comparison.kind == "doubling" else words.value(name, str(comparison.end))
    return ", ".join([own, *(words.when(partner, value, word="where") for partner, value in comparison.given.items())])


def subject(comparison: Comparison, step: float | None, words: Vocabulary) -> str:
    """The comparison in a few words, with its predictor."""
    return f"{words.label(comparison.predictor)} ({row_label(comparison, step, words, with_reference=True)})"


@dataclass(frozen=True)
class Narrator:
    analysis: Analysis
    words: Vocabulary

    def sentences(self, effect: Effect) -> list[str]:
        """The first stands alone. The rest add probabilities and cautions."""
        if not effect.is_clear:
            return [self._no_evidence(effect), *self._cautions(effect)]
        return [self._main(effect), *self._other_way(effect), self._probabilities(effect), *self._cautions(effect)]

    def digest(self, name: str) -> list[str]:
        """What the report prints under a predictor. Many levels with nothing to say share one sentence."""
        effects = [effect for effect in self.analysis.effects if effect.comparison.predictor == name]
        quiet = [
            e
            for e in effects
            if not (e.is_clear or e.comparison.given or e.mixed_with) and e.comparison.kind == "level"
        ]
        quiet = quiet if len(quiet) > 2 else []
        rest = [effect for effect in effects if effect not in quiet]
        shown = sorted(rest, key=lambda effect: effect.estimate.p_value)[:_MOST_SENTENCES]
        sentences = [" ".join(self.sentences(effect)) for effect in rest if effect in shown]
        if quiet:
            levels = formats.listed([f"“{self.words.value(name, str(e.comparison.end))}”" for e in quiet], 15, "or")
            reference = self.words.value(name, str(quiet[0].comparison.start))
            sentences.append(
                f"There is no clear evidence that the odds of {self.words.outcome} for {levels} differ from those for"
                f" “{reference}”."
            )
        if len(shown) < len(rest):
            sentences.append(
                f"The other {formats.counted(len(rest) - len(shown), 'comparisons')}, with weaker evidence, can be"
                " found in the tables."
            )
        return sentences

    def brief(self, effect: Effect) -> list[str]:
        """For page one, where an effect stands without its neighbours."""
        partners = self.words.labels(list(effect.comparison.given))
        return self.sentences(effect) + [f"The model gives other ratios at other values of {partners}."] * bool(
            partners
        )

    def _main(self, effect: Effect) -> str:
        comparison, outcome = effect.comparison, self.words.outcome
        times, given = _texts(effect.stated_ratio)[0], self._given(comparison)
        ending = f"{self._holding(comparison)} ({self._interval(effect.stated_ratio)})."
        is_slope = comparison.kind in ("step", "doubling")
        to, against = (self._for_each(effect, "increase"), "") if is_slope else self._sides(comparison)
        if self.analysis.settings.report.wording == "odds":
            claim = f"are multiplied by {times} {to}" if is_slope else f"{to} are {times} times those {against}"
            return f"{given + ', the' if given else 'The'} odds of {outcome} {claim}{ending}"
        contrast = to if is_slope else f"{to} as {against}"
        if given:
            return f"{given}, {outcome} is {times} times as likely, in terms of odds, {contrast}{ending}"
        return f"In terms of odds, {outcome} is {times} times as likely {contrast}{ending}"

    def _other_way(self, effect: Effect) -> list[str]:
        if effect.estimate.value >= 0:
            return []
        estimate = effect.estimate
        flipped = estimate._replace(value=-estimate.value, low=-estimate.high, high=-estimate.low)
        times, odds_wording = (
            _texts(effect.in_stated_steps(flipped))[0],
            self.analysis.settings.report.wording == "odds",
        )
        if effect.comparison.kind in ("step", "doubling"):
            each = self._for_each(effect, "decrease", again=True)
            return [
                "Put the other way,"
                f" {f'they are multiplied by {times}' if odds_wording else f'it is {times} times as likely'} {each}."
            ]
        start = self._sides(effect.comparison, reverse=True)[0]
        return [
            "Put the other way,"
            f" {f'they are {times} times as high' if odds_wording else f'it is {times} times as likely'} {start}."
        ]

    def _no_evidence(self, effect: Effect) -> str:
        comparison, given = effect.comparison, self._given(effect.comparison)
        figures = f"odds ratio {_texts(effect.stated_ratio)[0]}"
        if comparison.kind in ("step", "doubling"):
            claim = f"the odds of {self.words.outcome} change with {self.words.label(comparison.predictor)}"
            figures += " " + self._for_each(effect, "increase", again=True)
        else:
            claim = "the odds of {} are higher or lower {} than {}".format(self.words.outcome, *self._sides(comparison))
        opening = f"{given}, there" if given else "There"
        return (
            f"{opening} is no clear evidence that {claim}{self._holding(comparison)} ({figures},"
            f" {self._interval(effect.stated_ratio)})."
        )

    def _probabilities(self, effect: Effect) -> str:
        comparison, words = effect.comparison, self.words
        low, high = formats.percent_pair(*effect.quoted_probabilities)
        opening = (
            "All else as observed, the average probability would be"
            if self._held(comparison)
            else "The model's probability is"
        )
        if effect.quoted_values:
            first, second = (words.quantity(comparison.predictor, value) for value in effect.quoted_values)
            return (
                f"{opening} {low} when {words.label(comparison.predictor)} is {first}, and {high} when it is {second}."
            )
        if comparison.kind in ("step", "doubling"):
            return f"That moves the average probability from {low} to {high}."
        figures = f"{high} {self._sides(comparison)[0]}, against {low} {self._sides(comparison)[1]}"
        reason = self._why_probability_moves_less(effect)
        if reason:
            opening = "all else as observed, it would be" if self._held(comparison) else "it is"
            return f"The {'average ' * bool(self._held(comparison))}probability moves {reason}: {opening} {figures}."
        return f"{opening} {figures}."

    def _why_probability_moves_less(self, effect: Effect) -> str | None:
        before, after = (min(max(p, 1e-300), 1 - 1e-15) for p in (effect.risk.before, effect.risk.after))
        size, risk = abs(effect.estimate.value), abs(math.log(after / before))
        if size < math.log(1.5) or risk > 0.6 * size:
            return None
        extent = "far less" if risk < size / 3 else "less"
        averaged_odds = abs(math.log(after / (1 - after) * (1 - before) / before))
        if averaged_odds - risk > size - averaged_odds:
            return f"{extent}, because odds change faster than probabilities once an outcome is common"
        fit = self.analysis.performance["development"]
        if fit.brier < 0.4 * fit.event_rate * (1 - fit.event_rate):
            return f"{extent}, because the model is nearly certain about most {self.words.cases}"
        return (
            f"{extent}, because the other predictors already make many {self.words.cases} very likely or very unlikely"
        )

    def _cautions(self, effect: Effect) -> list[str]:
        comparison, model, cautions = effect.comparison, self.analysis.model, []
        predictor = model.encoding[comparison.predictor]
        if comparison.kind == "span":
            cautions.append("The relation is fitted as a curve, so other values would give another ratio.")
        if isinstance(predictor, Number) and comparison.kind != "blank" and predictor.span != predictor.range:
            sides = zip(("below", "above"), predictor.span, predictor.range, strict=True)
            ends = [f"{side} {self.words.quantity(predictor.name, end)}" for side, end, seen in sides if end != seen]
            cautions.append(f"Values {' or '.join(ends)} count as that limit.")
        if effect.is_separated and effect.is_clear:
            cautions.append("The data are separated here, so trust the direction of this ratio more than its size.")
        if effect.mixed_with:
            cautions.append(
                f"The data cannot tell this apart from a difference in {self.words.labels(effect.mixed_with)}, so the"
                " ratio covers both."
            )
        return cautions

    def _sides(self, comparison: Comparison, *, reverse: bool = False) -> tuple[str, str]:
        name, words = comparison.predictor, self.words
        predictor = self.analysis.model.encoding[name]
        if comparison.kind == "blank" and isinstance(predictor, Number):
            median = words.quantity(name, rounded(predictor.median, 4) if predictor.median % 1 else predictor.median)
            if reverse:
                return f"when {words.label(name)} is at its median", ""
            return words.when(name, MISSING), f"when it is at its median of {median}"
        first, second = (comparison.start, comparison.end) if reverse else (comparison.end, comparison.start)
        assert first is not None and second is not None
        return words.when(name, first), words.when(name, second, again=not words.own_phrase(name, first))

    def _for_each(self, effect: Effect, direction: str, *, again: bool = False) -> str:
        name = effect.comparison.predictor
        if effect.comparison.kind == "doubling":
            return (
                f"for each {'doubling' if direction == 'increase' else 'halving'}"
                + f" of {self.words.label(name)}" * (not again)
            )
        return f"for each {self.words.change(name, effect.step or 1, direction)}" + f" in {self.words.label(name)}" * (
            not again
        )

    def _given(self, comparison: Comparison) -> str:
        return formats.capital(
            " and ".join(self.words.when(n, value, word="where") for n, value in comparison.given.items())
        )

    def _held(self, comparison: Comparison) -> list[str]:
        return [
            name
            for name in self.analysis.model.encoding.by_name
            if name not in (comparison.predictor, *comparison.given)
        ]

    def _holding(self, comparison: Comparison) -> str:
        held = self._held(comparison)
        return (
            f", holding {self.words.labels(held) if len(held) <= 2 else 'the other predictors'} constant"
            if held
            else ""
        )

    def _interval(self, interval: Interval) -> str:
        _, low, high = _texts(interval)
        return f"{formats.confidence(self.analysis.settings.model.confidence)} {low} to {high}"


def _texts(interval: Interval) -> list[str]:
    return formats.ratio_interval(interval.estimate, interval.low, interval.high)
