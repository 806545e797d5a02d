"""The search for predictors: its speed beside a boosted model, and on a wide extract."""

import os

import numpy as np
import pandas as pd

from benchmarks.measure import PEERS, WORK, cost, heading, report, row, side_by_side

CARDS = PEERS.parent / "data/taiwan_cards.csv"
DEFAULTED = "default payment next month"
EBM = f"""
import pandas, sys
from interpret.glassbox import ExplainableBoostingClassifier
cards = pandas.read_csv(sys.argv[1], header=1).drop(columns="ID")
ExplainableBoostingClassifier(outer_bags=4, n_jobs=2).fit(cards.drop(columns="{DEFAULTED}"), cards["{DEFAULTED}"])
"""


def wide_extract(rows, columns=300):
    """Synthetic. Forty columns matter a little, some are curved or related, and a tenth are categories."""
    path = WORK / f"wide-{rows}.csv"
    if not path.exists():
        random = np.random.default_rng(0)
        values = random.normal(size=(rows, columns)) + 0.5 * random.normal(size=(rows, 1))
        log_odds = -2.5 + values[:, :40] @ random.normal(0, 0.15, 40) + 0.2 * values[:, 0] ** 2
        log_odds += 0.3 * values[:, 1] * values[:, 2]
        frame = pd.DataFrame(values.round(2)).add_prefix("x")
        for name in frame.columns[5::10]:
            frame[name] = pd.qcut(frame[name], 12, labels=list("ahcjelgbidkf"))
        frame.assign(default=(random.logistic(size=rows) < log_odds) * 1).to_csv(path, index=False)
    return path


def selection():
    WORK.mkdir(exist_ok=True)
    heading("`predictors: auto`, with cross-validation, HTML and PDF", "oddsreport", "one EBM fit", "times as fast")
    ours = report("cards", CARDS, outcome=DEFAULTED, predictors="auto")
    if python := os.environ.get("ODDSREPORT_EBM_PYTHON"):
        mine, peer = side_by_side(ours, [python, "-c", EBM, CARDS])
        row("taiwan_cards: 23 columns, 30,000 rows", mine, peer, f"{peer.seconds / mine.seconds:.2f}")
    for rows in (20_000, 200_000):
        row(f"300 columns, {rows:,} rows", cost(report("wide", wide_extract(rows), predictors="auto")), "", "")
