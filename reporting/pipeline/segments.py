"""A report for each segment, from the data already read, and how the segments compare."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from reporting.assess.effects.movement import differs, disagreement, estimates_in
from reporting.assess.effects.odds_ratios import Effect
from reporting.core.errors import InputError, ReportError
from reporting.core.names import fold
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.fit.applied import Estimate
from reporting.interpret.effects import subject
from reporting.interpret.segments import segment_sentences, segment_title, too_small
from reporting.load.dataset import Dataset
from reporting.load.outcome import outcome_counts
from reporting.load.study import study_of
from reporting.pipeline.inputs import ModelInputs
from reporting.pipeline.model_report import Fitted, fitted
from reporting.pipeline.searching import narrowed
from reporting.pipeline.segment_parts import parts_of, skipped_segment, slugs_for
from reporting.pipeline.shared_results import interval
from reporting.results.model_report import ModelResults
from reporting.results.segments import Extreme, FittedSegment, SegmentEffect, Segments, SkippedSegment

FEWEST_EVENTS = 10


def segment_comparison(
    inputs: ModelInputs, whole: Fitted, finish: Callable[[str, str, Fitted], ModelResults]
) -> Segments:
    """`finish` is given each segment's name, folder and fit as soon as it is ready, and gives back its results."""
    column = inputs.config.settings.segment_by or ""
    effects = whole.analysis.effects
    datasets = [narrowed(dataset, whole.analysis.settings) for dataset in inputs.datasets]
    parts = dict(parts_of(datasets, column, _cases_by_row(inputs, whole)))
    segments: list[FittedSegment | SkippedSegment] = []
    estimates: dict[str, list[Estimate | None]] = {}
    baselines = []
    for name, slug in slugs_for(list(parts)).items():
        try:
            own = _fitted_segment(inputs, whole, name, parts.pop(name)())
        except ReportError as error:
            segments.append(skipped_segment(name, error))
            continue
        segments.append(_listed(name, slug, finish(name, slug, own)))
        estimates[name] = estimates_in(own.analysis.fit, [effect.comparison for effect in effects])
        baselines.append(own.analysis.baseline)
    compared = [
        _compared(effect, {name: found[place] for name, found in estimates.items()}, whole)
        for place, effect in enumerate(effects)
    ]
    rates_differ = differs([(one.event_rate, one.rate_error) for one in baselines], 1)
    sentences = segment_sentences(
        column,
        [segment for segment in segments if isinstance(segment, FittedSegment)],
        compared,
        rates_differ=rates_differ,
        aucs_differ=differs([(one.auc or 0, one.auc_error or 0) for one in baselines], 1),
    )
    return Segments(
        by=column, sentences=list(sentences), segments=segments, effects=compared, rates_differ=rates_differ
    )


def _listed(name: str, slug: str, results: ModelResults) -> FittedSegment:
    development = results.performance["development"]
    return FittedSegment(
        name=name,
        slug=slug,
        rows=development.rows,
        events=development.events,
        event_rate=development.event_rate,
        auc=results.headline.auc,
        sample=results.headline.sample,
        worst=results.findings[0].severity if results.findings else None,
    )


def _cases_by_row(inputs: ModelInputs, whole: Fitted) -> np.ndarray:
    dataset = inputs.datasets[0]
    weights = inputs.config.settings.weights
    cases = outcome_counts(dataset, whole.analysis.study.rule)[1]
    return cases * dataset.frame[fold(weights.column)].to_numpy() if weights and weights.kind == "frequency" else cases


def _fitted_segment(inputs: ModelInputs, whole: Fitted, name: str, datasets: list[Dataset]) -> Fitted:
    config = replace(inputs.config, settings=whole.analysis.settings)
    if outcome_counts(datasets[0], whole.analysis.study.rule)[1].sum() < SMALLEST_LEVEL and not config.settings.weights:
        raise InputError(too_small(0, 0, FEWEST_EVENTS)).for_publication()
    study = study_of(config, datasets, whole.analysis.study.rule)
    events = study.development.event_count
    cases = study.development.case_count
    if min(events, cases - events) < FEWEST_EVENTS:
        raise InputError(too_small(events, cases, FEWEST_EVENTS)).for_publication()
    if rate := config.settings.model.population_rate:
        # Events were oversampled by one factor throughout, so a segment's own true rate follows from the whole book's.
        tilt = whole.analysis.study.development.at_rate(rate).event_tilt
        own_rate = {"population_rate": replace(study.development, event_tilt=tilt).event_rate}
        as_the_whole = {"oversampled": whole.analysis.validation_tilt != 1}
        options = {
            "model": config.settings.model.model_copy(update=own_rate),
            "validation": config.settings.validation.model_copy(update=as_the_whole),
        }
        config = replace(config, settings=config.settings.model_copy(update=options))
    own = fitted(config, datasets, study.rule, whole.analysis.fit.encoding)
    # The segment's own column is constant by construction, which is no news.
    notices = [
        n
        for n in own.analysis.notices
        if (n.code, fold(n.subject)) != ("constant", fold(config.settings.segment_by or ""))
    ]
    title = segment_title(whole.title, whole.words.label(config.settings.segment_by or ""), name)
    return Fitted(replace(own.analysis, notices=notices), own.words, title, None)


def _compared(effect: Effect, by_segment: dict[str, Estimate | None], whole: Fitted) -> SegmentEffect:
    found = {name: estimate for name, estimate in by_segment.items() if estimate}
    ratios = {name: interval(effect.in_stated_steps(estimate)) for name, estimate in found.items()}
    rising = sorted(found, key=lambda name: found[name].value)
    ends = [Extreme(name=name, odds_ratio=ratios[name].estimate) for name in rising]
    pairs = [(estimate.value, estimate.error) for estimate in found.values()]
    return SegmentEffect(
        subject=subject(effect.comparison, effect.step, whole.words),
        overall=interval(effect.stated_ratio),
        lowest=ends[0] if ends else None,
        highest=ends[-1] if ends else None,
        p_value=disagreement(pairs),
        differs=differs(pairs, len(whole.analysis.effects)),
        by_segment=ratios,
    )
