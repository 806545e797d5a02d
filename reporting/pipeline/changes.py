"""What changed since the run before."""

from reporting.assess.effects.movement import estimates_in, has_moved
from reporting.assess.effects.odds_ratios import odds_ratio
from reporting.fit.applied import Applied
from reporting.interpret import changes as wording
from reporting.interpret.changes import Standing
from reporting.interpret.vocabulary import Vocabulary
from reporting.pipeline.effect_results import comparison_of
from reporting.results.base import Changes
from reporting.results.effects import Effect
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
    moved: list[tuple[Effect, float]] = []
    if fit and isinstance(old, ModelResults):
        has_same_counts = (old.rows.read, old.rows.used, old.rows.events) == (
            now.rows.read,
            now.rows.used,
            now.rows.events,
        )
        is_same_sample = has_same_counts or old.provenance.data == now.provenance.data
        moved, compared = _moved_effects(old, fit, is_same_sample=is_same_sample)
        is_exact = is_same_sample or old.is_supplied or fit.method == "supplied"
        sentences += wording.changes_in_effects(
            moved, compared, len(old.effects), is_same_sample=is_same_sample, is_exact=is_exact
        )
    sentences += [*wording.changes_in_findings(before, now), *wording.changes_in_config(before, now)]
    names = list(dict.fromkeys(effect.predictor for effect, _ in moved))
    return Changes(since=old.as_of, sentences=sentences, plain=list(wording.plain_changes(before, now, names, words)))


def _moved_effects(old: ModelResults, fit: Applied, *, is_same_sample: bool) -> tuple[list[tuple[Effect, float]], int]:
    """Each old effect that moved, with its new odds ratio; and how many could be compared."""
    estimates = estimates_in(fit, list(map(comparison_of, old.effects)))
    shared = [(effect, estimate) for effect, estimate in zip(old.effects, estimates, strict=True) if estimate]
    moved = [
        (effect, odds_ratio(estimate, (effect.step or 1) / (effect.per or 1)).estimate)
        for effect, estimate in shared
        if has_moved(
            (effect.log_odds_ratio, effect.standard_error), estimate, len(shared), is_same_sample=is_same_sample
        )
    ]
    return moved, len(shared)
