"""Tables of what drives the outcome."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from reporting.document.table import NOT_APPLICABLE, REFERENCE, Column, Table
from reporting.document.tables.shared import confidence_note, event_rate_column
from reporting.interpret import formats
from reporting.results.effects import Counts, Effect, Predictor
from reporting.results.model_report import ModelResults

_MOST_PRINTED = 60


class _Line(NamedTuple):
    label: str
    counts: Counts | None
    effect: Effect | None
    is_reference: bool = False


def driver_tables(results: ModelResults) -> dict[str, Table]:
    return {
        "odds_ratios": _odds_ratios(results),
        "probabilities": _probabilities(results),
        "other_measures": _other_measures(results),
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


def predictor_table(predictor: Predictor, results: ModelResults) -> Table:
    """What stands beside a predictor's paragraph."""
    columns = [
        Column("Comparison" if predictor.kind == "number" or predictor.interacts_with else "Level"),
        Column("Odds ratio", "ratio", True),
        Column("Average risk", "percent"),
        Column("Events of cases", "count"),
        event_rate_column(results),
    ]
    effects = results.effects_of(predictor)
    base = next((one.stated_risk.before for one in effects if one.kind == "level" and not one.given), NOT_APPLICABLE)
    rows = []
    for label, counts, effect, is_reference in _lines(predictor, effects):
        if effect:
            figures = [effect.stated_odds_ratio, _risks(effect)]
        elif is_reference:
            figures = [REFERENCE, base]
        else:
            figures = [NOT_APPLICABLE if predictor.interacts_with else "none of its own", NOT_APPLICABLE]
        seen = (
            [f"{formats.count(counts.events)}\u00a0of\u00a0{formats.count(counts.rows)}", counts.event_rate]
            if counts
            else [NOT_APPLICABLE] * 2
        )
        rows.append([label, *figures, *seen])
    title = f"{formats.capital(predictor.label)}, in {results.sample_name('development')}"
    return Table(title, columns, rows, most_printed=_MOST_PRINTED, is_excerpt=True)


def lesser_predictors(predictors: list[Predictor], results: ModelResults) -> Table:
    tables = [predictor_table(predictor, results) for predictor in predictors]
    rows = [[one.label, *row] for one, table in zip(predictors, tables, strict=True) for row in table.rows]
    columns = [Column("Predictor"), Column("Comparison"), *tables[0].columns[1:]]
    title = f"The other {formats.counted(len(predictors), 'predictors')}, in {results.sample_name('development')}"
    return Table(title, columns, rows, grouped=True, is_excerpt=True)


def _risks(effect: Effect) -> float | str:
    """A level's own, beside its reference's. Any other comparison has both."""
    risk = effect.stated_risk
    if effect.kind == "level" and not effect.given:
        return risk.after
    return "\u00a0→\u00a0".join(formats.percent_pair(risk.before, risk.after))


def _other_measures(results: ModelResults) -> Table:
    columns = [
        Column("Predictor"),
        Column("Comparison"),
        Column("p", "p"),
        Column("Unadjusted odds ratio", "ratio", True),
        Column("Risk ratio", "ratio", True),
        Column("Risk difference, % points", "points", True),
    ]
    rows = [
        [
            predictor.label,
            one.label_in_full,
            one.p_value,
            one.unadjusted_odds_ratio or formats.UNDEFINED,
            one.stated_risk.ratio,
            one.stated_risk.difference,
        ]
        for predictor in results.predictors
        for one in results.effects_of(predictor)
    ]
    title = f"Other measures of each effect, in {results.sample_name('development')}"
    note = "The risk ratio and difference compare the two average risks."
    if results.is_supplied:
        return Table(title, columns, rows, note, grouped=True, is_excerpt=True).without("p", "Unadjusted odds ratio")
    note = (
        f"p is for the adjusted odds ratio. The unadjusted one takes its predictor alone. {note}"
        f" {confidence_note(results)}"
    )
    return Table(title, columns, rows, note, grouped=True, is_excerpt=True)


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
        [predictor.label, label, *_counts(counts), *_ratios(effect, REFERENCE if is_reference else NOT_APPLICABLE)]
        for predictor in results.predictors
        for label, counts, effect, is_reference in _lines(predictor, results.effects_of(predictor))
    ]
    note = (
        f"Unadjusted ratios take one predictor at a time; adjusted ones hold the others constant. "
        f"{confidence_note(results)}"
    )
    return Table("Counts, event rates and odds ratios", columns, rows, note, grouped=True)


def _lines(predictor: Predictor, effects: list[Effect]) -> Iterator[_Line]:
    """One for the amount and for each level, with its counts; then the effects that have no counts of their own."""
    # The amount's effect goes under None. Where there are several, the first stands beside the counts.
    counted = {
        effect.to if effect.kind in ("level", "blank", "code") else None: effect
        for effect in reversed(effects)
        if not effect.given
    }
    lines = []
    if predictor.kind == "number":
        lines.append(
            _Line(counted[None].label if None in counted else "recorded", predictor.recorded, counted.get(None))
        )
    for band in predictor.bands:
        if predictor.kind == "category" or not band.is_amount:
            lines.append(_Line(band.label, band, counted.get(band.name), band.name == predictor.reference))
    shown = {id(line.effect) for line in lines}
    yield from lines
    yield from (_Line(effect.label, None, effect) for effect in effects if id(effect) not in shown)


def _counts(counts: Counts | None) -> list[Any]:
    return [counts.rows, counts.events, counts.event_rate] if counts else [NOT_APPLICABLE] * 3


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
    return Table("Scenarios, with any predictor not named at its reference or median", columns, rows)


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
