import gzip
import json
import os
import signal
import stat
import subprocess
import sys
import time

import pytest
from support import COMMAND, book, cli, write_config

import reporting

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses CPU affinity")


def run(folder, summary, config="loans.yaml"):
    return cli("run", config, "--format", "json", "--summary", summary, cwd=folder)


@pytest.mark.parametrize("name", ["absent/../book.csv", "loans.yaml", "link", "notes.json", "output/loans/model.json"])
def test_a_summary_replaces_no_other_file(tmp_path, name):
    write_config(tmp_path)
    (tmp_path / "link").symlink_to("book.csv")
    (tmp_path / "notes.json").write_text("{}")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run(tmp_path, name).returncode == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_replaced_files_keep_their_mode_and_an_early_error_reaches_the_summary(tmp_path):
    write_config(tmp_path)
    run(tmp_path, "summary.json")
    private = [tmp_path / name for name in ("summary.json", "output/index.html", "output/loans/model.json")]
    for path in private:
        path.chmod(0o600)
    write_config(tmp_path, extra="title: Edited")
    assert run(tmp_path, "summary.json").returncode == 0
    assert [stat.S_IMODE(path.stat().st_mode) for path in private] == [0o600, 0o600, 0o400]
    run(tmp_path, "summary.json", "absent.yaml")
    summary = json.loads(private[0].read_bytes())
    assert summary["exit_code"] == 2 and summary["started"] <= summary["finished"]


def test_the_index_shows_no_machine_path(tmp_path):
    cli("run", write_config(tmp_path, data="absent.csv"), cwd=tmp_path)
    index = (tmp_path / "output/index.html").read_text(encoding="utf-8")
    assert "no file absent.csv" in index and str(tmp_path) not in index


@pytest.mark.parametrize("names", ["a", "abc"])
def test_sigterm_leaves_nothing_behind(tmp_path, names):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    (tmp_path / "book.csv.gz").write_bytes(gzip.compress(book(50_000).to_csv(index=False).encode(), 1))
    for name in names:
        write_config(tmp_path, name, data="book.csv.gz")
    batch = subprocess.Popen(
        [*COMMAND, "run", ".", "--jobs", "2", "--summary", "summary.json"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
    )
    while batch.poll() is None and not any("book.csv" in files for _, _, files in os.walk(scratch)):
        time.sleep(0.001)
    batch.terminate()
    log = batch.communicate()[1]  # It ends only once every worker has let go of the pipe.
    summary = json.loads((tmp_path / "summary.json").read_bytes())
    assert (batch.returncode, summary["exit_code"], summary["state"]) == (143, 143, "stopped")
    assert log == b"Interrupted.\n"
    assert not list(scratch.iterdir()) and not list(tmp_path.rglob("*partial"))
    assert "interrupted" in (tmp_path / "output/index.html").read_text(encoding="utf-8")


def test_the_library_leaves_its_callers_signals_and_environment_alone(tmp_path):
    before = (signal.getsignal(signal.SIGTERM), os.environ.get("TMPDIR"))
    reporting.run(write_config(tmp_path), output=tmp_path / "output", formats="json")
    assert (signal.getsignal(signal.SIGTERM), os.environ.get("TMPDIR")) == before


@needs_linux
def test_one_allowed_core_means_one_worker():
    script = (
        "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
        "from reporting.core.threads import default_width; print(default_width())"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "1\n"


def test_a_skipped_report_loads_no_heavy_library(tmp_path):
    write_config(tmp_path, extra="where: opened < {as_of}\nchecks: {fresh: {date: opened, within: 99 years}}")
    run(tmp_path, "summary.json")
    log = cli("run", "loans.yaml", "--format", "json", cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1").stderr
    assert "skipped" in log and not any(name in log for name in ("numpy", "pandas", "pyarrow", "loky"))
