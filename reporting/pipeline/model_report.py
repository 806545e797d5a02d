"""From samples to a fitted, assessed and worded model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from reporting.assess.analysis import Analysis, analyse
from reporting.assess.checks.overdispersion import Overdispersion, overdispersion_in
from reporting.assess.checks.testing import Candidate
from reporting.assess.effects.scenarios import scenarios_in
from reporting.config.reading import Config
from reporting.config.schema import ModelSettings, Predictor
from reporting.core.errors import InputError, Problem
from reporting.core.notice import Notice
from reporting.encode.design import Design
from reporting.encode.encoding import Encoding
from reporting.encode.learn import learn_encoding
from reporting.fit.fit import Fit, fitted_to
from reporting.interpret.summary import default_title
from reporting.interpret.vocabulary import Vocabulary, vocabulary_of
from reporting.load.dataset import Dataset
from reporting.load.outcome import EventRule
from reporting.load.sample import Sample
from reporting.load.study import Study, study_of


@dataclass(frozen=True)
class Fitted:
    analysis: Analysis
    words: Vocabulary
    title: str


def learned(settings: ModelSettings, study: Study, whole_book: Encoding | None = None) -> tuple[Encoding, list[Notice]]:
    named = settings.predictor_named
    pairs = [(named(first), named(second)) for first, second in settings.interactions]
    in_scenarios: dict[str, list[str]] = {}
    for scenario in settings.scenarios.values():
        for name, value in scenario.items():
            in_scenarios.setdefault(named(name), []).append(value or "")
    return learn_encoding(study, settings.predictors, pairs, whole_book, in_scenarios)


def fitted(
    config: Config[ModelSettings],
    datasets: list[Dataset],
    rule: EventRule | None = None,
    whole_book: Encoding | None = None,
) -> Fitted:
    settings = config.settings
    study = study_of(config, datasets, rule)
    encoding, notices = learned(settings, study, whole_book)
    fit = _fit(settings, study, encoding)
    overdispersion = _overdispersion(settings, study, fit)
    if overdispersion:
        # The holdout is drawn again, since a row that is a cluster must lie on one side of it.
        study = study_of(config, datasets, rule, by_row=True)
        encoding, notices = learned(settings, study, whole_book)
        fit = _fit(settings, study, encoding)
    scenarios = scenarios_in(settings, encoding, study.development, skip_impossible=study.dataset.is_segment)
    challengers = {name: _challenger(settings, study, fit.encoding, name) for name in settings.challengers}
    notices += study.dataset.notices + fit.notices
    if study.validation_dataset:
        notices += study.validation_dataset.notices
    analysis = analyse(
        settings,
        study,
        _candidate(fit, study, settings.predictors),
        challengers,
        [one.within(fit.encoding) for one in scenarios],
        list(map(fit.encoding.discreet, notices)),
        overdispersion,
    )
    lowest_whole = {name: one.lowest for name, one in analysis.profiles.items() if one.is_whole}
    words = vocabulary_of(settings, study.rule, fit.encoding, study.dataset.code_labels, lowest_whole)
    return Fitted(analysis, words, settings.title or default_title(words))


def _fit(settings: ModelSettings, study: Study, encoding: Encoding) -> Fit:
    sample = study.development
    robust = settings.robust or sample.clusters is not None
    return fitted_to(Design.of(encoding, sample.frame), sample, settings.model, robust=robust)


def _overdispersion(settings: ModelSettings, study: Study, fit: Fit) -> Overdispersion | None:
    sample = study.development
    weights = settings.weights
    if not study.rule.trials or sample.clusters is not None:
        return None
    is_repeated = weights is not None and weights.kind == "frequency"
    return overdispersion_in(fit, sample, sample.column(weights.column).to_numpy() if weights and is_repeated else 1.0)


def _candidate(fit: Fit, study: Study, options: Mapping[str, Predictor]) -> Candidate:
    """The model, with the means to choose its bins again from other rows."""
    encoding = fit.encoding

    def relearn(training: Sample) -> Encoding:
        # Codes do not come from the outcome, and no reference changes a score.
        searched = {
            one.name: options[one.name].model_copy(
                update={"reference": None, "special": (*one.codes, *one.blank_codes)}
            )
            for one in encoding.searched
        }
        fresh = learn_encoding(replace(study, samples={"development": training}), searched)[0]
        kept = encoding.without(searched.keys() - fresh.by_name.keys())
        return Encoding(predictors=tuple((kept.by_name | fresh.by_name).values()), interactions=kept.interactions)

    return Candidate(fit, relearn if encoding.searched else None)


def _challenger(settings: ModelSettings, study: Study, main: Encoding, name: str) -> Candidate:
    challenger = settings.challengers[name]
    added = {settings.predictor_named(predictor): options for predictor, options in challenger.add.items()}
    rest = main.without([settings.predictor_named(predictor) for predictor in challenger.drop])
    try:
        predictors = rest.by_name | learn_encoding(study, added)[0].by_name
        fit = _fit(settings, study, Encoding(predictors=tuple(predictors.values()), interactions=rest.interactions))
    except InputError as error:
        key = ("challengers", name)
        raise InputError([Problem(f"challenger '{name}': {one.message}", key) for one in error.problems]) from None
    return _candidate(fit, study, settings.predictors | added)
