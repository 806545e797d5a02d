"""Which columns could not serve as predictors. `init` and the search share this."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reporting.assess.data.giveaway import giveaway_of
from reporting.assess.data.profiles import Profile, profile_of
from reporting.config.schema import Predictor
from reporting.core.errors import InputError
from reporting.core.threads import side_by_side
from reporting.encode.codes import far_values
from reporting.encode.distribution import Distribution
from reporting.encode.encoding import AnyEncoder
from reporting.encode.learn import learn_encoding
from reporting.load.levels import as_levels, level_counts
from reporting.load.study import Study
from reporting.select.copies import near_copies
from reporting.select.stability import Timeline
from reporting.select.verdicts import Verdict

_IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|key|uuid|iban|ssn|zip|zip.?code|postcode|phone)$"
    r"|^(account|acct|application|card|client|contract|cust|customer|loan|member|policy|row).?(no|nr|nbr|num|number|ref)$)"
    r"|[a-z]I[Dd]$"
)
_MOST_LEVELS = 60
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
        if is_kept or given != Predictor():
            raise
        encoder = None
    if encoder is None:
        return Screened(name, given, Verdict("unusable"))
    profile = profile_of(encoder, sample)
    giveaway = giveaway_of(encoder, profile, sample)
    psi, has_drifted = timeline.drift_in(encoder, profile, sample) if timeline else (None, False)
    fault = None
    if giveaway.is_copy or (giveaway.auc > 1 - 1e-12 and len(sample) >= 20):
        fault = Verdict("leak")
    elif has_drifted and timeline:
        fault = Verdict("drift", timeline.column)
    return Screened(name, options, None if is_kept else fault, encoder, profile, psi)


def _fault_in_values(name: str, column: pd.Series, *, has_plan: bool) -> Verdict | None:
    known = column.count()
    distinct = column.nunique()
    if distinct < 2:
        return Verdict("constant" if distinct else "empty")
    if column.dtype.kind == "M":
        return Verdict("date")
    if column.dtype.kind == "f":
        is_serial = distinct == known > 20 and not (column % 1 > 0).any() and column.max() - column.min() < 2 * known
        is_named_so = _IDENTIFIER.search(name) and distinct > min(20, known / 2)
        return Verdict("identifier") if is_serial or is_named_so or _are_account_numbers(column.dropna()) else None
    if distinct > max(known / 2, 10) or (_IDENTIFIER.search(name) and distinct > _MOST_LEVELS):
        is_prose = column.astype("str").str.count(" ").mean() >= 2
        return Verdict("free_text" if is_prose else "identifier")
    return Verdict("many_levels", levels=distinct) if distinct > _MOST_LEVELS and not has_plan else None


def names_cases(name: str, column: pd.Series) -> bool:
    """Whether it is an identifier, by its name or its digits, even though its values repeat."""
    return bool(_IDENTIFIER.search(name)) or (column.dtype.kind == "f" and _are_account_numbers(column))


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
        if len(spread.ends(2)) == 2 and options == Predictor() and np.ptp(spread.values) > 1:
            return options.model_copy(update={"type": "categorical"})  # Such as terms of 36 and 60 months.
        codes = sorted(code for kind in far_values(spread) for code in kind)
        return options.model_copy(update={"special": tuple(codes)}) if codes else options
    counts = level_counts(as_levels(column), cases)
    rare = sum(count < POOLED_BELOW for count in counts.values())
    needs_pool = not options.pool and 1 < rare < len(counts) and sum(counts.values()) >= _FEWEST_CASES_TO_POOL
    return options.model_copy(update={"pool": POOLED_BELOW}) if needs_pool else options
