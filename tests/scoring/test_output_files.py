"""What `score` and `export` may replace, and what they leave behind."""

import gzip
import os
import shutil
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from support import COMMAND, book, cli, report

import reporting

EARLIER = Path(__file__).parent / "release-0.3.0"
FRAME = book()
NAMES = ["scored.csv", "scored.parquet", "cases.csv", "score.sql", "model.pmml"]
# As on macOS and NFS, where a nameless file cannot be given a name.
WITHOUT_TMPFILE = "import os, tempfile; vars(os).pop('O_TMPFILE', 0); tempfile._O_TMPFILE_WORKS = False\n"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.json"
    path.write_text(report(FRAME).model_json, encoding="utf-8")
    return path


def write(model, path):
    if path.stem == "scored":
        reporting.score(model, FRAME.assign(**{'odd,\n"name"': 1}), output=path)
    elif path.suffix == ".sql":
        reporting.export(model, "sql", dialect="duckdb", table="loans", output=path)
    else:
        reporting.export(model, "cases" if path.stem == "cases" else "pmml", output=path)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("through_a_link", [False, True])
def test_someone_elses_file_is_kept(tmp_path, model, name, through_a_link):
    theirs = tmp_path / ("extract" if through_a_link else name)
    (FRAME.to_parquet if name.endswith("parquet") else FRAME.to_csv)(theirs)
    if through_a_link:
        (tmp_path / name).symlink_to(theirs)
    before = theirs.read_bytes()
    with pytest.raises(reporting.InputError, match="is not an earlier"):
        write(model, tmp_path / name)
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("name", NAMES)
def test_an_output_of_this_release_or_the_last_or_an_empty_file_is_replaced(tmp_path, model, name):
    path = tmp_path / name
    shutil.copy(EARLIER / name, path)
    path.chmod(0o640)
    write(model, path)
    first = path.read_bytes()
    write(model, path)
    path.write_bytes(b"")
    write(model, path)
    assert path.read_bytes() == first != (EARLIER / name).read_bytes()
    assert stat.S_IMODE(path.stat().st_mode) == 0o640 and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_scores_that_someone_saved_again_are_theirs(tmp_path, model, ending):
    path = tmp_path / f"scored.{ending}"
    getattr(reporting.score(model, FRAME), f"to_{ending}")(path, index=False)
    with pytest.raises(reporting.InputError, match="is not an earlier"):
        write(model, path)


def test_the_command_keeps_an_extract_a_folder_and_another_kind_of_output(tmp_path, model):
    FRAME.to_csv(tmp_path / "new.csv")
    FRAME.to_csv(tmp_path / "train.csv")
    (tmp_path / "parts.parquet").mkdir()
    write(model, tmp_path / "scored.csv")
    for arguments in (
        ("score", model, "new.csv", "--output", "absent/../train.csv"),
        ("score", model, "new.csv", "--output", "parts.parquet"),
        ("export", model, "--to", "cases", "--output", "scored.csv"),
    ):
        done = cli(*arguments, cwd=tmp_path)
        assert done.returncode == 2 and "left as it is" in done.stderr


@pytest.mark.parametrize("prelude", ["", WITHOUT_TMPFILE])
def test_a_kill_with_every_row_written_leaves_none_of_them(tmp_path, model, prelude):
    FRAME.to_csv(tmp_path / "new.csv")
    scoring = f"import reporting; reporting.score({str(model)!r}, 'new.csv', output='out/scored.csv')"
    kill = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9)\n"
    done = subprocess.run([sys.executable, "-c", prelude + kill + scoring], cwd=tmp_path)
    assert done.returncode == -signal.SIGKILL and not list((tmp_path / "out").iterdir())
    subprocess.run([sys.executable, "-c", prelude + scoring], cwd=tmp_path, check=True)
    assert len(pd.read_csv(tmp_path / "out/scored.csv")) == len(FRAME)


def test_what_an_earlier_kill_left_is_removed(tmp_path, model):
    for name in (".scored.csv.0a1b2c3d.partial", ".scored.csv.mine.partial"):
        (tmp_path / name).write_text("rows")
    write(model, tmp_path / "scored.csv")
    assert {path.name for path in tmp_path.iterdir()} == {"scored.csv", ".scored.csv.mine.partial"}


def test_a_killed_command_leaves_no_unpacked_extract(tmp_path, model):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    (tmp_path / "new.csv.gz").write_bytes(gzip.compress(book(50_000).to_csv().encode(), 1))
    command = [*COMMAND, "score", model, "new.csv.gz", "--output", "scored.csv"]
    scoring = subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(scratch)})
    while scoring.poll() is None and not any("new.csv" in files for _, _, files in os.walk(scratch)):
        time.sleep(0.001)
    scoring.kill()
    assert scoring.wait() == -signal.SIGKILL
    for _ in range(1000):
        time.sleep(0.01 * any(scratch.iterdir()))
    assert not list(scratch.iterdir())
