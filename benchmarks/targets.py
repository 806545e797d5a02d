"""The product beside its peers."""

import shutil
import sys

import glum
from threadpoolctl import threadpool_limits

from benchmarks.measure import (
    ODDSREPORT,
    PEERS,
    PREDICTORS,
    WORK,
    config,
    cost,
    heading,
    in_process,
    loans,
    report,
    row,
    side_by_side,
)
from reporting.config.reading import read_config
from reporting.encode.design import Design
from reporting.fit.fit import fitted_to
from reporting.load.study import load_datasets, study_of
from reporting.pipeline.learning import learned

MILLION = 1_000_000


def baseline(rows, *more):
    return [sys.executable, PEERS / "baseline.py", loans(rows), WORK / "baseline", *more]


def compare(name, ours, theirs, rounds):
    mine, peer = side_by_side(ours, theirs, rounds=rounds)
    row(name, mine, peer, f"{peer.seconds / mine.seconds:.2f}")
    return peer


def fit_beside_glum():
    own = read_config(config("fit", loans(MILLION)))
    study = study_of(own, load_datasets(own))
    frame = study.development.frame[PREDICTORS]

    def ours():
        with threadpool_limits(1, "blas"):
            design = Design.of(learned(own.settings, study)[0], frame)
            return fitted_to(design, study.development, own.settings.model, robust=False).covariance

    def theirs():
        model = glum.GeneralizedLinearRegressor(family="binomial", alpha=0, drop_first=True)
        return model.fit(frame, study.development.events).covariance_matrix(
            frame, study.development.events, robust=False
        )

    mine, peer = in_process(ours, theirs)
    row("encode, fit and covariance, 1M rows; against glum", f"{mine:.2f} s", f"{peer:.2f} s", f"{peer / mine:.2f}")


def rendering_seconds():
    """In a new process, imports included."""
    script = (
        "import gc; from reporting.publish.processes import tune_process; tune_process()\n"
        "from reporting.render.formats import rendered; from reporting.render.house import House\n"
        "from reporting.results.file import parsed_results\n"
        "rendered(parsed_results(open('output/loans/results.json').read()), House(), ['html', 'pdf']); gc.freeze()"
    )
    return [sys.executable, "-c", script]


def reports():
    heading("work", "oddsreport", "peer", "times as fast")
    fit_beside_glum()
    compare("full report, 10k rows; against the script", report("loans", loans(10_000)), baseline(10_000), 9)
    brief = [*ODDSREPORT, "run", config("brief", loans(10_000), report={"length": "brief"}), "--force"]
    compare("brief report, 10k rows", brief, baseline(10_000), 9)
    compare("rendering alone, 10k rows; against the whole script", rendering_seconds(), baseline(10_000), 5)
    compare("full report, 1M rows", report("loans", loans(MILLION)), baseline(MILLION), 3)
    first = report("loans", loans(MILLION))
    policy = {"grades": {"A": 0.01, "B": 0.03, "C": 0.1, "D": 1}, "fairness": {"channel": {}, "age": {"bins": [30]}}}
    compare(
        "the same with `grades` and two `fairness` columns; against none",
        report("policy", loans(MILLION), **policy),
        first,
        3,
    )
    compare("run again, nothing changed, 1M rows; against the first run", first[:-1], first, 3)
    score = [*ODDSREPORT, "score", "output/loans/model.json"]
    copy = f"import pandas; pandas.read_csv('{loans(MILLION)}').to_csv('copy.csv', index=False)"
    compare(
        "score 1M rows; against pandas copying the CSV",
        [*score, loans(MILLION), "--output", "scored.csv"],
        [sys.executable, "-c", copy],
        3,
    )
    row("score 10M rows", cost([*score, loans(10 * MILLION), "--output", "scored.csv"]), "", "")
    compare("full report, 5M rows", report("loans", loans(5 * MILLION)), baseline(5 * MILLION), 1)
    row("full report, 10M rows", cost(report("loans", loans(10 * MILLION))), "", "")
    compare(
        "40 branch reports from 200k rows",
        report("branches", loans(200_000), segment_by="branch"),
        baseline(200_000, "branch"),
        1,
    )
    wrong = report("wrong", loans(10_000), titel="x")
    for name, command in (("`--help`", [*ODDSREPORT, "--help"]), ("a config error", wrong)):
        row(name, side_by_side(command, rounds=9, exit_codes=(0, 2))[0], "", "")


def batches():
    heading("batch of 2,000-row reports, HTML and PDF", "one core", "two cores", "speed-up")
    for count in (20, 200):
        shutil.rmtree(WORK / "batch", ignore_errors=True)
        for number in range(count):
            config(f"batch/r{number}", loans(2000), predictors=["score", "dti", "housing"])
        one, two = (
            cost([*ODDSREPORT, "run", "batch", "--output", "batch/output", "--force", "--jobs", jobs])
            for jobs in (1, 2)
        )
        row(f"{count} reports", one, two, f"{one.seconds / two.seconds:.2f}")
