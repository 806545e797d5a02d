"""How far later cases have moved from development: the population stability index."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, expit, xlogy

from reporting.assess.profiles import NEW, Profile, band_count, banded
from reporting.assess.ranking import Ranking
from reporting.config.schema import Section
from reporting.encode.distribution import band_positions
from reporting.encode.encoding import Encoding
from reporting.load.levels import as_levels, level_counts
from reporting.load.notice import Notice
from reporting.load.sample import Sample

FALSE_ALARM_RATE = 0.01  # For each kind of check, in a period where nothing has changed.


class Bands(Section):
    edges: tuple[float, ...]
    counts: tuple[float, ...]


class Baseline(Section):
    """What monitoring needs to know of the development sample."""

    rows: int
    events: int
    event_rate: float
    auc: float
    auc_error: float | None
    score: Bands  # Of the log-odds.
    predictors: dict[str, Bands]

    @property
    def score_band_limits(self) -> list[float]:
        return [0.0, *expit(self.score.edges).tolist(), 1.0]


@dataclass(frozen=True)
class Drift:
    predictor: str | None  # None for the score.
    psi: float
    p_value: float
    light: str
    band: str  # Where the share moved most.
    was: float
    now: float
    direction: int  # For numbers and the score: 1 if they moved up, -1 if down.


def baseline_of(ranking: Ranking, profiles: dict[str, Profile]) -> Baseline:
    sample, count = ranking.sample, band_count(ranking.sample.case_count)
    cuts = np.unique([0, *ranking.cuts(np.arange(1, count) / count), len(ranking.scores)])
    # Halfway between two scores, so that rounding on another machine moves no case across.
    edges = (ranking.scores[cuts[1:-1] - 1] + ranking.scores[cuts[1:-1]]) / 2
    return Baseline(
        rows=sample.case_count,
        events=sample.event_count,
        event_rate=sample.event_rate,
        auc=ranking.auc,
        auc_error=None if np.isnan(ranking.auc_error) else ranking.auc_error,
        score=Bands(
            edges=edges.tolist(), counts=np.diff(ranking.events_below[cuts] + ranking.others_below[cuts]).tolist()
        ),
        predictors={name: Bands(edges=tuple(p.edges), counts=p.mass.tolist()) for name, p in profiles.items()},
    )


def drift_of(
    baseline: Baseline, encoding: Encoding, sample: Sample, log_odds: np.ndarray, limits: tuple[float, float]
) -> list[Drift]:
    """The score first, then each predictor."""
    score_names = [str(index) for index in range(len(baseline.score.counts))]
    columns: list[tuple[str | None, Bands, list[str], np.ndarray]] = [
        (None, baseline.score, score_names, band_positions(log_odds, baseline.score.edges))
    ]
    for predictor in encoding.predictors:
        bands = baseline.predictors[predictor.name]
        columns.append((predictor.name, bands, *banded(predictor, bands.edges, sample.column(predictor.name))))
    drifts = []
    for name, bands, names, codes in columns:
        counts = np.array([bands.counts, np.bincount(codes, sample.mass, len(names))])
        used = counts.sum(axis=0) > 0
        # An empty band is given half a case's share of the larger sample, to keep the logarithm finite.
        was, now = shares = counts / counts.sum(axis=1, keepdims=True)
        floored = np.where(counts > 0, shares, np.minimum(0.5 / counts.sum(axis=1, keepdims=True), shares[::-1]))[
            :, used
        ]
        psi = float(np.sum((floored[1] - floored[0]) * np.log(floored[1] / floored[0])))
        p_value, moved = _same_source(counts[:, used]), int(np.abs(now - was).argmax())
        ordered = len(bands.edges) + 1
        shift = (
            np.arange(ordered) @ (now[:ordered] / (now[:ordered].sum() or 1) - was[:ordered] / was[:ordered].sum())
            if bands.edges
            else 0
        )
        direction = int(np.sign(shift)) if abs(shift) > 0.04 * ordered and now[:ordered].any() else 0
        drifts.append(
            Drift(
                name,
                psi,
                p_value,
                light(psi, limits, p_value * len(columns)),
                names[moved],
                was[moved],
                now[moved],
                direction,
            )
        )
    return drifts


def light(size: float, limits: tuple[float, float], p_value: float) -> str:
    """A change must be both large and beyond chance: small periods are noisy, and in large ones all is significant."""
    return "green" if size < limits[0] or not p_value < FALSE_ALARM_RATE else "amber" if size < limits[1] else "red"


def unseen_levels(encoding: Encoding, sample: Sample) -> list[Notice]:
    notices = []
    for predictor in encoding.predictors:
        if predictor.kind == "category" and not predictor.range:
            names, codes = banded(predictor, (), sample.column(predictor.name))
            if (rows := codes == names.index(NEW)).any():
                counts = level_counts(as_levels(sample.column(predictor.name)[rows]), sample.cases[rows])
                notices.append(
                    Notice(
                        "unseen_level", predictor.name, round(sum(counts.values())), (predictor.unseen_level, *counts)
                    )
                )
    return notices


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
