"""Folders that each release wrote, from synthetic data. They must open whole in every later one."""

import json
import shutil

import jsonschema
import pytest
from support import ROOT, STORED, book, cli, report

import reporting
from reporting.results.file import parsed_results, plain_results
from reporting.results.manifest import read_manifest

FOLDERS = sorted(STORED.iterdir())
MOVED = {("summary", "sample"): ("headline", "sample")}
each_folder = pytest.mark.parametrize("stored", FOLDERS, ids=lambda path: path.name)


def values_in(path):
    return json.loads(path.read_text(encoding="utf-8"))


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {path: value}
    members = value.items() if isinstance(value, dict) else enumerate(value)
    return {place: leaf for key, member in members for place, leaf in leaves(member, (*path, key)).items()}


def place_today(path):
    if path[2:4] == ("calibration", "hosmer_lemeshow"):
        return path[:2] + path[3:]
    return MOVED.get(path, path)


@pytest.fixture(scope="module")
def schema():
    return json.loads(cli("schema", "results").stdout)


@each_folder
def test_results_lose_no_value_and_fit_the_schema(stored, schema):
    for path in stored.rglob("results.json"):
        today = plain_results(parsed_results(path.read_bytes()))
        jsonschema.validate(today, schema)
        old = {place_today(place): leaf for place, leaf in leaves(values_in(path)).items() if place != ("format",)}
        assert old.items() <= leaves(today).items()


@each_folder
def test_manifests_lose_no_value_and_still_verify(stored):
    old = leaves(values_in(stored / "manifest.json"))
    today = leaves(read_manifest(stored).model_dump(mode="json"))
    assert today.pop(("created",))[:19] == old.pop(("created",))[:19]
    assert old.items() <= today.items()
    assert cli("verify", stored).returncode == 0


@each_folder
def test_what_changed_reaches_back_across_an_upgrade(tmp_path, monkeypatch, stored):
    monkeypatch.chdir(tmp_path)
    old = values_in(stored / "results.json")
    shutil.copytree(stored, "report/history/old")
    shutil.copy(stored / "model.json", "approved.json")
    (tmp_path / "report/.current").symlink_to("history/old")
    frame = book(seed=int(old["kind"] == "monitor"))
    new = reporting.run(old["provenance"]["config"] | {"title": "Again"}, frame, output=".", formats="json")
    for own in (new, *new.segments.values()):
        assert own.results["changes"]["since"] == old["as_of"]
        assert "title" in " ".join(own.results["changes"]["sentences"])


@pytest.mark.parametrize("stored", [path for path in FOLDERS if "monitor" not in path.name], ids=lambda path: path.name)
def test_a_model_still_gives_the_scores_that_its_report_measured(stored):
    samples = values_in(stored / "results.json")["performance"]
    fitted_or_held = [samples[name] for name in ("development", "holdout") if name in samples]
    frame = book()
    measured = frame.nsmallest(sum(sample["rows"] for sample in fitted_or_held), "opened")  # Less any too young.
    errors = (reporting.score(stored / "model.json", measured).probability - measured.bad) ** 2
    assert errors.sum() == pytest.approx(sum(sample["brier"] * sample["rows"] for sample in fitted_or_held))
    assert reporting.run({"monitor": {"model": stored / "model.json"}}, frame).results["monitoring"][0]["psi"] < 0.02


def test_results_from_a_later_release_are_not_dropped_in_silence(tmp_path, caplog):
    config = {"outcome": "bad", "predictors": ["age"]}
    reporting.run(config, book(), output=tmp_path, formats="json")
    path = (tmp_path / "report/results.json").resolve()
    path.chmod(0o644)
    path.write_text(json.dumps(values_in(path) | {"format": 99}))
    assert reporting.run(config, book(seed=1), output=tmp_path, formats="json").results["changes"] is None
    assert "Nothing is compared with" in caplog.text and "99" in caplog.text


def test_the_published_schema_is_todays_and_refuses_a_stray_field(schema):
    assert schema == values_in(ROOT / "docs/results.schema.json"), "run: oddsreport schema results"
    found = report(book(), scorecard={}, segment_by="owner").results
    jsonschema.validate(found, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(found | {"rows": found["rows"] | {"stray": 1}}, schema)
