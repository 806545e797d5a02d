"""Takes a repeated identifier as the cluster, where the config names none."""

from dataclasses import replace

from reporting.assess.data.repeats import clustering_identifier
from reporting.config.reading import Config
from reporting.config.schema import ModelSettings
from reporting.core.names import fold
from reporting.core.notice import Notice
from reporting.load.dataset import Dataset
from reporting.load.outcome import event_is_listed, learn_rule, sample_of


def with_repeats_clustered(
    config: Config[ModelSettings], datasets: list[Dataset]
) -> tuple[Config[ModelSettings], list[Dataset]]:
    settings = config.settings
    main, *separate = datasets
    listed = set(map(fold, settings.predictors))
    names = [name for name in main.identifiers if fold(name) not in listed]
    if settings.model.cluster or settings.model.independent or main.is_segment or not (names or settings.select):
        return config, datasets
    assert settings.outcome
    sample = sample_of(main.copy(), learn_rule(main.copy(), settings.outcome, listed=event_is_listed(config)), None)
    name = clustering_identifier(sample, names)
    if name is None and settings.select:
        from reporting.select.repeats import repeating_column

        name = repeating_column(sample, main, settings.select)
    if name is None:
        return config, datasets
    # Profile intervals cannot allow for clusters.
    model = settings.model.model_copy(update={"cluster": name, "intervals": "wald"})
    main = replace(main, notices=[*main.notices, Notice("repeated_cases", name)], found_cluster=name)
    separate = [own if fold(name) in own.frame else replace(own, absent={*own.absent, fold(name)}) for own in separate]
    return replace(config, settings=settings.model_copy(update={"model": model})), [main, *separate]
