"""The short paragraph that a page gives each predictor. The caveats that all share are said once, elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass

from reporting.assess.effects.odds_ratios import Effect
from reporting.core.names import MISSING, OTHER
from reporting.encode.values import Code, Value
from reporting.interpret import formats
from reporting.interpret.effects import DAMPING_CAUSES, LUCK_OF_THE_SEARCH, Narrator, ratio_texts
from reporting.interpret.vocabulary import Vocabulary, quoted_level

_MOST_LEVELS = 3
_MOST_MARKERS = 2
_MOST_UNCLEAR_NAMED = 2
# By the house's wording, and by what is compared.
_CLAIM = {
    ("likely", "slope"): "in odds, {outcome} is {times} times as likely {for_each}{interval}",
    ("likely", "sides"): "in odds, {outcome} is {times} times as likely {end} as {start}{interval}",
    ("odds", "slope"): "the odds of {outcome} are multiplied by {times} {for_each}{interval}",
    ("odds", "sides"): "the odds of {outcome} {end} are {times} times those {start}{interval}",
}
_NO_CLAIM = {
    "slope": "the odds do not {clearly}change (odds ratio {times} {for_each}{within})",
    "sides": "the odds {end} do not {clearly}differ from those {start} (odds ratio {times}{within})",
}
_OTHER_WAY = {
    "likely": "That is {times} times as likely {where}.",
    "odds": "That is {times} times as high {where}.",
}
_FURTHER = {"likely": "It is {ratios}.", "odds": "They are {ratios}."}


@dataclass(frozen=True)
class Digest:
    narrator: Narrator

    @property
    def words(self) -> Vocabulary:
        return self.narrator.words

    def paragraph(self, name: str) -> list[str]:
        """To stand under the predictor's name, beside a table that has every figure."""
        effects = [one for one in self.narrator.analysis.effects if one.comparison.predictor == name]
        values = [one for one in effects if not one.comparison.is_marker]
        markers = sorted((one for one in effects if one.comparison.is_marker and one.is_clear), key=_weakness)
        sentences: list[str] = []
        if values and values[0].comparison.given:
            sentences += self._interacting(values)
        elif len(values) > 1 and values[0].comparison.kind == "level":
            sentences += self._levels(values)
        else:
            sentences += [sentence for one in values for sentence in self._one(one, is_named=False)]
        for marker in markers[:_MOST_MARKERS]:
            sentences += [self._marker(marker), *self.narrator.own_cautions(marker)]
        return list(dict.fromkeys(sentences))

    def alone(self, effect: Effect) -> list[str]:
        """For page one, where an effect stands without its heading or its neighbours."""
        sentences = list(self._one(effect, is_named=True))
        if partners := self.words.labels(list(effect.comparison.given)):
            sentences.append(f"The ratio varies with {partners}.")
        return sentences

    def plainly(self, effect: Effect) -> str:
        """For a reader who wants no odds. One side of an effect that reverses would mislead."""
        analysis = self.narrator.analysis
        sentences = [self._two_rates(effect)]
        opposite = [one for one in _alike(effect, analysis.effects) if one.estimate.value * effect.estimate.value < 0]
        if clear := [one for one in opposite if one.is_clear]:
            sentences.append(self._two_rates(min(clear, key=_weakness)))
        elif partners := self.words.labels(list(effect.comparison.given)):
            sentences.append(f"The gap varies with {partners}.")
        if analysis.refit and any(one.effect is effect and one.standing == "differs" for one in analysis.refit.effects):
            sentences.append("These data contradict that.")
        return " ".join(sentences)

    def _two_rates(self, effect: Effect) -> str:
        comparison = effect.comparison
        slots = self.narrator.slots(effect)
        before, after = formats.percent_pair(*effect.quoted_probabilities)
        if effect.quoted_values:
            start, end = (f"at {self.words.quantity(comparison.predictor, one)}" for one in effect.quoted_values)
        elif comparison.is_slope:
            start, end = "as things are", "one step higher"
        else:
            start, end = (self._again(effect, side) for side in (comparison.start, comparison.end))
        sides = [f"{after} {end}", f"{before} {start}"]
        higher, lower = sides if effect.quoted_probabilities[1] > effect.quoted_probabilities[0] else reversed(sides)
        return self._sentence(slots["given"], f"the rate is {higher}, against {lower}")

    def _one(self, effect: Effect, *, is_named: bool) -> Iterator[str]:
        yield self._claim(effect, is_named=is_named)
        if effect.is_clear:
            yield from self._other_way(effect)
            yield self._risks(effect)
        yield from self.narrator.own_cautions(effect)

    def _levels(self, effects: list[Effect]) -> Iterator[str]:
        name = effects[0].comparison.predictor
        clear = sorted((one for one in effects if one.is_clear), key=lambda one: (_is_code(one), _weakness(one)))
        shown = sorted(clear[:_MOST_LEVELS], key=lambda one: (_is_code(one), -abs(one.estimate.value)))
        if not shown:
            reference = self.words.value(name, effects[0].comparison.ends[0])
            yield f"No level {self._clearly}differs from “{reference}”."
            if any(one.may_be_luck and one.excludes_one for one in effects):
                yield LUCK_OF_THE_SEARCH
            return
        first, *further = shown
        yield self._claim(first, is_named=False)
        if further:
            ratios = [
                f"{ratio_texts(one.stated_ratio)[0]} times {self._again(one, one.comparison.end)}{self._bounds(one)}"
                for one in further
            ]
            yield _FURTHER[self.narrator.wording].format(ratios=formats.listed(ratios))
            risks = formats.listed([formats.percent(one.risk.after) for one in shown])
            yield f"Average risk is {risks}, against {formats.percent(first.risk.before)}.{self._damping(first)}"
        else:
            yield from self._other_way(first)
            yield self._risks(first)
        if more := len(clear) - len(shown):
            yield "One more level differs too." if more == 1 else f"Another {more} levels differ too."
        if unclear := [self._again(one, one.comparison.end) for one in effects if not one.is_clear]:
            which = (
                formats.listed(unclear, 2, "or")
                if len(unclear) <= _MOST_UNCLEAR_NAMED
                else f"for the other {len(unclear)}"
            )
            yield f"There is no {'' if first.is_supplied else 'clear '}difference {which}."
        yield from (caution for one in shown for caution in self.narrator.own_cautions(one))

    def _marker(self, effect: Effect) -> str:
        where = formats.capital(self._again(effect, effect.comparison.end))
        times = ratio_texts(effect.stated_ratio)[0]
        return f"{where}, the odds are {times} times those at the median{self._bounds(effect)}."

    def _interacting(self, effects: list[Effect]) -> Iterator[str]:
        lead = min(effects, key=lambda one: (not one.is_clear, one.comparison.is_aside, _weakness(one)))
        yield from self._one(lead, is_named=False)
        alike = _alike(lead, effects)
        partners = self.words.labels(list(lead.comparison.given))
        ratios = sorted(one.stated_ratio.estimate for one in alike)
        if len(ratios) > 1:
            low, high = formats.ratio_pair(ratios[0], ratios[-1])
            yield f"In the model this ratio depends on {partners}, and runs from {low} to {high}."
        else:
            yield f"In the model this ratio depends on {partners}."

    def _claim(self, effect: Effect, *, is_named: bool) -> str:
        slots = self.narrator.slots(effect)
        kind = "slope" if effect.comparison.is_slope else "sides"
        if is_named and kind == "slope":
            slots["for_each"] = slots["for_each_in"]
        slots["within"] = "" if effect.is_supplied else f", {slots['interval']}"
        slots["interval"] = "" if effect.is_supplied else f" ({slots['interval']})"
        message = _CLAIM[self.narrator.wording, kind] if effect.is_clear else _NO_CLAIM[kind]
        return self._sentence(slots["given"], message.format(**slots, clearly=self._clearly))

    def _other_way(self, effect: Effect) -> Iterator[str]:
        if effect.estimate.value < 0:
            times = ratio_texts(effect.reversed_ratio)[0]
            where = (
                "for each such decrease" if effect.comparison.kind == "step" else self.narrator.reversed_side(effect)
            )
            message = (
                "That is {times} times {where}." if effect.comparison.is_slope else _OTHER_WAY[self.narrator.wording]
            )
            yield message.format(times=times, where=where)

    def _risks(self, effect: Effect) -> str:
        before, after = formats.percent_pair(*effect.quoted_probabilities)
        if effect.quoted_values:
            name = effect.comparison.predictor
            first, second = (self.words.quantity(name, one) for one in effect.quoted_values)
            if " " in second:  # A unit that is a word need be said only once.
                second = formats.amount(effect.quoted_values[1])
            return f"Average risk is {before} at {first} and {after} at {second}."
        if effect.comparison.is_slope:
            return f"That moves average risk from {before} to {after}."
        end = self._again(effect, effect.comparison.end)
        where = f" {end}" if effect.estimate.value < 0 else ""
        return f"Average risk is {after}{where}, against {before}.{self._damping(effect)}"

    def _damping(self, effect: Effect) -> str:
        damping = self.narrator.analysis.damping.get(effect)
        if not (damping and damping.is_severe):
            return ""
        return (
            f" It moves far less than the odds, because {DAMPING_CAUSES[damping.cause].format(cases=self.words.cases)}."
        )

    def _again(self, effect: Effect, value: Value | None) -> str:
        """A side of the comparison, once its predictor has been named."""
        name = effect.comparison.predictor
        if value is None:
            return "at the middle value"
        return self.words.own_phrase(name, value) or self._short(name, value)

    def _short(self, name: str, value: Value) -> str:
        if isinstance(value, int | float):
            return f"at {self.words.value(name, value)}"
        if isinstance(value, str) and value not in (MISSING, OTHER):
            return f"for {quoted_level(self.words.value(name, value))}"
        return self.words.when(name, value, again=True, word="where")

    def _bounds(self, effect: Effect) -> str:
        _, low, high = ratio_texts(effect.stated_ratio)
        return "" if effect.is_supplied else f" ({low} to {high})"

    @property
    def _clearly(self) -> str:
        return "" if self.narrator.analysis.is_supplied else "clearly "

    @staticmethod
    def _sentence(given: str, clause: str) -> str:
        return f"{given}, {clause}." if given else f"{formats.capital(clause)}."


def _alike(effect: Effect, effects: list[Effect]) -> list[Effect]:
    """The same comparison, at each value of its partners."""
    own = effect.comparison
    return [
        one
        for one in effects
        if (one.comparison.predictor, one.comparison.start, one.comparison.end) == (own.predictor, own.start, own.end)
    ]


def _is_code(effect: Effect) -> bool:
    return isinstance(effect.comparison.end, Code)


def _weakness(effect: Effect) -> float:
    """Sorts the best supported first."""
    return -abs(effect.estimate.value) / (1 if effect.is_supplied else effect.estimate.error or 1e-300)
