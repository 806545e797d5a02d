"""On synthetic data with a known truth: do intervals cover it, and do warnings fire only when they should?"""

from collections import Counter

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

import reporting
from benchmarks.measure import heading, row

CONFIG = {
    "outcome": "bad",
    "predictors": {"x": {"per": 1, "expect": "increases"}, "flag": {}, "amount": {}, "kind": {}},
}


def draw(random, rows, clusters=0):
    """With clusters, the flag is set by cluster and outcomes are correlated within each, at the same marginal risk."""
    cluster = np.arange(rows) % (clusters or rows)
    frame = pd.DataFrame(
        {
            "x": random.normal(size=rows),
            "flag": (random.random(rows) < 0.4)[cluster].astype(int),
            "amount": random.lognormal(0, 0.6, rows),
            "kind": random.choice(["a", "b", "c"], rows),
            "cluster": cluster,
            "day": np.datetime64("2025-01-01") + random.integers(0, 360, rows),
        }
    )
    shared = 0.25 if clusters else 0
    luck = ndtr(np.sqrt(shared) * random.normal(size=rows)[cluster] + np.sqrt(1 - shared) * random.normal(size=rows))
    return with_outcome(frame, truth(frame), luck)


def truth(frame):
    return -1.8 + 0.7 * frame.x + 0.6 * frame.flag + 0.2 * frame.amount + 0.3 * (frame.kind == "b")


def with_outcome(frame, log_odds, luck):
    return frame.assign(bad=(luck < expit(log_odds)).astype(int), luck=luck)


def true_auc(coefficients, population):
    """Of a fitted model, on a great many new cases."""
    columns = [population.x, population.flag, population.amount, population.kind == "b", population.kind == "c"]
    terms = ["x", "flag is 1", "amount", "kind is b", "kind is c"]
    scores = sum(coefficients[term] * column for term, column in zip(terms, columns, strict=True))
    risk = expit(truth(population).to_numpy())[np.argsort(scores.to_numpy())]
    return risk @ (np.cumsum(1 - risk) - (1 - risk) / 2) / (risk.sum() * (1 - risk).sum())


def coverage(runs=1000):
    heading(f"95% intervals, {runs:,} runs", "effect", "odds ratio", "risk ratio", "risk difference", "headline AUC")
    random = np.random.default_rng(1)
    population = draw(random, 30_000)
    predictors = CONFIG["predictors"] | {"kind": {"reference": "a"}}
    for name, rows, clusters, model in (
        ("1,000 independent rows", 1000, 0, {}),
        ("2,000 rows in 200 clusters", 2000, 200, {"cluster": "cluster"}),
        ("the same, with `cluster` left out", 2000, 200, {}),
    ):
        hits = {"x": np.zeros(3), "flag": np.zeros(3)}
        auc_hits = 0
        for _ in range(runs):
            frame = draw(random, rows, clusters)
            results = reporting.run(CONFIG | {"predictors": predictors, "model": model}, frame).results
            effects = {one["predictor"]: one for one in results["effects"]}
            for predictor, slope, values in (("x", 0.7, (frame.x, frame.x + 1)), ("flag", 0.6, (0, 1))):
                before, after = (expit(truth(frame.assign(**{predictor: value}))).mean() for value in values)
                true = {"odds_ratio": np.exp(slope), "risk_ratio": after / before, "risk_difference": after - before}
                hits[predictor] += [holds(effects[predictor][key], value) for key, value in true.items()]
            coefficients = {one["name"]: one["estimate"] for one in results["model"]["coefficients"]}
            auc_hits += holds(results["headline"]["auc"], true_auc(coefficients, population))
        for predictor, label, auc in (("x", "a number", f"{auc_hits / runs:.1%}"), ("flag", "a flag", "")):
            row(name, label, *(f"{share:.1%}" for share in hits[predictor] / runs), auc)
    panels(runs, random)


def panels(runs, random):
    """Customers seen month after month with one score, where ignoring clusters does most harm to the AUC."""

    def panel(customers):
        frame = pd.DataFrame({"customer": np.arange(customers), "x": random.normal(size=customers)})
        frame["log_odds"] = frame.x + random.normal(-2, 3, customers)
        frame = frame.loc[frame.index.repeat(12)]
        return with_outcome(frame, frame.log_odds, random.random(len(frame)))

    big = panel(200_000)
    true = (big.x.rank()[big.bad == 1].mean() - (big.bad.sum() + 1) / 2) / (big.bad == 0).sum()
    for name, model in (
        ("300 customers for 12 months", {"cluster": "customer"}),
        ("the same, with `cluster` left out", {}),
    ):
        config = {"outcome": "bad", "predictors": ["x"], "model": model}
        hits = [holds(reporting.run(config, panel(300)).results["headline"]["auc"], true) for _ in range(runs)]
        row(name, "", "", "", "", f"{np.mean(hits):.1%}")


def holds(interval, value):
    return interval["low"] <= value <= interval["high"]


def warnings_in(config, frame):
    return {one["code"] for one in reporting.run(config, frame).results["findings"] if one["severity"] != "info"}


def later(frame):
    return frame.day >= "2025-09-01"


FAULTS = {
    "separation": lambda f: f.assign(kind=f.kind.mask((f.bad == 0) & (f.index % 60 == 0), "d")),
    "leakage": lambda f: f.assign(amount=f.amount * f.bad),
    "collinearity": lambda f: f.assign(amount=f.x + f.amount / 4),
    "few_events": lambda f: f.head(150),
    "unexpected_sign": lambda f: f.assign(x=-f.x),
    "sign_flip": lambda f: with_outcome(
        f.assign(x=f.x + 2.5 * f.flag), -2 + 0.7 * (f.x + 2.5 * f.flag) - 0.9 * f.flag, f.luck
    ),
    "nonlinear": lambda f: with_outcome(f, truth(f) + 0.4 * (f.x**2 - 1), f.luck),
    "outliers": lambda f: f.assign(x=f.x.mask((f.bad == 0) & (f.index < 15), 80)),
    "poor_calibration": lambda f: with_outcome(f, truth(f) + 0.6 * later(f), f.luck),
    "no_signal": lambda f: with_outcome(f, -1.5, f.luck),
    "placeholder": lambda f: f.assign(amount=f.amount.mask(f.index % 50 == 0, -9999)),
    "performance_drop": lambda f: with_outcome(f, truth(f) - 0.7 * f.x * later(f), f.luck),
}


def findings(runs=400):
    random = np.random.default_rng(2)
    config = CONFIG | {"validation": {"date": "day", "from": "2025-09-01"}}
    sizes = (1000, 5000, 20_000)
    false = [Counter(code for _ in range(runs) for code in warnings_in(config, draw(random, rows))) for rows in sizes]
    heading(
        "warning", *(f"fires on sound data, {rows:,} rows" for rows in sizes), "finds its planted fault, 5,000 rows"
    )
    for code in [*FAULTS, *sorted(set().union(*false) - set(FAULTS))]:
        found = (
            f"{np.mean([code in warnings_in(config, FAULTS[code](draw(random, 5000))) for _ in range(100)]):.0%}"
            if code in FAULTS
            else ""
        )
        row(f"`{code}`", *(f"{counts[code] / runs:.1%}" for counts in false), found)
