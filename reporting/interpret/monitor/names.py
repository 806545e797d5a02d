"""What a monitor's periods, baselines and grades are called."""

from reporting.assess.monitor.monitoring import Monitoring
from reporting.assess.monitor.moves import Move
from reporting.interpret import formats
from reporting.interpret.drift import score_band
from reporting.interpret.vocabulary import Vocabulary
from reporting.model.column import ScoreColumn
from reporting.model.stored import StoredModel

_SMALL_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def monitor_title(model: StoredModel | ScoreColumn) -> str:
    return f"Monitoring: {model.score.column if isinstance(model, ScoreColumn) else model.title}"


def subject(monitoring: Monitoring) -> str:
    return "score" if monitoring.monitor.score else "model"


def span(names: list[str], monitoring: Monitoring) -> str:
    """Such as `over the eight quarters to 2025-Q4`, to open a clause."""
    period = monitoring.monitor.period
    if len(names) == 1:
        return f"in {names[0]}" if period or len(monitoring.periods) > 1 else "in these data"
    number = _SMALL_NUMBERS[len(names) - 2] if len(names) - 2 < len(_SMALL_NUMBERS) else str(len(names))
    unit = period.every if period else "file"
    if _is_unbroken(names, monitoring):
        return f"over the {number} {unit}s to {names[-1]}"
    return f"over {number} of the {unit}s from {names[0]} to {names[-1]}"


def span_name(names: list[str], monitoring: Monitoring) -> str:
    """For a label."""
    return period_list(names, monitoring) if len(names) == 1 else f"{names[0]} to {names[-1]}"


def period_list(names: list[str], monitoring: Monitoring) -> str:
    """Such as `2024-Q1 to 2024-Q4`, or each by name where they have gaps."""
    if len(names) > 2 and _is_unbroken(names, monitoring):
        return f"{names[0]} to {names[-1]}"
    if monitoring.monitor.period or len(monitoring.periods) > 1:
        return formats.listed(names, 4)
    return "these data"


def baseline_name(monitoring: Monitoring) -> str:
    """What drift is measured against."""
    if not monitoring.has_own_baseline:
        return "development"
    return "the baseline" if monitoring.monitor.baseline else monitoring.baseline.auc_sample


def standard_name(monitoring: Monitoring) -> str:
    """What the ranking is measured against."""
    sample = monitoring.standard.auc_sample
    return "the baseline" if sample == "baseline" else formats.sample_noun(sample)


def grade_name(name: str | int, monitoring: Monitoring) -> str:
    return name if isinstance(name, str) else score_band(name, monitoring.baseline)


def feed_names(moves: list[Move], monitoring: Monitoring) -> list[str]:
    """The columns, as the config would name them."""
    score = monitoring.monitor.score
    return [move.drift.predictor or (score.column if score else "the score") for move in moves]


def moved_labels(moves: list[Move], words: Vocabulary) -> str:
    """A score moves when its predictors do, so it is named only where none has."""
    return words.labels([move.drift.predictor for move in moves if move.drift.predictor], 4) or "the score"


def _is_unbroken(names: list[str], monitoring: Monitoring) -> bool:
    every = [period.name for period in monitoring.periods]
    return every.index(names[-1]) - every.index(names[0]) == len(names) - 1
