import hashlib

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import book, cli, findings

import reporting

LATER = book(8000, 5)
LAST = LATER.opened >= "2025-10-01"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    reporting.run(
        {"outcome": "bad", "predictors": ["income", "age", "region"]}, data=book(8000), output=folder, formats="json"
    )
    return folder / "report/model.json"


def monitored(model, frame, as_of="2025-12-31", **keys):
    return reporting.run(
        {"monitor": {"model": model, "period": {"date": "opened"}, "window": "0 days"} | keys}, data=frame, as_of=as_of
    ).results


def test_stable_periods_are_green_and_grades_get_the_jeffreys_test(model):
    found = monitored(model, LATER, grade="region")
    assert [period["name"] for period in found["monitoring"]][::7] == ["2024-Q1", "2025-Q4"]
    assert {light for period in found["monitoring"] for light in period["lights"].values()} == {"green"} and not found[
        "findings"
    ]
    own = reporting.score(model, LATER[LAST & (LATER.region == "North")])
    expected = stats.beta.cdf(own.probability.mean(), own.bad.sum() + 0.5, (1 - own.bad).sum() + 0.5)
    assert found["monitoring"][-1]["grades"][0]["jeffreys_p_value"] == pytest.approx(expected)


def test_drift_is_named_and_measured(model):
    frame = LATER.assign(region=LATER.region.mask(LAST & (LATER.index % 2 == 0), "West"))
    found = monitored(model, frame)
    was, now = (part.region.value_counts(normalize=True) for part in (book(8000), frame[LAST]))
    assert found["monitoring"][-1]["drift"][3]["psi"] == pytest.approx(((now - was) * np.log(now / was)).sum())
    assert findings(found)["drift"]["severity"] == "critical" and "region" in findings(found)["drift"]["message"]
    assert not findings(monitored(model, frame, limits={"psi": [5, 6]}))


def test_worse_outcomes_are_found(model):
    found = findings(monitored(model, LATER.assign(bad=LATER.bad.mask(LAST, LATER.index % 2))))
    assert {"poor_calibration", "performance_drop", "grade_understated"} <= set(found)


def test_a_period_without_outcomes_gets_drift_alone(model):
    *earlier, last = monitored(model, LATER.assign(bad=LATER.bad.mask(LAST)))["monitoring"]
    assert earlier[0]["auc"] and last["rows"] == LAST.sum() and last["psi"] > 0
    assert (last["auc"], last["events"], last["grades"]) == (None, None, [])
    assert monitored(model, LATER.drop(columns="bad"))["rows"]["used"] == 8000


def test_a_window_keeps_young_cases_out_of_the_back_test(model):
    frame = LATER.assign(bad=LATER.bad.mask(LAST & (LATER.index % 3 > 0), 0))
    found = monitored(model, frame, window="3 months")
    assert found["monitoring"][-1]["back_tested"] == 0 and set(findings(found)) == {"no_outcomes"}
    later = monitored(model, frame, as_of="2026-02-15", window="3 months")["monitoring"][-1]
    assert later["back_tested"] == (LAST & (LATER.opened <= "2025-11-15")).sum()


def test_files_are_periods_and_red_reaches_fail_on(tmp_path, model):
    LATER.to_csv(tmp_path / "m9.csv", index=False)
    LATER.assign(age=LATER.age + 20).drop(columns="bad").to_csv(tmp_path / "m10.csv", index=False)
    digest = hashlib.sha256(model.read_bytes()).hexdigest()
    (tmp_path / "watch.yaml").write_text(
        f"data: m*.csv\nmonitor: {{model: {model}, sha256: {digest}}}\nfail_on: critical"
    )
    done = cli("run", "watch.yaml", "--format", "pdf,xlsx", cwd=tmp_path)
    assert done.returncode == 3 and "age has moved up" in done.stderr and "In m10" in done.stderr


def test_another_model_than_the_pinned_one_is_refused(model):
    with pytest.raises(reporting.InputError, match="not the approved model"):
        monitored(model, LATER, sha256="0" * 64)


def test_sampling_weights_do_not_count_as_extra_cases(model):
    frame = LATER.assign(w=np.where(LATER.index % 20 == 0, 50, 1))
    config = {"monitor": {"model": model, "period": {"date": "opened", "every": "month"}}}
    found = reporting.run(config | {"weights": {"column": "w", "kind": "sampling"}}, data=frame).results
    assert sum({"amber", "red"} & set(period["lights"].values()) != set() for period in found["monitoring"]) <= 2


def test_an_earlier_date_leaves_later_cases_out(model):
    assert monitored(model, LATER, as_of="2024-06-30")["monitoring"][-1]["name"] == "2024-Q2"


def developed(folder, frame, **keys):
    config = {"outcome": "bad", "predictors": ["income", "age", "region"]} | keys
    (folder / "model.json").write_text(reporting.run(config, frame).model_json, encoding="utf-8")
    return folder / "model.json"


@pytest.mark.parametrize(
    "where",
    [
        "owner = 'yes' and opened < '2025-07-01'",
        "(vintage < 2025 and age between 0 and 99) and (owner = 'yes' and bad in (0, 1))",
        "is_owner and early",
    ],
)
def test_the_models_scope_and_weights_apply_but_not_its_dates(tmp_path, where):
    def dressed(frame):
        return frame.assign(vintage=frame.opened.dt.year, copies=frame.age % 3 + 1)

    keys = {
        "derive": {"is_owner": "owner = 'yes'", "early": "year(opened) < 2025"},
        "weights": {"column": "copies", "kind": "frequency"},
    }
    model = developed(tmp_path, dressed(book(4000)), where=where, **keys)
    later = dressed(LATER)
    events = later.bad * later.copies
    assert monitored(model, later)["rows"]["events"] == events[later.owner == "yes"].sum()
    assert monitored(model, later, scope="all")["rows"]["events"] == events.sum()
    bare = monitored(model, later.drop(columns=["owner", "copies"]))
    assert bare["rows"]["events"] == later.bad.sum()
    assert [one["subject"] for one in bare["findings"] if one["code"] == "absent_columns"] == ["scope", "copies"]


@pytest.mark.parametrize("share", [0.6, 1])
def test_a_feed_that_goes_blank_is_critical_though_blanks_are_dropped(tmp_path, share):
    def usual(frame):
        return frame.assign(income=frame.income.mask(frame.index % 5 == 0))

    model = developed(tmp_path, usual(book(8000)), missing="drop")
    assert not monitored(model, usual(LATER))["findings"]
    broken = usual(LATER).assign(income=lambda frame: frame.income.mask(LAST & (frame.index % 100 < 100 * share)))
    worst = next(one for one in monitored(model, broken)["findings"] if one["subject"] == "income")
    assert worst["severity"] == "critical" and "where it is blank went from 20.0%" in worst["seen"]


def test_a_scope_that_goes_blank_is_critical(tmp_path):
    model = developed(tmp_path, book(4000), where="owner = 'yes'")
    found = monitored(model, LATER.assign(owner=LATER.owner.mask(LATER.index % 2 == 0)))
    assert findings(found)["rows_dropped"]["severity"] == "critical"


def test_an_overfitted_model_is_compared_with_its_tested_auc(tmp_path):
    def noisy(rows, seed):
        return book(rows, seed).join(pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, 60))).add_prefix("n"))

    model = developed(tmp_path, noisy(600, 0), predictors=["age", *(f"n{place}" for place in range(60))])
    found = monitored(model, noisy(8000, 1), period={"date": "opened", "every": "year"})
    assert "performance_drop" not in findings(found) and "held to cross-validation" in found["summary"]["scope"]
    assert "exaggerates the gap between safe and risky" in found["headline"]["verdict"]


def test_data_that_ended_long_ago_and_dates_that_stand_for_unknown(model):
    assert "The data end on 2025-12-30" in findings(monitored(model, LATER, as_of="2026-09-30"))["stale_data"]["seen"]
    assert "stale_data" not in findings(monitored(model, LATER, as_of="2026-09-30", window="6 months"))
    frame = LATER.copy()
    frame.loc[:2, "opened"] = np.array(["1900-01-01", "1970-01-01", "9999-12-31"], dtype="datetime64[s]")
    found = monitored(model, frame)
    assert len(found["monitoring"]) == 8 and "3 rows" in findings(found)["odd_dates"]["seen"]
