import shutil

import pytest
from support import book, cli, write_config

import reporting


@pytest.fixture
def publish(tmp_path):
    (tmp_path / "retail").mkdir()

    def run(folder):
        return reporting.run(tmp_path / folder / "loans.yaml", output=tmp_path / "output", formats="json")

    write_config(tmp_path / "retail")
    run("retail")
    shutil.copytree(tmp_path / "retail", tmp_path / "copy")
    return run


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "edit",
    [
        lambda folder: write_config(folder, extra="where: age > 30"),
        lambda folder: book(seed=1).to_csv(folder / "book.csv", index=False),
        lambda folder: (folder / "loans.yaml").write_text("data: ["),
    ],
)
def test_another_config_leaves_the_report_and_its_status_alone(tmp_path, publish, edit):
    edit(tmp_path / "copy")
    before = contents(tmp_path / "output")
    done = cli("run", "copy", "--format", "json", cwd=tmp_path)
    assert done.returncode == 2 and "another config" in done.stderr
    assert contents(tmp_path / "output") == before


def test_a_second_checkout_and_a_moved_and_edited_one_keep_working(tmp_path, publish):
    publish("copy")
    (tmp_path / "copy").rename(tmp_path / "moved")
    write_config(tmp_path / "moved", extra="where: age > 30")
    publish("moved")
    (tmp_path / "moved/loans.yaml").write_text("data: book.csv\noutcome: owner\npredictors: [bad]")
    publish("moved")
    assert not any(str(tmp_path).encode() in content for content in contents(tmp_path / "output").values())


def test_a_folder_with_no_recorded_owner_goes_by_resemblance(tmp_path, publish):
    (tmp_path / "output/loans/.oddsreport-owner.json").unlink()
    (tmp_path / "copy/loans.yaml").write_text("data: book.csv\noutcome: owner\npredictors: [age]")
    with pytest.raises(reporting.InputError, match="another config"):
        publish("copy")
    write_config(tmp_path / "retail", extra="where: age > 30")
    publish("retail")
