import numpy as np
import pandas as pd
import pytest
from support import book, cli, report

import reporting

FRAME = book(2000)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    predictors = {
        "pay": {"label": "monthly pay", "cap": [0, 6000]},
        "age": {},
        "region": {"levels": {"Süd": "in the south"}},
    }
    config = {
        "data": {"path": "unused", "missing": [-1]},
        "derive": {"pay": "income / 12", "unneeded": "bad + 1"},
        "outcome": "bad",
        "predictors": predictors,
    }
    reporting.run(config, data=FRAME, output=folder, formats="json")
    return folder / "report/model.json"


def test_rows_come_out_unchanged_with_reasons_and_notes(tmp_path, model):
    (tmp_path / "new.csv").write_text(
        "id;Income;age;region;notes\n007;9.000,50;21;süd;=SUM(A1)\n008;-1;45;Mars;-12,5\n;;;;\n009;900000,25;95;North;@home\n",
        encoding="utf-8",
    )
    assert cli("score", model, tmp_path / "new.csv", "--output", tmp_path / "out.csv").returncode == 0
    scored = pd.read_csv(tmp_path / "out.csv", dtype=str).fillna("")
    assert list(scored) == [
        "id",
        "Income",
        "age",
        "region",
        "notes_input",
        "probability",
        "points",
        *(f"reason_{n}" for n in (1, 2, 3, 4)),
        "notes",
    ]
    assert scored.id.tolist() == ["007", "008", "", "009"] and scored.Income[0] == "9.000,50"
    assert scored.notes_input.tolist() == ["'=SUM(A1)", "-12,5", "", "'@home"]
    assert {*scored.loc[0, "reason_1":"reason_3"]} == {"age: low", "monthly pay: low", "region: in the south"}
    assert scored.notes[1] == "monthly pay is blank; region has an unseen level, scored as North"
    assert scored.probability[2] == "" and "age is above the development range" in scored.notes[3]
    assert not scored.reason_1[3]


@pytest.mark.parametrize("name", ["big.csv", "big.parquet"])
def test_a_stream_of_batches_equals_one_frame(tmp_path, model, name):
    frame = book(220_000, 1)
    frame.to_parquet(tmp_path / name) if name.endswith("parquet") else frame.to_csv(tmp_path / name, index=False)
    reporting.score(model, tmp_path / name, output=tmp_path / "out.parquet")
    streamed, whole = pd.read_parquet(tmp_path / "out.parquet"), reporting.score(model, frame)
    assert np.array_equal(streamed.probability, whole.probability) and streamed.reason_1.equals(whole.reason_1)


def test_a_failure_leaves_the_old_file(tmp_path, model):
    FRAME.astype({"age": str}).replace({"age": {"45": "old"}}).to_csv(tmp_path / "new.csv", index=False)
    (tmp_path / "out.csv").write_text("earlier")
    done = cli("score", model, tmp_path / "new.csv", "--output", tmp_path / "out.csv")
    assert done.returncode == 2 and "'old'" in done.stderr
    assert (tmp_path / "out.csv").read_text() == "earlier" and len(list(tmp_path.iterdir())) == 2
    assert "also the input" in cli("score", model, tmp_path / "new.csv", "--output", tmp_path / "new.csv").stderr


def test_a_blank_that_the_fit_dropped_is_not_scored():
    frame = FRAME.assign(income=FRAME.income.mask(FRAME.index < 30))
    scored = reporting.score(report(frame, missing="drop"), frame)
    assert scored.probability.isna().equals(frame.income.isna()) and "not scored" in scored.notes[0]


def test_reasons_do_not_depend_on_the_reference():
    keys = {"interactions": [["age", "region"]]}
    fits = [
        report(FRAME, predictors={"income": {}, "age": {}, "region": {"reference": level}}, **keys)
        for level in ("North", "West")
    ]
    first, second = (reporting.score(fit, FRAME).loc[:, "reason_1":"reason_4"] for fit in fits)
    assert first.equals(second)


@pytest.mark.parametrize(
    ("text", "expected"), [("{}", "not a model.json"), ("[1", "not a model.json"), ('{"format": 99}', "newer")]
)
def test_a_file_that_is_no_model_is_refused(tmp_path, text, expected):
    (tmp_path / "model.json").write_text(text)
    with pytest.raises(reporting.InputError, match=expected):
        reporting.score(tmp_path / "model.json", FRAME)


def test_the_stored_model_does_not_grow_with_the_rows():
    assert len(report(book(50_000)).model_json) < 1.1 * len(report(FRAME).model_json)
