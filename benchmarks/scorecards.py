"""Holdout AUC with `bins: auto`, beside optbinning's scorecard on the same splits of two public datasets.

optbinning pins libraries of its own, so it runs in the Python that ODDSREPORT_OPTBINNING_PYTHON names.
"""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import reporting
from benchmarks.measure import PEERS, WORK, heading, row

OPTBINNING = """
import sys, pandas
from optbinning import BinningProcess, Scorecard
from sklearn.linear_model import LogisticRegression
fitted, held = (pandas.read_csv(name, dtype={"JOB": object, "REASON": object}) for name in ("fitted.csv", "held.csv"))
outcome = fitted.pop(sys.argv[1])
card = Scorecard(BinningProcess(list(fitted)), LogisticRegression(max_iter=1000))
card.fit(fitted, outcome, metric_missing="empirical")  # By default it would give blanks no weight.
pandas.Series(card.predict_proba(held[list(fitted)])[:, 1]).to_csv("theirs.csv", index=False)
"""


def scorecards(splits=5):
    heading(f"mean holdout AUC, {splits} splits", "oddsreport", "optbinning", "difference", "worst split")
    WORK.mkdir(exist_ok=True)
    for name, outcome, frame in (
        ("hmeq", "BAD", pd.read_csv(PEERS.parent / "data/hmeq.csv")),
        (
            "taiwan_cards",
            "default payment next month",
            pd.read_csv(PEERS.parent / "data/taiwan_cards.csv", header=1).drop(columns="ID"),
        ),
    ):
        numbers = set(frame.select_dtypes("number"))
        predictors = {column: {"bins": "auto"} if column in numbers else {} for column in frame if column != outcome}
        aucs = []
        for seed in range(splits):
            held = frame.groupby(outcome).sample(frac=0.3, random_state=seed)
            fitted = frame.drop(held.index)
            fitted.to_csv(WORK / "fitted.csv", index=False)
            held.to_csv(WORK / "held.csv", index=False)
            python = os.environ.get("ODDSREPORT_OPTBINNING_PYTHON", sys.executable)
            subprocess.run([python, "-c", OPTBINNING, outcome], cwd=WORK, check=True, capture_output=True)
            ours = reporting.score(
                reporting.run({"outcome": outcome, "predictors": predictors}, fitted), held
            ).probability
            aucs.append([roc_auc_score(held[outcome], scores) for scores in (ours, pd.read_csv(WORK / "theirs.csv"))])
        mine, peer = np.transpose(aucs)
        row(
            name,
            f"{mine.mean():.4f}",
            f"{peer.mean():.4f}",
            f"{(mine - peer).mean():+.4f}",
            f"{(mine - peer).min():+.4f}",
        )
