"""Learns the encoding from development rows alone."""

from collections.abc import Mapping, Sequence

from reporting.config.schema import Predictor
from reporting.core import limits
from reporting.core.errors import InputError
from reporting.core.notice import Notice
from reporting.core.threads import each_checked
from reporting.encode.brief import Brief
from reporting.encode.distribution import Distribution
from reporting.encode.encoding import AnyEncoder, Encoding
from reporting.encode.learn_levels import learn_levels
from reporting.encode.learn_numbers import learn_number
from reporting.encode.number import Number
from reporting.load.study import Study


def learn_encoding(
    study: Study,
    predictors: Mapping[str, Predictor],
    interactions: Sequence[tuple[str, str]] = (),
    whole_book: Encoding | None = None,
    named_levels: Mapping[str, Sequence[str]] | None = None,
) -> tuple[Encoding, list[Notice]]:
    shared = whole_book.by_name if whole_book else {}
    briefs = [
        Brief.of(name, options, study, (named_levels or {}).get(name, ()), shared.get(name))
        for name, options in predictors.items()
    ]
    learned = {one.name: one for one in each_checked(_predictor, briefs) if one and one.width}
    notices = [notice for brief in briefs for notice in (brief.notices if brief.name in learned else _left_out(brief))]
    pairs = tuple(pair for pair in interactions if set(pair) <= set(learned))
    return within_limits(Encoding(predictors=tuple(learned.values()), interactions=pairs)), notices


def within_limits(encoding: Encoding) -> Encoding:
    if encoding.width > limits.MODEL_COLUMNS:
        raise InputError(
            f"the model would have {encoding.width:,} columns, past the limit of {limits.MODEL_COLUMNS:,}. "
            "Use `pool` or `groups`, or fewer interactions.",
            ("predictors",),
        )
    return encoding


def _left_out(brief: Brief) -> list[Notice]:
    if against := [notice for notice in brief.notices if notice.code == "against_trend"]:
        return against
    varies = any(notice.code in ("pooled", "strays") for notice in brief.notices)
    return [Notice("too_rare" if varies else "constant", brief.name)]


def _predictor(brief: Brief) -> AnyEncoder | None:
    column = brief.sample.column(brief.name)
    declared = brief.options.declared_type
    if column.dtype.kind == "M" and declared != "categorical":
        raise brief.error(f'holds dates. Make a number of it with `derive`, such as `year("{brief.name}")`.')
    if column.dtype.kind != "f" or (declared == "categorical" and not brief.options.bins):
        return learn_levels(brief)
    spread = Distribution.of(column.to_numpy(), brief.sample.frequencies)
    values = spread.values
    if not len(values):
        return None
    # One value, but for rounding, can still differ from the blanks, as a level.
    if values[-1] - values[0] <= 1e-13 * abs(values[0]):
        return learn_levels(brief) if values[-1] == values[0] and not declared else None
    is_flag = (values[0], values[-1]) == (0, 1) and not ((values > 0) & (values < 1)).any()
    if is_flag and not declared and not isinstance(brief.in_whole_book, Number):
        return learn_levels(brief)
    return learn_number(brief, spread)
