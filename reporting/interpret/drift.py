"""Says what moved."""

from reporting.assess.drift import Baseline, Drift
from reporting.encode.values import NEW
from reporting.interpret import formats
from reporting.interpret.vocabulary import Vocabulary


def drift_label(drift: Drift, words: Vocabulary) -> str:
    return words.label(drift.predictor) if drift.predictor else "the model's score"


def score_band(position: int, baseline: Baseline) -> str:
    low, high = formats.percent_pair(*baseline.score_band_limits[position : position + 2])
    is_last = position == len(baseline.score.edges)
    if position == 0:
        return "any" if is_last else f"below {high}"
    return f"{low} and over" if is_last else f"{low} to {high}"


def shares(drift: Drift, words: Vocabulary, baseline: Baseline) -> str:
    if drift.predictor is None or isinstance(drift.band, int):
        assert isinstance(drift.band, int)
        band = f"with a probability of {score_band(drift.band, baseline)}".replace("of below", "below")
    elif drift.band == NEW:
        band = "with a new level"
    else:
        band = words.when(drift.predictor, drift.band, again=True, word="where")
    was, now = formats.percent_pair(drift.was, drift.now)
    return f"the share of {words.cases} {band} went from {was} to {now}"


def movement(drift: Drift, words: Vocabulary, baseline: Baseline) -> str:
    directions = ("towards lower risk", "", "towards higher risk") if drift.predictor is None else ("down", "", "up")
    name = f"the predictor {words.label(drift.predictor)}" if drift.predictor else "the model's score"
    moved = f"{name} has moved {directions[drift.direction + 1]}".strip()
    return f"{moved} (PSI {formats.fixed(drift.psi)}): {shares(drift, words, baseline)}"
