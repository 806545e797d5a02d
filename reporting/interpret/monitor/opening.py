"""A monitor's opening: whether the model still works, and on what grounds."""

from collections.abc import Iterator
from dataclasses import dataclass

from reporting.assess.monitor.backtest import BackTest
from reporting.assess.monitor.monitoring import Monitoring
from reporting.assess.monitor.readings import Judged, fall_limits
from reporting.assess.monitor.verdict import Verdict
from reporting.interpret import formats
from reporting.interpret.drift import drift_label, shares
from reporting.interpret.monitor.names import (
    feed_names,
    grade_name,
    moved_labels,
    period_list,
    span,
    standard_name,
    subject,
)
from reporting.interpret.monitor.sentences import rates_sentence, stray_clause
from reporting.interpret.vocabulary import Vocabulary
from reporting.results.base import LIT

_NOTABLY_UNSCORED = 0.1
_NOTABLY_NARROWER = 0.02  # In AUC.
_SET_ASIDE = {
    "partly_known": "This leaves out {periods}, where many outcomes are blank.",
    "no_events": "This leaves out {periods}, where hardly any events are recorded.",
    "broken_feed": "This leaves out {periods}, where a feed looks broken.",
    "familiar": "This leaves out {periods}, whose {cases} the model was built on, or that came before those.",
}


@dataclass(frozen=True)
class Opening:
    monitoring: Monitoring
    words: Vocabulary
    is_plain: bool = False  # For a reader who wants no statistical terms.

    @property
    def found(self) -> Verdict:
        return self.monitoring.verdict

    @property
    def model(self) -> str:
        return subject(self.monitoring)

    def verdict(self) -> str:
        found = self.found
        status = found.status
        if broken := found.moves.broken_now:
            return f"The feed of {self.words.labels(feed_names(broken, self.monitoring), 4)} looks broken."
        if status != found.own_status:
            if status == "moved":
                return f"The {self.model} holds up overall, but the population or a feed has changed in some segments."
            if found.ranking_holds and found.level_holds and not found.doubts:
                return f"The {self.model} holds up overall, but not in every segment."
            return f"The {self.model} fails in some segments."
        if status == "ranks_worse":
            level = self._misstates()
            return f"The {self.model} {self._ranks_badly()}{f', and {level}' if level else ''}."
        if status in ("understates", "overstates"):
            return f"The {self.model} {self._misstates()}."
        if status == "uneven":
            return self._uneven()
        if status == "moved":
            return self._moved()
        if status == "works":
            return self._works()
        return f"These data cannot tell whether the {self.model} works."

    def grounds(self) -> Iterator[str]:
        """What the verdict rests on comes first."""
        found = self.found
        yield from self._doubts()
        if found.own_status == "moved":
            yield from self._population()
        if found.pooled is None:
            yield "No outcomes are known yet, so only drift is measured."
        elif "unweighted" not in found.doubts and len(found.set_aside) < self._tested_count:
            if found.own_status == "ranks_worse" or found.level is None:
                yield from (*self._ranking(), *self._level())
            else:
                yield from (*self._level(), *self._ranking())
            for doubt, sentence in _SET_ASIDE.items():
                if periods := [name for name, own in found.set_aside.items() if own == doubt]:
                    yield sentence.format(periods=period_list(periods, self.monitoring), cases=self.words.cases)
        elif "unweighted" not in found.doubts:
            yield f"The {self.model} cannot be judged on these {self.words.cases}."
        if found.own_status != "moved" and found.moves.moved:
            yield f"The {self.words.cases} have also shifted, in {moved_labels(found.moves.moved, self.words)}."
        if found.own_status == "works":
            yield from self._reservations()

    @property
    def _tested_count(self) -> int:
        return sum(period.test is not None for period in self.monitoring.periods)

    def _uneven(self) -> str:
        found = self.found
        if found.slope and found.slope_light in LIT:
            extent = "exaggerates" if found.slope.estimate < 1 else "plays down"
            return f"The {self.model} {extent} the gap between safe and risky {self.words.cases}."
        return f"The {self.model} understates the risk of some {self.words.cases}."

    def _moved(self) -> str:
        found = self.found
        if found.doubts or not (found.ranking_holds and found.level_holds):
            return f"The population has moved, and these data cannot tell whether the {self.model} still works."
        return f"The population has moved, though the {self.model} has held up so far."

    def _works(self) -> str:
        found = self.found
        if found.level is None:
            return "The score works, as far as its ranking can show."
        if found.lean:
            gap = "a little higher" if found.lean > 0 else "a little lower"
            return f"The {self.model} is within its limits, though risk runs {gap} than it expects."
        return f"The {self.model} works."

    def _ranks_badly(self) -> str:
        pooled = self.found.pooled
        if pooled and pooled.test.auc.high < 0.5:
            return f"ranks {self.words.cases} the wrong way round"
        if self.found.is_useless:
            return f"ranks {self.words.cases} little or no better than chance"
        return f"ranks {self.words.cases} worse than it did"

    def _misstates(self) -> str | None:
        direction = self.found.level.deciding.direction if self.found.level else 0
        if self.monitoring.standard.higher and direction:
            more = "more" if direction > 0 else "less"
            if self.monitoring.is_segment:
                return f"carries {more} risk here than at the same points in the whole book"
            return f"now carries {more} risk at the same points"
        return {1: "understates risk", -1: "overstates risk"}.get(direction)

    def _doubts(self) -> Iterator[str]:
        found = self.found
        cases = self.words.cases
        if "unweighted" in found.doubts and found.pooled:
            predicted, observed = formats.percent_pair(found.pooled.test.predicted, found.pooled.test.observed.estimate)
            yield (
                f"It was built on weighted {cases}, and these have no weights. That alone could be why their rate of"
                f" {self.words.outcome} is {observed}, where it predicted {predicted}."
            )
        if "unscored" in found.doubts:
            yield self._unscored()
        if "familiar" in found.doubts:
            yield f"These are the {cases} that it was built on, or older ones, so a good result proves nothing."
        if "no_window" in found.doubts and found.status == "cannot_tell":
            yield f"Nothing says that their outcomes are complete, and young {cases} flatter any {self.model}."

    def _unscored(self) -> str:
        period = self.monitoring.least_scored
        return f"In {period.name}, {formats.percent(period.unscored_share)} of the {self.words.cases} have no score."

    def _level(self) -> Iterator[str]:
        found = self.found
        level = found.level
        if level is None:
            yield "Points state no rate, and there is no earlier one to hold them to, so their level is not tested."
            return
        if found.own_status == "uneven":
            yield from self._unevenness()
        yield self._rates(level.deciding.test)
        if level.is_lit:
            yield from self._course_of_the_gap(level)
        elif level.passed:
            yield f"{self._rates_again(level.passed.test)} That gap has closed."
        elif level.latest.is_seasonal:
            yield f"{self._rates_again(level.latest.test)} Earlier years had a like gap in that season."
        elif understated := [name for name, reading in level.by_period.items() if reading.direction > 0]:
            if "no_window" in found.doubts:
                yield f"It did understate risk in {period_list(understated, self.monitoring)}."
        elif not found.level_holds and not found.doubts:
            yield "Chance could hide a large gap, or explain this one."

    def _course_of_the_gap(self, level: Judged) -> Iterator[str]:
        if level.deciding is not level.overall and not level.eased:
            yield self._rates_again(level.overall.test)
        elif level.eased:
            reason = (
                "may not have had time to show" if "no_window" in self.found.doubts else "suggest that it has closed"
            )
            yield f"{self._rates_again(level.eased.test)} The gap is smaller there, and those outcomes {reason}."

    def _rates(self, test: BackTest) -> str:
        return rates_sentence(test, self.monitoring, self.words)

    def _rates_again(self, test: BackTest) -> str:
        """Just after `_rates`, which has said what they are rates of."""
        predicted, observed = formats.percent_pair(test.predicted, test.observed.estimate)
        when = formats.capital(span(test.periods, self.monitoring))
        if self.monitoring.standard.higher:
            return f"{when} it was {observed}, against {predicted}."
        return f"{when} it predicted {predicted}, against {observed}."

    def _unevenness(self) -> Iterator[str]:
        found = self.found
        if found.slope_light in LIT and found.pooled and len(found.pooled.groups) > 1:
            groups = found.pooled.groups
            safest, *_, riskiest = (formats.percent_pair(one.predicted, one.observed.estimate) for one in groups)
            yield (
                f"For the riskiest {self.words.cases} it predicted {riskiest[0]}, against {riskiest[1]} observed; for "
                f"the safest, {safest[0]} against {safest[1]}."
            )
        elif found.grades and found.grades.is_lit:
            test = found.grades.deciding.test
            lit = (grade for grade in self.monitoring.grades_in(test) if grade.light in LIT)
            worst = min(lit, key=lambda one: one.jeffreys_p_value)
            predicted, observed = formats.percent_pair(worst.predicted, worst.observed)
            against = "and clearly more occurred" if worst.is_hidden else f"against {observed} observed"
            yield (
                f"{formats.capital(span(test.periods, self.monitoring))} it predicted {predicted} for the grade"
                f" “{grade_name(worst.name, self.monitoring)}”, {against}."
            )

    def _ranking(self) -> Iterator[str]:
        found = self.found
        cases = self.words.cases
        test = found.ranked
        assert test
        if not test.can_rank:
            yield f"With {formats.counted(test.events, 'events')}, its ranking cannot be judged."
            return
        expected = test.expected.auc if test.expected and found.ranking else None
        figures = self._ranking_figures(test.auc.estimate, expected)
        if found.lights["auc"] in LIT:
            yield f"{formats.capital(span(test.periods, self.monitoring))} {figures}."
            if found.ranking and (eased := found.ranking.eased) and eased.test.expected:
                figures = self._ranking_figures(eased.test.auc.estimate, eased.test.expected.auc)
                yield f"It has recovered since: {span(eased.periods, self.monitoring)} {figures}."
        elif not test.auc.low > 0.5:
            yield f"It does not clearly rank these {cases} better than chance: {figures}."
        elif expected is None:
            yield f"There is no earlier ranking to compare with, but {figures}."
        elif not found.ranking_holds:
            yield f"There are too few outcomes to be sure of its ranking: {figures}."
        elif expected - test.auc.estimate >= fall_limits(test, self.monitoring.monitor.limits)[0] / 2:
            yield f"It ranks {cases} a little worse than it did, but within the limit: {figures}."
        else:
            how = "at least" if test.auc.low > expected else "about"
            yield f"It ranks {cases} {how} as well as it should{'' if self.is_plain else f': {figures}'}."
        if found.ranking and (passed := found.ranking.passed) and passed.test.expected:
            figures = self._ranking_figures(passed.test.auc.estimate, passed.test.expected.auc)
            yield f"It has recovered from a fall: {span(passed.periods, self.monitoring)} {figures}."
        before = self.monitoring.standard.auc
        if expected and before and before - expected >= _NOTABLY_NARROWER and not self.is_plain:
            is_accepts = any(period.is_accepts for period in self.monitoring.periods if period.name in test.periods)
            reason = f"accepted {cases} alone are" if is_accepts else f"these {cases} are more alike, and so"
            yield f"It was {formats.gini_of(before)} in {standard_name(self.monitoring)}, but {reason} harder to rank."

    def _ranking_figures(self, auc: float, expected: float | None) -> str:
        if self.is_plain:
            against = "" if expected is None else f", where {100 * expected:.0f} is expected"
            return f"it picks the riskier of two {self.words.cases} {100 * auc:.0f} times in 100{against}"
        against = "" if expected is None else f", where {formats.gini_of(expected)} is expected"
        return f"its Gini is {formats.gini_of(auc)}{against}"

    def _population(self) -> Iterator[str]:
        moves = self.found.moves
        moved = moves.broken_now or moves.moved
        largest = next((move for move in moved if move.drift.predictor), moved[0])
        change = shares(largest.drift, self.words, self.monitoring.baseline)
        when = period_list(largest.periods, self.monitoring)
        if largest.strays:
            yield f"In {when}, {stray_clause(largest, self.monitoring, self.words)}."
        elif moves.broken_now:
            yield f"In {when}, {drift_label(largest.drift, self.words)} moved further than people do: {change}."
        elif sum(bool(move.drift.predictor) for move in moved) > 1:
            label = drift_label(largest.drift, self.words)
            yield f"The shift is in {moved_labels(moved, self.words)}. For {label}, {change}."
        else:
            yield f"The shift is in {moved_labels(moved, self.words)}: {change}."

    def _reservations(self) -> Iterator[str]:
        found = self.found
        periods = self.monitoring.periods
        if self.monitoring.monitor.score and self.monitoring.least_scored.unscored_share > _NOTABLY_UNSCORED:
            yield self._unscored()
        if earlier := [one.name for one in periods if set(LIT) & set(one.lights.values()) and not one.doubt]:
            yield f"A limit was passed in {period_list(earlier, self.monitoring)}, but is not passed now."
        if found.level and found.level.latest.light == "grey":
            yield f"{self._rates(found.level.latest.test)} Chance, or the swings between periods, could explain that."
        if not periods[-1].test:
            yield "Later periods have no outcomes to test yet."
