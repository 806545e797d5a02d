"""Which columns could not serve as predictors. `init` and the search share this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reporting.assess.data.giveaway import AUC_OF_A_COPY, giveaway_of, has_one_outcome_group
from reporting.assess.data.profiles import Profile, profile_of
from reporting.config.schema import Predictor
from reporting.core.errors import InputError
from reporting.core.headings import holds_peoples_details, is_a_label, is_a_sampling_weight, is_a_weight
from reporting.core.threads import side_by_side
from reporting.encode.codes import far_values
from reporting.encode.distribution import Distribution
from reporting.encode.encoder import BLANKS_FOR_AN_EFFECT
from reporting.encode.encoding import AnyEncoder
from reporting.encode.learn import learn_encoding
from reporting.load.identifiers import has_few_heaps
from reporting.load.levels import as_levels, level_counts
from reporting.load.sample import Sample
from reporting.load.study import Study
from reporting.select.copies import near_copies
from reporting.select.stability import Timeline
from reporting.select.verdicts import Verdict

_MOST_LEVELS = 60
_MOST_NAMED_LEVELS = 8  # Of text whose column is named for a person or an account.
_AUC_OF_A_WEIGHT = 0.75  # More than a body's or a parcel's would have.
POOLED_BELOW = 20  # Cases. A column with several smaller levels has them pooled.
_FEWEST_CASES_TO_POOL = 200


@dataclass(frozen=True)
class Screened:
    name: str
    options: Predictor  # As given, with the codes and the pooling that the column needs.
    fault: Verdict | None
    encoder: AnyEncoder | None = None
    profile: Profile | None = None
    psi: float | None = None  # Between the earlier and the later half of development.
    has_drifted: bool = False


def screened(
    study: Study, columns: Mapping[str, Predictor], kept: Sequence[str] = (), timeline: Timeline | None = None
) -> list[Screened]:
    """Those in `kept` are measured but never faulted. Of two near-copies, a kept one stays, or else the first."""
    found = list(
        side_by_side(lambda name: _alone(name, columns[name], study, timeline, is_kept=name in kept), list(columns))
    )
    usable = sorted((one for one in found if one.encoder and not one.fault), key=lambda one: one.name not in kept)
    copies = near_copies([one.encoder for one in usable if one.encoder], study.development)
    return [
        replace(one, fault=Verdict("copy", copies[one.name])) if one.name in copies and one.name not in kept else one
        for one in found
    ]


def _alone(name: str, given: Predictor, study: Study, timeline: Timeline | None, *, is_kept: bool) -> Screened:
    sample = study.development
    column = sample.column(name)
    if not is_kept and (fault := _fault_in_values(name, column, has_plan=bool(given.pool or given.groups))):
        return Screened(name, given, fault)
    options = _with_what_it_needs(given, column, sample.frequencies)
    try:
        encoder = learn_encoding(study, {name: options})[0].by_name.get(name)
    except InputError:
        if is_kept or given.model_copy(update={"strays": None}) != Predictor():
            raise
        encoder = None
    if encoder is None:
        return Screened(name, given, Verdict("unusable"))
    profile = profile_of(encoder, sample)
    giveaway = giveaway_of(encoder, profile, sample)
    stability = timeline.stability_of(encoder, profile, sample) if timeline else None
    fault = None
    if _could_be_weights(name, column, giveaway.auc, sample):
        fault = Verdict("weight")
    elif giveaway.is_copy or (giveaway.auc >= AUC_OF_A_COPY and _is_telling(giveaway.auc, profile, sample)):
        fault = Verdict("leak")
    elif has_one_outcome_group(encoder, profile, sample):
        fault = Verdict("one_outcome")
    elif timeline and stability and stability.tells_the_date:
        fault = Verdict("drift", timeline.column)
    psi, has_drifted = (stability.psi, stability.has_drifted) if stability else (None, False)
    return Screened(name, options, None if is_kept else fault, encoder, profile, psi, has_drifted)


def _is_telling(auc: float, profile: Profile, sample: Sample) -> bool:
    """A few cases, or a few to each level, fall into order by chance."""
    is_perfect = auc > 1 - 1e-12 and len(sample) >= 20
    return is_perfect or (sample.rarer_count >= 20 and sample.case_count >= 10 * int(np.count_nonzero(profile.cases)))


def _could_be_weights(name: str, column: pd.Series, auc: float, sample: Sample) -> bool:
    """Those that undo oversampling go with the outcome. They are often 1 for the rarer one, or 1 on average."""
    if column.dtype.kind != "f" or not (column > 0).all() or not sample.rarer_count:
        return False
    if is_a_sampling_weight(name) or (is_a_weight(name) and auc >= _AUC_OF_A_WEIGHT):
        return True
    if auc < AUC_OF_A_COPY or column.nunique() != 2:
        return False
    is_rarer = (sample.events > 0) == (2 * sample.event_count <= sample.case_count)
    return bool(((column[is_rarer] == 1).all() and column.max() > 2) or abs(column.mean() - 1) < 0.02)


def _fault_in_values(name: str, column: pd.Series, *, has_plan: bool) -> Verdict | None:
    known = column.count()
    distinct = column.nunique()
    if distinct < 2:
        is_a_tick = min(known, len(column) - known) >= BLANKS_FOR_AN_EFFECT and column.dtype.kind != "M"
        return None if is_a_tick else Verdict("constant" if distinct else "empty")
    if column.dtype.kind == "M":
        return Verdict("date")
    # A count or a category may have such a name too, but some of its values are common.
    is_named_so = is_a_label(name) and not (column.dtype.kind == "f" and (column % 1 > 0).any())
    if is_named_so and has_few_heaps(column.value_counts().to_numpy()):
        return Verdict("identifier")
    if column.dtype.kind == "f":
        is_serial = distinct == known > 20 and not (column % 1 > 0).any() and column.max() - column.min() < 2 * known
        return Verdict("identifier") if is_serial or _are_account_numbers(column.dropna()) else None
    if distinct > 2 and holds_peoples_details(name):
        return Verdict("identifier")
    if distinct > max(known / 2, 10) or (is_named_so and distinct > _MOST_NAMED_LEVELS):
        is_prose = column.astype("str").str.count(" ").mean() >= 2
        return Verdict("free_text" if is_prose else "identifier")
    return Verdict("many_levels", levels=distinct) if distinct > _MOST_LEVELS and not has_plan else None


def _are_account_numbers(values: pd.Series) -> bool:
    """Long whole numbers of one length. Amounts that large vary in length, or are round."""
    if values.nunique() <= 20 or values.min() <= 0 or (values % 1 > 0).any() or (values % 10 == 0).mean() > 0.5:
        return False
    lengths = (np.floor(np.log10(values)) + 1).value_counts(normalize=True)
    # Leading zeros may have been lost from a tenth of them.
    return (lengths.index[0] >= 9 and lengths.iloc[0] > 0.8) or (lengths.index[0] >= 8 and len(lengths) == 1)


def _with_what_it_needs(options: Predictor, column: pd.Series, cases: np.ndarray | None) -> Predictor:
    if column.dtype.kind == "f" and options.declared_type != "categorical":
        spread = Distribution.of(column.to_numpy(), cases)
        if options.special is not None or not len(spread.values):
            return options
        width = np.ptp(spread.values)
        if options == Predictor() and (width == 0 or (len(spread.ends(2)) == 2 and width > 1)):
            return options.model_copy(update={"type": "categorical"})  # Such as 1 or blank, or 36 and 60 months.
        codes = sorted(code for kind in far_values(spread) for code in kind)
        return options.model_copy(update={"special": tuple(codes)}) if codes else options
    counts = level_counts(as_levels(column), cases)
    rare = sum(count < POOLED_BELOW for count in counts.values())
    needs_pool = not options.pool and 1 < rare < len(counts) and sum(counts.values()) >= _FEWEST_CASES_TO_POOL
    return options.model_copy(update={"pool": POOLED_BELOW}) if needs_pool else options
