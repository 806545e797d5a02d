"""Times whole processes, and makes the synthetic data that they read."""

import os
import select
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

ROOT = Path(__file__).parents[1]
PEERS = Path(os.environ.get("ODDSREPORT_PEERS", ROOT.parent / "shared/bench"))
WORK = Path(tempfile.gettempdir(), "oddsreport-benchmarks")
ODDSREPORT = [sys.executable, ROOT / "pipeline.py"]
PREDICTORS = [
    "income",
    "amount",
    "score",
    "dti",
    "utilisation",
    "age",
    "enquiries",
    "grade",
    "purpose",
    "region",
    "housing",
    "channel",
]
# Peers keep their own choice of BLAS threads and kernels.
_ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS")}


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # The peak of the process and its children together, sampled 20 times a second.

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def cost(command, exit_codes=(0,)):
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        peak = 0
        process = subprocess.Popen(list(map(str, command)), cwd=WORK, env=_ENVIRONMENT, stdout=log, stderr=log)
        finished = os.pidfd_open(process.pid)
        while not select.select([finished], [], [], 0.05)[0]:
            peak = max(peak, _resident(process.pid))
        seconds = time.perf_counter() - started
        os.close(finished)
        log.seek(0)
        assert process.wait() in exit_codes, log.read().decode()
    return Cost(seconds, peak / 1e9)


def side_by_side(*commands, rounds=3, exit_codes=(0,)):
    """Median costs. The commands take turns, so that a slow spell of the machine falls on all of them."""
    runs = [[cost(command, exit_codes) for command in commands] for _ in range(rounds)]
    return [Cost(*map(statistics.median, zip(*own, strict=True))) for own in zip(*runs, strict=True)]


def in_process(*functions, rounds=5):
    def seconds(function):
        started = time.perf_counter()
        function()
        return time.perf_counter() - started

    runs = [[seconds(function) for function in functions] for _ in range(rounds)]
    return [statistics.median(own) for own in zip(*runs, strict=True)]


@cache
def loans(rows, ending="csv"):
    path = WORK / f"loans-{rows}.{ending}"
    if not path.exists():
        WORK.mkdir(exist_ok=True)
        subprocess.run([sys.executable, PEERS / "make_loans.py", str(rows), path], check=True)
    return path


def config(name, data, **keys):
    path = WORK / f"{name}.yaml"
    path.parent.mkdir(parents=True, exist_ok=True)
    basis = {} if {"monitor", "recalibrate"} & set(keys) else {"outcome": "default", "predictors": PREDICTORS}
    path.write_text(
        yaml.safe_dump({"data": data if isinstance(data, dict) else str(data)} | basis | keys, sort_keys=False)
    )
    return path


def report(name, data, *options, **keys):
    return [*ODDSREPORT, "run", config(name, data, **keys), "--force", *options]


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def _resident(pid):
    try:
        children = [
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        ]
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") + sum(
            map(_resident, children)
        )
    except OSError:
        return 0
