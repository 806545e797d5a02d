"""From samples to a fitted, assessed and worded model."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from reporting.assess.analysis import Analysis, Supplied, analyse
from reporting.assess.checks.overdispersion import Overdispersion, overdispersion_in
from reporting.assess.checks.testing import Candidate
from reporting.assess.effects.scenarios import scenarios_in
from reporting.config.reading import Config
from reporting.config.schema import Challenger, ModelSettings
from reporting.config.supplied import SuppliedTerm
from reporting.core.errors import InputError, Problem, ReportError
from reporting.core.notice import Notice
from reporting.encode.design import Design
from reporting.encode.encoding import Encoding
from reporting.fit.applied import Applied
from reporting.fit.fit import Fit, fitted_to
from reporting.interpret.summary import default_title
from reporting.interpret.vocabulary import Vocabulary, vocabulary_of
from reporting.load.dataset import Dataset
from reporting.load.outcome import EventRule
from reporting.load.splitting import Part
from reporting.load.study import Study, study_of
from reporting.pipeline.clustering import with_repeats_clustered
from reporting.pipeline.learning import added_by, challenged, learned, relearned, with_trends
from reporting.pipeline.searching import Searched, narrowed, with_fixed_split
from reporting.pipeline.supplying import equation_of, without_unscorable

if TYPE_CHECKING:
    from reporting.select.selection import Selection


@dataclass(frozen=True)
class Fitted:
    analysis: Analysis
    words: Vocabulary
    title: str
    selection: Selection | None  # Where the config searches.


class _Estimated(NamedTuple):
    settings: ModelSettings  # With the predictors that any search chose.
    study: Study
    fit: Fit
    notices: list[Notice]
    search: Searched | None
    learned: Encoding  # Before any bins were merged, or any predictor left out.


def fitted(
    config: Config[ModelSettings],
    datasets: list[Dataset],
    rule: EventRule | None = None,
    whole_book: Encoding | None = None,
) -> Fitted:
    if config.settings.select:
        config = with_fixed_split(config, datasets[0])
    config, datasets = with_repeats_clustered(config, datasets)
    main = _estimated(config.settings, study_of(config, datasets, rule), whole_book)
    overdispersion = _overdispersion(main.settings, main.study, main.fit)
    if overdispersion:
        # The holdout is drawn again, since a row that is a cluster must lie on one side of it.
        main = _estimated(config.settings, study_of(config, datasets, rule, by_row=True), whole_book)
    settings, study, fit, notices, search, _ = main
    encoding = fit.encoding
    scenarios = scenarios_in(settings, main.learned, study.development, skip_impossible=study.dataset.is_segment)
    notices += study.notices + fit.notices + (search.chooser.notices(search.choice, encoding.by_name) if search else [])
    analysis = analyse(
        settings,
        study,
        _candidate(fit, main, Challenger()),
        {name: _challenger(main, name) for name in settings.challengers},
        [one.within(encoding) for one in scenarios],
        list(map(encoding.discreet, notices)),
        overdispersion,
    )
    return _worded(analysis, search.selection(encoding) if search else None)


def supplied(config: Config[ModelSettings], datasets: list[Dataset], terms: list[SuppliedTerm]) -> Fitted:
    config, datasets = with_repeats_clustered(without_unscorable(config, terms, datasets[0]), datasets)
    settings = config.settings
    study = study_of(config, datasets)
    equation = equation_of(settings, study, terms)
    refit = _refit(settings, study, equation.encoding)
    overdispersion = _overdispersion(settings, study, refit) if refit else None
    if overdispersion:
        study = study_of(config, datasets, by_row=True)
        refit = _refit(settings, study, equation.encoding)
    sample = study.development
    model = Applied.supplied(Design.of(equation.encoding, sample.frame), sample, equation.coefficients, settings.model)
    notices = [*equation.notices, *study.notices]
    scenarios = scenarios_in(settings, equation.encoding, sample, skip_impossible=False)
    discreet = list(map(equation.encoding.discreet, notices))
    return _worded(analyse(settings, study, Supplied(model, refit), {}, scenarios, discreet, overdispersion), None)


def _refit(settings: ModelSettings, study: Study, encoding: Encoding) -> Fit | None:
    try:
        return _fit(settings, study, encoding)
    except ReportError:
        return None


def _worded(analysis: Analysis, selection: Selection | None) -> Fitted:
    settings = analysis.settings
    study = analysis.study
    lowest_whole = {name: one.lowest for name, one in analysis.profiles.items() if one.is_whole}
    words = vocabulary_of(settings, study.rule, analysis.fit.encoding, study.dataset.code_labels, lowest_whole)
    return Fitted(analysis, words, settings.title or default_title(words), selection)


def _estimated(settings: ModelSettings, study: Study, whole_book: Encoding | None) -> _Estimated:
    search = Searched.of(study, settings) if settings.select else None
    if search:
        settings = search.settings()
        other = study.validation_dataset
        study = replace(
            study, dataset=narrowed(study.dataset, settings), validation_dataset=other and narrowed(other, settings)
        )
    encoding, notices = learned(settings, study, whole_book)
    merged, merges = with_trends(encoding, study)
    against = [notice.subject for notice in notices + merges if notice.code == "against_trend"]
    if against and not merged.predictors:
        raise InputError(
            f"no cut of '{against[0]}' follows its trend, which leaves no predictor.", ("predictors", against[0])
        )
    return _Estimated(settings, study, _fit(settings, study, merged), notices + merges, search, encoding)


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


def _candidate(fit: Fit, main: _Estimated, changes: Challenger) -> Candidate:
    """The model, with the means to make again, from other rows, each choice that the outcome made."""
    study = main.study

    def relearn(part: Part) -> Encoding:
        settings = main.search.settings_from(part) if main.search else main.settings
        encoding = learned(settings, study)[0] if main.search else main.learned.without(left_out)
        options = settings.predictors | added_by(changes, settings)
        return relearned(challenged(encoding, changes, settings, study), options, study, part)

    left_out = [notice.subject for notice in main.fit.notices]
    saw_outcome = main.search or main.learned.searched or fit.encoding.searched
    return Candidate(fit, relearn if saw_outcome else None, repeats_search=main.search is not None)


def _challenger(main: _Estimated, name: str) -> Candidate:
    changes = main.settings.challengers[name]
    try:
        encoding = challenged(main.fit.encoding, changes, main.settings, main.study)
        fit = _fit(main.settings, main.study, with_trends(encoding, main.study)[0])
    except InputError as error:
        key = ("challengers", name)
        raise InputError([Problem(f"challenger '{name}': {one.message}", key) for one in error.problems]) from None
    return _candidate(fit, main, changes)
