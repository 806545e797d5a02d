"""A report for each segment, from the data already read, and how the segments compare."""

import hashlib
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from reporting.assess.drift import Baseline
from reporting.assess.effects import Effect
from reporting.assess.movement import differs, disagreement, estimates_in
from reporting.config import limits
from reporting.config.names import MISSING, OTHER, fold, natural_order
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.errors import InputError, ReportError
from reporting.fit.model import Estimate
from reporting.interpret.effects import subject
from reporting.interpret.segments import segment_sentences, segment_title, too_small
from reporting.load.dataset import Dataset
from reporting.load.levels import as_levels, level_counts
from reporting.load.outcome import outcome_counts
from reporting.load.study import study_of
from reporting.results.inputs import Inputs
from reporting.results.model_report import Fitted, fitted
from reporting.results.outputs import Results, as_json

FEWEST_EVENTS = 10


def segment_comparison(inputs: Inputs, whole: Fitted, finish: Callable[[str, Fitted], Results]) -> Results:
    """`finish` is given each segment's folder name and fit as soon as it is ready, and gives back its results."""
    column, effects = inputs.config.settings.segment_by or "", whole.analysis.effects
    parts = dict(_parts(inputs.datasets, column, _cases_by_row(inputs, whole)))
    segments: list[dict[str, Any]] = []
    estimates: dict[str, list[Estimate | None]] = {}
    for name, slug in _slugs(list(parts)).items():
        try:
            own = _fitted_segment(inputs, whole, name, parts.pop(name)())
        except ReportError as error:
            segments.append({"name": name, "slug": None, "skipped": str(error)})
            continue
        results = finish(slug, own)
        estimates[name] = estimates_in(own.analysis.model, [effect.comparison for effect in effects])
        development = results["performance"]["development"]
        segments.append(
            {"name": name, "slug": slug, "skipped": None}
            | {key: development[key] for key in ("rows", "events", "event_rate")}
            | {
                "auc": results["performance"][results["summary"]["sample"]]["auc"],
                "sample": results["summary"]["sample"],
            }
            | {"auc_error": results["performance"][results["summary"]["sample"]]["auc_error"]}
            | {"rate_error": _rate_error(own.analysis.baseline)}
            | {"worst": next((finding["severity"] for finding in results["findings"]), None)}
        )
    compared = [
        _compared(effect, {name: found[i] for name, found in estimates.items()}, whole)
        for i, effect in enumerate(effects)
    ]
    done = [segment for segment in segments if not segment["skipped"]]
    rates_differ = differs([(one["event_rate"], one["rate_error"]) for one in done], 1)
    aucs_differ = differs([(one["auc"]["estimate"], one["auc_error"] or 0) for one in done], 1)
    sentences = list(segment_sentences(column, done, compared, rates_differ=rates_differ, aucs_differ=aucs_differ))
    return as_json({"by": column, "sentences": sentences, "segments": segments, "effects": compared})


def _cases_by_row(inputs: Inputs, whole: Fitted) -> np.ndarray:
    dataset = inputs.datasets[0]
    weights = inputs.config.settings.weights
    cases = outcome_counts(dataset, whole.analysis.study.rule)[1]
    return cases * dataset.frame[fold(weights.column)].to_numpy() if weights and weights.kind == "frequency" else cases


def _rate_error(baseline: Baseline) -> float:
    return baseline.event_rate * math.sqrt(
        (1 - baseline.event_rate) / baseline.independent_events / baseline.effective_share
    )


def _fitted_segment(inputs: Inputs, whole: Fitted, name: str, datasets: list[Dataset]) -> Fitted:
    config = inputs.config
    if outcome_counts(datasets[0], whole.analysis.study.rule)[1].sum() < SMALLEST_LEVEL and not config.settings.weights:
        raise InputError(too_small(0, 0, FEWEST_EVENTS))
    study = study_of(config, datasets, whole.analysis.study.rule)
    events, cases = study.development.event_count, study.development.case_count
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
    own = fitted(config, datasets, study.rule, whole.analysis.model.encoding)
    # The segment's own column is constant by construction, which is no news.
    notices = [
        n
        for n in own.analysis.notices
        if (n.code, fold(n.subject)) != ("constant", fold(config.settings.segment_by or ""))
    ]
    title = segment_title(whole.title, whole.words.label(config.settings.segment_by or ""), name)
    return Fitted(replace(own.analysis, notices=notices), own.words, title)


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


def _compared(effect: Effect, by_segment: dict[str, Estimate | None], whole: Fitted) -> dict[str, Any]:
    found = {name: estimate for name, estimate in by_segment.items() if estimate}
    ratios = {name: effect.in_stated_steps(estimate) for name, estimate in found.items()}
    ends = [
        {"name": name, "odds_ratio": ratios[name].estimate}
        for name in sorted(found, key=lambda name: found[name].value)
    ]
    pairs = [(estimate.value, estimate.error) for estimate in found.values()]
    return {
        "subject": subject(effect.comparison, effect.step, whole.words),
        "overall": effect.stated_ratio,
        "lowest": ends[0] if ends else None,
        "highest": ends[-1] if ends else None,
        "p_value": disagreement(pairs),
        "differs": differs(pairs, len(whole.analysis.effects)),
        "by_segment": ratios,
    }
