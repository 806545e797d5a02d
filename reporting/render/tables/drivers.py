"""Tables of what drives the outcome."""

from collections.abc import Iterator
from typing import Any

from reporting.render.tables.table import NOT_APPLICABLE, Column, Table, confidence_note, event_rate_column
from reporting.results.outputs import Results


def driver_tables(results: Results) -> dict[str, Table]:
    return {
        "odds_ratios": _odds_ratios(results),
        "probabilities": _probabilities(results),
        "scenarios": _scenarios(results),
        "ladder": _ladder(results),
    }


def effects_by_predictor(results: Results) -> list[tuple[dict[str, Any], list[dict[str, Any]]]]:
    """Strongest predictor first."""
    return [
        (p, [effect for effect in results["effects"] if effect["predictor"] == p["name"]])
        for p in results["predictors"]
    ]


def leading_ladder(results: Results) -> dict[str, Any] | None:
    ladders = {ladder["predictor"]: ladder for ladder in results["ladders"]}
    return next((ladders[p["name"]] for p in results["predictors"] if p["name"] in ladders), None)


def _odds_ratios(results: Results) -> Table:
    def rows(predictor: dict[str, Any], effects: list[dict[str, Any]]) -> Iterator[list[Any]]:
        bands = {band["name"]: band for band in predictor["bands"]}

        def counts(band: dict[str, Any]) -> list[Any]:
            return [band["rows"], band["events"], band["event_rate"]]

        def ratios(effect: dict[str, Any] | None, otherwise: str = NOT_APPLICABLE) -> list[Any]:
            if effect is None:
                return [otherwise, otherwise, NOT_APPLICABLE]
            return [effect["unadjusted_odds_ratio"], effect["stated_odds_ratio"], effect["p_value"]]

        plain = {
            effect["to"] if effect["kind"] in ("level", "blank", "code") else None: effect
            for effect in reversed(effects)
            if not effect["given"]
        }
        if predictor["kind"] == "number":
            label = plain[None]["label"] if None in plain else "recorded"
            yield [label, *counts(predictor["recorded"]), *ratios(plain.get(None))]
        for name, band in bands.items():
            if predictor["kind"] == "category" or not band["is_amount"]:
                yield [
                    band["label"],
                    *counts(band),
                    *ratios(plain.get(name), "reference" if name == predictor["reference"] else NOT_APPLICABLE),
                ]
        for effect in effects:
            if effect not in plain.values():
                yield [effect["label"], *[NOT_APPLICABLE] * 3, *ratios(effect)]

    columns = [
        Column("Predictor"),
        Column("Comparison"),
        Column("Cases", "count"),
        Column("Events", "count"),
        event_rate_column(results),
    ]
    columns += [
        Column("Unadjusted odds ratio", "ratio", True),
        Column("Adjusted odds ratio", "ratio", True),
        Column("p", "p"),
    ]
    note = (
        f"Unadjusted ratios take one predictor at a time; adjusted ones hold the others constant. "
        f"{confidence_note(results)}"
    )
    body = [[p["label"], *row] for p, effects in effects_by_predictor(results) for row in rows(p, effects)]
    return Table("Counts, event rates and odds ratios", columns, body, note, grouped=True)


def _probabilities(results: Results) -> Table:
    columns = [Column("Predictor"), Column("Comparison"), Column("Before", "percent"), Column("After", "percent")]
    columns += [Column("Risk ratio", "ratio", True), Column("Risk difference, % points", "points", True)]
    rows = [
        [p["label"], e["label_in_full"], *(e["stated_risk"][key] for key in ("before", "after", "ratio", "difference"))]
        for p, effects in effects_by_predictor(results)
        for e in effects
    ]
    note = (
        "Average probabilities with every case given one value, then the other. A step is added to each case's own"
        " value."
    )
    return Table("The effects as probabilities", columns, rows, f"{note} {confidence_note(results)}", grouped=True)


def _scenarios(results: Results) -> Table:
    columns = [
        Column("Scenario"),
        Column("Values"),
        Column("Probability", "percent", True),
        Column("Odds", "ratio"),
        Column("Log-odds", "two"),
    ]
    rows = [[s["name"], s["description"], s["probability"], s["odds"], s["log_odds"]] for s in results["scenarios"]]
    return Table(
        "Scenarios",
        columns,
        rows,
        f"A predictor that is not named is at its reference level or its median. {confidence_note(results)}",
    )


def _ladder(results: Results) -> Table:
    ladder = leading_ladder(results) or {"label": "", "values": [], "rungs": []}
    columns = [
        Column(ladder["label"], "value"),
        Column("Probability", "percent"),
        Column("Odds", "ratio"),
        Column("Log-odds", "two"),
    ]
    rows = [
        [v, r["probability"]["estimate"], r["odds"], r["log_odds"]]
        for v, r in zip(ladder["values"], ladder["rungs"], strict=True)
    ]
    return Table(
        "The same risk on three scales",
        columns,
        rows,
        "Any other predictors are at their reference levels and medians.",
    )
