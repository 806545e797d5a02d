"""The sentence for each effect."""

from dataclasses import dataclass

from reporting.assess.analysis import Analysis
from reporting.assess.effects.comparisons import Comparison
from reporting.assess.effects.odds_ratios import Effect
from reporting.assess.interval import Interval
from reporting.encode.values import Band
from reporting.interpret import formats
from reporting.interpret.vocabulary import Vocabulary

# By the house's wording, what is compared, and whether the effect holds only for some value of a partner.
_MAIN = {
    ("likely", "slope", False): (
        "In terms of odds, {outcome} is {times} times as likely {for_each_in}{holding} ({interval})."
    ),
    ("likely", "slope", True): (
        "{given}, {outcome} is {times} times as likely, in terms of odds, {for_each_in}{holding} ({interval})."
    ),
    ("likely", "sides", False): (
        "In terms of odds, {outcome} is {times} times as likely {end} as {start}{holding} ({interval})."
    ),
    ("likely", "sides", True): (
        "{given}, {outcome} is {times} times as likely, in terms of odds, {end} as {start}{holding} ({interval})."
    ),
    ("odds", "slope", False): "The odds of {outcome} are multiplied by {times} {for_each_in}{holding} ({interval}).",
    ("odds", "slope", True): (
        "{given}, the odds of {outcome} are multiplied by {times} {for_each_in}{holding} ({interval})."
    ),
    ("odds", "sides", False): "The odds of {outcome} {end} are {times} times those {start}{holding} ({interval}).",
    ("odds", "sides", True): (
        "{given}, the odds of {outcome} {end} are {times} times those {start}{holding} ({interval})."
    ),
}
_OTHER_WAY = {
    ("likely", "slope"): "Put the other way, it is {times} times as likely {where}.",
    ("likely", "sides"): "Put the other way, it is {times} times as likely {where}.",
    ("odds", "slope"): "Put the other way, they are multiplied by {times} {where}.",
    ("odds", "sides"): "Put the other way, they are {times} times as high {where}.",
}
_NO_EVIDENCE = {
    ("slope", False): (
        "There is no clear evidence that the odds of {outcome} change with {label}{holding} (odds ratio {times}"
        " {for_each}, {interval})."
    ),
    ("slope", True): (
        "{given}, there is no clear evidence that the odds of {outcome} change with {label}{holding} (odds ratio"
        " {times} {for_each}, {interval})."
    ),
    ("sides", False): (
        "There is no clear evidence that the odds of {outcome} are higher or lower {end} than {start}{holding} (odds"
        " ratio {times}, {interval})."
    ),
    ("sides", True): (
        "{given}, there is no clear evidence that the odds of {outcome} are higher or lower {end} than {start}{holding}"
        " (odds ratio {times}, {interval})."
    ),
}
# By what is quoted, and whether there are other predictors to average over.
_PROBABILITIES = {
    ("values", False): "The model's probability is {before} when {label} is {first}, and {after} when it is {second}.",
    ("values", True): (
        "All else as observed, the average probability would be {before} when {label} is {first}, and {after} when it"
        " is {second}."
    ),
    ("slope", False): "That moves the average probability from {before} to {after}.",
    ("slope", True): "That moves the average probability from {before} to {after}.",
    ("sides", False): "The model's probability is {after} {end}, against {before} {start}.",
    ("sides", True): "All else as observed, the average probability would be {after} {end}, against {before} {start}.",
    ("damped", False): "The probability {less}, because {cause}: it is {after} {end}, against {before} {start}.",
    ("damped", True): (
        "The average probability {less}, because {cause}: all else as observed, it would be {after} {end}, against"
        " {before} {start}."
    ),
}
LUCK_OF_THE_SEARCH = "The interval does not allow for the search, in which chance alone could give as much."
DAMPING_CAUSES = {
    "high_probability": "one of the two is high",
    "near_certainty": "the model is nearly certain about most {cases}",
    "other_predictors": "the other predictors already make many {cases} very likely or very unlikely",
}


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
        if effect.is_supplied and not effect.is_clear:
            return [
                f"The supplied model gives the same odds for {subject(effect.comparison, effect.step, self.words)}."
            ]
        if not effect.is_clear:
            return [self._no_evidence(effect), *self._cautions(effect)]
        other_way = [self._other_way(effect)] if effect.estimate.value < 0 else []
        return [self._main(effect), *other_way, self._probabilities(effect), *self._cautions(effect)]

    @property
    def wording(self) -> str:
        return self.analysis.settings.report.wording

    def _main(self, effect: Effect) -> str:
        comparison = effect.comparison
        message = _MAIN[self.wording, "slope" if comparison.is_slope else "sides", bool(comparison.given)]
        return message.format(**self.slots(effect))

    def _other_way(self, effect: Effect) -> str:
        comparison = effect.comparison
        where = self.reversed_side(effect)
        message = _OTHER_WAY[self.wording, "slope" if comparison.is_slope else "sides"]
        return message.format(times=ratio_texts(effect.reversed_ratio)[0], where=where)

    def reversed_side(self, effect: Effect) -> str:
        comparison = effect.comparison
        if comparison.is_slope:
            return self.for_each(effect, rising=False, named=False)
        if comparison.is_marker:
            return f"when {self.words.label(comparison.predictor)} is at its median"
        return self.words.when(comparison.predictor, comparison.ends[0])

    def _no_evidence(self, effect: Effect) -> str:
        comparison = effect.comparison
        return _NO_EVIDENCE["slope" if comparison.is_slope else "sides", bool(comparison.given)].format(
            **self.slots(effect)
        )

    def _probabilities(self, effect: Effect) -> str:
        comparison = effect.comparison
        before, after = formats.percent_pair(*effect.quoted_probabilities)
        slots = self.slots(effect) | {"before": before, "after": after}
        if effect.quoted_values:
            slots["first"], slots["second"] = (
                self.words.quantity(comparison.predictor, v) for v in effect.quoted_values
            )
            kind = "values"
        elif comparison.is_slope:
            kind = "slope"
        elif damping := self.analysis.damping.get(effect):
            slots["less"] = "moves far less" if damping.is_severe else "changes by a smaller factor than the odds"
            slots["cause"] = DAMPING_CAUSES[damping.cause].format(cases=self.words.cases)
            kind = "damped"
        else:
            kind = "sides"
        return _PROBABILITIES[kind, bool(self.held(comparison))].format(**slots)

    def slots(self, effect: Effect) -> dict[str, str]:
        comparison = effect.comparison
        slots = {
            "outcome": self.words.outcome,
            "label": self.words.label(comparison.predictor),
            "times": ratio_texts(effect.stated_ratio)[0],
            "interval": self._interval(effect.stated_ratio),
            "given": self._given(comparison),
            "holding": self._holding(comparison),
        }
        if comparison.is_slope:
            slots["for_each"] = self.for_each(effect, rising=True, named=False)
            slots["for_each_in"] = self.for_each(effect, rising=True, named=True)
        else:
            slots["end"], slots["start"] = self._sides(comparison)
        return slots

    def _cautions(self, effect: Effect) -> list[str]:
        general = []
        if effect.comparison.kind == "span" and not effect.comparison.spans_the_curve:
            general.append("The relation is fitted as a curve, so other values would give another ratio.")
        if effect.allows_for_search:
            chosen = "bins" if isinstance(effect.comparison.end, Band) else "groups"
            general.append(f"The interval allows for the {chosen} having been chosen from the outcome.")
        return [*general, *self.own_cautions(effect)]

    def own_cautions(self, effect: Effect) -> list[str]:
        """Those that no remark on the whole report covers."""
        comparison = effect.comparison
        words = self.words
        cautions = []
        number = self.analysis.fit.encoding.numbers.get(comparison.predictor)
        if effect.may_be_luck and effect.excludes_one:
            cautions.append(LUCK_OF_THE_SEARCH)
        if comparison.spans_the_curve:
            cautions.append("These values were picked after the fit, as where the plotted curve is lowest and highest.")
        if number and not comparison.is_marker and number.span != number.range:
            sides = zip(("below", "above"), number.span, number.range, strict=True)
            ends = [f"{side} {words.quantity(number.name, end)}" for side, end, seen in sides if end != seen]
            cautions.append(f"Values {' or '.join(ends)} count as that limit.")
        if beyond := comparison.beyond_the_data(self.analysis.fit.encoding):
            cautions.append(
                f"This goes beyond the range of {words.labels(beyond)} in the data, so it is an extrapolation."
            )
        if effect.is_separated and effect.is_clear:
            cautions.append("The data are separated here, so trust the direction of this ratio more than its size.")
        if others := words.labels(effect.mixed_with):
            cautions.append(f"The data cannot tell this apart from a difference in {others}, so the ratio covers both.")
        return cautions

    def _sides(self, comparison: Comparison) -> tuple[str, str]:
        """The phrases for the value compared, and for the one that it is compared with."""
        name = comparison.predictor
        words = self.words
        if comparison.is_marker and comparison.end is not None:
            median = self.analysis.fit.encoding.numbers[name].median
            return words.when(name, comparison.end), f"when it is at its median of {words.value(name, median)}"
        start, end = comparison.ends
        return words.when(name, end), words.when(name, start, again=not words.own_phrase(name, end))

    def for_each(self, effect: Effect, *, rising: bool, named: bool) -> str:
        name = effect.comparison.predictor
        if effect.comparison.kind == "doubling":
            change = "doubling" if rising else "halving"
            joint = "of"
        else:
            change = self.words.change(name, effect.step or 1, "increase" if rising else "decrease")
            joint = "in"
        return f"for each {change} {joint} {self.words.label(name)}" if named else f"for each {change}"

    def _given(self, comparison: Comparison) -> str:
        words = self.words
        given = comparison.given.items()
        own_phrases = [phrase for name, value in given if (phrase := words.own_phrase(name, value))]
        clauses = [words.clause(name, value) for name, value in given if not words.own_phrase(name, value)]
        where = [f"where {formats.listed(clauses, len(clauses))}"] if clauses else []
        return formats.capital(" and ".join([*own_phrases, *where]))

    def held(self, comparison: Comparison) -> list[str]:
        named = (comparison.predictor, *comparison.given)
        return [name for name in self.analysis.fit.encoding.by_name if name not in named]

    def _holding(self, comparison: Comparison) -> str:
        held = self.held(comparison)
        names = self.words.labels(held) if len(held) <= 2 else "the other predictors"
        return f", holding {names} constant" if held else ""

    def _interval(self, interval: Interval) -> str:
        if self.analysis.is_supplied:
            return "by the supplied model"
        _, low, high = ratio_texts(interval)
        return f"{formats.confidence(self.analysis.settings.model.confidence)} {low} to {high}"


def ratio_texts(interval: Interval) -> list[str]:
    return formats.ratio_interval(interval.estimate, interval.low, interval.high)
