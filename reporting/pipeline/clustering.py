"""Takes a repeated identifier, or a search's copied rows, as the cluster, where the config names none."""

from dataclasses import replace

import numpy as np

from reporting.assess.data.repeats import clustering_identifier
from reporting.config.reading import Config
from reporting.config.schema import ModelSettings
from reporting.core.names import fold, letters
from reporting.core.notice import Notice
from reporting.load.dataset import COPIES, Dataset
from reporting.load.identifiers import case_numbers
from reporting.load.outcome import event_is_listed, learn_rule, sample_of
from reporting.load.sample import Sample


def with_repeats_clustered(
    config: Config[ModelSettings], datasets: list[Dataset]
) -> tuple[Config[ModelSettings], list[Dataset]]:
    settings = config.settings
    main, *separate = datasets
    listed = set(map(fold, settings.predictors))
    names = [name for name in main.identifiers if fold(name) not in listed]
    is_searched = bool(settings.select or (settings.model.chosen_among and settings.validation.drawn_by))
    if settings.model.cluster or settings.model.independent or main.is_segment or not (names or is_searched):
        return config, datasets
    assert settings.outcome
    sample = sample_of(main.copy(), learn_rule(main.copy(), settings.outcome, listed=event_is_listed(config)), None)
    model = settings.model.model_copy(update={"intervals": "wald"})  # Profile intervals cannot allow for clusters.
    name = clustering_identifier(sample, names)
    if name and main.frame[fold(name)].hasnans:  # A named cluster may have no blanks.
        frame = main.frame.assign(**{COPIES: case_numbers(main.frame[fold(name)])})
        main = replace(main, frame=frame, notices=[*main.notices, Notice("repeated_cases", name)])
        return replace(config, settings=settings.model_copy(update={"model": model})), [main, *separate]
    if name:
        changes = {"model": model.model_copy(update={"cluster": name})}
        main = replace(main, notices=[*main.notices, Notice("repeated_cases", name)], found_cluster=name)
        separate = [
            own if fold(name) in own.frame else replace(own, absent={*own.absent, fold(name)}) for own in separate
        ]
        return replace(config, settings=settings.model_copy(update=changes)), [main, *separate]
    if is_searched and len(sample) == len(main.frame) and (found := _copies(sample, main, settings)):
        compared, sets = found
        validation = settings.validation.model_copy(update={"drawn_by": compared})
        notices = [*main.notices, Notice("copied_rows", "", values=compared)]
        main = replace(main, frame=main.frame.assign(**{COPIES: sets}), notices=notices)
        config = replace(config, settings=settings.model_copy(update={"model": model, "validation": validation}))
    return config, [main, *separate]


def _copies(sample: Sample, dataset: Dataset, settings: ModelSettings) -> tuple[tuple[str, ...], np.ndarray] | None:
    """The columns become `drawn_by`, so that chosen.yaml finds the same copies."""
    from reporting.select.repeats import agree_in_the_rest, copies_in, telling_numbers

    tried = [settings.validation.drawn_by]
    if settings.select:
        assert settings.outcome
        barred = {*map(letters, [*settings.select.exclude, settings.outcome.column, *dataset.candidates.irregular])}
        searched = [name for name in dataset.candidates.names if letters(name) not in barred]
        numbers = telling_numbers(sample, searched)
        tried = [numbers, *tried] if len(numbers) > 1 and agree_in_the_rest(sample, numbers, searched) else tried
    return next(((names, sets) for names in tried if names and (sets := copies_in(sample, names)) is not None), None)
