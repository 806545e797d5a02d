"""From samples to a fitted, assessed and worded model."""

from dataclasses import dataclass

from reporting.assess.analysis import Analysis, analyse
from reporting.assess.scenarios import scenarios_in
from reporting.config.reading import Config
from reporting.encode.design import Design
from reporting.encode.encoding import Encoding
from reporting.encode.learn import learn_encoding
from reporting.errors import InputError, Problem
from reporting.fit.model import Model, fit_model
from reporting.interpret.findings import Finding, check
from reporting.interpret.summary import default_title
from reporting.interpret.vocabulary import Vocabulary, vocabulary_of
from reporting.load.notice import Notice
from reporting.load.study import Study
from reporting.results.inputs import Inputs
from reporting.results.model_json import model_results, stored_model
from reporting.results.outputs import Outputs, json_text


@dataclass(frozen=True)
class Fitted:
    analysis: Analysis
    words: Vocabulary
    title: str

    def outputs(self, inputs: Inputs, more_findings: list[Finding]) -> Outputs:
        findings = check.findings(self.analysis, self.words) + more_findings
        model = json_text(stored_model(self.analysis, self.words, self.title).model_dump(mode="json"))
        return Outputs(model_results(inputs, self.analysis, self.words, self.title, findings), model)


def learned(config: Config, study: Study, whole_book: Encoding | None = None) -> tuple[Encoding, list[Notice]]:
    named = config.predictor_named
    pairs = [(named(first), named(second)) for first, second in config.settings.interactions]
    return learn_encoding(study, config.settings.predictors, pairs, whole_book)


def fitted(config: Config, study: Study, whole_book: Encoding | None = None) -> Fitted:
    settings = config.settings
    encoding, notices = learned(config, study, whole_book)
    scenarios = scenarios_in(config, encoding, skip_impossible=study.dataset.is_segment)
    model = _fit(config, study, encoding)
    challengers = {name: _challenger(config, study, model.encoding, name) for name in settings.challengers}
    notices += study.dataset.notices + model.notices
    if study.validation_dataset:
        notices += study.validation_dataset.notices
    analysis = analyse(settings, study, model, challengers, [one.within(model.encoding) for one in scenarios], notices)
    words = vocabulary_of(settings, study.rule, model.encoding, study.dataset.code_labels)
    return Fitted(analysis, words, settings.title or default_title(words))


def _fit(config: Config, study: Study, encoding: Encoding) -> Model:
    design = Design.of(encoding, study.development.frame)
    return fit_model(design, study.development, config.settings.model, robust=config.settings.robust)


def _challenger(config: Config, study: Study, main: Encoding, name: str) -> Model:
    challenger = config.settings.challengers[name]
    added = {config.predictor_named(predictor): settings for predictor, settings in challenger.add.items()}
    rest = main.without([config.predictor_named(predictor) for predictor in challenger.drop])
    try:
        predictors = rest.by_name | learn_encoding(study, added)[0].by_name
        return _fit(config, study, Encoding(predictors=tuple(predictors.values()), interactions=rest.interactions))
    except InputError as error:
        key = ("challengers", name)
        raise InputError([Problem(f"challenger '{name}': {one.message}", key) for one in error.problems]) from None
