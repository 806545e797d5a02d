"""Which of a config's columns the search may consider."""

from reporting.config.schema import ModelSettings, Predictor
from reporting.core.headings import looks_protected
from reporting.core.names import fold, letters
from reporting.load.dating import has_real_date
from reporting.load.study import Study
from reporting.load.syntax import source_columns_of
from reporting.select.screening import Screened, screened
from reporting.select.stability import Timeline
from reporting.select.verdicts import Verdict


def eligible(study: Study, settings: ModelSettings) -> tuple[list[Screened], Timeline | None]:
    """Every candidate in the order read. A column with another job, such as the weights, is not a candidate."""
    assert settings.select
    candidates = study.dataset.candidates
    given = settings.select.among | settings.predictors
    jobs = [
        study.rule.column,
        study.rule.trials,
        settings.weights and settings.weights.column,
        None if study.dataset.found_cluster else settings.model.cluster,
    ]
    busy = {letters(name) for name in jobs if name}
    names = [name for name in candidates.names if name in settings.predictors or letters(name) not in busy]
    barred = {
        name: fault for name in names if name not in settings.predictors and (fault := _bar(name, study, settings))
    }
    options = {name: given.get(name) or candidates.options_for(name) for name in names if name not in barred}
    fresh = settings.checks.fresh
    named_date = settings.validation.date or (fresh.date if fresh and fold(fresh.date) in map(fold, options) else None)
    if settings.period and has_real_date(study.development, settings.period.date).all():
        named_date = settings.period.date
    timeline = Timeline.of(study.development, named_date, [name for name in names if name not in candidates.unreadable])
    found = {one.name: one for one in screened(study, options, list(settings.predictors), timeline)}
    return [found.get(name) or Screened(name, Predictor(), barred[name]) for name in names], timeline


def _bar(name: str, study: Study, settings: ModelSettings) -> Verdict | None:
    assert settings.select
    sources = source_columns_of(name, settings.derive)
    if any(sources & source_columns_of(attribute, settings.derive) for attribute in settings.fairness):
        return Verdict("protected")
    for excluded in settings.select.exclude:
        if letters(excluded) == letters(name):
            return Verdict("excluded")
        if letters(excluded) in map(letters, sources):
            return Verdict("from_excluded", excluded)
    is_derived = sources != {fold(name)}
    spelled = [own for own in study.dataset.candidates.names if fold(own) in sources] if is_derived else []
    if not settings.select.among and any(map(looks_protected, [name, *spelled])):
        return Verdict("looks_protected")
    if sources & source_columns_of(study.rule.column, settings.derive):
        return Verdict("makes_outcome")
    if name in study.dataset.candidates.unreadable:
        return Verdict("unreadable")
    other = study.validation_dataset
    if other and (fold(name) in other.absent or name in other.candidates.unreadable):
        return Verdict("not_in_validation")
    return None
