"""A report for each segment, from the data already read, and how the segments compare."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from reporting.assess.effects.movement import differs, disagreement, estimates_in
from reporting.assess.effects.odds_ratios import Effect
from reporting.core import limits
from reporting.core.errors import InputError, ReportError
from reporting.core.names import MISSING, OTHER, fold, natural_order
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.fit.fit import Estimate
from reporting.interpret.effects import subject
from reporting.interpret.segments import segment_sentences, segment_title, too_small
from reporting.load.dataset import Dataset
from reporting.load.levels import as_levels, level_counts
from reporting.load.outcome import outcome_counts
from reporting.load.study import study_of
from reporting.pipeline.inputs import ModelInputs
from reporting.pipeline.model_report import Fitted, fitted
from reporting.pipeline.searching import narrowed
from reporting.pipeline.shared_results import interval
from reporting.results.model_report import ModelResults
from reporting.results.segments import Extreme, FittedSegment, SegmentEffect, Segments, SkippedSegment

FEWEST_EVENTS = 10


def segment_comparison(inputs: ModelInputs, whole: Fitted, finish: Callable[[str, Fitted], ModelResults]) -> Segments:
    """`finish` is given each segment's folder name and fit as soon as it is ready, and gives back its results."""
    column = inputs.config.settings.segment_by or ""
    effects = whole.analysis.effects
    datasets = [narrowed(dataset, whole.analysis.settings) for dataset in inputs.datasets]
    parts = dict(_parts(datasets, column, _cases_by_row(inputs, whole)))
    segments: list[FittedSegment | SkippedSegment] = []
    estimates: dict[str, list[Estimate | None]] = {}
    baselines = []
    for name, slug in _slugs(list(parts)).items():
        try:
            own = _fitted_segment(inputs, whole, name, parts.pop(name)())
        except ReportError as error:
            segments.append(SkippedSegment(name=name, skipped=str(error)))
            continue
        segments.append(_listed(name, slug, finish(slug, own)))
        estimates[name] = estimates_in(own.analysis.fit, [effect.comparison for effect in effects])
        baselines.append(own.analysis.baseline)
    compared = [
        _compared(effect, {name: found[place] for name, found in estimates.items()}, whole)
        for place, effect in enumerate(effects)
    ]
    sentences = segment_sentences(
        column,
        [segment for segment in segments if isinstance(segment, FittedSegment)],
        compared,
        rates_differ=differs([(one.event_rate, one.rate_error) for one in baselines], 1),
        aucs_differ=differs([(one.auc, one.auc_error or 0) for one in baselines], 1),
    )
    return Segments(by=column, sentences=list(sentences), segments=segments, effects=compared)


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
        raise InputError(too_small(0, 0, FEWEST_EVENTS))
    study = study_of(config, datasets, whole.analysis.study.rule)
    events = study.development.event_count
    cases = study.development.case_count
    if min(events, cases - events) < FEWEST_EVENTS:
        raise InputError(too_small(events, cases, FEWEST_EVENTS))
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


def _parts(
    datasets: list[Dataset], column: str, cases: np.ndarray
) -> Iterator[tuple[str, Callable[[], list[Dataset]]]]:
    """Each segment's name, and a way to cut its rows when its turn comes."""
    positions: list[dict[str, np.ndarray]] = []
    for dataset in datasets:
        levels = as_levels(dataset.frame[fold(column)])
        if not positions:
            sizes = level_counts(levels, cases)
            named = {fold(name) for name, size in sizes.items() if size >= SMALLEST_LEVEL}
        groups = dataset.frame.groupby(levels.codes).indices
        if len(groups) > limits.SEGMENTS:
            raise InputError(
                f"'{column}' has {len(groups):,} values, past the limit of {limits.SEGMENTS} segments.", ("segment_by",)
            )
        found: dict[str, list[np.ndarray]] = {}
        for code, rows in groups.items():
            name = MISSING if code < 0 else levels.categories[code]
            # A value with hardly any cases may be a person's name.
            found.setdefault(name if code < 0 or fold(name) in named else OTHER, []).append(rows)
        positions.append({name: np.sort(np.concatenate(rows)) for name, rows in found.items()})
    folded = [{fold(name): rows for name, rows in found.items()} for found in positions]
    for name in sorted(positions[0], key=natural_order):
        rows = [found.get(fold(name), np.empty(0, dtype=np.intp)) for found in folded]
        yield (
            name,
            partial(lambda rows: [dataset.segment(own) for dataset, own in zip(datasets, rows, strict=True)], rows),
        )


def _slugs(names: list[str]) -> dict[str, str]:
    """Safe on any file system. A name that had to change much, or that clashes, gets a mark made from itself."""
    plain = {name: unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower() for name in names}
    plain = {name: re.sub(r"[^a-z0-9]+", "-", text).strip("-")[:60] for name, text in plain.items()}
    uses = Counter(plain.values())
    return {
        name: slug
        if uses[slug] == 1 and not re.fullmatch(r"|con|prn|aux|nul|com\d|lpt\d", slug)
        else f"{slug or 'segment'}--{hashlib.sha256(fold(name).encode()).hexdigest()[:8]}"
        for name, slug in plain.items()
    }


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
