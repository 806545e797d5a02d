"""How far later cases have moved from development: the population stability index."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc, ndtri, xlogy

from reporting.assess.scores.dependence import share_effect
from reporting.encode.distribution import band_positions
from reporting.encode.encoding import Encoding
from reporting.encode.values import Level
from reporting.load.sample import Sample
from reporting.model.baseline import Baseline
from reporting.results.base import Light

FALSE_ALARM_RATE = 0.01  # For each kind of check, in a report where nothing has changed.
BEYOND_CHANCE = -ndtri(FALSE_ALARM_RATE / 2)  # The same, in standard errors either way.
_SHIFT_WITH_A_DIRECTION = 0.04  # Of the way from the lowest band to the highest: under half a band in ten.


@dataclass(frozen=True, kw_only=True)
class Drift:
    predictor: str | None  # None for the score.
    psi: float
    noise: float  # The PSI that sampling alone gives, on average.
    p_value: float
    light: Light = "none"
    band: Level | int  # The one that adds most to the PSI. The score's go by number.
    was: float
    now: float
    direction: int  # For numbers and the score: 1 if they moved up, -1 if down.

    def with_light(self, limits: tuple[float, float], chance: float) -> "Drift":
        return replace(self, light=light(self.psi, limits, self.p_value, chance))


def drift_of(
    baseline: Baseline,
    encoding: Encoding,
    sample: Sample,
    log_odds: np.ndarray,
    with_blanks: Sample,
    limits: tuple[float, float],
) -> list[Drift]:
    """The score first, on the sample; then each predictor, on its rows before any blanks were dropped."""
    banded: dict[str | None, tuple[Sequence[Level | int], np.ndarray]] = {
        None: (range(len(baseline.score.counts)), band_positions(log_odds, baseline.score.edges))
    }
    for predictor in encoding.predictors:
        edges = baseline.predictors[predictor.name].edges
        banded[predictor.name] = predictor.banded(with_blanks.column(predictor.name), edges)
    drifts = []
    for name, (names, codes) in banded.items():
        rows = with_blanks if name else sample
        counts = np.bincount(codes, rows.mass, len(names))
        drifts.append(drift_in(name, names, counts, rows.effective_share / share_effect(rows, codes), baseline))
    return [drift.with_light(limits, FALSE_ALARM_RATE / len(drifts)) for drift in drifts]


def drift_in(
    predictor: str | None, names: Sequence[Level | int], later: np.ndarray, worth: float, baseline: Baseline
) -> Drift:
    """From the later counts of its bands, which are worth that share of as many independent cases."""
    bands = baseline.predictors[predictor] if predictor else baseline.score
    counts = np.array([bands.counts, later])
    was, now = counts / counts.sum(axis=1, keepdims=True)
    present = np.flatnonzero(counts.sum(axis=0))
    independent = counts[:, present] * [[baseline.effective_share / bands.design_effect], [worth]]
    parts = psi_parts(counts[:, present])
    moved = present[parts.argmax()]
    ordered = len(bands.edges) + 1
    return Drift(
        predictor=predictor,
        psi=float(parts.sum()),
        noise=float((len(present) - 1) * np.sum(1 / independent.sum(axis=1))),
        p_value=p_of_same_source(independent),
        band=names[moved],
        was=was[moved],
        now=now[moved],
        direction=_direction(counts[:, :ordered]) if moved < ordered else 0,
    )


def worst_light(lights: list[Light]) -> Light:
    return max(lights, key=("none", "green", "grey", "amber", "red").index, default="none")


def light(size: float, limits: tuple[float, float], p_value: float, chance: float) -> Light:
    """A change must be both large and beyond chance: small periods are noisy, and in large ones all is significant."""
    if size < limits[0]:
        return "green"
    return "grey" if not p_value < chance else "amber" if size < limits[1] else "red"


def psi_parts(counts: np.ndarray) -> np.ndarray:
    totals = counts.sum(axis=1, keepdims=True)
    shares = counts / totals
    # An empty band counts as half a case, which keeps the logarithm finite, but never as more than the other side.
    was, now = np.where(counts > 0, shares, np.minimum(0.5 / totals, shares[::-1]))
    return (now - was) * np.log(now / was)


def _direction(counts: np.ndarray) -> int:
    """Whether ordered bands have moved up or down on the whole, by enough to say so."""
    if not counts.sum(axis=1).all():
        return 0
    was, now = counts @ np.linspace(0, 1, counts.shape[1]) / counts.sum(axis=1)
    return int(np.sign(now - was)) if abs(now - was) > _SHIFT_WITH_A_DIRECTION else 0


def p_of_same_source(counts: np.ndarray) -> float:
    """The G-test with Williams's correction, which holds up where some bands are nearly empty."""
    if counts.shape[1] < 2:
        return 1.0
    total = counts.sum()
    samples = counts.sum(axis=1)
    bands = counts.sum(axis=0)
    statistic = 2 * xlogy(counts, counts * total / np.outer(samples, bands)).sum()
    usual = bands[bands * samples.min() / total >= 0.5]
    correction = 1 + (total * np.sum(1 / samples) - 1) * max(total * np.sum(1 / usual) - 1, 0) / (
        6 * total * (len(bands) - 1)
    )
    return float(chdtrc(len(bands) - 1, max(statistic, 0) / correction))
