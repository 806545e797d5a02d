"""What to do about a monitor's verdict. Its opening and its findings give the same advice."""

from reporting.assess.monitor.monitoring import Monitoring
from reporting.assess.monitor.moves import Move
from reporting.config.schema import is_instant
from reporting.core.names import fold
from reporting.interpret import formats
from reporting.interpret.monitor.names import feed_names, moved_labels
from reporting.interpret.vocabulary import Vocabulary
from reporting.results.base import LIT

FOR_BLANK_OUTCOMES = (
    "Lengthen the window, or fill the blank outcomes in. If they are blank for some reason that has nothing to do with"
    " risk, leave those rows out with where."
)


def advice(monitoring: Monitoring, words: Vocabulary, *, has_warnings: bool) -> str:
    verdict = monitoring.verdict
    status = verdict.status
    if verdict.moves.broken_now:
        return for_broken_feeds(verdict.moves.broken_now, monitoring)
    if status != verdict.own_status:
        return "Read those segments' own reports."
    if status == "ranks_worse":
        return for_ranking(monitoring, words)
    if status in ("understates", "overstates"):
        return for_level(monitoring, words)
    if status == "uneven":
        return for_slope(monitoring, words) if verdict.slope_light in LIT else for_grades(monitoring, words)
    if status == "moved":
        check = f"Check whether the {words.cases} have changed, or only how their data are recorded."
        return f"{check} {for_window(monitoring)}" if "no_window" in verdict.doubts else check
    if status == "cannot_tell":
        return _what_would_tell(monitoring, words)
    if has_warnings:
        return "Look into what needs attention, below."
    if verdict.level and verdict.level.latest.light == "grey":
        return "Watch whether the latest gap lasts."
    return "Review its level if the gap grows." if verdict.lean else "Nothing needs to change."


def for_broken_feeds(broken: list[Move], monitoring: Monitoring) -> str:
    columns = feed_names(broken, monitoring)
    first = monitoring.periods[0]
    if first.is_baseline and first.doubt == "broken_feed":
        return (
            f"Find out whether {formats.listed(columns)} is wrong now, or was wrong in {first.name}. Mend the feed, or"
            " leave the faulty periods out with where."
        )
    return (
        f"Check the feed of {formats.listed(columns)}, and change nothing else until it is mended. If the move is real,"
        f" as after a new lending rule, add “accept_drift: [{', '.join(columns)}]” under {monitoring.section}."
    )


def for_window(monitoring: Monitoring) -> str:
    keys = "“window: 12 months”" if monitoring.monitor.period else "“window: 12 months” and a “period”"
    return (
        f"Under {monitoring.section}, add {keys}, with the time that an outcome takes to show; or “window: 0 days” if"
        " all are complete."
    )


def for_weights(monitoring: Monitoring) -> str:
    add = f"Add the column “{monitoring.absent_weights}”." if monitoring.absent_weights else "Give them weights."
    return f"{add} If each row is one case of the whole book, add “unweighted: true” under {monitoring.section}."


def for_ranking(monitoring: Monitoring, words: Vocabulary) -> str:
    verdict = monitoring.verdict
    if verdict.pooled and verdict.pooled.test.auc.high < 0.5:
        return "Check which way the score runs, and which outcome is the event."
    if verdict.ranking and verdict.ranking.eased:
        return "Find out what went wrong in the earlier periods, and watch whether the recovery lasts."
    feed = f"the feed of {moved_labels(moved, words)}" if (moved := _moved_predictors(monitoring)) else "the data feed"
    return f"Recalibrating cannot mend its ranking. Check {feed}, then plan a new model."


def for_level(monitoring: Monitoring, words: Vocabulary) -> str:
    verdict = monitoring.verdict
    level = verdict.level
    assert level
    if verdict.own_status == "ranks_worse":
        return for_ranking(monitoring, words)
    if "no_window" in verdict.doubts:
        return f"The true gap may be wider, so measure it first. {for_window(monitoring)}"
    is_complete_at_once = bool(monitoring.monitor.window and is_instant(monitoring.monitor.window))
    if level.eased:
        find_out = "Find out what happened in the earlier periods, and change nothing unless the gap returns."
        if level.deciding.direction < 0 or is_complete_at_once:
            return find_out
        return f"Check that the window gives the latest {words.cases} long enough to show outcomes. {find_out}"
    is_recent = level.deciding is not level.overall
    if monitoring.standard.higher:
        step = "Review the cutoff, and any price or limit that is set by these points."
    elif monitoring.monitor.score:
        step = "Ask the score's owner to recalibrate it, and review the cutoff."
    else:
        slope = " with a new slope" if verdict.slope_light in LIT else ""
        recent = f" on the {words.cases} from {level.deciding.periods[0]}" if is_recent else ""
        is_enough = verdict.ranking_holds and not _moved_predictors(monitoring)
        step = f"Recalibrating{slope}{recent} {'should be enough' if is_enough else 'is the next step'}."
    if is_recent and level.deciding.direction < 0 and not is_complete_at_once:
        step = f"First check that the window gives those {words.cases} long enough to show outcomes. {step}"
    return _after_any_feed(step, monitoring, words)


def for_slope(monitoring: Monitoring, words: Vocabulary) -> str:
    if monitoring.verdict.own_status == "ranks_worse":
        return for_ranking(monitoring, words)
    step = (
        "Ask the score's owner to recalibrate it." if monitoring.monitor.score else "Recalibrate it with a new slope."
    )
    return _after_any_feed(step, monitoring, words)


def for_grades(monitoring: Monitoring, words: Vocabulary) -> str:
    verdict = monitoring.verdict
    if verdict.own_status == "ranks_worse":
        return for_ranking(monitoring, words)
    if verdict.own_status == "understates":
        return for_level(monitoring, words)
    return _after_any_feed("Review the probabilities of those grades.", monitoring, words)


def _moved_predictors(monitoring: Monitoring) -> list[Move]:
    accepted = {fold(name) for name in monitoring.monitor.accept_drift}
    moved = monitoring.verdict.moves.moved
    return [move for move in moved if move.drift.predictor and fold(move.drift.predictor) not in accepted]


def _after_any_feed(step: str, monitoring: Monitoring, words: Vocabulary) -> str:
    """A model that is tuned to a faulty feed is wrong once the feed is mended."""
    if moved := _moved_predictors(monitoring):
        return (
            f"First make sure that the shift in {moved_labels(moved, words)} is real, and no fault in the feed. {step}"
        )
    return step


def _what_would_tell(monitoring: Monitoring, words: Vocabulary) -> str:
    doubts = monitoring.verdict.doubts
    if "unweighted" in doubts:
        return for_weights(monitoring)
    if "unscored" in doubts or "no_events" in monitoring.verdict.set_aside.values():
        return "Check the data feed."
    if "partly_known" in monitoring.verdict.set_aside.values():
        return FOR_BLANK_OUTCOMES
    if "familiar" in doubts:
        later = f"Run it on {words.cases} that came later."
        return f"{later} {for_window(monitoring)}" if "no_window" in doubts else later
    return for_window(monitoring) if "no_window" in doubts else "Run again when more outcomes are known."
