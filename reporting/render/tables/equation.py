"""Tables of the fitted model itself."""

from typing import Any

from reporting.render.tables.table import Column, Precise, Table, event_rate_column
from reporting.results.outputs import Results


def equation_tables(results: Results) -> dict[str, Table]:
    return {
        "coefficients": _coefficients(results),
        "inputs": _inputs(results["model"]),
        "terms": _terms(results),
        "fit": _fit(results["model"]),
        "scorecard": _scorecard(results["scorecard"]),
        "bands": _bands(results),
    }


def _scorecard(card: dict[str, Any] | None) -> Table:
    rows = (
        [["Base", "every case", card["base"]], *([row["label"], row["value"], row["points"]] for row in card["rows"])]
        if card
        else []
    )
    return Table("Points", [Column("Predictor"), Column("Value"), Column("Points", "one")], rows, grouped=True)


def _coefficients(results: Results) -> Table:
    columns = [
        Column("Term"),
        Column("Coefficient", "exact"),
        Column("Standard error", "figure"),
        Column("Wald p", "p"),
    ]
    rows = [
        [one["name"], Precise(one["estimate"], one["digits"]), one["standard_error"], one["p_value"]]
        for one in results["model"]["coefficients"]
    ]
    return Table("Coefficients", columns, rows, "On the log-odds scale, in the data's own units.")


def _inputs(model: dict[str, Any]) -> Table:
    rows = [[one["label"], one["rule"]] for one in model["inputs"]]
    return Table(
        "How values enter the equation", [Column("Predictor"), Column("Rule")], rows, model["spline_formula"] or ""
    )


def _terms(results: Results) -> Table:
    columns = [
        Column("Term"),
        Column("Chi-square", "one"),
        Column("df", "count"),
        Column("p", "p"),
        Column("Strength", "two"),
    ]
    columns += [Column("Variance inflation", "one"), Column("Information value", "three")]
    value = {p["name"]: p["information_value"] for p in results["predictors"]}
    rows = [
        [t["label"], t["chi2"], t["df"], t["p_value"], t["strength"], t["vif"], value.get(t["term"])]
        for t in results["terms"]
    ]
    note = "Variance inflation is the generalised VIF to the power 1/df; from 5, a predictor largely repeats others."
    return Table("Tests and diagnostics for each term", columns, rows, note)


def _fit(model: dict[str, Any]) -> Table:
    test = model["likelihood_ratio"] or model["wald"]
    columns = [Column("Log-likelihood", "two"), Column("AIC", "two"), Column("McFadden's R²", "three")]
    columns += [
        Column(f"{'Likelihood-ratio' if model['likelihood_ratio'] else 'Wald'} chi-square", "one"),
        Column("df", "count"),
        Column("p", "p"),
    ]
    row = [model["log_likelihood"], model["aic"], model["mcfadden_r2"], test["chi2"], test["df"], test["p_value"]]
    return Table("The model against one with no predictors", columns, [row])


def _bands(results: Results) -> Table:
    columns = [
        Column("Predictor"),
        Column("Band"),
        Column("Cases", "count"),
        Column("Events", "count"),
        event_rate_column(results),
        Column("Weight of evidence", "three"),
    ]
    rows = [
        [p["label"], b["label"], b["rows"], b["events"], b["event_rate"], b["weight_of_evidence"]]
        for p in results["predictors"]
        for b in p["bands"]
    ]
    return Table("Weight of evidence", columns, rows, "Positive where the event is rarer than overall.", grouped=True)
