"""How nearly a predictor decides the outcome by itself, as a leak would."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reporting.assess.data.profiles import Profile
from reporting.assess.ranking import Ranking, auc_of_counts
from reporting.encode.encoding import AnyEncoder
from reporting.encode.levels import Levels
from reporting.load.sample import Sample

_STRAY_SHARE = 0.02  # A leak survives a few miscoded rows.
_SHARE_GIVEN_AWAY = 0.1  # A real risk factor may doom a few cases, but hardly a tenth of all the events.
_SURE_TO_SHOW = 30  # Expected cases of the rarer outcome.
_NOTABLE_GROUP = 0.05  # Of the cases.
AUC_OF_A_COPY = 0.95  # For a level or one value. Honest predictors get there only by degrees.


@dataclass(frozen=True)
class Giveaway:
    auc: float
    is_copy: bool  # It splits the outcomes as a recoded or later-known copy would, not by degrees.
    share_given_away: float = 0  # Of the rarer outcome: its cases in levels or values that hold almost nothing else.


def _grouped_giveaway(events: np.ndarray, cases: np.ndarray) -> Giveaway:
    events = events[cases > 0]
    cases = cases[cases > 0]
    rarer = events if events.sum() * 2 <= cases.sum() else cases - events
    order = np.argsort(rarer / cases)
    others = (cases - rarer)[order]
    rarer = rarer[order]
    auc = auc_of_counts(rarer, others)
    # Among many small levels, some hold one outcome by chance; ten such cases in a row hardly do.
    given_away = rarer[(others <= _STRAY_SHARE * rarer) & (rarer >= 10)].sum()
    is_one_sided = given_away >= max(_SHARE_GIVEN_AWAY * rarer.sum(), 20)
    enough = rarer.sum() >= 10 and cases.sum() >= 10 * len(cases)
    return Giveaway(auc, bool(enough and (auc >= AUC_OF_A_COPY or is_one_sided)), float(given_away / rarer.sum()))


def _number_giveaway(values: np.ndarray, codes: Sequence[float], sample: Sample) -> Giveaway:
    """A recovery amount gives itself away by being one value, or blank, for nearly all of one outcome."""
    blank = np.isnan(values)
    best = Giveaway(0.5, False)
    stride = len(values) // 20_000 + 1
    for side in (sample.events[::stride] > 0, sample.events[::stride] < sample.cases[::stride]):
        own = values[::stride][side & ~blank[::stride]]
        usual = np.median(own) if len(own) else np.nan
        if codes or blank.any() or np.mean(own == usual if len(own) else 0) > 0.5:
            groups = (
                (values == usual) + 2 * blank + sum(place * (values == code) for place, code in enumerate(codes, 3))
            )
            found = _grouped_giveaway(np.bincount(groups, sample.events), np.bincount(groups, sample.cases))
            best = max(best, found, key=lambda giveaway: (giveaway.is_copy, giveaway.auc))
    return best


def giveaway_of(predictor: AnyEncoder, profile: Profile, sample: Sample) -> Giveaway:
    by_band = _grouped_giveaway(profile.events, profile.cases)
    if isinstance(predictor, Levels):
        return by_band
    values = sample.column(predictor.name).to_numpy(float)
    by_value = _number_giveaway(values, predictor.codes, sample)
    if by_value.is_copy or by_band.auc < 0.9:
        return replace(by_value, auc=max(by_value.auc, by_band.auc))
    auc = Ranking(np.nan_to_num(values, nan=np.nanmedian(values)), sample).auc
    rarer = sample.rarer_count
    return Giveaway(max(auc, 1 - auc), bool(max(auc, 1 - auc) > 1 - 1e-12 and rarer >= 10))


def has_one_outcome_group(predictor: AnyEncoder, profile: Profile, sample: Sample) -> bool:
    """Whether a level, the blanks or a heap of one value all but lacks the rarer outcome, as declined loans do."""
    events, cases = profile.events, profile.cases
    if not isinstance(predictor, Levels):
        column = sample.column(predictor.name)
        is_zero = (column == 0).to_numpy()
        groups = (is_zero, column.isna().to_numpy())
        events, cases = (np.array([counts @ rows for rows in groups]) for counts in (sample.events, sample.cases))
    rarer = events if 2 * sample.event_count <= sample.case_count else cases - events
    expected = cases * sample.rarer_count / sample.case_count
    is_large = (expected >= _SURE_TO_SHOW) & (cases >= _NOTABLE_GROUP * sample.case_count)
    is_spared = is_large & (rarer <= _STRAY_SHARE / 2 * expected)
    # The best of a rating's grades may have no defaults, but then the next best has very few.
    others = is_large & ~is_spared if isinstance(predictor, Levels) else np.zeros_like(is_large)
    next_safest = (rarer[others] / cases[others]).min(initial=1)
    return bool((cases[is_spared] * next_safest >= _SURE_TO_SHOW / 2).any())
