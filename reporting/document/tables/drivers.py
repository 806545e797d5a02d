"""Tables of what drives the outcome."""

from collections.abc import Iterator
from typing import Any

from reporting.document.table import NOT_APPLICABLE, Column, Table
from reporting.document.tables.shared import confidence_note, event_rate_column
from reporting.results.effects import Counts, Effect, Predictor
from reporting.results.model_report import ModelResults


def driver_tables(results: ModelResults) -> dict[str, Table]:
    return {
        "odds_ratios": _odds_ratios(results),
        "probabilities": _probabilities(results),
        "scenarios": _scenarios(results),
        "ladder": _ladder(results),
    }


def effects_table(results: ModelResults) -> Table:
    columns = [
        Column("Predictor"),
        Column("Comparison"),
        Column("Odds ratio", "ratio", True),
        Column("p", "p"),
        Column("Sentence"),
    ]
    rows = [
        [effect.predictor, effect.label_per, effect.odds_ratio, effect.p_value, effect.sentence]
        for effect in results.effects
    ]
    return Table("Effects", columns, rows)


def _odds_ratios(results: ModelResults) -> Table:
    columns = [
        Column("Predictor"),
        Column("Comparison"),
        Column("Cases", "count"),
        Column("Events", "count"),
        event_rate_column(results),
        Column("Unadjusted odds ratio", "ratio", True),
        Column("Adjusted odds ratio", "ratio", True),
        Column("p", "p"),
    ]
    rows = [
        [predictor.label, *row]
        for predictor in results.predictors
        for row in _odds_ratio_rows(predictor, results.effects_of(predictor))
    ]
    note = (
        f"Unadjusted ratios take one predictor at a time; adjusted ones hold the others constant. "
        f"{confidence_note(results)}"
    )
    return Table("Counts, event rates and odds ratios", columns, rows, note, grouped=True)


def _odds_ratio_rows(predictor: Predictor, effects: list[Effect]) -> Iterator[list[Any]]:
    """A row for the amount and for each level, with its counts; then the effects that have no counts of their own."""
    # The amount's effect goes under None. Where there are several, the first stands beside the counts.
    counted = {
        effect.to if effect.kind in ("level", "blank", "code") else None: effect
        for effect in reversed(effects)
        if not effect.given
    }
    if predictor.kind == "number":
        label = counted[None].label if None in counted else "recorded"
        yield [label, *_counts(predictor.recorded), *_ratios(counted.get(None))]
    for band in predictor.bands:
        if predictor.kind == "category" or not band.is_amount:
            otherwise = "reference" if band.name == predictor.reference else NOT_APPLICABLE
            yield [band.label, *_counts(band), *_ratios(counted.get(band.name), otherwise)]
    shown = set(map(id, counted.values()))
    for effect in effects:
        if id(effect) not in shown:
            yield [effect.label, *[NOT_APPLICABLE] * 3, *_ratios(effect)]


def _counts(counts: Counts) -> list[Any]:
    return [counts.rows, counts.events, counts.event_rate]


def _ratios(effect: Effect | None, otherwise: str = NOT_APPLICABLE) -> list[Any]:
    if effect is None:
        return [otherwise, otherwise, NOT_APPLICABLE]
    return [effect.unadjusted_odds_ratio, effect.stated_odds_ratio, effect.p_value]


def _probabilities(results: ModelResults) -> Table:
    columns = [
        Column("Predictor"),
        Column("Comparison"),
        Column("Before", "percent"),
        Column("After", "percent"),
        Column("Risk ratio", "ratio", True),
        Column("Risk difference, % points", "points", True),
    ]
    rows = []
    for predictor in results.predictors:
        for effect in results.effects_of(predictor):
            risk = effect.stated_risk
            rows.append([predictor.label, effect.label_in_full, risk.before, risk.after, risk.ratio, risk.difference])
    note = (
        "Average probabilities with every case given one value, then the other. A step is added to each case's own"
        f" value. {confidence_note(results)}"
    )
    return Table("The effects as probabilities", columns, rows, note, grouped=True)


def _scenarios(results: ModelResults) -> Table:
    columns = [
        Column("Scenario"),
        Column("Values"),
        Column("Probability", "percent", True),
        Column("Odds", "ratio"),
        Column("Log-odds", "two"),
    ]
    rows = [[one.name, one.description, one.probability, one.odds, one.log_odds] for one in results.scenarios]
    note = f"A predictor that is not named is at its reference level or its median. {confidence_note(results)}"
    return Table("Scenarios", columns, rows, note)


def _ladder(results: ModelResults) -> Table:
    ladder = results.leading_ladder
    columns = [
        Column(ladder.label if ladder else "", "value"),
        Column("Probability", "percent"),
        Column("Odds", "ratio"),
        Column("Log-odds", "two"),
    ]
    rungs = zip(ladder.values, ladder.rungs, strict=True) if ladder else ()
    rows = [[value, rung.probability.estimate, rung.odds, rung.log_odds] for value, rung in rungs]
    note = "Any other predictors are at their reference levels and medians."
    return Table("The same risk on three scales", columns, rows, note)
