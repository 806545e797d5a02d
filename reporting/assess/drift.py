"""How far later cases have moved from development: the population stability index."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, expit, xlogy

from reporting.assess.profiles import Profile, band_count, banded
from reporting.assess.ranking import Ranking
from reporting.config.record import Record
from reporting.encode.distribution import band_positions
from reporting.encode.encoding import Encoding
from reporting.encode.predictors import UNSEEN, capped
from reporting.load.levels import as_levels, level_counts
from reporting.load.notice import Notice
from reporting.load.sample import Sample

FALSE_ALARM_RATE = 0.01  # For each kind of check, in a period where nothing has changed.


class Bands(Record):
    edges: tuple[float, ...]
    counts: tuple[float, ...]


class Baseline(Record):
    """What monitoring needs to know of the development sample."""

    rows: int
    events: int
    event_rate: float
    auc: float
    auc_error: float | None
    effective_share: float
    is_weighted: bool
    where: str | None
    score: Bands  # Of the log-odds.
    predictors: dict[str, Bands]

    @property
    def score_band_names(self) -> list[str]:
        return [str(band) for band in range(len(self.score.counts))]

    @property
    def score_band_limits(self) -> list[float]:
        return [0.0, *expit(self.score.edges).tolist(), 1.0]


@dataclass(frozen=True, kw_only=True)
class Drift:
    predictor: str | None  # None for the score.
    psi: float
    p_value: float
    light: str
    band: str  # The one that adds most to the PSI.
    was: float
    now: float
    direction: int  # For numbers and the score: 1 if they moved up, -1 if down.


def baseline_of(ranking: Ranking, profiles: dict[str, Profile], where: str | None) -> Baseline:
    sample, cuts = ranking.sample, ranking.band_cuts(band_count(ranking.sample.case_count))
    # Halfway between two scores, so that rounding on another machine moves no case across.
    edges = (ranking.scores[cuts[1:-1] - 1] + ranking.scores[cuts[1:-1]]) / 2
    return Baseline(
        rows=sample.case_count,
        events=sample.event_count,
        event_rate=sample.event_rate,
        auc=ranking.auc,
        auc_error=None if np.isnan(ranking.auc_error) else ranking.auc_error,
        effective_share=sample.effective_share,
        is_weighted=sample.is_weighted,
        where=where,
        score=Bands(
            edges=edges.tolist(), counts=np.diff(ranking.events_below[cuts] + ranking.others_below[cuts]).tolist()
        ),
        predictors={name: Bands(edges=tuple(p.edges), counts=p.mass.tolist()) for name, p in profiles.items()},
    )


def drift_of(
    baseline: Baseline, encoding: Encoding, sample: Sample, log_odds: np.ndarray, limits: tuple[float, float]
) -> list[Drift]:
    """The score first, then each predictor."""

    def measured(name: str | None, bands: Bands, names: list[str], codes: np.ndarray) -> Drift:
        counts = np.array([bands.counts, np.bincount(codes, sample.mass, len(names))])
        was, now = counts / counts.sum(axis=1, keepdims=True)
        present = np.flatnonzero(counts.sum(axis=0))
        used = counts[:, present] * [[baseline.effective_share], [sample.effective_share]]
        parts, p_value, ordered = _psi_parts(used), _same_source(used), len(bands.edges) + 1
        psi, moved = float(parts.sum()), present[parts.argmax()]
        return Drift(
            predictor=name,
            psi=psi,
            p_value=p_value,
            light=light(psi, limits, p_value * (1 + len(encoding.predictors))),
            band=names[moved],
            was=was[moved],
            now=now[moved],
            direction=_direction(counts[:, :ordered]) if moved < ordered else 0,
        )

    drifts = [measured(None, baseline.score, baseline.score_band_names, band_positions(log_odds, baseline.score.edges))]
    for predictor in encoding.predictors:
        bands = baseline.predictors[predictor.name]
        drifts.append(measured(predictor.name, bands, *banded(predictor, bands.edges, sample.column(predictor.name))))
    return drifts


def worst_light(lights: list[str]) -> str:
    return max(lights, key=("none", "green", "amber", "red").index, default="none")


def light(size: float, limits: tuple[float, float], p_value: float) -> str:
    """A change must be both large and beyond chance: small periods are noisy, and in large ones all is significant."""
    return "green" if size < limits[0] or not p_value < FALSE_ALARM_RATE else "amber" if size < limits[1] else "red"


def stand_ins(encoding: Encoding, sample: Sample) -> list[Notice]:
    """The values in later data that the model had to replace."""
    notices = []
    for predictor in encoding.predictors:
        column = sample.column(predictor.name)
        if predictor.kind == "number":
            if predictor.log and (cases := sample.cases[capped(column.to_numpy(float), predictor.cap) <= 0].sum()):
                notices.append(Notice("no_logarithm", predictor.name, round(cases)))
        elif (rows := predictor.positions(column) == UNSEEN).any():
            counts = level_counts(as_levels(column[rows]), sample.cases[rows])
            cases = sum(counts.values())
            notices.append(Notice("unseen_level", predictor.name, round(cases), tuple(counts), predictor.unseen_level))
    return notices


def _psi_parts(counts: np.ndarray) -> np.ndarray:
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
    return int(np.sign(now - was)) if abs(now - was) > 0.04 else 0


def _same_source(counts: np.ndarray) -> float:
    """The G-test with Williams's correction, which holds up where some bands are nearly empty."""
    if counts.shape[1] < 2:
        return 1.0
    total, samples, bands = counts.sum(), counts.sum(axis=1), counts.sum(axis=0)
    statistic = 2 * xlogy(counts, counts * total / np.outer(samples, bands)).sum()
    usual = bands[bands * samples.min() / total >= 0.5]
    correction = 1 + (total * np.sum(1 / samples) - 1) * max(total * np.sum(1 / usual) - 1, 0) / (
        6 * total * (len(bands) - 1)
    )
    return float(chdtrc(len(bands) - 1, max(statistic, 0) / correction))
