"""On synthetic data: what noise, rare levels, separation and uneven counts give."""

import numpy as np
import pandas as pd
from scipy.special import expit

import reporting
from benchmarks.measure import heading, row
from benchmarks.simulation import holds


def fit(frame, predictors, **keys):
    return reporting.run({"outcome": "bad", "predictors": predictors} | keys, frame)


def codes(results):
    return {one["code"] for one in results["findings"]}


def share(flags):
    return f"{np.mean(list(flags)):.1%}"


def noise(runs=100):
    random = np.random.default_rng(4)
    heading(
        f"pure noise, {runs} runs", "development AUC", "headline AUC", "no `no_signal`", "a driver", "effects clear"
    )
    for rows, columns, options in ((1000, 15, {}), (2000, 8, {"bins": "auto"}), (300, 3, {})):
        found = []
        for _ in range(runs):
            frame = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("n")
            found.append(fit(frame.assign(bad=random.random(rows) < 0.2), dict.fromkeys(frame, options)).results)
        row(
            f"{rows:,} rows, {columns} numbers" + (" with `bins: auto`" if options else ""),
            f"{np.mean([one['performance']['development']['auc']['estimate'] for one in found]):.3f}",
            f"{np.mean([one['headline']['auc']['estimate'] for one in found]):.3f}",
            share("no_signal" not in codes(one) for one in found),
            share(bool(one["headline"]["drivers"]) for one in found),
            share(effect["clear"] for one in found for effect in one["effects"]),
        )


def traps(runs=100):
    random = np.random.default_rng(5)
    heading(f"data, {runs} runs", "measure", "result")

    def book(rows, level):
        x = random.normal(size=rows)
        return pd.DataFrame({"x": x, "bad": random.random(rows) < expit(x + level)})

    states = (book(3000, -2).assign(state=random.integers(0, 40, 3000).astype(str) + "s") for _ in range(runs))
    verdicts = [
        fit(one, ["x"], challengers={"c": {"add": ["state"]}}).results["challengers"][0]["verdict"] for one in states
    ]
    row("a challenger adds 40 random levels", "called better", share(one == "better" for one in verdicts))

    for spread in (0.4, 0):
        found = []
        for _ in range(runs):
            cases = random.integers(500, 3000, 60)
            counts = pd.DataFrame({"n": cases, "bad": random.binomial(cases, expit(random.normal(-3, spread, 60)))})
            found.append(
                fit(counts.assign(kind=["a", "b"] * 30), ["kind"], outcome={"column": "bad", "trials": "n"}).results
            )
        name = f"counts from 60 {'uneven' if spread else 'like'} branches"
        row(name, "`overdispersion`", share("overdispersion" in codes(one) for one in found))
        row(name, "a null effect is clear", share(one["effects"][0]["clear"] for one in found))

    sizes = 1 / np.arange(1, 61) ** 1.5
    overall = []
    eventless = []
    drivers = []
    for _ in range(runs // 10):
        frame = book(20_000, -5.8).assign(shop=random.choice(60, 20_000, p=sizes / sizes.sum()).astype(str) + "s")
        report = fit(frame, ["x", "shop"])
        probability = reporting.score(report, frame).probability / frame.bad.mean()
        overall.append(probability.mean())
        eventless.append(probability[frame.groupby("shop").bad.transform("sum") == 0].mean())
        drivers.append("shop" in report.results["headline"]["drivers"])
    name = f"60 like shops, 0.5% events ({runs // 10} runs)"
    row(name, "mean prediction over the event rate", f"{min(overall):.3f} to {max(overall):.3f}")
    row(name, "the same for shops with no event", f"{min(eventless):.2f} to {max(eventless):.2f}")
    row(name, "shop is a driver", share(drivers))

    found = []
    for _ in range(runs):
        flag = np.arange(1000) < 40
        found.append(
            fit(pd.DataFrame({"flag": flag, "bad": random.random(1000) < expit(-2 - 1.5 * flag)}), ["flag"]).results
        )
    name = "a level of 40 cases with about 1 event"
    row(name, "separated", share(one["model"]["method"] == "penalised" for one in found))
    row(
        name,
        "its interval holds the truth",
        share(holds(one["effects"][0]["odds_ratio"], np.exp(-1.5)) for one in found),
    )
