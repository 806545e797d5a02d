"""How the event rate and the effects run over time, and what the money comes to."""

from collections.abc import Iterator

from reporting.assess.checks.trend import EffectOverTime, Rate, Trend
from reporting.assess.scores.money import Ledger
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.interpret import formats
from reporting.interpret.effects import subject
from reporting.interpret.vocabulary import Vocabulary

_MOST_NAMED = 3
_MANY_BLANKS = 0.05
_MAY_BE_IMMATURE = "The latest {cases} may simply not have had time to show it."


def span_name(periods: list[str]) -> str:
    return periods[0] if len(periods) == 1 else f"{periods[0]} to {periods[-1]}"


def rate_sentences(trend: Trend, words: Vocabulary) -> Iterator[str]:
    """These hold no statistical terms."""
    if trend.halves is None or min(half.rows for half in trend.halves) < SMALLEST_LEVEL:
        largest = max(trend.rates, key=lambda one: one.rows).periods[0]
        yield (
            f"{'All' if len(trend.rates) == 1 else 'Nearly all'} the {words.cases} are from {largest}, so there is no"
            " trend to show."
        )
    elif trend.course == "uneven":
        yield from _unevenness(trend, words)
    elif trend.course == "falling" and not trend.is_complete:
        first, second = _pair(*trend.halves)
        yield (
            f"These data cannot tell which way the rate of {words.outcome} is going. So far it is {first}, and only"
            f" {second}, but the later {words.cases} have had less time to show it."
        )
    else:
        first, second = _pair(*trend.halves)
        opening = {
            "rising": "has risen",
            "falling": "has fallen",
            "steady": "is steady",
            "unclear": "shows no clear trend",
        }[trend.course]
        yield f"The rate of {words.outcome} {opening}: it was {first}, and {second}."
        if trend.mix == "reverses":
            other_way = "risen" if trend.course == "falling" else "fallen"
            yield (
                f"That is because the mix has changed: among {words.cases} that are otherwise alike, it has"
                f" {other_way}."
            )
        elif trend.mix == "explains":
            yield f"That is mostly because the mix of {words.cases} has changed."
        if trend.course in ("steady", "unclear") and not trend.is_complete:
            yield f"If it takes time to show, the later {words.cases} may yet turn out worse."
    if trend.undated:
        yield f"This leaves out {words.cases_of(trend.undated)} with no date."


def _unevenness(trend: Trend, words: Vocabulary) -> Iterator[str]:
    shown = [one for one in trend.rates if one.rows >= SMALLEST_LEVEL]
    low, high = min(shown, key=lambda one: one.observed.high), max(shown, key=lambda one: one.observed.low)
    first, second = _pair(*sorted([low, high], key=trend.rates.index))
    yield f"The rate of {words.outcome} varies from period to period: it was {first}, but {second}."
    latest = trend.latest
    if latest and latest not in (low, high):
        yield f"In {latest.periods[0]} it was {formats.percent(latest.observed.estimate)}."
    if latest is low and not trend.is_complete:
        yield _MAY_BE_IMMATURE.format(cases=words.cases)


def effect_sentences(trend: Trend, words: Vocabulary) -> Iterator[str]:
    if not trend.spans:
        yield "There are too few events or periods to tell whether the effects hold over time."
        return
    yield f"The model's terms were fitted afresh to each of {len(trend.spans)} spans of time."
    changed = sorted((one for one in trend.effects if one.differs), key=lambda one: one.p_value)
    yield from (f"{formats.capital(change(one, trend, words))}." for one in changed[:_MOST_NAMED])
    if len(changed) > _MOST_NAMED:
        yield f"Another {len(changed) - _MOST_NAMED} changed too."
    if not changed:
        yield "No odds ratio differs between them by more than chance could explain."


def change(one: EffectOverTime, trend: Trend, words: Vocabulary) -> str:
    effect = one.effect
    ratios = [
        f"{formats.ratio(effect.in_stated_steps(estimate).estimate)} in {span_name(span)}"
        for span, estimate in zip(trend.spans, one.estimates, strict=True)
        if estimate
    ]
    return f"the odds ratio for {subject(effect.comparison, effect.step, words)} was {formats.listed(ratios)}"


def money_sentence(ledger: Ledger, which: str, words: Vocabulary) -> str | None:
    """`which` tells the cases apart, as `that can be tested` does."""
    if not ledger.total or ledger.total < 0:
        return None
    column = words.label(ledger.purse.column)
    if abs(ledger.blank_shares[0] - ledger.blank_shares[1]) >= _MANY_BLANKS:
        events, others = formats.percent_pair(*ledger.blank_shares)
        return (
            f"No sum of money is given, as {column} is not known for {events} of the {words.cases} that had the event, "
            f"and {others} of the rest."
        )
    if max(ledger.blank_shares) >= _MANY_BLANKS:
        column += f" (not known for about {formats.percent(ledger.blank_shares[1])} of them)"
    share = None if ledger.in_events is None else formats.percent(ledger.in_events / ledger.total)
    if not ledger.has_sums:
        if share is None:
            return None
        text = f"By {column}, {share} of the money is in {words.cases} that had the event. That is exposure, not loss."
        is_repeated = ledger.purse.repeats == "undated"
        return f"{text} No sum is given, as the same money stands in several rows." if is_repeated else text
    cases = f"{words.cases_of(ledger.cases)} {which}".strip()
    if ledger.purse.repeats == "snapshots":
        cases += ", each at its last date,"
    total = f"The {cases} come to {formats.money(ledger.total)} by {column}"
    if ledger.in_events is None:
        return f"{total}."
    return (
        f"{total}, of which {formats.money(ledger.in_events)} ({share}) is in those that had the event. That is"
        " exposure, not loss."
    )


def _pair(first: Rate, second: Rate) -> tuple[str, str]:
    rates = formats.percent_pair(first.observed.estimate, second.observed.estimate)
    return f"{rates[0]} in {span_name(first.periods)}", f"{rates[1]} in {span_name(second.periods)}"
