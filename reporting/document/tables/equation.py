"""Tables of the fitted model itself."""

from reporting.document.table import Column, Precise, Table
from reporting.document.tables.shared import confidence_note, event_rate_column
from reporting.results.base import Interval
from reporting.results.effects import Scorecard
from reporting.results.model_report import Equation, ModelResults

_STANDINGS = {"holds": "holds", "differs": "no longer holds", "cannot_tell": "cannot tell"}
_SPLINE_FORMULA = (
    "Call a spline's first knot A, its last but one Y and its last Z. Let c(t) be (x − t)³ where x is above t, and "
    "otherwise 0. With K as its jth knot, spline term j is "
    "[c(K) − c(Y) × (Z − K) / (Z − Y) + c(Z) × (Y − K) / (Z − Y)] / (Z − A)²."
)


def equation_tables(results: ModelResults) -> dict[str, Table]:
    return {
        "coefficients": _supplied_coefficients(results) if results.is_supplied else _coefficients(results),
        "refit": _retested(results),
        "inputs": _inputs(results.model),
        "terms": _terms(results),
        "fit": _fit(results.model),
        "scorecard": _scorecard(results.scorecard),
        "bands": _bands(results),
    }


def _scorecard(card: Scorecard | None) -> Table:
    rows = (
        [["Base", "every case", card.base], *([row.label, row.value, row.points] for row in card.rows)] if card else []
    )
    return Table(
        "Points",
        [Column("Predictor"), Column("Value"), Column("Points", "count" if card and card.is_rounded else "one")],
        rows,
        grouped=True,
    )


def _supplied_coefficients(results: ModelResults) -> Table:
    refitted = {one.name: one for one in results.refit.coefficients} if results.refit else {}
    columns = [Column("Term"), Column("Coefficient", "exact"), Column("Refitted", "figure", True)]
    rows = [
        [
            one.name,
            Precise(one.estimate, one.digits),
            Interval(estimate=own.estimate, low=own.low, high=own.high) if (own := refitted.get(one.name)) else None,
        ]
        for one in results.model.coefficients
    ]
    note = f"Supplied, not fitted. On the log-odds scale, in the data's own units. {confidence_note(results)}"
    return Table("Coefficients", columns, rows, note)


def _retested(results: ModelResults) -> Table:
    columns = [
        Column("Odds ratio for"),
        Column("Supplied", "ratio"),
        Column("Refitted", "ratio", True),
        Column("Reading"),
    ]
    effects = results.refit.effects if results.refit else []
    rows = [[one.subject, one.supplied, one.refitted, _STANDINGS[one.standing]] for one in effects]
    note = (
        f"{confidence_note(results)} The data cannot tell where an interval is too wide to bear the ratio out, or"
        " misses it by no more than one of so many tests might."
    )
    return Table("Supplied against refitted, in assessment", columns, rows, note, most_printed=300)


def _coefficients(results: ModelResults) -> Table:
    columns = [
        Column("Term"),
        Column("Coefficient", "exact"),
        Column("Standard error", "figure"),
        Column("Wald p", "p"),
    ]
    rows = [
        [one.name, Precise(one.estimate, one.digits), one.standard_error, one.p_value]
        for one in results.model.coefficients
    ]
    return Table("Coefficients", columns, rows, "On the log-odds scale, in the data's own units.")


def _inputs(model: Equation) -> Table:
    rows = [[one.label, one.rule] for one in model.inputs]
    return Table(
        "How values enter the equation",
        [Column("Predictor"), Column("Rule")],
        rows,
        _SPLINE_FORMULA if model.has_splines else "",
    )


def _terms(results: ModelResults) -> Table:
    columns = [
        Column("Term"),
        Column("Chi-square", "one"),
        Column("df", "count"),
        Column("p", "p"),
        Column("Strength", "two"),
        Column("Variance inflation", "one"),
        Column("Information value", "three"),
    ]
    value = {predictor.name: predictor.information_value for predictor in results.predictors}
    rows = [
        [term.label, term.chi2, term.df, term.p_value, term.strength, term.vif, value.get(term.term)]
        for term in results.terms
        if not results.is_supplied
    ]
    note = "Variance inflation is the generalised VIF to the power 1/df; from 5, a predictor largely repeats others."
    return Table("Tests and diagnostics for each term, in development", columns, rows, note)


def _fit(model: Equation) -> Table:
    test = model.likelihood_ratio or model.wald
    columns = [
        Column("Log-likelihood", "two"),
        Column("AIC", "two"),
        Column("McFadden's R²", "three"),
        Column("Likelihood-ratio chi-square" if model.likelihood_ratio else "Wald chi-square", "one"),
        Column("df", "count"),
        Column("p", "p"),
    ]
    rows = [[model.log_likelihood, model.aic, model.mcfadden_r2, test.chi2, test.df, test.p_value]] if test else []
    return Table("The model against one with no predictors, in development", columns, rows)


def _bands(results: ModelResults) -> Table:
    columns = [
        Column("Predictor"),
        Column("Band"),
        Column("Cases", "count"),
        Column("Events", "count"),
        event_rate_column(results),
        Column("Weight of evidence", "three"),
    ]
    rows = [
        [predictor.label, band.label, band.rows, band.events, band.event_rate, band.weight_of_evidence]
        for predictor in results.predictors
        for band in predictor.bands
    ]
    return Table(
        f"Weight of evidence, in {results.sample_name('development')}",
        columns,
        rows,
        "Positive where the event is rarer than overall.",
        grouped=True,
    )
