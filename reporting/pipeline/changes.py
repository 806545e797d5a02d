"""What changed since the run before."""

from collections.abc import Iterator

from reporting.assess.effects.movement import estimates_in, has_moved
from reporting.assess.effects.odds_ratios import odds_ratio
from reporting.fit.applied import Applied
from reporting.interpret import changes as wording
from reporting.interpret.changes import Standing
from reporting.interpret.vocabulary import Vocabulary
from reporting.pipeline.effect_results import comparison_of
from reporting.results.base import Changes
from reporting.results.file import Results
from reporting.results.model_report import ModelResults


def changes_since(old: Results | None, now: Standing, words: Vocabulary, fit: Applied | None = None) -> Changes | None:
    """`fit` is the new one, for a model report."""
    if old is None or old.kind != now.kind:
        return None
    # Running the same inputs again gives the same report, down to its account of the run before.
    if (old.provenance, old.as_of) == (now.provenance, now.as_of):
        return old.changes
    before = Standing.of(old)
    sentences = list(wording.changes_in_figures(before, now, words))
    if fit and isinstance(old, ModelResults):
        sentences += _changes_in_effects(old, now, fit)
    sentences += [*wording.changes_in_findings(before, now), *wording.changes_in_config(before, now)]
    return Changes(since=old.as_of, sentences=sentences)


def _changes_in_effects(old: ModelResults, now: Standing, fit: Applied) -> Iterator[str]:
    estimates = estimates_in(fit, list(map(comparison_of, old.effects)))
    shared = [(effect, estimate) for effect, estimate in zip(old.effects, estimates, strict=True) if estimate]
    has_same_counts = (old.rows.read, old.rows.used, old.rows.events) == (now.rows.read, now.rows.used, now.rows.events)
    is_same_sample = has_same_counts or old.provenance.data == now.provenance.data
    moved = [
        (effect, odds_ratio(estimate, (effect.step or 1) / (effect.per or 1)).estimate)
        for effect, estimate in shared
        if has_moved(
            (effect.log_odds_ratio, effect.standard_error), estimate, len(shared), is_same_sample=is_same_sample
        )
    ]
    return wording.changes_in_effects(moved, len(shared), len(old.effects), is_same_sample=is_same_sample)
