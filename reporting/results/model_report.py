"""From samples to a fitted, assessed and worded model."""

from dataclasses import dataclass

from reporting.assess.analysis import Analysis, analyse
from reporting.assess.scenarios import scenarios_in
from reporting.config.reading import Config
from reporting.encode.design import Design
from reporting.encode.encoding import Encoding
from reporting.encode.learn import Learner
from reporting.errors import InputError, Problems
from reporting.fit.model import Model, fit_model
from reporting.interpret.findings import Finding, findings_in
from reporting.interpret.summary import default_title
from reporting.interpret.vocabulary import Vocabulary, vocabulary_of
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
        findings = findings_in(self.analysis, self.words) + more_findings
        model = json_text(stored_model(self.analysis, self.words, self.title).model_dump(mode="json"))
        return Outputs(model_results(inputs, self.analysis, self.words, self.title, findings), model)


def learned(config: Config, study: Study, whole_book: Encoding | None = None) -> tuple[Encoding, Learner]:
    learner = Learner(study.development, study.dataset.code_labels, whole_book)
    pairs = [
        (config.predictor_named(first), config.predictor_named(second))
        for first, second in config.settings.interactions
    ]
    return learner.encoding(config.settings.predictors, pairs), learner


def fitted(config: Config, study: Study, whole_book: Encoding | None = None) -> Fitted:
    settings = config.settings
    encoding, learner = learned(config, study, whole_book)
    scenarios = scenarios_in(config, encoding, skip_impossible=whole_book is not None)
    model = _fit(config, study, encoding)
    challengers = {name: _challenger(config, study, model.encoding, name, whole_book) for name in settings.challengers}
    notices = study.dataset.notices + learner.notices + model.notices
    scenarios = [scenario.within(model.encoding) for scenario in scenarios]
    words = vocabulary_of(settings, study.rule, model.encoding, study.dataset.code_labels)
    return Fitted(
        analyse(settings, study, model, challengers, scenarios, notices), words, settings.title or default_title(words)
    )


def _fit(config: Config, study: Study, encoding: Encoding) -> Model:
    design = Design.of(encoding, study.development.frame)
    return fit_model(design, study.development, config.settings.model, robust=config.settings.robust)


def _challenger(config: Config, study: Study, main: Encoding, name: str, whole_book: Encoding | None) -> Model:
    challenger, problems = config.settings.challengers[name], Problems()
    added = {config.predictor_named(predictor): settings for predictor, settings in challenger.add.items()}
    rest = main.without([config.predictor_named(predictor) for predictor in challenger.drop])
    try:
        new = Learner(study.development, study.dataset.code_labels, whole_book and Encoding(predictors=())).encoding(
            added, ()
        )
        predictors = tuple((rest.by_name | new.by_name).values())
        return _fit(config, study, Encoding(predictors=predictors, interactions=rest.interactions))
    except InputError as error:
        for problem in error.problems:
            problems.add(f"challenger '{name}': {problem.message}", "challengers", name)
        raise InputError(problems) from None
