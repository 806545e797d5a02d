"""From samples to a fitted, assessed and worded model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from reporting.assess.analysis import Analysis, analyse
from reporting.assess.overdispersion import Overdispersion, overdispersion_in
from reporting.assess.scenarios import scenarios_in
from reporting.assess.testing import Candidate
from reporting.config.reading import Config
from reporting.config.schema import Predictor
from reporting.encode.design import Design
from reporting.encode.encoding import Encoding
from reporting.encode.learn import learn_encoding
from reporting.errors import InputError, Problem
from reporting.fit.model import Model, fit_model
from reporting.interpret.findings import Finding, check
from reporting.interpret.summary import default_title
from reporting.interpret.vocabulary import Vocabulary, vocabulary_of
from reporting.load.dataset import Dataset
from reporting.load.notice import Notice
from reporting.load.outcome import EventRule
from reporting.load.sample import Sample
from reporting.load.study import Study, study_of
from reporting.results.inputs import Inputs
from reporting.results.model_json import model_results, stored_model
from reporting.results.outputs import Outputs


@dataclass(frozen=True)
class Fitted:
    analysis: Analysis
    words: Vocabulary
    title: str

    def outputs(self, inputs: Inputs, more_findings: list[Finding]) -> Outputs:
        findings = check.findings(self.analysis, self.words) + more_findings
        model = stored_model(self.analysis, self.words, self.title).text()
        return Outputs(model_results(inputs, self.analysis, self.words, self.title, findings), model)


def learned(config: Config, study: Study, whole_book: Encoding | None = None) -> tuple[Encoding, list[Notice]]:
    named = config.predictor_named
    pairs = [(named(first), named(second)) for first, second in config.settings.interactions]
    in_scenarios: dict[str, list[str]] = {}
    for scenario in config.settings.scenarios.values():
        for name, value in scenario.items():
            in_scenarios.setdefault(named(name), []).append(value or "")
    return learn_encoding(study, config.settings.predictors, pairs, whole_book, in_scenarios)


def fitted(
    config: Config, datasets: list[Dataset], rule: EventRule | None = None, whole_book: Encoding | None = None
) -> Fitted:
    settings = config.settings
    study = study_of(config, datasets, rule)
    encoding, notices = learned(config, study, whole_book)
    model = _fit(config, study, encoding)
    overdispersion = _overdispersion(config, study, model)
    if overdispersion:
        # The holdout is drawn again, since a row that is a cluster must lie on one side of it.
        study = study_of(config, datasets, rule, by_row=True)
        encoding, notices = learned(config, study, whole_book)
        model = _fit(config, study, encoding)
    scenarios = scenarios_in(config, encoding, study.development, skip_impossible=study.dataset.is_segment)
    challengers = {name: _challenger(config, study, model.encoding, name) for name in settings.challengers}
    notices += study.dataset.notices + model.notices
    if study.validation_dataset:
        notices += study.validation_dataset.notices
    analysis = analyse(
        settings,
        study,
        _candidate(model, study, settings.predictors),
        challengers,
        [one.within(model.encoding) for one in scenarios],
        list(map(model.encoding.discreet, notices)),
        overdispersion,
    )
    lowest_whole = {name: one.lowest for name, one in analysis.profiles.items() if one.is_whole}
    words = vocabulary_of(settings, study.rule, model.encoding, study.dataset.code_labels, lowest_whole)
    return Fitted(analysis, words, settings.title or default_title(words))


def _fit(config: Config, study: Study, encoding: Encoding) -> Model:
    sample = study.development
    robust = config.settings.robust or sample.clusters is not None
    return fit_model(Design.of(encoding, sample.frame), sample, config.settings.model, robust=robust)


def _overdispersion(config: Config, study: Study, model: Model) -> Overdispersion | None:
    sample = study.development
    weights = config.settings.weights
    if not study.rule.trials or sample.clusters is not None:
        return None
    is_repeated = weights is not None and weights.kind == "frequency"
    return overdispersion_in(
        model, sample, sample.column(weights.column).to_numpy() if weights and is_repeated else 1.0
    )


def _candidate(model: Model, study: Study, options: Mapping[str, Predictor]) -> Candidate:
    """The model, with the means to choose its bins again from other rows."""
    encoding = model.encoding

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

    return Candidate(model, relearn if encoding.searched else None)


def _challenger(config: Config, study: Study, main: Encoding, name: str) -> Candidate:
    challenger = config.settings.challengers[name]
    added = {config.predictor_named(predictor): options for predictor, options in challenger.add.items()}
    rest = main.without([config.predictor_named(predictor) for predictor in challenger.drop])
    try:
        predictors = rest.by_name | learn_encoding(study, added)[0].by_name
        model = _fit(config, study, Encoding(predictors=tuple(predictors.values()), interactions=rest.interactions))
    except InputError as error:
        key = ("challengers", name)
        raise InputError([Problem(f"challenger '{name}': {one.message}", key) for one in error.problems]) from None
    return _candidate(model, study, config.settings.predictors | added)
