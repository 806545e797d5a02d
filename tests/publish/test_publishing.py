import errno
import json
import os
import shutil
import subprocess
import sys
from datetime import date

import pytest
from support import COMMAND, ROOT, book, cli, write_config

import reporting


def run(folder, *more):
    return cli("run", folder / "loans.yaml", "--format", "html", "--jobs", "1", *more, cwd=folder)


def history(folder):
    return sorted((folder / "output/loans/history").iterdir())


def test_only_an_unchanged_report_is_skipped_and_it_keeps_its_exit_code(tmp_path):
    (tmp_path / "house").mkdir()
    path = write_config(tmp_path, extra="fail_on: warning\nwhere: age < 26\nreport: {templates: house}\n")
    assert [(done.returncode, "skipped" in done.stderr) for done in (run(tmp_path), run(tmp_path))] == [
        (3, False),
        (3, True),
    ]
    first = {file.name: file.read_bytes() for file in history(tmp_path)[0].iterdir()}

    def same_size_and_time():
        data, stat = tmp_path / "book.csv", (tmp_path / "book.csv").stat()
        data.write_bytes(data.read_bytes().replace(b"1", b"2", 1))
        os.utime(data, ns=(stat.st_atime_ns, stat.st_mtime_ns))

    for edit in (
        same_size_and_time,
        lambda: path.write_text(path.read_text() + "title: New"),
        lambda: (tmp_path / "house/house.css").write_text("p {}"),
    ):
        edit()
        assert "published" in run(tmp_path).stderr
    for option in (["--force"], ["--format", "xlsx"], ["--as-of", date.today()]):
        assert "published" in run(tmp_path, *option).stderr
    assert len(history(tmp_path)) == 7 and first == {
        file.name: file.read_bytes() for file in history(tmp_path)[0].iterdir()
    }
    assert not os.path.lexists(tmp_path / "output/loans/report.xlsx")


def test_verify_notices_a_changed_file_and_the_next_run_mends_it(tmp_path):
    write_config(tmp_path)
    run(tmp_path)
    assert cli("verify", tmp_path / "output/loans").returncode == 0
    (tmp_path / "output/loans/report.html").chmod(0o644)
    (tmp_path / "output/loans/report.html").write_text("edited")
    done = cli("verify", tmp_path / "output/loans")
    assert done.returncode == 1 and "report.html has changed" in done.stdout
    assert "published" in run(tmp_path).stderr and cli("verify", tmp_path / "output/loans").returncode == 0


def test_other_peoples_files_are_never_touched(tmp_path):
    write_config(tmp_path)
    (tmp_path / "output/loans").mkdir(parents=True)
    theirs = [tmp_path / "output" / name for name in ("index.html", "loans/notes.txt", "loans/report.pdf")]
    for file in theirs:
        file.write_text("mine")
    assert run(tmp_path).returncode == 0
    done = run(tmp_path, "--format", "pdf")
    assert done.returncode == 1 and "will not overwrite" in done.stderr
    assert [file.read_text() for file in theirs] == ["mine"] * 3


def test_a_failure_leaves_the_old_report_and_marks_it_stale(tmp_path):
    write_config(tmp_path)
    run(tmp_path)
    (tmp_path / "book.csv").unlink()
    assert run(tmp_path).returncode == 2 and cli("verify", tmp_path / "output/loans").returncode == 0
    index = (tmp_path / "output/index.html").read_text(encoding="utf-8")
    assert "FAILED: report is stale" in index and "book.csv" in index


@pytest.mark.parametrize("writes_left", range(0, 8))
def test_a_disk_that_fills_leaves_a_whole_report(tmp_path, monkeypatch, writes_left):
    config, real, calls = {"outcome": "bad", "predictors": ["age"]}, os.fsync, iter(range(writes_left))
    reporting.run(config, data=book(), output=tmp_path, formats="json")

    def filling(descriptor):
        if next(calls, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(descriptor)

    monkeypatch.setattr(os, "fsync", filling)
    with pytest.raises(OSError, match="No space"):
        reporting.run(config, data=book(seed=1), output=tmp_path, formats="json")
    assert cli("verify", tmp_path / "report").returncode == 0
    assert not [path for path in tmp_path.rglob("*") if "staging" in path.name or "partial" in path.name]


def test_kills_during_publishing_tear_nothing():
    done = subprocess.run([sys.executable, "-m", "benchmarks.kills", "25"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and "0 torn" in done.stdout, done.stdout + done.stderr


def test_two_runs_at_once_publish_once(tmp_path):
    command = [*COMMAND, "run", write_config(tmp_path), "--format", "html"]
    runs = [subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in runs] == [0, 0]
    assert len(history(tmp_path)) == 1 and cli("verify", tmp_path / "output/loans").returncode == 0


def test_an_output_folder_can_be_moved(tmp_path):
    write_config(tmp_path)
    run(tmp_path)
    shutil.move(tmp_path / "output", tmp_path / "archive")
    assert json.loads((tmp_path / "archive/loans/manifest.json").read_text())["format"] == 1
    assert "skipped" in run(tmp_path, "--output", "archive").stderr
