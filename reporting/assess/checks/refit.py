"""A supplied model against a fit of the same terms to these data."""

from dataclasses import dataclass
from typing import Literal

from scipy.special import ndtr

from reporting.assess.checks.testing import Candidate, ranking_on, tested
from reporting.assess.effects.movement import estimates_in
from reporting.assess.effects.odds_ratios import Effect
from reporting.assess.effects.terms import Coefficient, coefficients_of
from reporting.assess.interval import Interval
from reporting.config.schema import ModelSettings
from reporting.fit.applied import Applied, Estimate
from reporting.fit.fit import Fit
from reporting.load.sample import Sample

Standing = Literal["holds", "differs", "cannot_tell"]
_MATTERS = 0.1  # In log-odds, for a level or a standard deviation. In large samples every smaller gap is clear too.


@dataclass(frozen=True)
class Retested:
    effect: Effect
    refitted: Estimate | None  # None where these data cannot estimate it.
    standing: Standing


@dataclass(frozen=True)
class Refit:
    effects: list[Retested]
    coefficients: list[Coefficient]
    sample: str
    auc: Interval


def refit_of(
    supplied: Applied,
    fit: Fit,
    effects: list[Effect],
    samples: dict[str, Sample],
    drawn: Sample,
    settings: ModelSettings,
) -> Refit:
    rankings = {name: ranking_on(fit, name, sample) for name, sample in samples.items()}
    headline = tested(Candidate(fit, None), {}, rankings, drawn, settings)[0]
    estimates = estimates_in(fit, [effect.comparison for effect in effects])
    retested = [
        Retested(effect, estimate, _standing(effect, estimate, supplied, len(effects)))
        for effect, estimate in zip(effects, estimates, strict=True)
    ]
    return Refit(retested, coefficients_of(fit), headline.sample, headline.ranking.auc_interval(fit.z))


def _standing(effect: Effect, refitted: Estimate | None, supplied: Applied, tests: int) -> Standing:
    if refitted is None or not refitted.error > 0:
        return "cannot_tell"
    claimed = effect.estimate.value
    typical = effect.comparison.typical_steps(supplied.encoding)
    gap = abs(refitted.value - claimed)
    if gap * typical >= _MATTERS and 2 * ndtr(-gap / refitted.error) * tests < 1 - supplied.options.confidence:
        return "differs"
    widest_gap = max(abs(refitted.low - claimed), abs(refitted.high - claimed))
    is_backed = refitted.low <= claimed <= refitted.high and refitted.low * refitted.high > 0
    is_close = max(gap, widest_gap / 2) * typical < _MATTERS
    return "holds" if is_backed or is_close else "cannot_tell"
