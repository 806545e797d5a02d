"""The samples of one report: development, validation and holdout."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from reporting.config.reading import Config
from reporting.config.schema import Checks, Data, ModelSettings, Validation, is_instant
from reporting.core.errors import InputError
from reporting.core.names import fold
from reporting.core.notice import Notice
from reporting.load.candidates import candidate_names, read_with_candidates
from reporting.load.checks import SourceChecks
from reporting.load.dataset import Dataset, read_dataset
from reporting.load.dating import days_of, has_real_date, last_mature_day, latest_day, too_young, with_real_dates
from reporting.load.losses import Loss, has_blank, loss_to_blanks, loss_to_filter
from reporting.load.needs import Need, Needs, needs_of
from reporting.load.outcome import EventRule, event_is_listed, learn_rule, sample_of
from reporting.load.sample import Sample
from reporting.load.sources.frame import Frame
from reporting.load.sources.opening import opened
from reporting.load.sources.table import SourceTable
from reporting.load.splitting import random_parts


@dataclass(frozen=True)
class Study:
    dataset: Dataset
    rule: EventRule
    samples: dict[str, Sample]
    # The same before `missing: drop`, since a rise in blanks is drift.
    with_blanks: dict[str, Sample] = field(default_factory=dict)
    lost_to_blanks: Loss | None = None
    lost_to_filter: Loss | None = None
    validation_dataset: Dataset | None = None

    @property
    def development(self) -> Sample:
        return self.samples["development"]

    @property
    def main_cases(self) -> Sample:
        """Every sample of the main source, together."""
        is_separate = self.validation_dataset is not None
        return Sample.joined([one for name, one in self.samples.items() if not (is_separate and name == "validation")])

    @property
    def notices(self) -> list[Notice]:
        return self.dataset.notices + (self.validation_dataset.notices if self.validation_dataset else [])


def load_dataset(
    config: Config,
    needs: Needs,
    frame: pd.DataFrame | None = None,
    key: tuple[str, ...] = ("data",),
    candidates: Callable[[SourceTable], Sequence[str]] | None = None,
) -> Dataset:
    """`candidates` names further columns to read if they can be, given the source's header."""
    data = config.sources().get(key) or Data()
    checks = SourceChecks(config.settings.checks if key == ("data",) else Checks(), data, needs, config.as_of)
    wanted = [*(need.name for need in needs.columns.values()), *checks.source_columns]
    source: AbstractContextManager[list[SourceTable]]
    source = opened(config, key, wanted) if frame is None else nullcontext([Frame(frame)])
    with source as tables:
        if candidates is None:
            return read_dataset(tables, needs, data, checks)
        return read_with_candidates(tables, needs, data, candidates(tables[0]), checks)


def load_datasets(config: Config[ModelSettings], frame: pd.DataFrame | None = None) -> list[Dataset]:
    """The main data, then any separate validation data."""
    settings = config.settings
    candidates = partial(candidate_names, settings=settings) if settings.select else None
    main = load_dataset(config, needs_of(settings), frame, candidates=candidates)
    if not settings.validation.data:
        return [main]
    needs = needs_of(settings, for_development=False)
    needs.stored_kinds = main.source_kinds
    needs.missing = settings.data.missing if settings.data else ()
    needs.settled = (*needs.derive.values(), needs.where or "")
    for name in main.candidates.with_strays:
        needs.add(Need(name, ("validation", "data"), "number", optional=True, blanks_strays=True))
    same_candidates = (lambda table: main.candidates.names) if settings.select else None
    return [main, load_dataset(config, needs, key=("validation", "data"), candidates=same_candidates)]


def study_of(
    config: Config[ModelSettings], datasets: list[Dataset], rule: EventRule | None = None, *, by_row: bool = False
) -> Study:
    """With `by_row`, each row of counts is a cluster."""
    settings = config.settings
    assert settings.outcome
    main, *separate = (dataset.copy() for dataset in datasets)
    rule = rule or learn_rule(main, settings.outcome, listed=event_is_listed(config))
    sample, lost_to_filter = _with_outcomes(main, rule, settings, by_row=by_row)
    sample = _without_young(sample, main, config, datasets)
    samples = split_by_date(sample, settings.validation, main)
    dropping = [name for name in settings.predictors if settings.drops_blanks(name)]
    lost_to_blanks = loss_to_blanks(sample, dropping)
    if lost_to_blanks and not lost_to_blanks.cases_kept:
        raise InputError("`missing: drop` leaves no rows, as each has a blank predictor.", ("missing",))
    for part in samples.values():
        main.count_out(has_blank(part, dropping), "blank_predictor")
    for dataset in separate:
        later = _with_outcomes(dataset, rule, settings, by_row=by_row)[0]
        samples["validation"] = _without_young(later, dataset, config, datasets)
        dataset.count_out(has_blank(samples["validation"], dropping), "blank_predictor")
    require_both_outcomes(samples["development"], rule)
    samples = with_holdout(samples, settings)
    complete = {name: part.without(has_blank(part, dropping)) for name, part in samples.items()}
    require_both_outcomes(complete["development"], rule)
    return Study(main, rule, complete, samples, lost_to_blanks, lost_to_filter, next(iter(separate), None))


def _with_outcomes(
    dataset: Dataset, rule: EventRule, settings: ModelSettings, *, by_row: bool
) -> tuple[Sample, Loss | None]:
    sample = sample_of(dataset, rule, settings.weights, settings.model.cluster)
    sample = dataset.leave_out(sample, np.isnan(sample.events), "blank_outcome")
    loss = loss_to_filter(dataset, rule, settings.weights, sample)
    return sample.clustered_by_row() if by_row else sample, loss


def _without_young(sample: Sample, dataset: Dataset, config: Config[ModelSettings], sources: list[Dataset]) -> Sample:
    """Age is measured as a monitor measures it: at --as-of, or else at the latest date in the data."""
    settings = config.settings
    column = settings.dated_by
    if not settings.window or is_instant(settings.window):
        return sample
    if not column or fold(column) in dataset.absent:
        which = "main" if dataset.files == sources[0].files else "validation"
        dataset.notices.append(Notice("undated_outcomes", which, stand_in=settings.window))
        return sample
    newest = [latest_day(source, column, config.as_of) for source in sources if fold(column) not in source.absent]
    seen_until = config.given_as_of or max(filter(None, newest), default=config.as_of)
    is_young = too_young(sample, column, last_mature_day(settings.window, seen_until)) & has_real_date(sample, column)
    if is_young.all():
        raise InputError(
            f"no case in {dataset.files[0]} is {settings.window} old on {seen_until}. If outcomes are known to a later"
            " date, pass it as --as-of.",
            ("outcome", "within"),
        )
    if is_young.any():
        dataset.notices.append(
            Notice("too_young", column, int(is_young.sum()), stand_in=f"{settings.window} old on {seen_until}")
        )
    return dataset.leave_out(sample, is_young, "too_young")


def with_holdout(samples: dict[str, Sample], settings: ModelSettings) -> dict[str, Sample]:
    share = settings.validation.holdout
    if not share:
        return samples
    whole = samples["development"]
    held, rest = random_parts(whole, [share, 1 - share], settings)
    return samples | {"development": whole.with_counts(*rest), "holdout": whole.with_counts(*held)}


def split_by_date(sample: Sample, validation: Validation, dataset: Dataset) -> dict[str, Sample]:
    if not validation.date:
        return {"development": sample}
    sample = with_real_dates(dataset, sample, validation.date)
    days = days_of(sample, validation.date)
    later = days >= np.datetime64(validation.start)
    too_late = days > np.datetime64(validation.end or "9999-12-31")
    if later.all() or (not (later & ~too_late).any() and not dataset.is_segment):
        span = f" The dates run from {days.min()} to {days.max()}." if len(days) else ""
        side = "development" if later.all() else "validation"
        raise InputError(f"`from: {validation.start}` leaves no rows for {side}.{span}", ("validation", "from"))
    dataset.count_out(too_late, "after_validation")
    return {"development": sample.rows(~later), "validation": sample.rows(later & ~too_late)}


def require_both_outcomes(sample: Sample, rule: EventRule) -> None:
    if not 0 < sample.event_count < sample.case_count:
        extent = "none" if sample.event_count == 0 else "all"
        raise InputError(
            f"the outcome '{rule.column}' is an event in {extent} of the {sample.case_count:,} cases left to fit. "
            "A model needs cases with the event and cases without it.",
            ("outcome",),
        ).for_publication()
