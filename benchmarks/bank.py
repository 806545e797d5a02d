"""A synthetic bank's life, with a known truth: a model is built, put to use, and monitored.

Each condition is a field of `Bank`, and any may be switched on together.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

import reporting

PREDICTORS = ["bureau", "debt_ratio", "income", "rate", "housing"]
TODAY = pd.Timestamp("2026-01-01")
RATES = [9.9, 14.9, 19.9, 24.9]
DAYS_TO_DEFAULT = 365


@dataclass(frozen=True, kw_only=True)
class Bank:
    seed: int = 0
    cases: int = 500  # Applicants in each period.
    periods: int = 24
    every: str = "month"
    development: int = 10_000
    level: float = -2.7  # About 10% default, with a Gini near 0.57.

    # What is harmless.
    declines: str | None = None  # "absent" or "blank", once the bank declines the riskiest 30%.
    overrides: float = 0  # The share of those that it accepts all the same.
    season: float = 0  # Added to the log-odds in each fourth quarter, and a third of it taken off the others.
    scatter: float = 0  # The standard deviation of each period's own log-odds.
    branches: int = 0  # Drawn at random, and each given a report.
    young: bool = False  # Defaults take up to a year to show.
    snapshots: bool = False  # The same accounts in every period, each with a lasting luck of its own.
    blanks: float = 0  # The share of incomes that are not known.
    float32: bool = False
    column: str | None = None  # "probabilities" or "points", monitored in place of the model.
    window: str | None = "told"  # The true one; or None, for a config that does not say.

    # What is a fault. Each starts `since` so many periods before the last that has complete outcomes, or at the start.
    since: int | None = None
    odds: float = 1
    one_branch: bool = False  # The odds change in the first branch alone.
    dead: bool = False  # The bureau score stops telling anything.
    spread: float = 1  # Multiplies the true log-odds' distance from their middle.
    moved: float = 0  # In standard deviations of the debt ratio.
    broken: bool = False  # The debt ratio arrives as a fraction.

    def applicants(self, rows, random):
        return pd.DataFrame(
            {
                "bureau": random.normal(680, 50, rows).round(),
                "debt_ratio": random.normal(30, 8, rows).round(1),
                "income": random.lognormal(10.8, 0.4, rows).round()
                * np.where(random.random(rows) < self.blanks, np.nan, 1),
                "rate": random.choice(RATES, rows),
                "housing": random.choice(["own", "rent", "mortgage"], rows),
                "amount": random.uniform(2000, 20_000, rows).round(),
            }
        )

    def truth(self, frame):
        income = (53_000 - frame.income).fillna(0) / 75_000
        others = (frame.debt_ratio - 30) / 16 + income + (frame.rate - 17.4) / 40 + 0.4 * (frame.housing == "rent")
        return self.level + (680 - frame.bureau) / 50 + others

    def history(self):
        """The loans that the model is built on."""
        random = np.random.default_rng([self.seed, 0])
        frame = self.applicants(self.development, random)
        return frame.assign(bad=(random.random(len(frame)) < expit(self.truth(frame))).astype(int))

    def approve(self, folder, **keys):
        """Builds the model, and gives the path of its file."""
        path = Path(folder, "model.json")
        config = {"outcome": {"column": "bad", "label": "default"}, "cases": "loans", "predictors": PREDICTORS}
        path.write_text(reporting.run(config | keys, self.history()).model_json, encoding="utf-8")
        return path

    def book(self, model):
        random = np.random.default_rng([self.seed, 1])
        months = {"month": 1, "quarter": 3}[self.every]
        unripe = 12 // months if self.young else 0
        count = self.periods + unripe
        period = np.repeat(np.arange(count), self.cases)
        starts = pd.date_range(end=TODAY, periods=count + 1, freq=f"{months}MS")[:-1]
        frame = self.applicants(len(period), random)
        luck = random.normal(size=len(frame))
        if self.snapshots:
            account = np.arange(len(frame)) % self.cases
            frame = frame.iloc[account].reset_index(drop=True).assign(account=account)
            frame["bureau"] += random.normal(0, 5, len(frame)).round()
            luck = np.sqrt(0.7) * luck[account] + np.sqrt(0.3) * random.normal(size=len(frame))
        days = 27 if self.snapshots else random.integers(0, 28 * months, len(frame))
        frame["opened"] = starts[period] + pd.to_timedelta(days, "D")
        frame["branch"] = random.integers(0, max(self.branches, 1), len(frame))
        is_faulty = period >= (self.periods - self.since if self.since else 0)
        frame["debt_ratio"] += (8 * self.moved * is_faulty).round(1)
        log_odds = self.truth(frame) + self._change(frame, is_faulty) + random.normal(0, self.scatter, count)[period]
        frame["bad"] = (ndtr(luck) < expit(log_odds)).astype(float)
        if self.young:
            frame["bad"] *= random.uniform(0, DAYS_TO_DEFAULT, len(frame)) < (TODAY - frame.opened).dt.days
        if self.broken:
            frame["debt_ratio"] /= np.where(is_faulty, 100, 1)
        return self._as_extracted(frame, model, random)

    def config(self, model):
        scores = {"probabilities": "probability", "points": {"column": "points", "higher": "safer"}}
        monitor = {"score": scores[self.column], "predictors": PREDICTORS} if self.column else {"model": model}
        monitor["period"] = {"date": "opened", "every": self.every}
        if self.window:
            told = "12 months" if self.young else "0 days"
            monitor["window"] = told if self.window == "told" else self.window
        if self.snapshots:
            monitor["key"] = "account"
        config = {"outcome": {"column": "bad", "label": "default"}, "cases": "loans", "monitor": monitor}
        return config | ({"segment_by": "branch"} if self.branches else {})

    def monitored(self, model, **keys):
        return reporting.run(self.config(model) | keys, self.book(model), as_of=TODAY.date())

    def _change(self, frame, is_faulty):
        truth = self.truth(frame)
        fault = np.log(self.odds) * ((frame.branch == 0) | (not self.one_branch))
        # These two keep the overall rate about where it was.
        fault += (self.spread - 1) * (truth - self.level - 1.2)
        fault += self.dead * ((frame.bureau - 680) / 50 + 0.35)
        return fault * is_faulty + self.season * np.where(frame.opened.dt.quarter == 4, 1, -1 / 3)

    def _as_extracted(self, frame, model, random):
        if self.declines or self.column:
            scored = reporting.score(model, frame)
            frame = frame.assign(probability=scored.probability, points=scored.points.round())
        if self.declines:
            cutoff = reporting.score(model, self.history().head(2000)).probability.quantile(0.7)
            is_accepted = (frame.probability < cutoff) | (random.random(len(frame)) < self.overrides)
            frame = frame[is_accepted] if self.declines == "absent" else frame.assign(bad=frame.bad.where(is_accepted))
        if self.float32:
            frame = frame.astype(dict.fromkeys(["debt_ratio", "rate"], "float32"))
            frame = frame.astype(dict.fromkeys(["debt_ratio", "rate"], "float64"))
        return frame
