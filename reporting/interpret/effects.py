"""The sentence for each effect."""

import math
from dataclasses import dataclass

from reporting.assess.analysis import Analysis
from reporting.assess.comparisons import Comparison
from reporting.assess.effects import Effect
from reporting.assess.interval import Interval
from reporting.encode.number import Number
from reporting.interpret import formats
from reporting.interpret.vocabulary import Vocabulary

_MOST_SENTENCES = 16


def row_label(comparison: Comparison, step: float | None, words: Vocabulary, *, with_reference: bool = False) -> str:
    """The comparison in a few words, to stand under its predictor's name."""
    name = comparison.predictor
    if comparison.kind == "step":
        own = f"per {words.quantity(name, step or 1)}"
    elif comparison.kind == "doubling":
        own = "per doubling"
    elif comparison.kind == "blank":
        own = "blank against the median"
    elif comparison.kind == "code" and comparison.end is not None:
        own = f"{words.value(name, comparison.end)} against the median"
    else:
        start, end = (words.value(name, value) for value in comparison.ends)
        own = f"{end} against {start}" if with_reference or comparison.kind == "span" else end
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
        other_way = [self._other_way(effect)] if effect.estimate.value < 0 else []
        return [self._main(effect), *other_way, self._probabilities(effect), *self._cautions(effect)]

    def digest(self, name: str) -> list[str]:
        """What the report prints under a predictor. Many levels with nothing to say share one sentence."""
        effects = [effect for effect in self.analysis.effects if effect.comparison.predictor == name]
        plain = [e for e in effects if e.comparison.kind == "level" and not e.comparison.given and not e.mixed_with]
        quiet = [effect for effect in plain if not effect.is_clear]
        quiet = quiet if len(quiet) > 2 else []
        rest = [effect for effect in effects if effect not in quiet]
        shown = sorted(rest, key=lambda effect: effect.estimate.p_value)[:_MOST_SENTENCES]
        sentences = [" ".join(self.sentences(effect)) for effect in rest if effect in shown]
        if quiet:
            levels = formats.listed([f"“{self.words.value(name, e.comparison.ends[1])}”" for e in quiet], 15, "or")
            reference = self.words.value(name, quiet[0].comparison.ends[0])
            claim = f"the odds of {self.words.outcome} for {levels} differ from those for “{reference}”"
            sentences.append(f"There is no clear evidence that {claim}.")
        if unshown := len(rest) - len(shown):
            others = formats.counted(unshown, "comparisons")
            sentences.append(f"The other {others}, with weaker evidence, can be found in the tables.")
        return sentences

    def brief(self, effect: Effect) -> list[str]:
        """For page one, where an effect stands without its neighbours."""
        sentences = self.sentences(effect)
        if partners := self.words.labels(list(effect.comparison.given)):
            sentences.append(f"The model gives other ratios at other values of {partners}.")
        return sentences

    @property
    def _says_odds(self) -> bool:
        return self.analysis.settings.report.wording == "odds"

    def _main(self, effect: Effect) -> str:
        comparison, outcome = effect.comparison, self.words.outcome
        times, given = _texts(effect.stated_ratio)[0], self._given(comparison)
        ending = f"{self._holding(comparison)} ({self._interval(effect.stated_ratio)})."
        if comparison.is_slope:
            contrast = self._for_each(effect, rising=True, named=True)
            claim = f"are multiplied by {times} {contrast}"
        else:
            end, start = self._sides(comparison)
            contrast, claim = f"{end} as {start}", f"{end} are {times} times those {start}"
        if self._says_odds:
            return (
                f"{given}, the odds of {outcome} {claim}{ending}" if given else f"The odds of {outcome} {claim}{ending}"
            )
        if given:
            return f"{given}, {outcome} is {times} times as likely, in terms of odds, {contrast}{ending}"
        return f"In terms of odds, {outcome} is {times} times as likely {contrast}{ending}"

    def _other_way(self, effect: Effect) -> str:
        comparison, estimate = effect.comparison, effect.estimate
        flipped = estimate._replace(value=-estimate.value, low=-estimate.high, high=-estimate.low)
        times = _texts(effect.in_stated_steps(flipped))[0]
        if comparison.is_slope:
            where, in_odds = self._for_each(effect, rising=False, named=False), f"they are multiplied by {times}"
        elif comparison.is_marker:
            where, in_odds = (
                f"when {self.words.label(comparison.predictor)} is at its median",
                f"they are {times} times as high",
            )
        else:
            where, in_odds = (
                self.words.when(comparison.predictor, comparison.ends[0]),
                f"they are {times} times as high",
            )
        claim = in_odds if self._says_odds else f"it is {times} times as likely"
        return f"Put the other way, {claim} {where}."

    def _no_evidence(self, effect: Effect) -> str:
        comparison, given = effect.comparison, self._given(effect.comparison)
        ratio, interval = f"odds ratio {_texts(effect.stated_ratio)[0]}", self._interval(effect.stated_ratio)
        if comparison.is_slope:
            claim = f"the odds of {self.words.outcome} change with {self.words.label(comparison.predictor)}"
            ratio += " " + self._for_each(effect, rising=True, named=False)
        else:
            end, start = self._sides(comparison)
            claim = f"the odds of {self.words.outcome} are higher or lower {end} than {start}"
        opening = f"{given}, there" if given else "There"
        return f"{opening} is no clear evidence that {claim}{self._holding(comparison)} ({ratio}, {interval})."

    def _probabilities(self, effect: Effect) -> str:
        comparison, is_adjusted = effect.comparison, bool(self._held(effect.comparison))
        low, high = formats.percent_pair(*effect.quoted_probabilities)
        opening = (
            "All else as observed, the average probability would be" if is_adjusted else "The model's probability is"
        )
        if effect.quoted_values:
            label = self.words.label(comparison.predictor)
            first, second = (self.words.quantity(comparison.predictor, value) for value in effect.quoted_values)
            return f"{opening} {low} when {label} is {first}, and {high} when it is {second}."
        if comparison.is_slope:
            return f"That moves the average probability from {low} to {high}."
        end, start = self._sides(comparison)
        if reason := self._why_probability_moves_less(effect):
            opening = f"The probability {reason}: it is"
            if is_adjusted:
                opening = f"The average probability {reason}: all else as observed, it would be"
        return f"{opening} {high} {end}, against {low} {start}."

    def _why_probability_moves_less(self, effect: Effect) -> str | None:
        before, after = (min(max(p, 1e-300), 1 - 1e-15) for p in (effect.risk.before, effect.risk.after))
        size, risk = abs(effect.estimate.value), abs(math.log(after / before))
        if size < math.log(1.5) or risk > 0.6 * size:
            return None
        is_slight = risk < size / 3 and abs(after - before) < 0.1
        extent = "moves far less" if is_slight else "changes by a smaller factor than the odds"
        averaged_odds = abs(math.log(after / (1 - after) * (1 - before) / before))
        fit, cases = self.analysis.performance["development"], self.words.cases
        if averaged_odds - risk > size - averaged_odds:
            return f"{extent}, because one of the two is high"
        if fit.brier < 0.4 * fit.event_rate * (1 - fit.event_rate):
            return f"{extent}, because the model is nearly certain about most {cases}"
        return f"{extent}, because the other predictors already make many {cases} very likely or very unlikely"

    def _cautions(self, effect: Effect) -> list[str]:
        comparison, words, cautions = effect.comparison, self.words, []
        predictor = self.analysis.model.encoding[comparison.predictor]
        if comparison.spans_the_curve:
            cautions.append("These values were picked after the fit, as where the plotted curve is lowest and highest.")
        elif comparison.kind == "span":
            cautions.append("The relation is fitted as a curve, so other values would give another ratio.")
        if isinstance(predictor, Number) and not comparison.is_marker and predictor.span != predictor.range:
            sides = zip(("below", "above"), predictor.span, predictor.range, strict=True)
            ends = [f"{side} {words.quantity(predictor.name, end)}" for side, end, seen in sides if end != seen]
            cautions.append(f"Values {' or '.join(ends)} count as that limit.")
        if beyond := comparison.beyond_the_data(self.analysis.model.encoding):
            cautions.append(
                f"This goes beyond the range of {words.labels(beyond)} in the data, so it is an extrapolation."
            )
        if effect.allows_for_search:
            cautions.append("The interval allows for the bins having been chosen from the outcome.")
        if effect.is_separated and effect.is_clear:
            cautions.append("The data are separated here, so trust the direction of this ratio more than its size.")
        if others := words.labels(effect.mixed_with):
            cautions.append(f"The data cannot tell this apart from a difference in {others}, so the ratio covers both.")
        return cautions

    def _sides(self, comparison: Comparison) -> tuple[str, str]:
        """The phrases for the value compared, and for the one that it is compared with."""
        name, words = comparison.predictor, self.words
        predictor = self.analysis.model.encoding[name]
        if comparison.is_marker and comparison.end is not None and isinstance(predictor, Number):
            return words.when(
                name, comparison.end
            ), f"when it is at its median of {words.value(name, predictor.median)}"
        start, end = comparison.ends
        return words.when(name, end), words.when(name, start, again=not words.own_phrase(name, end))

    def _for_each(self, effect: Effect, *, rising: bool, named: bool) -> str:
        name = effect.comparison.predictor
        if effect.comparison.kind == "doubling":
            change, joint = "doubling" if rising else "halving", "of"
        else:
            change, joint = self.words.change(name, effect.step or 1, "increase" if rising else "decrease"), "in"
        return f"for each {change} {joint} {self.words.label(name)}" if named else f"for each {change}"

    def _given(self, comparison: Comparison) -> str:
        phrases = [self.words.when(name, value, word="where") for name, value in comparison.given.items()]
        return formats.capital(" and ".join(phrases))

    def _held(self, comparison: Comparison) -> list[str]:
        named = (comparison.predictor, *comparison.given)
        return [name for name in self.analysis.model.encoding.by_name if name not in named]

    def _holding(self, comparison: Comparison) -> str:
        held = self._held(comparison)
        names = self.words.labels(held) if len(held) <= 2 else "the other predictors"
        return f", holding {names} constant" if held else ""

    def _interval(self, interval: Interval) -> str:
        _, low, high = _texts(interval)
        return f"{formats.confidence(self.analysis.settings.model.confidence)} {low} to {high}"


def _texts(interval: Interval) -> list[str]:
    return formats.ratio_interval(interval.estimate, interval.low, interval.high)
