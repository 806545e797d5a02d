"""Learns a config's encoding: from all of development, and again for each fold of cross-validation."""

from collections.abc import Mapping
from dataclasses import replace

from reporting.config.schema import Challenger, ModelSettings, Predictor
from reporting.core.notice import Notice
from reporting.encode.bins import Bins
from reporting.encode.encoding import Encoding
from reporting.encode.learn import learn_encoding
from reporting.fit.trends import following_trends
from reporting.load.splitting import Part
from reporting.load.study import Study


def learned(settings: ModelSettings, study: Study, whole_book: Encoding | None = None) -> tuple[Encoding, list[Notice]]:
    named = settings.predictor_named
    pairs = [(named(first), named(second)) for first, second in settings.interactions]
    in_scenarios: dict[str, list[str]] = {}
    for scenario in settings.scenarios.values():
        for name, value in scenario.items():
            in_scenarios.setdefault(named(name), []).append(value or "")
    return learn_encoding(study, settings.predictors, pairs, whole_book, in_scenarios)


def with_trends(encoding: Encoding, study: Study) -> tuple[Encoding, list[Notice]]:
    """A segment keeps its bins, so that they can be compared with the whole book's."""
    if study.dataset.is_segment:
        return encoding, []
    merged = following_trends(encoding, study.development)
    had_cuts = [one.name for one in encoding.predictors if isinstance(one, Bins) and one.edges]
    has_cuts = [one.name for one in merged.predictors if isinstance(one, Bins) and one.edges]
    return merged, [Notice("against_trend", name) for name in had_cuts if name not in has_cuts]


def challenged(main: Encoding, challenger: Challenger, settings: ModelSettings, study: Study) -> Encoding:
    rest = main.without([settings.predictor_named(predictor) for predictor in challenger.drop])
    return rest.replacing(learn_encoding(study, added_by(challenger, settings))[0].predictors)


def added_by(challenger: Challenger, settings: ModelSettings) -> dict[str, Predictor]:
    return {settings.predictor_named(predictor): options for predictor, options in challenger.add.items()}


def relearned(encoding: Encoding, options: Mapping[str, Predictor], study: Study, part: Part) -> Encoding:
    """With the bins and groups that the outcome chose learned again, from part of the cases."""
    training = study.development.with_columns(encoding.by_name).with_counts(*part)
    searched = {}
    for one in encoding.searched:
        # Codes do not come from the outcome, and no reference changes a score.
        codes = {"special": (*one.codes, *one.blank_codes)} if isinstance(one, Bins) else {}
        searched[one.name] = options[one.name].model_copy(update={"reference": None, **codes})
    fresh = learn_encoding(replace(study, samples={"development": training}), searched)[0]
    kept = encoding.without(searched.keys() - fresh.by_name.keys())
    return following_trends(kept.replacing(fresh.predictors), training)
