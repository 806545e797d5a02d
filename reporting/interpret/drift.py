"""Says what moved."""

from reporting.assess.scores.drift import Drift
from reporting.encode.values import NEW
from reporting.interpret import formats
from reporting.interpret.vocabulary import Vocabulary
from reporting.model.baseline import Baseline


def drift_label(drift: Drift, words: Vocabulary) -> str:
    return words.label(drift.predictor) if drift.predictor else "the score"


def score_band(position: int, baseline: Baseline) -> str:
    if baseline.higher:
        return _points_band(position, baseline)
    low, high = formats.percent_pair(*baseline.score_band_limits[position : position + 2])
    is_last = position == len(baseline.score.edges)
    if position == 0:
        return "any" if is_last else f"below {high}"
    return f"{low} and over" if is_last else f"{low} to {high}"


def _points_band(position: int, baseline: Baseline) -> str:
    """Where higher is safer, the edges are stored negated, and so a band holds its upper end."""
    sign = -1 if baseline.higher == "safer" else 1
    ends = [None, *(formats.amount(sign * edge) for edge in baseline.score.edges), None]
    low, high = ends[position : position + 2][::sign]
    if low is None or high is None:
        open_ended = (f"up to {high}", f"over {low}") if sign < 0 else (f"below {high}", f"{low} and over")
        return "any" if low == high else open_ended[high is None]
    return f"over {low} up to {high}" if sign < 0 else f"{low} to below {high}"


def shares(drift: Drift, words: Vocabulary, baseline: Baseline) -> str:
    if isinstance(drift.band, int):
        scores = score_band(drift.band, baseline)
        is_lowest = drift.band == 0 and baseline.score.edges
        band = (
            f"scoring {scores}"
            if baseline.higher
            else f"with a probability {scores}"
            if is_lowest
            else f"with a probability of {scores}"
        )
    elif drift.band == NEW:
        band = "with a new level"
    else:
        band = words.when(drift.predictor or "", drift.band, again=True, word="where")
    was, now = formats.percent_pair(drift.was, drift.now)
    return f"the share of {words.cases} {band} went from {was} to {now}"


def movement(drift: Drift, words: Vocabulary, baseline: Baseline) -> str:
    directions = ("towards lower risk", "", "towards higher risk") if drift.predictor is None else ("down", "", "up")
    name = f"the predictor {words.label(drift.predictor)}" if drift.predictor else "the score"
    moved = f"{name} has moved {directions[drift.direction + 1]}" if drift.direction else f"{name} has moved"
    return f"{moved} (PSI {formats.fixed(drift.psi)}): {shares(drift, words, baseline)}"
