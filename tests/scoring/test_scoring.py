import json

import numpy as np
import pandas as pd
import pytest
from scipy import special
from support import STORED, book, cli, report, with_outcome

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
    assert {*scored.loc[0, "reason_1":"reason_3"]} == {"age is low", "monthly pay is low", "region: in the south"}
    assert scored.probability[1] == "" and scored.notes[1] == (
        "not scored: monthly pay is blank, as it never was in development; "
        "not scored: region has a value that development lacked, or had too few of"
    )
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
    reporting.score(model, FRAME, output=tmp_path / "out.csv")
    earlier = (tmp_path / "out.csv").read_bytes()
    done = cli("score", model, tmp_path / "new.csv", "--output", tmp_path / "out.csv")
    assert done.returncode == 2 and "'old'" in done.stderr
    assert (tmp_path / "out.csv").read_bytes() == earlier and len(list(tmp_path.iterdir())) == 2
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
    assert len(report(book(200_000)).model_json) < 1.2 * len(report(book(20_000)).model_json)


@pytest.mark.parametrize("options", [{}, {"bins": [1, 2]}, {"spline": 3}])
@pytest.mark.parametrize("blanks_add", [-2, 2])
def test_no_reason_blames_the_safest_value_whatever_blanks_do(options, blanks_add):
    random = np.random.default_rng(0)
    late = pd.Series(random.poisson(0.7, 2000)).mask(FRAME.index % 3 == 0)
    frame = with_outcome(FRAME.assign(late=late), -1.5 + 0.4 * late.fillna(0) + blanks_add * late.isna(), random)
    reasons = reporting.score(report(frame, predictors={"late": options}), frame).reason_1
    assert reasons[late == 0].isna().all() and set(reasons[late > 2]) <= {"late is high", "late is 2 and over"}
    assert (reasons[late.isna()] == "late is not known").all() == (blanks_add > 0)


def test_a_reason_on_a_curve_points_towards_the_safe_side():
    frame = with_outcome(FRAME, -(((FRAME.age - 55) / 12) ** 2), np.random.default_rng(0))
    scored = reporting.score(report(frame, predictors={"age": {"spline": 4}}), FRAME.head(2).assign(age=[48, 62]))
    assert scored.reason_1.tolist() == ["age is high", "age is low"]


def test_unknown_average_scores_at_the_predictors_average(tmp_path):
    fitted = report(FRAME, interactions=[["age", "region"]])
    case = FRAME.head(1)

    def log_odds(frame, **keys):
        return special.logit(reporting.score(fitted, frame, **keys).probability.to_numpy())

    assert np.isnan(log_odds(case.assign(region="Mars"))).all() and np.isnan(log_odds(case.assign(age=np.nan))).all()
    everyone = FRAME.assign(income=case.income[0])
    over_regions = log_odds(everyone.assign(age=case.age[0])).mean()
    assert log_odds(case.assign(region="Mars"), unknown="average") == pytest.approx(over_regions)
    over_ages = log_odds(everyone.assign(region=case.region[0])).mean()
    assert log_odds(case.assign(age=np.nan), unknown="average") == pytest.approx(over_ages)


def test_an_application_with_nothing_filled_in_is_not_scored():
    frame = FRAME.assign(income=FRAME.income.mask(FRAME.index % 9 == 0), age=FRAME.age.mask(FRAME.index % 9 == 1))
    fitted = report(frame, predictors=["income", "age"])
    for unknown in ("skip", "average"):
        scored = reporting.score(fitted, frame.head(2).assign(age=np.nan), unknown=unknown)
        assert scored.probability.isna().tolist() == [True, False] and "every predictor is blank" in scored.notes[0]


def test_rows_outside_the_scope_are_noted_and_its_columns_may_be_absent():
    fitted = report(FRAME, where="owner = 'yes' and opened < '2025-10-01'")
    scored = reporting.score(fitted, FRAME)
    assert scored.notes.fillna("").str.contains("outside the model's scope").equals(FRAME.owner == "no")
    assert reporting.score(fitted, FRAME.drop(columns="owner")).probability.equals(scored.probability)


def test_the_command_counts_what_it_could_not_score(tmp_path, model):
    FRAME.head(5).assign(region=["Mars", "Mars", "West", "West", "West"], age=[30, 30, 30, 30, 99]).to_csv(
        tmp_path / "new.csv"
    )
    done = cli("score", model, "new.csv", "--output", "out.csv", cwd=tmp_path)
    assert done.returncode == 0 and "3 scored, 2 not scored, and 1 scored with a note" in done.stderr
    done = cli("score", model, "new.csv", "--output", "out.csv", "--unknown", "average", cwd=tmp_path)
    assert "5 scored, 0 not scored, and 3 scored with a note" in done.stderr


@pytest.mark.parametrize(
    ("rows", "output"),
    [(FRAME.head(0), "out.csv"), (FRAME.assign(region="Mars"), "out.csv"), (FRAME, "absent/../new.csv")],
)
def test_neither_the_input_nor_a_good_output_is_lost(tmp_path, model, rows, output):
    rows.to_csv(tmp_path / "new.csv", index=False)
    reporting.score(model, FRAME, output=tmp_path / "out.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cli("score", model, "new.csv", "--output", output, cwd=tmp_path).returncode == 2
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


@pytest.mark.parametrize("source", ["today", "format-1"])
def test_an_edited_model_is_refused_and_a_reformatted_one_is_not(tmp_path, model, source):
    original = model if source == "today" else STORED / source / "model.json"
    values = json.loads(original.read_text(encoding="utf-8"))
    (tmp_path / "model.json").write_text(json.dumps(values, indent=4, sort_keys=True).replace("\n", "\r\n"))
    assert reporting.score(tmp_path / "model.json", FRAME).probability.equals(
        reporting.score(original, FRAME).probability
    )
    values["coefficients"][1] += 0.01
    (tmp_path / "model.json").write_text(json.dumps(values))
    with pytest.raises(reporting.InputError, match="has been edited"):
        reporting.score(tmp_path / "model.json", FRAME)


def test_an_amount_that_looks_like_a_year_is_still_scope():
    frame = FRAME.assign(income_per_month=FRAME.income / 12)
    notes = reporting.score(report(frame, where="income_per_month >= 2000"), frame).notes
    assert notes.fillna("").str.contains("scope").equals(frame.income_per_month < 2000)
