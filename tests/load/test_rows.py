"""Outcomes, filters, derived columns and samples."""

import re

import numpy as np
import pytest
from support import book, effect, figures, findings, refusal, results

FRAME = book()


def test_derive_and_where_match_pandas():
    keys = {"predictors": ["ratio", "young"]}
    derive = {"ratio": "Income / age", "young": "case when age < 35 then 'y' else 'o' end"}
    by_sql = results(FRAME, derive=derive, where="ratio < 2000 and region <> 'west' and opened >= '2024-03-01'", **keys)
    by_hand = FRAME.assign(ratio=FRAME.income / FRAME.age, young=np.where(FRAME.age < 35, "y", "o"))
    by_hand = by_hand.query("ratio < 2000 and region != 'West' and opened >= '2024-03-01'")
    assert figures(by_sql, read=False) == pytest.approx(figures(results(by_hand, **keys), read=False))


@pytest.mark.parametrize("expression", ["income / (floor(age / 30))", "ln(floor(age / 30)) + income"])
def test_an_undefined_derived_value_is_blank(expression):
    found = results(FRAME, derive={"odd": expression}, predictors=["odd"])
    assert found["predictors"][0]["bands"][-1]["rows"] == (FRAME.age < 30).sum()


@pytest.mark.parametrize(
    "expression",
    [
        "age > (select count(*) from 'other.csv')",
        "random() < 0.5",
        "opened < current_date",
        "opened < now()",
        "age > avg(age)",
        "row_number() over () < 9",
        "getenv('HOME') = ''",
        "true; select 1",
        "true from range(3)",
        "columns(*) > 0",
        "age >",
        "age // 10 > 3",
        "region > 5",
    ],
)
def test_an_expression_sees_one_row_and_nothing_else(expression):
    assert refusal(FRAME, where=expression).startswith("`where`")


def test_every_row_is_accounted_for():
    frame = FRAME.astype({"bad": float})
    frame.loc[:9, "bad"], frame.loc[10:29, "income"] = np.nan, np.nan
    validation = {"date": "opened", "from": "2025-06-01", "to": "2025-10-31", "holdout": 0.2}
    read, *rest = results(frame, where="age > 22", missing="drop", validation=validation)["rows"]["account"]
    assert len(rest) == 7 and read["rows"] == sum(line["rows"] for line in rest) == len(frame)


def test_events_by_name_and_by_list():
    frame = FRAME.assign(bad=np.where(FRAME.bad, np.where(FRAME.age > 40, "late", "lost"), "paid"))
    assert "3 values" in refusal(frame, outcome={"column": "bad", "event": "late"})
    assert "Did you mean 'lost'?" in refusal(frame, outcome={"column": "bad", "event": ["late", "lostt"]})
    assert results(frame, outcome={"column": "bad", "event": ["LATE", "lost"]})["rows"]["events"] == FRAME.bad.sum()
    assert "say which value" in refusal(frame[frame.bad != "late"])


def test_dropping_telling_blanks_is_critical():
    frame = FRAME.assign(income=FRAME.income.mask((FRAME.bad == 1) & (FRAME.index % 2 == 0)))
    assert findings(results(frame, missing="drop"))["rows_dropped"]["severity"] == "critical"
    assert effect(results(frame), "income", "(missing)")["odds_ratio"]["low"] > 1


def test_na_is_a_level_in_text_and_a_blank_in_numbers():
    frame = FRAME.replace({"region": {"West": "NA"}}).assign(age=FRAME.age.astype(str).mask(FRAME.index < 30, "NA"))
    found = results(frame)
    assert effect(found, "region", "NA") and effect(found, "age", "(missing)") and "blank_words" in findings(found)


def test_a_holdout_is_stratified_and_keeps_clusters_whole():
    plain = results(FRAME, validation={"holdout": 0.25})["performance"]["holdout"]
    assert plain["events"] == round(FRAME.bad.sum() / 4)
    frame = FRAME.assign(customer=FRAME.index // 10)
    clustered = results(frame, validation={"holdout": 0.25}, model={"cluster": "customer"})
    assert clustered["performance"]["holdout"]["rows"] == 150 and "45 clusters" in clustered["methods"]["Estimation"]


def test_a_separate_validation_file_equals_a_dated_split(tmp_path):
    later = FRAME.opened >= "2025-06-01"
    FRAME[later].to_csv(tmp_path / "later.csv", index=False)
    separate = results(FRAME[~later], validation={"data": tmp_path / "later.csv"})
    dated = results(FRAME, validation={"date": "opened", "from": "2025-06-01"})
    assert figures(separate, read=False) == pytest.approx(figures(dated, read=False))


@pytest.mark.parametrize(("weight", "expected"), [(-1, "negative"), (0.5, "kind: sampling"), (np.nan, "blank")])
def test_faulty_frequency_weights_are_refused(weight, expected):
    frame = FRAME.assign(w=np.where(FRAME.index == 3, weight, 2))
    assert expected in refusal(frame, weights={"column": "w", "kind": "frequency"})


def test_blanks_that_derive_makes_or_fills_are_told():
    frame = FRAME.assign(income=FRAME.income.mask(FRAME.index < 5))
    found = findings(results(frame, derive={"x": "least(income, 50000)", "y": "ln(age - 20)"}, predictors=["x", "y"]))
    assert "5 rows" in found["blanks_filled"]["message"] and "“y”" in found["derived_blanks"]["message"]


def test_a_weight_that_is_always_blank_is_refused():
    assert "blank" in refusal(FRAME.assign(w=np.nan), weights={"column": "w", "kind": "sampling"})


def test_a_level_named_null_and_a_lone_event():
    assert effect(results(FRAME.replace({"North": "null"})), "region", "West")["from"] == "null"
    assert results(FRAME.assign(bad=FRAME.index == 7), predictors=["age"])["rows"]["events"] == 1


TELLING = FRAME.assign(income=FRAME.income.mask((FRAME.bad == 1) & (FRAME.index % 2 == 0)))


@pytest.mark.parametrize("where", ["income < 90000", "age > 21 and not (income >= 90000 or age > 68)"])
def test_a_filter_that_loses_telling_blanks_is_refused_with_both_ways_out(where):
    keeping, dropping = re.findall(r"write `(.*?)`", refusal(TELLING, where=where))
    as_if_known = results(TELLING.fillna({"income": 1}), where=where)["rows"]["used"]
    assert results(TELLING, where=keeping)["rows"]["used"] == as_if_known
    assert results(TELLING, where=dropping)["rows"]["used"] == results(TELLING.dropna(), where=where)["rows"]["used"]


def test_harmless_blanks_in_a_filter_are_counted_apart():
    found = results(FRAME.assign(income=FRAME.income.mask(FRAME.index < 30)), where="income > 0")
    assert {"label": "Left out: the filter (where) is blank", "rows": 30} in found["rows"]["account"]
    assert "removed 30 cases" in findings(found)["rows_dropped"]["seen"]


@pytest.mark.parametrize(
    "keys",
    [
        {"where": "region in ('Nort', 'West')"},
        {"where": "'Nroth' <> lower(region)"},
        {"where": "region not like 'Nortt%'"},
        {"derive": {"x": "case region when 'Norht' then 1 else 0 end"}},
    ],
)
def test_misspelt_text_in_an_expression_is_refused(keys):
    assert "Did you mean 'North'?" in refusal(FRAME, **keys)


def test_text_that_is_merely_absent_is_a_finding():
    frame = FRAME.assign(grade=np.where(FRAME.age > 40, "Grade B4", "Grade B3"))
    found = results(frame, where="region <> 'Islands' and grade <> 'Grade B5' and owner in ('YES', 'no')")
    assert [one["subject"] for one in found["findings"] if one["code"] == "unmatched_text"] == ["region", "grade"]


@pytest.mark.parametrize(
    ("present", "absent"),
    [("Active", "Inactive"), ("Verified", "Not Verified"), ("BBB", "BBB-"), ("Class B", "Class C")],
)
def test_an_absent_opposite_or_neighbour_is_no_misspelling(present, absent):
    assert "unmatched_text" in findings(results(FRAME.assign(state=present), where=f"state <> '{absent}'"))
