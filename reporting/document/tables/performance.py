"""Tables of how well the model predicts."""

from typing import Any

from reporting.document.table import NOT_APPLICABLE, Column, Table
from reporting.document.tables.monitor import drift_table
from reporting.document.tables.shared import event_rate_column
from reporting.interpret import formats
from reporting.results.model_report import ModelResults
from reporting.results.performance import Confusion, Performance

_RATES = [
    Column("Precision", "percent"),
    Column("Recall", "percent"),
    Column("Accuracy", "percent"),
    Column("Accuracy of flagging nobody", "percent"),
]


def performance_tables(results: ModelResults) -> dict[str, Table]:
    return {
        "performance": _performance(results),
        "confusion": _confusion(results.samples),
        "cutoffs": _cutoffs(results),
        "calibration": _calibration(results.samples),
        "challengers": _challengers(results),
        "stability": _stability(results),
    }


def _performance(results: ModelResults) -> Table:
    samples = results.samples
    columns = [
        Column("Sample"),
        Column("Cases", "count"),
        event_rate_column(results),
        Column("Predicted", "percent"),
        Column("AUC", "auc", True),
        Column("Gini", "gini"),
        Column("KS", "three"),
        Column("Brier score", "figure"),
        Column("Log loss", "figure"),
        Column("H-L p", "p"),
    ]
    rows = [
        [
            formats.sample(name).capitalize(),
            one.rows,
            one.event_rate,
            one.mean_probability,
            one.auc,
            one.gini,
            one.ks,
            one.brier,
            one.log_loss,
            one.hosmer_lemeshow.p_value,
        ]
        for name, one in samples.items()
    ]
    return Table(
        "Ranking and accuracy of the probabilities",
        columns,
        rows,
        "Higher is better for AUC, Gini and KS, and lower for the Brier score and log loss. H-L is the Hosmer-Lemeshow"
        " test.",
    )


def _rates(flags: Confusion) -> list[float]:
    return [flags.precision, flags.recall, flags.accuracy, flags.accuracy_flagging_nobody]


def _confusion(samples: dict[str, Performance]) -> Table:
    counts = ("Events flagged", "Events missed", "False flags", "Rightly passed")
    columns = [Column("Sample"), *(Column(heading, "count") for heading in counts), *_RATES]
    by_sample = {formats.sample(name).capitalize(): one.confusion for name, one in samples.items()}
    rows = [[name, flags.tp, flags.fn, flags.fp, flags.tn, *_rates(flags)] for name, flags in by_sample.items()]
    return Table(
        f"Flags at a threshold of {formats.percent(next(iter(samples.values())).confusion.threshold)}", columns, rows
    )


def _cutoffs(results: ModelResults) -> Table:
    sample = results.headline.sample
    cutoffs = results.performance[sample].cutoffs
    columns = [
        Column("Threshold", "percent"),
        Column("Flagged", "percent"),
        Column("Events flagged", "count"),
        Column("False flags", "count"),
        *_RATES,
    ]
    rows: list[list[Any]] = [[flags.threshold, flags.flagged, flags.tp, flags.fp, *_rates(flags)] for flags in cutoffs]
    if cutoffs[0].cost is not None:
        columns.append(Column("Cost", "count"))
        rows = [[*row, flags.cost] for row, flags in zip(rows, cutoffs, strict=True)]
    return Table(f"Other thresholds, in {formats.sample_phrase(results.headline_sample)}", columns, rows)


def _calibration(samples: dict[str, Performance]) -> Table:
    columns = [
        Column("Sample"),
        Column("Cases", "count"),
        Column("Predicted", "percent"),
        Column("Observed", "percent", True),
    ]
    rows = [
        [formats.sample(name), group.rows, group.predicted, group.observed]
        for name, one in samples.items()
        for group in one.calibration.groups
    ]
    return Table("Calibration", columns, rows)


def _challengers(results: ModelResults) -> Table:
    columns = [
        Column("Model"),
        Column("Coefficients", "count"),
        Column("AIC", "one"),
        Column("AUC", "auc", True),
        Column("Gini", "gini"),
        Column("DeLong p", "p"),
        Column("Likelihood-ratio p", "p"),
    ]
    rows = [
        [
            challenger.name,
            challenger.parameters,
            challenger.aic,
            challenger.auc,
            challenger.auc.gini,
            challenger.delong_p_value,
            challenger.likelihood_ratio.p_value if challenger.likelihood_ratio else None,
        ]
        for challenger in results.challengers
    ]
    model = results.model
    sample = results.headline.sample
    main = [
        "Main model",
        model.parameters,
        model.aic,
        results.headline.auc,
        results.headline.auc.gini,
        NOT_APPLICABLE,
        NOT_APPLICABLE,
    ]
    note = (
        f"AUC is measured in {formats.sample_phrase(sample)}. The likelihood-ratio test needs nested models, fitted by"
        " maximum likelihood with standard errors."
    )
    return Table("Challengers", columns, [main, *rows] if rows else [], note)


def _stability(results: ModelResults) -> Table:
    return drift_table(
        f"Change from the {results.sample_name('development')} sample",
        "Sample",
        {name.capitalize(): drifts for name, drifts in results.stability.items()},
        results.sample_name("development"),
    )
