"""Splits a monitor's cases into periods, and measures each."""

from datetime import date
from pathlib import PurePath

import numpy as np
import pandas as pd
from scipy.special import expit

from reporting.assess.backtest import PeriodResult, back_test, worst_light
from reporting.assess.drift import Baseline, drift_of
from reporting.config import limits
from reporting.config.names import MISSING, natural_order
from reporting.config.schema import Monitor
from reporting.encode.distribution import band_positions
from reporting.encode.encoding import Encoding
from reporting.errors import InputError
from reporting.load.dataset import FILE
from reporting.load.levels import as_levels
from reporting.load.sample import Sample


def latest_day(sample: Sample, monitor: Monitor) -> date | None:
    return sample.column(monitor.period.date).max().date() if monitor.period else None


def period_results(
    sample: Sample,
    log_odds: np.ndarray,
    encoding: Encoding,
    baseline: Baseline,
    monitor: Monitor,
    files: list[str],
    seen_until: date | None,
) -> list[PeriodResult]:
    names, codes = _periods(sample, monitor, files)
    grade_names, grade_codes = _grades(sample, monitor, log_odds, baseline)
    young = np.zeros(len(sample), dtype=bool)
    if monitor.window and monitor.period and seen_until:
        count, unit = monitor.window.split()
        cutoff = pd.Timestamp(seen_until).as_unit("s") - pd.DateOffset(
            **{unit.rstrip("s") + "s": min(int(count), 1500 if "year" in unit else 9999)}
        )
        young = (sample.column(monitor.period.date).dt.normalize() > cutoff).to_numpy()
    testable, order = ~young & ~np.isnan(sample.events), np.argsort(codes, kind="stable")
    results = []
    for name, rows in zip(
        names, np.split(order, np.cumsum(np.bincount(codes, minlength=len(names)))[:-1]), strict=True
    ):
        if not len(rows):
            continue
        part, tested = sample.rows(rows), rows[testable[rows]]
        part = part.with_counts(np.zeros(len(part)), part.cases) if part.is_weighted else part
        drift = drift_of(baseline, encoding, part, log_odds[rows], monitor.limits.psi)
        test = (
            back_test(sample.rows(tested), log_odds[tested], grade_names, grade_codes[tested], baseline, monitor.limits)
            if len(tested)
            else None
        )
        lights = {
            "score": drift[0].light,
            "predictors": worst_light([one.light for one in drift[1:]]),
            "auc": test.auc_light if test else "none",
            "calibration": test.calibration_light if test else "none",
            "grades": worst_light([grade.light for grade in test.grades] if test else []),
        }
        mean = float(part.mass @ expit(log_odds[rows]) / part.case_count)
        results.append(
            PeriodResult(name, part.case_count, mean, round(part.cases[young[rows]].sum()), drift, test, lights)
        )
    return results


def _periods(sample: Sample, monitor: Monitor, files: list[str]) -> tuple[list[str], np.ndarray]:
    if monitor.period:
        months_in = {"month": 1, "quarter": 3, "year": 12}[monitor.period.every]
        months = sample.column(monitor.period.date).to_numpy().astype("datetime64[M]").astype(np.int64)
        codes, starts = pd.factorize(months // months_in * months_in, sort=True)
        suffix = {"month": "-{month:02}", "quarter": "-Q{quarter}", "year": ""}[monitor.period.every]
        names = [
            f"{1970 + start // 12}" + suffix.format(month=start % 12 + 1, quarter=start % 12 // 3 + 1)
            for start in starts
        ]
    else:
        codes = sample.frame[FILE].to_numpy() if len(files) > 1 else np.zeros(len(sample), dtype=np.intp)
        names = [
            str(PurePath(file.removesuffix(".gz")).with_suffix("")) if "://" not in file else "all" for file in files
        ]
    if len(names) > limits.PERIODS:
        raise InputError(
            f"there are {len(names):,} periods, past the limit of {limits.PERIODS}.", ("monitor", "period")
        )
    return names, codes


def _grades(sample: Sample, monitor: Monitor, log_odds: np.ndarray, baseline: Baseline) -> tuple[list[str], np.ndarray]:
    if not monitor.grade:
        return [str(band + 1) for band in range(len(baseline.score.counts))], band_positions(
            log_odds, baseline.score.edges
        )
    grades = as_levels(sample.column(monitor.grade))
    if len(grades.categories) > limits.GRADES:
        raise InputError(f"'{monitor.grade}' has more than the limit of {limits.GRADES} grades.", ("monitor", "grade"))
    grades = grades.reorder_categories(sorted(grades.categories, key=natural_order))
    return [*grades.categories, MISSING], np.where(grades.codes < 0, len(grades.categories), grades.codes)
