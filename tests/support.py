"""Synthetic data and short ways to drive the product, for all the tests."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reporting

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
STORED = ROOT / "tests/results/stored"
COMMAND = [sys.executable, str(ROOT / "pipeline.py")]
PREDICTORS = ["income", "age", "region"]
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference cases and public data are absent")


def book(rows=600, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "income": random.lognormal(10.5, 0.5, rows).round(2),
            "age": random.integers(20, 70, rows),
            "region": random.choice(["North", "Süd", "West"], rows, p=[0.5, 0.3, 0.2]),
            "owner": random.choice(["no", "yes"], rows),
            "opened": np.datetime64("2024-01-01") + random.integers(0, 730, rows),
        }
    )
    log_odds = 1.2 - 2e-5 * frame.income - 0.035 * frame.age + 0.8 * (frame.region == "Süd")
    return with_outcome(frame, log_odds - 0.5 * (frame.owner == "yes"), random)


def with_outcome(frame, log_odds, random):
    return frame.assign(bad=(random.random(len(frame)) < 1 / (1 + np.exp(-log_odds))).astype(int))


def report(frame=None, **keys):
    return reporting.run({"outcome": "bad", "predictors": PREDICTORS} | keys, data=frame)


def results(frame=None, **keys):
    return report(frame, **keys).results


def refusal(frame=None, **keys):
    with pytest.raises(reporting.InputError) as raised:
        report(frame, **keys)
    return str(raised.value)


def effect(found, predictor, to=None, **given):
    matches = [e for e in found["effects"] if (e["predictor"], e["to"], e["given"]) == (predictor, to, given)]
    assert len(matches) == 1
    return matches[0]


def findings(found):
    return {finding["code"]: finding for finding in found["findings"]}


def auc_of(scores, outcomes):
    events = np.asarray(outcomes) == 1
    return (pd.Series(np.asarray(scores)).rank()[events].mean() - (events.sum() + 1) / 2) / (~events).sum()


def figures(found, *, read=True):
    """The numbers that two ways of giving the same data must share."""
    numbers = [found["rows"]["used"], found["rows"]["read"] * read, found["model"]["log_likelihood"]]
    for one in found["effects"]:
        numbers += [*one["odds_ratio"].values(), *one["risk_ratio"].values(), *one["risk_difference"].values()]
    for one in found["performance"].values():
        numbers += [
            *one["auc"].values(),
            one["ks"],
            one["brier"],
            one["hosmer_lemeshow"]["chi2"],
            one["confusion"]["tp"],
        ]
    return numbers


def cli(*arguments, cwd=None, **environment):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr and "Unexpected" not in done.stderr, done.stderr
    return done


def write_config(folder, name="loans", extra="", data="book.csv"):
    if not (folder / "book.csv").exists():
        book().to_csv(folder / "book.csv", index=False)
    path = folder / f"{name}.yaml"
    path.write_text(f"data: {data}\noutcome: bad\npredictors: [income, age, region]\n{extra}", encoding="utf-8")
    return path


def require(tool, name):
    if not tool:
        (pytest.fail if os.environ.get("ODDSREPORT_TEST_EVERYTHING") else pytest.skip)(f"{name} is not available")
    return tool
