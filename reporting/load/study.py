"""The samples of one report: development, validation and holdout."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporting.config.reading import Config
from reporting.config.schema import Checks, Data, Settings
from reporting.errors import InputError
from reporting.load.checks import SourceChecks
from reporting.load.dataset import Dataset, read_dataset
from reporting.load.needs import Needs, needs_of
from reporting.load.outcome import EventRule, event_is_listed, learn_rule, sample_of
from reporting.load.sample import Sample
from reporting.load.sources.frame import Frame
from reporting.load.sources.opening import opened


@dataclass(frozen=True)
class Dropped:
    """The cases that `missing: drop` removed."""

    cases: int
    events: int
    cases_kept: int
    events_kept: int
    by_predictor: dict[str, int]


@dataclass(frozen=True)
class Study:
    dataset: Dataset
    rule: EventRule
    samples: dict[str, Sample]
    dropped: Dropped | None = None
    validation_dataset: Dataset | None = None

    @property
    def development(self) -> Sample:
        return self.samples["development"]


def load_dataset(
    config: Config, needs: Needs, frame: pd.DataFrame | None = None, key: tuple[str, ...] = ("data",)
) -> Dataset:
    data = config.sources().get(key) or Data()
    checks = SourceChecks(config.settings.checks if key == ("data",) else Checks(), data, needs, config.as_of)
    if frame is not None:
        return read_dataset([Frame(frame)], needs, data, checks)
    wanted = [*(need.name for need in needs.columns.values()), *checks.source_columns]
    with opened(config, key, wanted) as tables:
        return read_dataset(tables, needs, data, checks)


def load_datasets(config: Config, frame: pd.DataFrame | None = None) -> list[Dataset]:
    """The main data, then any separate validation data."""
    settings = config.settings
    datasets = [load_dataset(config, needs_of(settings), frame)]
    if settings.validation.data:
        needs = needs_of(settings, for_development=False)
        needs.stored_kinds, needs.missing = datasets[0].source_kinds, settings.data.missing if settings.data else ()
        datasets.append(load_dataset(config, needs, key=("validation", "data")))
    return datasets


def study_of(config: Config, datasets: list[Dataset], rule: EventRule | None = None) -> Study:
    settings = config.settings
    assert settings.outcome
    datasets = [dataset.copy() for dataset in datasets]
    rule = rule or learn_rule(datasets[0], settings.outcome, listed=event_is_listed(config))
    sample, dropped = _usable(datasets[0], rule, settings, settings.model.cluster)
    samples = {"development": sample}
    if settings.validation.date:
        samples = _split_by_date(sample, settings, datasets[0])
    if len(datasets) > 1:
        samples["validation"] = _usable(datasets[1], rule, settings, None)[0]
    _require_both_outcomes(samples["development"], rule)
    if settings.validation.holdout:
        samples["development"], samples["holdout"] = _split_at_random(samples["development"], settings)
        _require_both_outcomes(samples["development"], rule)
    return Study(datasets[0], rule, samples, dropped, datasets[1] if len(datasets) > 1 else None)


def _usable(dataset: Dataset, rule: EventRule, settings: Settings, cluster: str | None) -> tuple[Sample, Dropped]:
    sample = sample_of(dataset, rule, settings.weights, cluster)
    sample = dataset.leave_out(sample, np.isnan(sample.events), "blank_outcome")
    blanks = {
        name: sample.column(name).isna().to_numpy() for name in settings.predictors if settings.drops_blanks(name)
    }
    rows = np.logical_or.reduce([np.zeros(len(sample), dtype=bool), *blanks.values()])
    counts = {name: round(sample.cases[blank].sum()) for name, blank in blanks.items() if blank.any()}
    if counts and rows.all():
        raise InputError("`missing: drop` leaves no rows, as each has a blank predictor.", ("missing",))
    kept = dataset.leave_out(sample, rows, "blank_predictor")
    lost = sample.case_count - kept.case_count, sample.event_count - kept.event_count
    return kept, Dropped(*lost, kept.case_count, kept.event_count, counts)


def _split_by_date(sample: Sample, settings: Settings, dataset: Dataset) -> dict[str, Sample]:
    validation = settings.validation
    assert validation.date
    sample = dataset.leave_out(sample, sample.column(validation.date).isna().to_numpy(), "blank_date")
    days = sample.column(validation.date).to_numpy().astype("datetime64[D]")
    later = days >= np.datetime64(validation.start)
    too_late = days > np.datetime64(validation.end or "9999-12-31")
    if later.all() or (not (later & ~too_late).any() and not dataset.is_segment):
        span = f" The dates run from {days.min()} to {days.max()}." if len(days) else ""
        side = "development" if later.all() else "validation"
        raise InputError(f"`from: {validation.start}` leaves no rows for {side}.{span}", ("validation", "from"))
    samples = {"development": sample.rows(~later), "validation": sample.rows(later & ~too_late)}
    dataset.leave_out(sample, too_late, "after_validation")
    return samples


def _split_at_random(sample: Sample, settings: Settings) -> tuple[Sample, Sample]:
    """Stratified by outcome. Counted rows are split case by case, and clusters are never split."""
    share, random = settings.validation.holdout or 0, np.random.default_rng(settings.validation.seed)

    def drawn(counts: np.ndarray) -> np.ndarray:
        if counts.sum() >= 1e9:
            raise InputError("a holdout is limited to under a billion cases.", ("validation", "holdout"))
        return random.multivariate_hypergeometric(counts.astype(np.int64), round(counts.sum() * share)).astype(float)

    if sample.clusters is None:
        events = drawn(sample.events)
        cases = events + drawn(sample.cases - sample.events)
        return sample.with_counts(sample.events - events, sample.cases - cases), sample.with_counts(events, cases)
    clusters = pd.factorize(sample.clusters)[0]
    has_event = np.bincount(clusters, sample.events) > 0
    held = (drawn(has_event) + drawn(~has_event) > 0)[clusters]
    return sample.rows(~held), sample.rows(held)


def _require_both_outcomes(sample: Sample, rule: EventRule) -> None:
    if not 0 < sample.event_count < sample.case_count:
        extent = "none" if sample.event_count == 0 else "all"
        raise InputError(
            f"the outcome '{rule.column}' is an event in {extent} of the {sample.case_count:,} cases left to fit. "
            "A model needs cases with the event and cases without it.",
            ("outcome",),
        )
