"""Writes the synthetic example data beside this file. No row describes a real person or payment."""

from pathlib import Path

import numpy as np
import pandas as pd


def happens(random, log_odds):
    return random.random(len(log_odds)) < 1 / (1 + np.exp(-log_odds))


def payments(rows, random):
    table = pd.DataFrame(
        {
            "day": random.choice(["weekday", "weekend"], rows, p=[0.7, 0.3]),
            "channel": random.choice(["shop", "online", "phone"], rows, p=[0.55, 0.35, 0.1]),
            "minutes": random.gamma(4, 2, rows).round(1),
        }
    )
    channel = table.channel.map({"shop": 0, "online": 1.1, "phone": 0.2})
    table["fraud"] = happens(random, -2.6 + 0.9 * (table.day == "weekday") + channel - 0.28 * table.minutes).astype(int)
    return table


def loans(rows, random, first_day, days, score_shift=0, added_risk=0):
    table = pd.DataFrame(
        {
            "opened": np.datetime64(first_day) + np.sort(random.integers(0, days, rows)),
            "region": random.choice(["North", "South", "West"], rows),
            "amount": random.lognormal(9.2, 0.5, rows).round(-2).astype(int),
            "income": pd.array(random.lognormal(10.8, 0.45, rows).round(-2), "Int64"),
            "score": (random.normal(680, 50, rows) + np.linspace(0, score_shift, rows)).round().astype(int),
            "housing": random.choice(["mortgage", "rent", "own"], rows, p=[0.45, 0.4, 0.15]),
            "purpose": random.choice(["car", "home", "debt", "business"], rows, p=[0.35, 0.25, 0.3, 0.1]),
            "late_payments": random.poisson(0.5, rows),
        }
    )
    undeclared = random.random(rows) < 0.05
    log_odds = (
        -2.7
        + added_risk
        - 0.014 * (table.score - 680)
        - 0.6 * np.log(table.income.astype(float) / 50_000)
        + 0.000015 * (table.amount - 10_000)
        + 0.4 * table.late_payments
        + 0.8 * undeclared
        + table.housing.map({"mortgage": 0, "rent": 0.5, "own": -0.1})
        + table.purpose.map({"car": 0, "home": -0.05, "debt": 0.3, "business": 0.8})
    )
    table.loc[undeclared, "income"] = pd.NA
    table["status"] = np.where(happens(random, log_odds), "Defaulted", "Repaid")
    return table


if __name__ == "__main__":
    folder, generator = Path(__file__).parent, np.random.default_rng(7)
    payments(6000, generator).to_csv(folder / "synthetic_payments.csv", index=False)
    loans(6000, generator, "2023-01-01", 730).to_csv(folder / "synthetic_loans.csv", index=False)
    loans(4000, generator, "2025-01-01", 365, score_shift=-35, added_risk=0.4).to_csv(
        folder / "synthetic_loans_later.csv", index=False
    )
