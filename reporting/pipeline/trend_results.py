"""The trend and the money, as results.json has them."""

import math

from reporting.assess.analysis import Analysis
from reporting.assess.checks.trend import Rate
from reporting.assess.scores.money import Ledger
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.interpret import trend as wording
from reporting.interpret.effects import subject
from reporting.interpret.vocabulary import Vocabulary
from reporting.pipeline.shared_results import interval
from reporting.results import trend as stored
from reporting.results.base import Money


def trend(analysis: Analysis, words: Vocabulary) -> stored.Trend | None:
    own = analysis.trend
    if own is None:
        return None
    effects = [
        stored.EffectOverTime(
            subject=subject(one.effect.comparison, one.effect.step, words),
            odds_ratios=[
                interval(one.effect.in_stated_steps(estimate)) if estimate else None for estimate in one.estimates
            ],
            p_value=one.p_value,
            differs=one.differs,
        )
        for one in own.effects
        if not one.effect.comparison.is_aside or one.differs
    ]
    return stored.Trend(
        sentences=list(wording.rate_sentences(own, words)),
        periods=[_period(rate, analysis.ledger) for rate in own.rates],
        spans=list(map(wording.span_name, own.spans)),
        effect_sentences=list(wording.effect_sentences(own, words)),
        effects=effects,
    )


def money_in(ledger: Ledger | None, period: str) -> Money | None:
    if ledger is None or period not in ledger.by_period or not ledger.has_sums:
        return None
    amount, in_events = ledger.by_period[period]
    return Money(amount=amount, amount_in_events=in_events)


def _period(rate: Rate, ledger: Ledger | None) -> stored.TrendPeriod:
    is_shown = rate.rows >= SMALLEST_LEVEL
    return stored.TrendPeriod(
        name=rate.periods[0],
        rows=rate.rows,
        events=rate.events if is_shown else None,
        event_rate=interval(rate.observed) if is_shown else None,
        predicted=rate.predicted if is_shown else math.nan,
        money=money_in(ledger, rate.periods[0]),
    )
