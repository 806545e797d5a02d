"""How a monitor's report was made."""

from reporting.assess.monitor.monitoring import Monitoring
from reporting.assess.monitor.moves import BROKEN_PSI
from reporting.interpret.monitor.names import baseline_name, standard_name


def monitor_methods(monitoring: Monitoring) -> dict[str, str]:
    monitor = monitoring.monitor
    scoring = "Derived columns, caps, blanks and levels were replayed from the stored model."
    if monitor.score:
        scoring = "The score was read from its column. Cases with no score count only towards the predictors' drift."
    methods = {
        "Scoring": scoring,
        "Verdict": (
            "Each check is made on all the periods together, and on the last 1, 2, 3, 4, 6 and 12. A fault must pass"
            " its limit, and be more than sampling, the model's own error, the scatter between periods and the same"
            " season of earlier years could give. Each check has a 1% chance of a false alarm, shared among all its"
            " spans and segments. To say that the model works, outcomes must be complete, and numerous enough to rule"
            " out a red fault."
        ),
        "Drift": _drift(monitoring),
        "Lights": _lights(monitoring),
        "Grades": _grades(monitoring),
    }
    if monitoring.verdict.ranking:
        methods["Ranking"] = _ranking(monitoring)
    return methods


def _drift(monitoring: Monitoring) -> str:
    clusters = f" Every test allows for the clusters of “{monitoring.cluster}”." if monitoring.cluster else ""
    return (
        f"PSI compares each period with {baseline_name(monitoring)}, over levels or about ten bands of equal size."
        " Blanks and new levels have bands of their own. Where the riskiest scores stop short, as after a cutoff, the"
        f" comparison is with the cases that the same cutoff would have left. A PSI over {BROKEN_PSI:g}, or amounts"
        f" far outside the baseline's range, are taken as a broken feed.{clusters}"
    )


def _ranking(monitoring: Monitoring) -> str:
    if monitoring.standard.record is None:
        return (
            f"The expected AUC is that in {standard_name(monitoring)}, or what the model's own probabilities imply for"
            " these cases if that is lower."
        )
    return (
        f"The expected AUC is that of the outcomes in {standard_name(monitoring)}, reweighted to the spread of scores"
        " here. AUC has DeLong's 95% interval and needs 10 events to be judged."
    )


def _lights(monitoring: Monitoring) -> str:
    limits = monitoring.monitor.limits
    psi, auc, slope = (f"{amber:g} and {red:g}" for amber, red in (limits.psi, limits.auc_drop, limits.slope))
    loss, gap = (f"{amber:.0%} and {red:.0%}" for amber, red in (limits.gini_loss, limits.calibration))
    slopes = "" if monitoring.standard.higher else f" For the calibration slope they are {slope} away from 1."
    return (
        f"Amber and red start at {psi} for PSI, and at {gap} for the gap between observed and predicted events. For"
        f" ranking they start at a fall of {auc} in AUC, or of {loss} of the Gini.{slopes} A light is grey where a"
        " limit is passed but chance could explain it, and where the outcomes can prove nothing."
    )


def _grades(monitoring: Monitoring) -> str:
    monitor = monitoring.monitor
    grades = f"the bands of the score in {baseline_name(monitoring)}"
    if monitor.grade or monitoring.has_master_scale:
        grades = f"the values of “{monitor.grade}”" if monitor.grade else "those of the master scale"
    if monitoring.standard.higher:
        return f"Grades are {grades}."
    amber, red = monitor.limits.jeffreys
    return (
        f"Grades are {grades}. The Jeffreys test is one-sided: a small p-value means that the model understates the"
        f" risk. Amber and red start where p times the number of tests is under {amber:g} and {red:g}, if events also"
        f" exceed the prediction by {monitor.limits.calibration[0]:.0%}, and by more than the model's own error."
    )
