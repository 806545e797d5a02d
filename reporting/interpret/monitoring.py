"""The sentences, findings and methods of a monitoring report."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from reporting.assess.backtest import BackTest, PeriodResult, immature_periods
from reporting.assess.drift import Baseline
from reporting.config.schema import Monitor
from reporting.interpret import formats
from reporting.interpret.drift import drift_label, movement, score_band
from reporting.interpret.findings.finding import Finding, Severity
from reporting.interpret.vocabulary import Vocabulary


@dataclass(frozen=True)
class MonitorNarrator:
    periods: list[PeriodResult]
    baseline: Baseline
    monitor: Monitor
    words: Vocabulary
    seen_until: date | None

    def scope(self, title: str, files: list[str]) -> str:
        periods, words = self.periods, self.words
        span = (
            periods[0].name
            if len(periods) == 1
            else f"{len(periods)} periods from {periods[0].name} to {periods[-1].name}"
        )
        sentences = [
            (
                f"The approved model “{title}” was applied, without refitting, to"
                f" {words.cases_of(sum(p.rows for p in periods))} from {formats.listed(files, 3)}, in {span}."
            ),
            (
                f"It was developed on {words.cases_of(self.baseline.rows)}, with an event rate of "
                f"{formats.percent(self.baseline.event_rate)} and an AUC of {formats.auc(self.baseline.auc)}."
            ),
        ]
        if young := sum(period.too_young for period in periods):
            sentences.append(
                f"The back-test leaves out {words.cases_of(young)} less than {self.monitor.window} old on"
                f" {self.seen_until}."
            )
        return " ".join(sentences)

    def latest(self) -> list[str]:
        tested = next((period for period in reversed(self.periods) if period.test), None)
        earlier = [self.sentence(tested)] if tested and tested is not self.periods[-1] else []
        return [self.sentence(self.periods[-1]), *earlier]

    def sentence(self, period: PeriodResult) -> str:
        sentences = [f"{period.name} has {self.words.cases_of(period.rows)}."]
        if test := period.test:
            among = (
                f"Among the {formats.count(test.rows)} that can be tested, the" if test.rows < period.rows else "The"
            )
            sentences.append(f"{among} {self._rates(test)}.")
            sentences.append(
                f"{self._auc(test)}." if test.auc_light != "none" else "There are too few outcomes to judge the AUC."
            )
        else:
            sentences.append("None can be back-tested yet, so only drift is measured.")
        moved = [
            drift_label(drift, self.words)
            for drift in sorted(period.drift, key=lambda d: -d.psi)
            if drift.light != "green"
        ]
        sentences.append(
            f"There is drift in {formats.listed(moved, 8)}."
            if moved
            else "No drift is both past the limits and beyond chance."
        )
        return " ".join(sentences)

    def grade_name(self, name: str) -> str:
        return name if self.monitor.grade else score_band(int(name) - 1, self.baseline)

    def findings(self) -> Iterator[Finding]:
        yield from self._drift()
        yield from self._back_tests()
        immature = [] if self.monitor.window else immature_periods(self.periods)
        if immature:
            yield Finding(
                "immature_periods",
                "warning",
                f"There are far fewer events than expected in {formats.listed(immature)}, at the end of the data.",
                f"Recent {self.words.cases} may not have had time to show the event, which flatters the back-test.",
                "Set window under monitor to the time that an outcome takes to show.",
                3,
            )
        if untested := [period.name for period in self.periods if not period.test]:
            yield Finding(
                "no_outcomes",
                "info" if len(untested) < len(self.periods) else "warning" if self.periods[0].too_young else "info",
                f"There are no outcomes to test in {formats.listed(untested)}.",
                "Drift is measured there, but not ranking or calibration.",
                "Run again once outcomes are known."
                + " If they are known to a later date, pass it as --as-of." * bool(self.monitor.window),
            )

    def methods(self) -> dict[str, str]:
        limits, monitor = self.monitor.limits, self.monitor
        window = (
            f"Cases less than {monitor.window} old on {self.seen_until} count towards drift but not the back-test."
            if monitor.window
            else "No case with a known outcome is left out of the back-test."
        )
        return {
            "Scoring": f"Derived columns, caps, blanks and levels were replayed from the stored model. {window}",
            "Drift": (
                "PSI compares each period with development, over levels or about ten bands of equal size. Blanks and"
                " new levels have bands of their own."
            ),
            "Lights": (
                f"Amber and red start at {limits.psi[0]:g} and {limits.psi[1]:g} for PSI, at {limits.auc_drop[0]:g} and"
                f" {limits.auc_drop[1]:g} for a fall in AUC, and at {limits.calibration[0]:.0%} and"
                f" {limits.calibration[1]:.0%} for the gap between observed and predicted events. A light stays green"
                " unless the change is also beyond chance at the 1% level, so green in a small period is weak"
                " assurance. AUC has DeLong's 95% interval and needs 10 events to be judged."
            ),
            "Grades": (
                "Grades are"
                f" {f'the values of “{monitor.grade}”' if monitor.grade else 'the bands of the score in development'}."
                " The Jeffreys test is one-sided: a small p-value means that the model understates the risk. A grade"
                f" is amber or red where p times the number of grades is under {limits.jeffreys[0]:g} or"
                f" {limits.jeffreys[1]:g}, and events exceed the prediction by more than both"
                f" {limits.calibration[0] / 2:.0%} and twice the model's own standard error."
            ),
        }

    def _drift(self) -> Iterator[Finding]:
        for position, first in enumerate(self.periods[0].drift):
            lit = [
                (period, period.drift[position]) for period in self.periods if period.drift[position].light != "green"
            ]
            if lit:
                period, worst = max(lit, key=lambda pair: pair[1].psi)
                yield Finding(
                    "drift",
                    _severity([drift.light for _, drift in lit]),
                    f"{movement(worst, self.words, self.baseline)[:-1]} in"
                    f" {period.name}.{_also(period, [p for p, _ in lit])}",
                    f"The model is being used on {self.words.cases} unlike those that it was fitted to.",
                    "Check whether the population or the way the data are recorded has changed.",
                    worst.psi / self.monitor.limits.psi[0],
                    first.predictor or "",
                )

    def _back_tests(self) -> Iterator[Finding]:
        checks = {
            "auc": (
                "performance_drop",
                self._auc,
                "The model ranks cases less well than when it was approved.",
                "Look for drift that explains it, and consider a refit.",
            ),
            "calibration": (
                "poor_calibration",
                lambda test: f"The {self._rates(test)}",
                "Figures built on these probabilities would be wrong.",
                "Check that outcomes are complete, then consider recalibrating.",
            ),
            "grades": (
                "grade_understated",
                self._grades,
                "By the Jeffreys test, the model understates the risk there.",
                "Review the probabilities used for those grades.",
            ),
        }
        for key, (code, describe, why, action) in checks.items():
            lit = [period for period in self.periods if period.lights[key] in ("amber", "red")]
            if lit:
                worst = max(reversed(lit), key=lambda period: period.lights[key] == "red")
                assert worst.test
                text = describe(worst.test)
                seen = f"In {worst.name}, {text[0].lower()}{text[1:]}.{_also(worst, lit)}"
                yield Finding(code, _severity([period.lights[key] for period in lit]), seen, why, action, 10)

    def _rates(self, test: BackTest) -> str:
        return "model predicted an event rate of {}, and {} was observed".format(
            *formats.percent_pair(test.predicted, test.observed.estimate)
        )

    def _auc(self, test: BackTest) -> str:
        estimate, low, high = map(formats.auc, (test.auc.estimate, test.auc.low, test.auc.high))
        return (
            f"The AUC is {estimate} (95% CI {low} to {high}), against {formats.auc(self.baseline.auc)} in development"
        )

    def _grades(self, test: BackTest) -> str:
        lit = [
            "{} ({} against {})".format(
                self.grade_name(grade.name), *formats.percent_pair(grade.observed, grade.predicted)
            )
            for grade in test.grades
            if grade.light != "green"
        ]
        return (
            "More events occurred than predicted in"
            f" {'grade' if self.monitor.grade else 'score band'}{'s' * (len(lit) > 1)} {formats.listed(lit, 4)}"
        )


def _severity(lights: list[str]) -> Severity:
    return "critical" if "red" in lights else "warning"


def _also(worst: PeriodResult, lit: list[PeriodResult]) -> str:
    others = [period.name for period in lit if period is not worst]
    return f" It is also past the limit in {formats.listed(others)}." if others else ""
