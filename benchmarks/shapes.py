"""Options and awkward shapes, at a usual size and ten times it."""

import json
import shutil
import sys

import numpy as np
import pandas as pd

from benchmarks.measure import ODDSREPORT, PREDICTORS, WORK, config, cost, heading, loans, report, row

PLAIN = {name: {} for name in PREDICTORS}


def extended(rows):
    """The loan book with the columns that the options need."""
    path = WORK / f"extended-{rows}.csv"
    random = np.random.default_rng(0)
    if not path.exists():
        frame = pd.read_csv(loans(rows))
        frame.assign(
            w=random.integers(1, 4, rows),
            customer=random.integers(0, rows // 3, rows),
            shop=np.char.add("S", random.integers(0, 500, rows).astype(str)),
            rare=frame.default * (random.random(rows) < 0.01),
            closed=(1 - frame.default) * (random.random(rows) < 0.01),
            month=np.datetime64("2020-01") + random.integers(0, 60, rows),
            first=np.char.add("a", random.integers(0, 44, rows).astype(str)),
            second=np.char.add("b", random.integers(0, 44, rows).astype(str)),
            bureau=(frame.score + random.normal(0, 20, rows)).round(),
            gappy=frame.dti.mask(random.random(rows) < 0.2),
        ).to_csv(path, index=False)
    return path


def wide(rows, columns):
    path = WORK / f"wide-{rows}-{columns}.csv"
    if not path.exists():
        noise = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns)).round(2)).add_prefix("x")
        pd.read_csv(loans(rows)).join(noise).to_csv(path, index=False)
    return path


OPTIONS = {
    "no option": {},
    "`where` and `derive`": {
        "derive": {"lti": "amount / income"},
        "where": "age > 20",
        "predictors": [*PREDICTORS, "lti"],
    },
    "blanks": {"predictors": [*PREDICTORS, "gappy"]},
    "splines with interactions": {
        "predictors": PLAIN | {"score": {"spline": 5}, "age": {"spline": 4}},
        "interactions": [["score", "grade"], ["age", "housing"]],
    },
    "`period` and `amount`": {"period": "opened", "amount": "amount"},
    "two categories interact": {"interactions": [["grade", "region"]]},
    "`bins: auto` on 7 numbers, and a scorecard": {
        "predictors": PLAIN | {n: {"bins": "auto"} for n in PREDICTORS[:7]},
        "scorecard": {},
    },
    "frequency weights": {"weights": {"column": "w", "kind": "frequency"}},
    "sampling weights": {"weights": {"column": "w", "kind": "sampling"}},
    "clusters of 3 rows": {"model": {"cluster": "customer"}},
    "`population_rate`": {"model": {"population_rate": 0.01}},
    "holdout and out-of-time": {"validation": {"holdout": 0.3, "date": "opened", "from": "2025-07-01"}},
    "two challengers": {"challengers": {"a": {"drop": ["score"]}, "b": {"add": ["branch"]}}},
    "rare events (0.16%)": {"outcome": "rare"},
    "separated data": {"predictors": [*PREDICTORS, "closed"]},
    "`method: firth`": {"model": {"method": "firth"}},
    "a 500-level category": {"predictors": [*PREDICTORS, "shop"]},
    "profile intervals": {"model": {"intervals": "profile"}},
}


def options():
    heading("full report with", "100,000 rows", "1M rows")
    for name, keys in OPTIONS.items():
        row(name, *(cost(report("option", extended(rows), **keys)) for rows in (100_000, 1_000_000)))


def jobs():
    """Through the command, which renders in a second process, and through Python from a frame."""
    cost(report("approved", loans(100_000)))
    model = "output/approved/model.json"
    monthly = {"period": {"date": "month", "every": "month"}}
    equation = json.loads((WORK / model).read_text())["equation"]
    points = {"score": {"column": "bureau", "higher": "safer"}, "predictors": PREDICTORS}
    sizes = (100_000, 1_000_000)
    heading("job, with its PDF", *(f"{door}, {rows:,} rows" for door in ("command", "Python") for rows in sizes))
    for name, keys in {
        "a fitted model": {},
        "the same, brief, with its trend": {"period": "opened", "report": {"length": "brief"}},
        "a supplied model, with its refit": {"model": {"coefficients": equation}},
        "a monitor of 60 periods": {"monitor": {"model": model, "grade": "grade"} | monthly},
        "the same, with `key`": {"monitor": {"model": model, "key": "customer"} | monthly},
        "a monitor of points, and 12 predictors": {"outcome": "default", "monitor": points | monthly},
        "a recalibration with a slope": {"recalibrate": {"model": model, "method": "slope"} | monthly},
    }.items():
        commands = [report(f"job{rows}", extended(rows), "--output", "jobs", **keys) for rows in sizes]
        costs = []
        for command in commands:
            shutil.rmtree(WORK / "jobs", ignore_errors=True)
            costs.append(cost(command))
        for rows in sizes:
            frame = f"pandas.read_csv('{extended(rows)}', engine='pyarrow')"
            costs.append(
                cost(
                    [sys.executable, "-c", f"import pandas, reporting; reporting.run('job{rows}.yaml', {frame}).pdf()"]
                )
            )
        row(name, *costs)
    row(
        "a fitted model, in Word too",
        *(cost(report("word", loans(rows), "--format", "pdf,docx")) for rows in sizes),
        "",
        "",
    )


def shapes():
    pair = {"predictors": ["score", "first", "second"], "interactions": [["first", "second"]]}

    def api(rows):
        frame = f"pandas.read_parquet('{loans(rows, 'parquet')}')"
        script = f"import pandas, reporting; reporting.run('{config('api', 'none')}', {frame}).pdf()"
        return [sys.executable, "-c", script]

    cost(report("approved", loans(100_000)))
    many = [*PREDICTORS, *(f"x{number}" for number in range(264))]
    heading("work", "20,000 rows", "200,000 rows")
    for name, command in {
        "300 model columns, 276 predictors": lambda rows: report("wide", wide(rows, 400), predictors=many),
        "400 unused columns": lambda rows: report("unused", wide(rows, 400)),
        "a 44 by 44 interaction": lambda rows: report("pair", extended(rows), **pair),
        "separated data": lambda rows: report("option", extended(rows), **OPTIONS["separated data"]),
        "a 500-level category": lambda rows: report("option", extended(rows), **OPTIONS["a 500-level category"]),
        "`check`": lambda rows: [*ODDSREPORT, "check", config("checked", loans(rows))],
        "`init`": lambda rows: [*ODDSREPORT, "init", loans(rows), "--outcome", "default"],
        "`score` to Parquet": lambda rows: [
            *ODDSREPORT,
            "score",
            "output/approved",
            loans(rows),
            "--output",
            "scored.parquet",
        ],
        "Python: a frame to a PDF": api,
    }.items():
        row(name, *(cost(command(rows)) for rows in (20_000, 200_000)))
