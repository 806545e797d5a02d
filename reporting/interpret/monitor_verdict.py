"""A monitor's opening: whether the model still works, on what grounds, and what to do."""

from collections.abc import Iterator
from dataclasses import dataclass

from reporting.assess.scores.monitoring import Monitoring
from reporting.assess.scores.periods import Pooled, Together
from reporting.assess.scores.verdict import Verdict
from reporting.interpret import formats
from reporting.interpret.drift import drift_label, shares
from reporting.interpret.findings.finding import Finding
from reporting.interpret.monitoring import baseline_name, grade_name, span, tested_in
from reporting.interpret.vocabulary import Vocabulary
from reporting.results.base import LIT
from reporting.results.monitor_report import MonitorHeadline, MonitorSegments

_NOTABLY_UNSCORED = 0.1
_FAULTS = ("understates", "overstates", "uneven", "ranks_worse")


def headline(
    monitoring: Monitoring, words: Vocabulary, findings: list[Finding], segments: MonitorSegments | None
) -> MonitorHeadline:
    opening = _Opening(monitoring, words, is_plain=False)
    status, verdict, action = monitoring.verdict.status, opening.verdict(), opening.action()
    if status == "works" and segments and any(one.status in _FAULTS for one in segments.reported):
        status = "uneven"
        verdict = f"The {opening.model} holds up overall, but not in every segment."
        action = "Read those segments' own reports."
    elif status == "works" and any(one.severity != "info" for one in findings):
        action = "Look into what needs attention, below."
    return MonitorHeadline(
        status=status,
        verdict=verdict,
        grounds=list(opening.grounds()),
        plain_grounds=list(_Opening(monitoring, words, is_plain=True).grounds()),
        action=action,
    )


@dataclass(frozen=True)
class _Opening:
    monitoring: Monitoring
    words: Vocabulary
    is_plain: bool  # For a reader who wants no statistical terms.

    @property
    def found(self) -> Verdict:
        return self.monitoring.verdict

    @property
    def model(self) -> str:
        return "score" if self.monitoring.monitor.score else "model"

    def verdict(self) -> str:
        found = self.found
        cases = self.words.cases
        level = self._misstates()
        if found.status == "ranks_worse":
            return f"The {self.model} {self._ranks_badly()}{f', and {level}' if level else ''}."
        if level:
            return f"The {self.model} {level}."
        if found.is_uneven:
            assert self.monitoring.pooled and self.monitoring.pooled.slope
            extent = "exaggerates" if self.monitoring.pooled.slope.estimate < 1 else "plays down"
            return f"The {self.model} {extent} the gap between safe and risky {cases}."
        if found.status == "uneven":
            overall = f"{self._leans()} overall" if self._leans() else "is about right overall"
            return f"The {self.model} {overall}, but understates the risk of some {cases}."
        if found.status == "moved":
            if found.ranking_holds and (found.level_holds or self.monitoring.baseline.higher):
                if self._leans():
                    return f"The population has moved, and the {self.model} {self._leans()}."
                held = "score's ranking" if self.monitoring.baseline.higher else self.model
                return f"The population has moved, though the {held} has held up so far."
            return f"The population has moved, and these data cannot tell whether the {self.model} still works."
        if found.status == "works":
            if self.monitoring.baseline.higher:
                return "The score works, as far as its ranking can show."
            if self._leans():
                return f"The {self.model} is within its limits, but {self._leans()}."
            return f"The {self.model} works."
        return f"These data cannot tell whether the {self.model} works."

    def grounds(self) -> Iterator[str]:
        """What the verdict rests on comes first."""
        found = self.found
        pooled = self.monitoring.pooled
        share = found.least_scored.unscored_share
        unscored = f"In {found.least_scored.name}, {formats.percent(share)} of the {self.words.cases} have no score."
        if found.is_unscored:
            yield unscored
        if found.status == "moved":
            yield from self._population()
        if pooled is None:
            yield "No outcomes are known yet, so only drift is measured."
        elif found.status == "ranks_worse" or self.monitoring.baseline.higher:
            yield from (*self._ranking(pooled), *self._level(pooled))
        else:
            yield from (*self._level(pooled), *self._ranking(pooled))
        if found.status != "moved":
            yield from self._population()
        if partly_known := formats.listed([one.name for one in self.monitoring.periods if one.is_partly_known], 3):
            yield f"This leaves out {partly_known}, where many more outcomes are blank."
        if found.status == "works":
            yield from [unscored] * (share > _NOTABLY_UNSCORED and self.monitoring.monitor.score is not None)
            yield from self._reservations()

    def action(self) -> str:
        found = self.found
        pooled = self.monitoring.pooled
        if found.status == "ranks_worse":
            if pooled and pooled.test.auc.high < 0.5:
                return "Check which way the score runs, and which outcome is the event."
            return "Recalibrating cannot mend its ranking. Check the data feed, then plan a new model."
        if found.status == "overstates" and not self.monitoring.monitor.window:
            return (
                "Check that these outcomes are complete, as young cases may not have shown theirs. If so, recalibrate."
            )
        if found.off:
            how = " with a new slope" if found.is_uneven else ""
            if pooled and len(found.off.periods) == 1 < len(pooled.periods):
                how += f" on recent {self.words.cases} only"
            enough = "should be enough" if found.ranking_holds else "is the first step"
            return f"Recalibrating{how} {enough}."
        return {
            "uneven": "Recalibrate it with a new slope."
            if found.is_uneven
            else "Review the probabilities of those grades.",
            "moved": f"Check whether the {self.words.cases} have changed, or only how their data are recorded.",
            "works": "Recalibrate if the gap grows." if self._leans() else "Nothing needs to change.",
            "cannot_tell": self._what_would_tell(),
        }[found.status]

    def _what_would_tell(self) -> str:
        pooled = self.monitoring.pooled
        if self.found.is_unscored:
            return "Check the data feed."
        if pooled and pooled.test.can_rank and self.monitoring.baseline.auc is None:
            return "Name a baseline that has more outcomes."
        return "Run again when more outcomes are known."

    def _ranks_badly(self) -> str:
        pooled = self.monitoring.pooled
        if pooled and pooled.test.auc.high < 0.5:
            return f"ranks {self.words.cases} the wrong way round"
        if self.found.is_useless:
            return f"ranks {self.words.cases} little or no better than chance"
        return f"ranks {self.words.cases} worse than it did"

    def _misstates(self) -> str | None:
        off = self.found.off
        if off is None:
            return None
        if off.test.direction > 0:
            return "understates risk"
        return "overstates risk" if self.monitoring.monitor.window else "overstates risk, if its outcomes are complete"

    def _leans(self) -> str | None:
        lean = self.monitoring.pooled.test.lean if self.monitoring.pooled else 0
        return f"{'understates' if lean > 0 else 'overstates'} risk somewhat" if lean else None

    def _rates(self, own: Together) -> str:
        predicted, observed = formats.percent_pair(own.test.predicted, own.test.observed.estimate)
        when = formats.capital(span(own.periods, self.monitoring))
        return (
            f"{when} it predicted {self.words.outcome} in {predicted} of {self.words.cases}, against {observed}"
            " observed."
        )

    def _level(self, pooled: Pooled) -> Iterator[str]:
        found = self.found
        baseline = self.monitoring.baseline
        latest = found.latest
        assert latest
        if baseline.higher:
            if baseline.events and latest.test.auc_light != "none":
                now, was = map(formats.percent, (latest.test.observed.estimate, baseline.event_rate))
                yield (
                    f"In {latest.periods[0]} alone the event rate is {now}, against {was} in"
                    f" {baseline_name(self.monitoring)}."
                )
            yield "Points predict no rate, so the level of risk is not tested."
            return
        if found.status == "uneven":
            yield from self._unevenness(pooled)
        shown = found.off or pooled
        yield self._rates(shown)
        is_latest_alike = shown.test.direction in (latest.test.direction, latest.test.lean)
        if found.off and shown.periods != latest.periods and not is_latest_alike:
            yield self._latest_differs(latest, shown)
        elif shown.periods != pooled.periods and shown.periods == latest.periods:
            yield self._rates(pooled)
        elif not found.off and not found.level_holds:
            yield f"With {formats.counted(pooled.test.events, 'events')}, that is too few to judge its level."

    def _latest_differs(self, latest: Together, shown: Together) -> str:
        predicted, observed = formats.percent_pair(latest.test.predicted, latest.test.observed.estimate)
        figures = f"In {latest.periods[0]} alone it predicted {predicted}, against {observed}"
        if latest.periods[0] in self.monitoring.immature:
            return f"{figures}, but those outcomes may not have had time to show."
        if (
            latest.test.calibration_light == "grey"
            or latest.test.observed.low < _carried(shown, latest) < latest.test.observed.high
        ):
            return f"{figures}, which does not show that the gap has changed."
        return f"{figures}, so the gap may have closed or turned."

    def _unevenness(self, pooled: Pooled) -> Iterator[str]:
        if not self.found.is_uneven:
            worst = min(self.found.understated_grades, key=lambda grade: grade.jeffreys_p_value)
            predicted, observed = formats.percent_pair(worst.predicted, worst.observed)
            yield (
                f"In the grade “{grade_name(worst.name, self.monitoring)}” it predicted {predicted}, against"
                f" {observed}."
            )
        elif len(pooled.groups) > 1:
            safest, *_, riskiest = (formats.percent_pair(one.predicted, one.observed.estimate) for one in pooled.groups)
            yield (
                f"For the riskiest {self.words.cases} it predicted {riskiest[0]}, against {riskiest[1]} observed; for "
                f"the safest, {safest[0]} against {safest[1]}."
            )

    def _ranking(self, pooled: Pooled) -> Iterator[str]:
        found = self.found
        cases = self.words.cases
        if not pooled.test.can_rank:
            yield f"With {formats.counted(pooled.test.events, 'events')}, its ranking cannot be judged."
            return
        shown = found.worse or pooled
        auc = pooled.compared_auc if shown is pooled else shown.test.auc
        before = self.monitoring.baseline.auc if shown.test.auc_light != "none" else None
        figures = self._ranking_figures(auc.estimate, before)
        if found.status == "ranks_worse":
            when = span(
                [name for name in shown.periods if before is None or name != self.monitoring.baseline.auc_sample],
                self.monitoring,
            )
            yield f"{formats.capital(when)} {figures}."
        elif not pooled.test.auc.low > 0.5:
            yield f"It does not clearly rank {cases} better than chance: {figures}."
        elif before is None:
            yield f"There is no earlier ranking to compare with, but {figures}."
        elif found.ranking_holds:
            how = (
                "no worse than"
                if auc.estimate > before + self.monitoring.monitor.limits.auc_drop[0]
                else "about as well as"
            )
            yield f"It ranks {cases} {how} it did{'' if self.is_plain else f': {figures}'}."
        else:
            yield f"Its ranking may have weakened, but chance could explain that: {figures}."

    def _ranking_figures(self, auc: float, before: float | None) -> str:
        if self.is_plain:
            earlier = "" if before is None else f", against {100 * before:.0f} before"
            return f"it picks the riskier of two {self.words.cases} {100 * auc:.0f} times in 100{earlier}"
        earlier = "" if before is None else f", against {formats.gini_of(before)} in {tested_in(self.monitoring)}"
        return f"its Gini is {formats.gini_of(auc)}{earlier}"

    def _population(self) -> Iterator[str]:
        moved = self.found.moved
        if not moved:
            return
        largest = next((one for one in moved if one.predictor), moved[0])
        # A score moves when its predictors do, so it is named only where none has.
        labels = formats.listed([drift_label(one, self.words) for one in moved if one.predictor], 4) or "the score"
        if self.found.status == "moved":
            change = shares(largest, self.words, self.monitoring.baseline)
            subject = (
                f". For {drift_label(largest, self.words)}," if sum(bool(one.predictor) for one in moved) > 1 else ":"
            )
            yield f"The shift is in {labels}{subject} {change}."
        else:
            yield f"The {self.words.cases} have also shifted, in {labels}."

    def _reservations(self) -> Iterator[str]:
        periods = self.monitoring.periods
        if earlier := [one.name for one in periods if set(LIT) & set(one.lights.values())]:
            yield f"A limit was passed in {formats.listed(earlier, 4)}."
        latest = next(one for one in reversed(periods) if one.test and not one.is_partly_known)
        if "grey" in (latest.lights["auc"], latest.lights["calibration"]):
            yield f"By itself, {latest.name} is too small to judge."
        if not periods[-1].test:
            yield "Later periods have no outcomes to test yet."


def _carried(shown: Together, latest: Together) -> float:
    """The latest period's event rate, if the gap of the others held there too."""
    return latest.test.predicted * shown.test.observed.estimate / shown.test.predicted
