import json
import random
import subprocess
import sys

import jsonschema
import pytest
import yaml
from support import ROOT, STORED, book, cli, effect, write_config

import reporting


def message(path):
    with pytest.raises(reporting.InputError) as raised:
        reporting.run(path)
    return str(raised.value)


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ("treshold: 0.2", "line 4: unknown key 'treshold'. Did you mean 'threshold'?"),
        ("model:\n  confidense: 0.9", "line 5: unknown key 'confidense'. Did you mean 'confidence'?"),
        ("outcome: other", "line 4: 'outcome' is repeated from line 2"),
        ("threshold: high", "line 4: `threshold` must be a plain number"),
        ("threshold: {false_positive_cost: 1}", "`threshold.false_negative_cost` is required"),
        ("weights: {column: age}", "`weights.kind` is required"),
        ("missing: sometimes", "'keep' or 'drop'"),
        ("interactions: [[age, regoin]]", "Did you mean 'region'?"),
        ("model: {intervals: profile, errors: robust}", "profile intervals cannot"),
        ("validation: {date: opened}", "needs both `date` and `from`"),
        ("scenarios: {Old: {region: East}}", "'region' has no level 'East'"),
        ("title: [unclosed", "not valid YAML"),
        ("extends: loans.yaml", "goes in a circle"),
        ("extends: nowhere.yaml", "does not exist"),
        ("report: {logo: '${NOT_SET_ANYWHERE}'}", "NOT_SET_ANYWHERE is not set"),
        ("title: " + "[" * 5000, "nested deeper than the limit"),
        ("title: " + "x" * 300_000, "over the limit"),
        (
            "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)),
            "aliases expand past",
        ),
    ],
    ids=lambda value: value[:25],
)
def test_a_wrong_config_names_its_fault(tmp_path, extra, expected):
    assert expected in message(write_config(tmp_path, extra=extra))


def test_keys_values_and_columns_are_reported_together(tmp_path):
    path = write_config(tmp_path)
    path.write_text("data: book.csv\noutcome: bad\npredictors:\n  incme: {}\n  age: {per: -1}\ntitel: x\n")
    done = cli("run", path, "--output", tmp_path / "out")
    assert done.returncode == 2
    assert [line.split(": ")[0][-6:] for line in done.stderr.splitlines()[1:]] == ["line 4", "line 5", "line 6"]
    assert "Did you mean 'income'?" in done.stderr


def test_check_finds_levels_too_and_writes_nothing(tmp_path):
    path = write_config(tmp_path)
    assert cli("check", path, cwd=tmp_path).returncode == 0
    path.write_text("data: book.csv\noutcome: bad\npredictors:\n  region: {reference: Nort}\ntitel: x\n")
    done = cli("check", path, cwd=tmp_path)
    assert done.returncode == 2 and "Did you mean 'North'?" in done.stderr and "'title'" in done.stderr
    assert not (tmp_path / "output").exists()


def test_scalars_mean_what_they_say(tmp_path):
    frame = book().replace({"region": {"North": "NO", "Süd": "010", "West": "10"}})
    frame.to_csv(tmp_path / "book.csv", index=False)
    path = tmp_path / "codes.yaml"
    path.write_text("data: book.csv\noutcome: {column: owner, event: no}\npredictors: {region: {reference: 010}}")
    found = reporting.run(path).results
    assert found["rows"]["events"] == (frame.owner == "no").sum()
    assert effect(found, "region", "NO")["from"] == "010"


def test_extends_merges_and_keeps_paths_relative_to_their_own_file(tmp_path, monkeypatch):
    (tmp_path / "house").mkdir()
    book().to_csv(tmp_path / "house/book-2025-03.txt", index=False, sep="~")
    base = "data: {path: ${STEM}-{as_of:%Y-%m}.txt, separator: '~'}\npredictors: {age: {per: 10}}\nthreshold: 0.3"
    (tmp_path / "house/_base.yaml").write_text(base)
    (tmp_path / "own.yaml").write_text("extends: house/_base.yaml\noutcome: bad\npredictors: {age: {unit: years}}")
    monkeypatch.setenv("STEM", "book")
    report = reporting.run(tmp_path / "own.yaml", as_of="2025-03-31")
    assert "increase of 10 years" in report.sentences[0]
    assert report.results["performance"]["development"]["confusion"]["threshold"] == 0.3


def test_the_schema_takes_the_examples_and_refuses_a_slip():
    schema = json.loads(cli("schema").stdout)
    for path in (ROOT / "config").rglob("*.yaml"):
        jsonschema.validate(json.loads(json.dumps(yaml.safe_load(path.read_text()), default=str)), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"treshold": 0.5}, schema)


def test_a_config_error_loads_no_heavy_library(tmp_path):
    arguments = ["-X", "importtime", ROOT / "pipeline.py", "run", write_config(tmp_path, extra="titel: x")]
    imports = subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True).stderr
    assert "unknown key" in imports
    assert not [name for name in ("numpy", "pyarrow", "weasyprint") if f" {name}\n" in imports]


@pytest.mark.parametrize("seed", range(4))
def test_mangled_configs_run_or_are_refused(tmp_path, seed):
    extra = (
        "derive: {ratio: income / age}\nwhere: age > 21\nmodel: {errors: robust, confidence: 0.9}\n"
        "validation: {date: opened, from: 2025-06-01}\nscenarios: {Old: {age: 60}}\ninteractions: [[age, region]]\n"
        "threshold: {false_positive_cost: 1, false_negative_cost: 4}\nchallengers: {Less: {drop: [age]}}\n"
    )
    path, chance, refused = write_config(tmp_path, extra=extra), random.Random(seed), 0
    text = path.read_text().replace("[income, age, region]", "{income: {bins: [30000]}, age: {per: 5}, region: {}}")
    for _ in range(60):
        start = chance.randrange(len(text))
        insert = chance.choice(
            ["", "", ":", "[", "}", "\n", "\t", "-", "null", "'", "&a", "*a", "!!x ", "0", "1e999", "\0", "[]"]
        )
        path.write_text(text[:start] + insert + text[start + chance.choice([0, 1, 3, 12]) :])
        try:
            reporting.run(path)
        except reporting.InputError:
            refused += 1
    assert 0 < refused < 60


@pytest.mark.parametrize(
    ("key", "value"),
    [("threshold", 0.2), ("scorecard", {}), ("validation", {"holdout": 0.3}), ("model", {"confidence": 0.9})],
)
def test_a_monitor_refuses_a_key_that_it_would_ignore_unless_it_is_inherited(tmp_path, key, value):
    monitor = {"monitor": {"model": STORED / "format-1/model.json"}}
    with pytest.raises(reporting.InputError, match=f"a monitor tests the stored model as it is, so remove `{key}"):
        reporting.run(monitor | {key: value}, book())
    (tmp_path / "_house.yaml").write_text(yaml.safe_dump({key: value}))
    assert reporting.run(monitor | {"extends": tmp_path / "_house.yaml"}, book()).results["kind"] == "monitor"
