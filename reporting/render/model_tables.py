"""The tables of a model report."""

from collections.abc import Iterator
from typing import Any

from reporting.config.names import MISSING
from reporting.interpret import formats
from reporting.render.monitor_tables import drift_table
from reporting.render.table import NOT_APPLICABLE, Column, Table
from reporting.results.outputs import Results


def effects_by_predictor(results: Results) -> list[tuple[dict[str, Any], list[dict[str, Any]]]]:
    """Strongest predictor first."""
    return [
        (p, [effect for effect in results["effects"] if effect["predictor"] == p["name"]])
        for p in results["predictors"]
    ]


def model_tables(results: Results) -> dict[str, Table]:
    tables = {
        "odds_ratios": _odds_ratios(results),
        "probabilities": _probabilities(results),
        "coefficients": _coefficients(results),
        "terms": _terms(results),
        "fit": _fit(results["model"]),
        "performance": _performance(results),
        "confusion": _confusion(results["performance"]),
        "cutoffs": _cutoffs(results),
        "calibration": _calibration(results["performance"]),
        "bands": _bands(results),
        "scenarios": _scenarios(results),
        "ladder": _ladder(results),
        "challengers": _challengers(results),
        "stability": _stability(results),
    }
    if results["scorecard"]:
        rows = [["Base", "every case", results["scorecard"]["base"]]]
        rows += [[row["label"], row["value"], row["points"]] for row in results["scorecard"]["rows"]]
        tables["scorecard"] = Table(
            "Points", [Column("Predictor"), Column("Value"), Column("Points", "one")], rows, grouped=True
        )
    if results["segments"]:
        tables |= _segments(results)
    return tables


def leading_ladder(results: Results) -> dict[str, Any] | None:
    ladders = {ladder["predictor"]: ladder for ladder in results["ladders"]}
    return next((ladders[p["name"]] for p in results["predictors"] if p["name"] in ladders), None)


def _event_rate(results: Results) -> Column:
    return Column("Weighted event rate" if results["summary"]["is_weighted"] else "Event rate", "percent")


def _confidence(results: Results) -> str:
    return f"Intervals are at {results['model']['confidence'] * 100:g}% confidence."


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
            effect["to"] if effect["kind"] in ("level", "blank") else None: effect
            for effect in reversed(effects)
            if not effect["given"]
        }
        if predictor["kind"] == "number":
            label = plain[None]["label"] if None in plain else "recorded"
            yield [label, *counts(predictor["recorded"]), *ratios(plain.get(None))]
        for name, band in bands.items():
            if predictor["kind"] == "category" or name == MISSING:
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
        _event_rate(results),
    ]
    columns += [
        Column("Unadjusted odds ratio", "ratio", True),
        Column("Adjusted odds ratio", "ratio", True),
        Column("p", "p"),
    ]
    note = (
        f"Unadjusted ratios take one predictor at a time; adjusted ones hold the others constant. "
        f"{_confidence(results)}"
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
    return Table("The effects as probabilities", columns, rows, f"{note} {_confidence(results)}", grouped=True)


def _coefficients(results: Results) -> Table:
    columns = [
        Column("Term"),
        Column("Coefficient", "exact"),
        Column("Standard error", "figure"),
        Column("Wald p", "p"),
    ]
    rows = [
        [one["name"], one["estimate"], one["standard_error"], one["p_value"]]
        for one in results["model"]["coefficients"]
    ]
    return Table("Coefficients", columns, rows, "On the log-odds scale, in the data's own units.", most_printed=300)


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


def _performance(results: Results) -> Table:
    samples = results["performance"]
    columns = [
        Column("Sample"),
        Column("Cases", "count"),
        _event_rate(results),
        Column("Predicted", "percent"),
    ]
    columns += [
        Column("AUC", "auc", True),
        Column("KS", "three"),
        Column("Brier score", "figure"),
        Column("Log loss", "figure"),
        Column("H-L p", "p"),
    ]
    keys = ("rows", "event_rate", "mean_probability", "auc", "ks", "brier", "log_loss")
    rows = [
        [name.capitalize(), *(one[key] for key in keys), one["hosmer_lemeshow"]["p_value"]]
        for name, one in samples.items()
    ]
    return Table(
        "Ranking and accuracy of the probabilities",
        columns,
        rows,
        "Higher is better for AUC and KS; lower is better for the Brier score and log loss. H-L is the Hosmer-Lemeshow"
        " test.",
    )


_RATES = [
    Column("Precision", "percent"),
    Column("Recall", "percent"),
    Column("Accuracy", "percent"),
    Column("Accuracy of flagging nobody", "percent"),
]
_RATE_KEYS = ("precision", "recall", "accuracy", "accuracy_flagging_nobody")


def _confusion(samples: dict[str, Any]) -> Table:
    counts = {"tp": "Events flagged", "fn": "Events missed", "fp": "False flags", "tn": "Rightly passed"}
    columns = [Column("Sample"), *(Column(heading, "count") for heading in counts.values()), *_RATES]
    rows = [
        [name.capitalize(), *(one["confusion"][key] for key in (*counts, *_RATE_KEYS))] for name, one in samples.items()
    ]
    return Table(
        f"Flags at a threshold of {formats.percent(samples['development']['confusion']['threshold'])}", columns, rows
    )


def _cutoffs(results: Results) -> Table:
    sample = results["summary"]["sample"]
    cutoffs = results["performance"][sample]["cutoffs"]
    cost = [] if cutoffs[0]["cost"] is None else ["cost"]
    columns = [
        Column("Threshold", "percent"),
        Column("Flagged", "percent"),
        Column("Events flagged", "count"),
        Column("False flags", "count"),
        *_RATES,
    ]
    rows = [[one[key] for key in ("threshold", "flagged", "tp", "fp", *_RATE_KEYS, *cost)] for one in cutoffs]
    return Table(
        f"Other thresholds, in the {sample} sample", [*columns, Column("Cost", "count")] if cost else columns, rows
    )


def _calibration(samples: dict[str, Any]) -> Table:
    columns = [
        Column("Sample"),
        Column("Cases", "count"),
        Column("Predicted", "percent"),
        Column("Observed", "percent", True),
    ]
    rows = [
        [name, g["rows"], g["predicted"], g["observed"]]
        for name, one in samples.items()
        for g in one["calibration"]["groups"]
    ]
    return Table("Calibration", columns, rows)


def _bands(results: Results) -> Table:
    columns = [
        Column("Predictor"),
        Column("Band"),
        Column("Cases", "count"),
        Column("Events", "count"),
        _event_rate(results),
        Column("Weight of evidence", "three"),
    ]
    rows = [
        [p["label"], b["label"], b["rows"], b["events"], b["event_rate"], b["weight_of_evidence"]]
        for p in results["predictors"]
        for b in p["bands"]
    ]
    return Table("Weight of evidence", columns, rows, "Positive where the event is rarer than overall.", grouped=True)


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
        f"A predictor that is not named is at its reference level or its median. {_confidence(results)}",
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


def _challengers(results: Results) -> Table:
    columns = [
        Column("Model"),
        Column("Coefficients", "count"),
        Column("AIC", "one"),
        Column("AUC", "auc", True),
        Column("DeLong p", "p"),
        Column("Likelihood-ratio p", "p"),
    ]
    rows = [
        [
            c["name"],
            c["parameters"],
            c["aic"],
            c["auc"],
            c["delong_p_value"],
            (c["likelihood_ratio"] or {}).get("p_value"),
        ]
        for c in results["challengers"]
    ]
    model, sample = results["model"], results["summary"]["sample"]
    main = [
        "Main model",
        model["parameters"],
        model["aic"],
        results["performance"][sample]["auc"],
        NOT_APPLICABLE,
        NOT_APPLICABLE,
    ]
    note = (
        f"AUC is measured in the {sample} sample. The likelihood-ratio test needs nested models, fitted by maximum"
        " likelihood with standard errors."
    )
    return Table("Challengers", columns, [main, *rows] if rows else [], note)


def _stability(results: Results) -> Table:
    return drift_table(
        "Change from the development sample",
        "Sample",
        {name.capitalize(): drifts for name, drifts in results["stability"].items()},
    )


def _segments(results: Results) -> dict[str, Table]:
    comparison = results["segments"]
    columns = [
        Column("Segment"),
        Column("Cases", "count"),
        _event_rate(results),
        Column("AUC", "auc", True),
        Column("Worst finding"),
        Column("Folder, or why skipped"),
    ]
    rows = [
        [
            s["name"],
            s.get("rows"),
            s.get("event_rate"),
            s.get("auc"),
            s.get("worst"),
            s["skipped"] or f"segments/{s['slug']}",
        ]
        for s in comparison["segments"]
    ]
    spread = [
        Column("Effect"),
        Column("Whole book", "ratio", True),
        Column("Lowest", "ratio"),
        Column("in"),
        Column("Highest", "ratio"),
        Column("in "),
        Column("p", "p"),
    ]
    effects = [
        [
            e["subject"],
            e["overall"],
            e["lowest"]["odds_ratio"],
            e["lowest"]["name"],
            e["highest"]["odds_ratio"],
            e["highest"]["name"],
            e["p_value"],
        ]
        for e in comparison["effects"]
        if len(e["by_segment"]) > 1
    ]
    each = [[e["subject"], name, ratio] for e in comparison["effects"] for name, ratio in e["by_segment"].items()]
    note = (
        "p is from Cochran's test that the segments share one odds ratio. The extremes of many small segments differ"
        " even when they do."
    )
    return {
        "segments": Table(f"Segments by {comparison['by']}", columns, rows),
        "segment_spread": Table("Odds ratios across segments", spread, effects, note, most_printed=300),
        "segment_odds_ratios": Table(
            "Odds ratios in each segment",
            [Column("Effect"), Column("Segment"), Column("Odds ratio", "ratio", True)],
            each,
        ),
    }
