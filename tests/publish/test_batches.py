import contextlib
import importlib.util
import json
import os
import signal
import subprocess
import sys
import time

import pytest
from support import COMMAND, book, cli, require, write_config


def summary_of(done):
    return {report["name"]: (report["status"], report["exit_code"]) for report in json.loads(done)["reports"]}


def wait_until(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.01)
    pytest.fail("it never happened")


def test_one_failure_stops_no_other_and_the_worst_code_wins(tmp_path):
    write_config(tmp_path, "good")
    write_config(tmp_path, "_house", "not: run")
    write_config(tmp_path, "warned", "fail_on: warning\nwhere: age < 24")
    write_config(tmp_path, "wrong", "titel: x")
    done = cli("run", tmp_path, "--format", "json", "--summary", "-", cwd=tmp_path)
    assert done.returncode == 2 and "\r" not in done.stderr
    assert summary_of(done.stdout) == {"good": ("published", 0), "warned": ("published", 3), "wrong": ("failed", 2)}
    write_config(tmp_path, "endless", "where: age > 40 or bad = 1\nderive: {region: age > 40}\nmodel: {method: ml}")
    assert cli("run", tmp_path, "--format", "json", cwd=tmp_path).returncode == 1
    index = (tmp_path / "output/index.html").read_text(encoding="utf-8")
    assert index.count("FAILED: no report") == 2 and index.index("wrong") < index.index("warned") < index.index("good")


def test_two_configs_with_one_stem_stop_each_other_and_no_third(tmp_path):
    (tmp_path / "other").mkdir()
    configs = [write_config(tmp_path), write_config(tmp_path / "other"), write_config(tmp_path, "third")]
    done = cli("run", *configs, "--format", "json", "--summary", "-", cwd=tmp_path)
    assert done.returncode == 2 and done.stderr.count("both publish as 'loans'") == 2
    assert summary_of(done.stdout) == {"loans": ("failed", 2), "third": ("published", 0)}
    assert not (tmp_path / "output/loans").exists()


def lock_holder(folder):
    """The process that is working on this report."""
    with contextlib.suppress(OSError), open("/proc/locks") as locks:
        inode = (folder / ".oddsreport-lock").stat().st_ino
        return next((int(line.split()[4]) for line in locks if f":{inode} " in line and "->" not in line), None)


needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds the worker through /proc")


@needs_linux
def test_a_killed_worker_costs_one_report(tmp_path):
    for name in "abc":
        write_config(tmp_path, name)
    batch = subprocess.Popen(
        [*COMMAND, "run", ".", "--format", "json", "--summary", "-"], cwd=tmp_path, stdout=subprocess.PIPE
    )
    os.kill(wait_until(lambda: lock_holder(tmp_path / "output/a")), signal.SIGKILL)
    assert summary_of(batch.communicate()[0]) == {"a": ("failed", 1), "b": ("published", 0), "c": ("published", 0)}
    assert "worker was killed" in (tmp_path / "output/index.html").read_text(encoding="utf-8")


@needs_linux
def test_dask_gives_the_local_results_though_a_worker_is_lost(tmp_path):
    require(importlib.util.find_spec("distributed"), "Dask")
    for seed in range(4):
        book(seed=seed).to_csv(tmp_path / f"{seed}.csv", index=False)
        write_config(tmp_path, f"r{seed}", data=f"{seed}.csv")
    dask, found = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", found]
    roles = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    cluster = [subprocess.Popen([*dask, *role, *common], cwd=tmp_path, stderr=subprocess.DEVNULL) for role in roles]
    try:
        address = json.loads(wait_until(lambda: found.exists() and found.read_text()))["address"]
        batch = subprocess.Popen([*COMMAND, "run", ".", "--output", "far", "--scheduler", address], cwd=tmp_path)
        os.kill(wait_until(lambda: next(filter(None, map(lock_holder, tmp_path.glob("far/r*"))), None)), signal.SIGKILL)
        assert batch.wait(180) == 0
    finally:
        for process in cluster:
            process.kill()
            process.wait()
    cli("run", ".", "--output", "near", cwd=tmp_path)
    for name in (f"r{seed}/{file}" for seed in range(4) for file in ("results.json", "model.json", "report.pdf")):
        assert (tmp_path / "far" / name).read_bytes() == (tmp_path / "near" / name).read_bytes()
