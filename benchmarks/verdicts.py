"""How often a monitor raises a false alarm, and how often it misses a fault, on the synthetic bank."""

import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.bank import Bank
from benchmarks.measure import heading, row

RUNS = {500: 50, 5000: 10}  # By the cases in a period.
FIRST_SEED = 1000  # The rules were tuned on lower ones.
EVERYTHING = {"declines": "absent", "season": 0.3, "scatter": 0.05, "young": True, "blanks": 0.1, "float32": True}
HARMLESS = {
    "nothing": {},
    "8 quarters": {"every": "quarter", "periods": 8},
    "60 months": {"periods": 60},
    "a model built on 2,000 loans": {"development": 2000},
    "1% default": {"level": -5.3},
    "accepts alone": {"declines": "absent"},
    "accepts, and a tenth of the declines": {"declines": "absent", "overrides": 0.1},
    "declines with blank outcomes": {"declines": "blank"},
    "odds 1.5 times as high in each Q4": {"season": 0.3},
    "months that scatter by a tenth": {"scatter": 0.1},
    "12 branches": {"branches": 12},
    "a year of young loans": {"young": True},
    "monthly snapshots": {"snapshots": True},
    "a column of probabilities": {"column": "probabilities"},
    "a column of points": {"column": "points"},
    "accepts, season, scatter, young loans, blanks and float32": EVERYTHING,
    "the same, with 12 branches": EVERYTHING | {"branches": 12},
    "the same as points, with no branches": EVERYTHING | {"column": "points"},
}
FAULTS = {
    "odds 1.5 times, throughout": ("understates", {"odds": 1.5}),
    "the same, last 6 months": ("understates", {"odds": 1.5, "since": 6}),
    "the same, last 3 months": ("understates", {"odds": 1.5, "since": 3}),
    "odds double, last month": ("understates", {"odds": 2, "since": 1}),
    "odds 1.5 times, in the harmless mix": ("understates", EVERYTHING | {"odds": 1.5}),
    "the same, last 6 months ": ("understates", EVERYTHING | {"odds": 1.5, "since": 6}),
    "odds 1.5 times, young loans and no `window`": ("cannot_tell", {"odds": 1.5, "young": True, "window": None}),
    "odds 1.5 times, last 6 months, in points": ("understates", {"odds": 1.5, "since": 6, "column": "points"}),
    "odds fall by a third": ("overstates", {"odds": 1 / 1.5}),
    "odds double in 1 branch of 12": ("uneven", {"odds": 2, "branches": 12, "one_branch": True}),
    "the true spread is 1.5 times": ("uneven", {"spread": 1.5}),
    "the best predictor dies, last 6 months": ("ranks_worse", {"dead": True, "since": 6}),
    "the same, on accepts alone": ("ranks_worse", {"dead": True, "since": 6, "declines": "absent"}),
    "a predictor moves 0.6 SD, last 3 months": ("moved", {"moved": 0.6, "since": 3}),
    "the same, on accepts alone ": ("moved", {"moved": 0.6, "since": 3, "declines": "absent"}),
    "a feed breaks, last month": ("moved", {"broken": True, "since": 1}),
}


def outcomes(cases, size, seed):
    """For each case: the status, and whether anything was raised. Each seed has its own model, whose error counts."""
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        built = None
        for name, conditions in cases.items():
            bank = Bank(seed=seed, cases=size, **conditions)
            if built != (built := (bank.development, bank.level, bank.blanks)):
                model = bank.approve(folder)
            results = bank.monitored(model).results
            status = results["headline"]["status"]
            warned = any(finding["severity"] != "info" for finding in results["findings"])
            found[name] = status, warned or status not in ("works", "cannot_tell")
    return found


def tally(cases, size):
    """For each case, the share of runs with each status, and with an alarm."""
    count = RUNS[size]
    shares = Counter()
    with ProcessPoolExecutor() as pool:
        for run in pool.map(partial(outcomes, cases, size), range(FIRST_SEED, FIRST_SEED + count)):
            for name, (status, has_alarm) in run.items():
                shares[name, status] += 1 / count
                shares[name, "alarm"] += has_alarm / count
    return shares


def verdicts():
    sizes = [f"{size:,} a period, {runs} runs" for size, runs in RUNS.items()]
    by_size = [tally(HARMLESS, size) for size in RUNS]
    heading("a sound model: false alarms (and cannot tell)", *sizes)
    for name in HARMLESS:
        row(name, *(f"{shares[name, 'alarm']:.0%} ({shares[name, 'cannot_tell']:.0%})" for shares in by_size))
    by_size = [tally({name: conditions for name, (_, conditions) in FAULTS.items()}, size) for size in RUNS]
    heading("a fault: the right verdict (and called sound)", "verdict", *sizes)
    for name, (right, _) in FAULTS.items():
        cells = (f"{shares[name, right]:.0%} ({shares[name, 'works']:.0%})" for shares in by_size)
        row(name.strip(), f"`{right}`", *cells)
