"""Tables of how well the model predicts."""

from typing import Any

from reporting.interpret import formats
from reporting.render.tables.monitor import drift_table
from reporting.render.tables.table import NOT_APPLICABLE, Column, Table, event_rate_column
from reporting.results.outputs import Results

_RATES = [
    Column("Precision", "percent"),
    Column("Recall", "percent"),
    Column("Accuracy", "percent"),
    Column("Accuracy of flagging nobody", "percent"),
]


_RATE_KEYS = ("precision", "recall", "accuracy", "accuracy_flagging_nobody")


def performance_tables(results: Results) -> dict[str, Table]:
    return {
        "performance": _performance(results),
        "confusion": _confusion(results["performance"]),
        "cutoffs": _cutoffs(results),
        "calibration": _calibration(results["performance"]),
        "challengers": _challengers(results),
        "stability": _stability(results),
    }


def _performance(results: Results) -> Table:
    samples = results["performance"]
    columns = [
        Column("Sample"),
        Column("Cases", "count"),
        event_rate_column(results),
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
        [formats.sample(name).capitalize(), *(one[key] for key in keys), one["hosmer_lemeshow"]["p_value"]]
        for name, one in samples.items()
    ]
    return Table(
        "Ranking and accuracy of the probabilities",
        columns,
        rows,
        "Higher is better for AUC and KS; lower is better for the Brier score and log loss. H-L is the Hosmer-Lemeshow"
        " test.",
    )


def _confusion(samples: dict[str, Any]) -> Table:
    counts = {"tp": "Events flagged", "fn": "Events missed", "fp": "False flags", "tn": "Rightly passed"}
    columns = [Column("Sample"), *(Column(heading, "count") for heading in counts.values()), *_RATES]
    rows = [
        [formats.sample(name).capitalize(), *(one["confusion"][key] for key in (*counts, *_RATE_KEYS))]
        for name, one in samples.items()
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
        f"Other thresholds, in {formats.sample_phrase(sample)}",
        [*columns, Column("Cost", "count")] if cost else columns,
        rows,
    )


def _calibration(samples: dict[str, Any]) -> Table:
    columns = [
        Column("Sample"),
        Column("Cases", "count"),
        Column("Predicted", "percent"),
        Column("Observed", "percent", True),
    ]
    rows = [
        [formats.sample(name), g["rows"], g["predicted"], g["observed"]]
        for name, one in samples.items()
        for g in one["calibration"]["groups"]
    ]
    return Table("Calibration", columns, rows)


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
        f"AUC is measured in {formats.sample_phrase(sample)}. The likelihood-ratio test needs nested models, fitted by"
        " maximum likelihood with standard errors."
    )
    return Table("Challengers", columns, [main, *rows] if rows else [], note)


def _stability(results: Results) -> Table:
    return drift_table(
        "Change from the development sample",
        "Sample",
        {name.capitalize(): drifts for name, drifts in results["stability"].items()},
    )
