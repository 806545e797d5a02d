"""The sentences and methods of a monitoring report."""

from collections.abc import Iterator

from reporting.assess.scores.backtest import BackTest
from reporting.assess.scores.periods import Monitoring, PeriodResult
from reporting.interpret import formats
from reporting.interpret.drift import drift_label, score_band
from reporting.interpret.vocabulary import Vocabulary


def monitor_title(model_title: str) -> str:
    return f"Monitoring: {model_title}"


def scope(monitoring: Monitoring, words: Vocabulary, title: str, files: list[str]) -> Iterator[str]:
    periods = monitoring.periods
    baseline = monitoring.baseline
    span = periods[0].name
    if len(periods) > 1:
        span = f"{len(periods)} periods from {span} to {periods[-1].name}"
    cases = f"{words.cases_of(sum(period.rows for period in periods))} from {formats.listed(files, 3)}"
    yield f"The approved model “{title}” was applied, without refitting, to {cases}, in {span}."
    figures = f"an event rate of {formats.percent(baseline.event_rate)}, and had an AUC of {baseline_auc(monitoring)}"
    yield f"It was developed on {words.cases_of(baseline.rows)}, with {figures}."
    if monitoring.scope:
        yield f"Only the model's own scope is monitored: {' and '.join(monitoring.scope)}."
    if monitoring.weights:
        yield f"The {words.cases} are weighted by “{monitoring.weights}”."
    elif baseline.is_weighted:
        yield "Development was weighted, so the data here should be the whole population, or be weighted to it."
    if young := sum(period.too_young for period in periods):
        age = f"less than {monitoring.monitor.window} old on {monitoring.seen_until}"
        yield f"The back-test leaves out {words.cases_of(young)} {age}."


def latest(monitoring: Monitoring, words: Vocabulary) -> Iterator[str]:
    """The newest period, and the newest that has outcomes."""
    newest = monitoring.periods[-1]
    tested = next((period for period in reversed(monitoring.periods) if period.test), newest)
    for period in [newest] if tested is newest else [newest, tested]:
        yield period_sentence(period, monitoring, words)


def period_sentence(period: PeriodResult, monitoring: Monitoring, words: Vocabulary) -> str:
    sentences = [f"{period.name} has {words.cases_of(period.rows)}."]
    if period.unscored:
        sentences.append(f"Another {formats.count(period.unscored)} cannot be scored, for blanks.")
    if test := period.test:
        among = f"among the {formats.count(test.rows)} that can be tested, " if test.rows < period.rows else ""
        ranking = (
            "there are too few outcomes to judge the AUC" if test.auc_light == "none" else auc_clause(test, monitoring)
        )
        sentences += [f"{formats.capital(clause)}." for clause in (among + rates_clause(test), ranking)]
    else:
        sentences.append("No case can be back-tested yet, so only drift is measured.")
    if period.name in monitoring.immature:
        sentences.append("Its outcomes may not have had time to show, which would flatter these figures.")
    by_size = sorted(period.drift, key=lambda drift: -drift.psi)
    moved = formats.listed([drift_label(drift, words) for drift in by_size if drift.light != "green"], 8)
    sentences.append(f"There is drift in {moved}." if moved else "No drift is both past the limits and beyond chance.")
    return " ".join(sentences)


def rates_clause(test: BackTest) -> str:
    predicted, observed = formats.percent_pair(test.predicted, test.observed.estimate)
    return f"the model predicted an event rate of {predicted}, and {observed} was observed"


def auc_clause(test: BackTest, monitoring: Monitoring) -> str:
    estimate, low, high = map(formats.auc, (test.auc.estimate, test.auc.low, test.auc.high))
    return f"the AUC is {estimate} (95% CI {low} to {high}), against {baseline_auc(monitoring)}"


def baseline_auc(monitoring: Monitoring) -> str:
    return f"{formats.auc(monitoring.baseline.auc)} in {formats.sample_noun(monitoring.baseline.auc_sample)}"


def grade_name(name: str | int, monitoring: Monitoring) -> str:
    return name if isinstance(name, str) else score_band(name, monitoring.baseline)


def monitor_methods(monitoring: Monitoring) -> dict[str, str]:
    monitor = monitoring.monitor
    limits = monitoring.monitor.limits
    window = "No case with a known outcome is left out of the back-test."
    if monitor.window:
        window = f"Cases less than {monitor.window} old on {monitoring.seen_until} count towards drift only."
    grades = f"the values of “{monitor.grade}”" if monitor.grade else "the bands of the score in development"
    if monitoring.has_master_scale and not monitor.grade:
        grades = "those of the model's master scale"
    psi, auc, jeffreys = (f"{amber:g} and {red:g}" for amber, red in (limits.psi, limits.auc_drop, limits.jeffreys))
    return {
        "Scoring": f"Derived columns, caps, blanks and levels were replayed from the stored model. {window}",
        "Drift": (
            "PSI compares each period with development, over levels or about ten bands of equal size. "
            "Blanks and new levels have bands of their own."
            + (f" Every test allows for the clusters of “{monitoring.cluster}”." if monitoring.cluster else "")
        ),
        "Lights": (
            f"Amber and red start at {psi} for PSI, at {auc} for a fall in AUC, and at {limits.calibration[0]:.0%} "
            f"and {limits.calibration[1]:.0%} for the gap between observed and predicted events. A light stays green "
            "unless the change is also beyond chance at the 1% level, so green in a small period is weak assurance. "
            "AUC has DeLong's 95% interval and needs 10 events to be judged."
        ),
        "Grades": (
            f"Grades are {grades}. The Jeffreys test is one-sided: a small p-value means that the model understates "
            f"the risk. Amber and red start where p times the number of grades is under {jeffreys}, if events also "
            f"exceed the prediction by both {limits.calibration[0] / 2:.0%} and twice the model's own standard error."
        ),
    }
