"""Verdicts on the synthetic bank, whose truth is known: cut off, young, seasonal, in branches, or fed wrongly."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pages import page_text, printed_table
from scipy.special import expit
from support import auc_of, findings

import reporting
from benchmarks.bank import PREDICTORS, TODAY, Bank

BANK = Bank(cases=1000, periods=12)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return BANK.approve(tmp_path_factory.mktemp("model"))


def status(model, **conditions):
    return replace(BANK, **conditions).monitored(model).results["headline"]["status"]


def opening(results):
    headline = results["headline"]
    return " ".join([headline["verdict"], *headline["grounds"], headline["action"]])


def alarms(results):
    return [finding["message"] for finding in results["findings"] if finding["severity"] != "info"]


def watched(model, frame, top=None, **keys):
    monitor = {"model": model, "period": {"date": "opened", "every": "month"}, "window": "0 days"} | keys
    return reporting.run({"monitor": monitor} | (top or {}), frame, as_of=TODAY.date())


def recalibrated(model, frame, **keys):
    return reporting.run({"recalibrate": {"model": model, "period": "opened"} | keys}, frame, as_of=TODAY.date())


@pytest.mark.parametrize("conditions", [{}, {"overrides": 0.1}, {"declines": "blank"}])
def test_a_sound_model_is_not_blamed_for_its_own_cutoff(model, conditions):
    bank = replace(BANK, **{"declines": "absent", "cases": 3000} | conditions)
    found = bank.monitored(model).results
    assert found["headline"]["status"] == "works" and not alarms(found)
    tested = bank.book(model).dropna(subset="bad")
    gini = 2 * auc_of(reporting.score(model, tested).probability, tested.bad) - 1
    assert f"its Gini is {gini:.2f}, where" in opening(found) and "harder to rank" in opening(found)


def test_the_gini_expected_of_accepts_is_what_the_truth_gives_them(model):
    bank = replace(BANK, declines="absent", cases=20_000, periods=1)
    accepts = bank.book(model)
    risk = expit(bank.truth(accepts)).to_numpy()[np.argsort(accepts.probability.to_numpy())]
    true_auc = risk @ (np.cumsum(1 - risk) - (1 - risk) / 2) / (risk.sum() * (1 - risk).sum())
    (period,) = bank.monitored(model).results["monitoring"]
    assert period["expected_auc"] == pytest.approx(true_auc, abs=0.02) and true_auc < 0.72


def test_real_faults_still_show_among_accepts(model):
    assert status(model, declines="absent", dead=True, since=6) == "ranks_worse"
    assert status(model, declines="absent", moved=0.6, since=3) == "moved"
    assert status(model, declines="absent", odds=1.6) == "understates"


def test_a_model_of_an_earlier_format_is_not_blamed_for_its_cutoff_either():
    model = Path(__file__).with_name("bank_model_format_3.json")
    assert status(model, declines="absent", cases=3000) == "works"
    assert status(model, declines="absent", dead=True) == "ranks_worse"


@pytest.mark.parametrize("odds", [1, 1.5])
def test_young_loans_with_no_window_clear_nothing(model, odds):
    found = replace(BANK, young=True, window=None, odds=odds).monitored(model).results
    assert found["headline"]["status"] in ("cannot_tell", "understates" if odds > 1 else "")
    assert "add “window: 12 months”" in found["headline"]["action"]
    assert "green" not in {period["lights"]["calibration"] for period in found["monitoring"]}
    assert status(model, young=True, odds=odds) == ("understates" if odds > 1 else "works")


def test_young_loans_cannot_lower_a_sound_model(model):
    frame = replace(BANK, young=True).book(model)
    with pytest.raises(reporting.InputError, match=r"would lower the average probability .* “window: 12 months”"):
        recalibrated(model, frame)
    before, after = recalibrated(model, frame, window="12 months").results["recalibration"]["mean_probability"]
    assert after == pytest.approx(before, rel=0.1)


def test_a_model_stores_its_window_and_leaves_out_its_own_young_loans(model, tmp_path):
    frame = replace(BANK, young=True).book(model)
    config = {"outcome": {"column": "bad", "within": "12 months"}, "predictors": PREDICTORS, "period": "opened"}
    built = reporting.run(config, frame, as_of=TODAY.date())
    assert built.results["rows"]["used"] == (frame.opened <= "2025-01-01").sum()
    assert "too_young" in findings(built.results)
    (tmp_path / "model.json").write_text(built.model_json, encoding="utf-8")
    later = replace(BANK, young=True, seed=1, window=None).monitored(tmp_path / "model.json")
    assert later.results["headline"]["status"] == "works" and "a window of 12 months" in page_text(later.html())


def test_a_broken_feed_is_named_and_nothing_is_tuned_to_it(model):
    frame = replace(BANK, broken=True, since=2).book(model)
    headline = watched(model, frame).results["headline"]
    assert headline["verdict"] == "The feed of debt ratio looks broken." and headline["status"] == "moved"
    assert "Check the feed of debt_ratio" in headline["action"] and "ecalibrat" not in headline["action"]
    with pytest.raises(reporting.InputError, match=r"accept_drift: \[debt_ratio\]"):
        recalibrated(model, frame, window="0 days")
    assert recalibrated(model, frame, window="0 days", accept_drift="Debt_Ratio").model_json


def test_a_feed_that_was_mended_is_left_out_of_the_verdict(model):
    frame = BANK.book(model)
    was_broken = frame.opened.between("2025-03-01", "2025-04-30")
    found = watched(model, frame.assign(debt_ratio=frame.debt_ratio.mask(was_broken, frame.debt_ratio / 100))).results
    assert found["headline"]["status"] == "works" and found["pooled"]["rows"] == (~was_broken).sum()
    assert "This leaves out 2025-03 and 2025-04, where a feed looks broken." in opening(found)


@pytest.mark.parametrize(
    "conditions",
    [{"branches": 12}, {"periods": 36, "cases": 500}, {"season": 0.3, "periods": 36}, {"scatter": 0.1, "cases": 3000}],
    ids=str,
)
def test_many_segments_periods_or_seasons_seldom_raise_an_alarm(model, conditions):
    reports = [replace(BANK, seed=seed, **conditions).monitored(model).results for seed in range(6)]
    assert sum(bool(alarms(found)) for found in reports) <= 1


def test_a_peak_that_comes_every_year_is_told_from_a_new_one(model):
    every_year = replace(BANK, season=0.45, periods=36, cases=3000).monitored(model)
    assert "Earlier years had a like gap in that season." in opening(every_year.results)
    assert printed_table(every_year.html(), "Traffic lights")[-2]["Remark"] == "in season"
    assert status(model, odds=np.exp(0.45), since=3, periods=36, cases=3000) == "understates"


def test_six_bad_months_are_not_lost_among_thirty_good(model):
    statuses = [status(model, odds=1.6, since=6, periods=36, cases=500, seed=seed) for seed in range(5)]
    assert statuses == ["understates"] * 5


def test_one_bad_branch_is_found_and_named(model):
    own = replace(BANK, branches=12, one_branch=True, odds=2.5).monitored(model)
    failing = [name for name, branch in own.segments.items() if alarms(branch.results)]
    assert failing == ["0"] and "Risk is understated in “0”." in page_text(own.html())


@pytest.mark.parametrize("seed", range(12))
def test_the_verdict_its_lights_and_its_findings_never_disagree(model, seed):
    random = np.random.default_rng(seed)
    choices = {
        "cases": [60, 400, 2000],
        "odds": [1, 1, 0.6, 1.3, 2],
        "dead": [False, False, True],
        "moved": [0, 0, 0.6],
        "spread": [1, 1, 1.6],
        "since": [None, 1, 4],
        "declines": [None, "absent"],
    }
    conditions = {name: values[random.integers(len(values))] for name, values in choices.items()}
    own = replace(BANK, seed=seed, **conditions).monitored(model)
    found = own.results
    lit = {name for name, light in found["pooled"]["lights"].items() if light in ("amber", "red")}
    raised = {finding["code"] for finding in found["findings"] if finding["severity"] != "info"}
    state = found["headline"]["status"]
    assert (state == "ranks_worse") == ("auc" in lit) == bool({"performance_drop", "no_signal"} & raised)
    assert ("calibration" in lit) == ("states risk" in found["headline"]["verdict"])
    assert (state in ("works", "cannot_tell")) == (not lit) == (not raised)
    assert "as well as it should" not in opening(found) or "auc" not in lit
    verdict_row = printed_table(own.html(), "Traffic lights")[-1]
    assert verdict_row["Ranking"].lower().endswith(found["pooled"]["lights"]["auc"].replace("none", "–"))
    assert state not in ("understates", "overstates") or state in verdict_row["Remark"]


def test_a_weak_model_that_loses_a_third_of_its_gini_ranks_worse(tmp_path):
    def loans(seed, strength):
        random = np.random.default_rng(seed)
        signal = random.normal(size=60_000)
        return pd.DataFrame({"signal": signal, "bad": random.random(60_000) < expit(strength * signal - 2)})

    built = reporting.run({"outcome": "bad", "predictors": ["signal"]}, loans(0, 0.45))
    (tmp_path / "model.json").write_text(built.model_json, encoding="utf-8")
    found = watched(tmp_path / "model.json", loans(1, 0.3), period=None).results
    assert built.results["headline"]["auc"]["estimate"] - found["pooled"]["auc"]["estimate"] < 0.05
    assert found["headline"]["status"] == "ranks_worse"


def test_the_index_gives_the_gini_that_the_verdict_does(model, tmp_path):
    frame = replace(BANK, dead=True).book(model)
    stubbed = pd.concat([frame[frame.opened < "2025-12-01"], BANK.book(model).tail(150)])
    config = {"monitor": {"model": model, "period": {"date": "opened", "every": "month"}, "window": "0 days"}}
    found = reporting.run(config, stubbed, output=tmp_path, formats="html,json").results
    gini = f"{2 * found['pooled']['auc']['estimate'] - 1:.2f}"
    assert f"its Gini is {gini}" in opening(found)
    assert f"| {gini}" in page_text((tmp_path / "index.html").read_text(encoding="utf-8"))


def test_a_lit_grade_is_printed_with_its_light(model):
    frame = replace(BANK, cases=3000).book(model)
    is_safest = reporting.score(model, frame).probability.rank(pct=True) < 0.1
    own = watched(model, frame.assign(bad=frame.bad.mask(is_safest & (frame.index % 60 == 0), 1)))
    seen = findings(own.results)["grade_understated"]["seen"]
    (row,) = [row for row in printed_table(own.html(), "Grades") if "red" in row["Light"].lower()][-1:]
    name = next(iter(row.values()))
    assert f"{name} ({row['Observed']} against {row['Predicted']})" in seen


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_rows_that_passed_through_short_floats_have_not_drifted(model, ending, tmp_path):
    reports = []
    for float32 in (False, True):
        frame = replace(BANK, float32=float32).book(model)
        path = tmp_path / f"{float32}.{ending}"
        getattr(frame, f"to_{ending}")(path, index=False)
        reports.append(watched(model, None, {"data": path}).results)
    assert reports[0]["monitoring"] == reports[1]["monitoring"] and not alarms(reports[1])


@pytest.mark.parametrize("weighting", ["column", "population_rate"])
def test_oversampled_rows_without_their_weights_prove_nothing(weighting, model, tmp_path):
    def oversampled(frame):
        return frame[(frame.bad == 1) | (frame.index % 6 == 0)].assign(weight=lambda rows: 6 - 5 * rows.bad)

    keys = {"model": {"population_rate": BANK.history().bad.mean()}}
    if weighting == "column":
        keys = {"weights": {"column": "weight", "kind": "sampling"}}
    built = reporting.run({"outcome": "bad", "predictors": PREDICTORS} | keys, oversampled(BANK.history()))
    path = tmp_path / "model.json"
    path.write_text(built.model_json, encoding="utf-8")
    later = oversampled(BANK.book(model)).drop(columns="weight")
    headline = watched(path, later).results["headline"]
    assert headline["status"] == "cannot_tell" and "“unweighted: true”" in headline["action"]
    with pytest.raises(reporting.InputError, match="unweighted: true"):
        recalibrated(path, later, window="0 days")
    assert watched(path, later, unweighted=True).results["headline"]["status"] == "understates"
    assert watched(path, BANK.book(model)).results["headline"]["status"] == "works"
    assert "looks broken" in watched(path, replace(BANK, broken=True).book(model)).results["headline"]["verdict"]


def test_the_rows_that_a_model_was_built_on_cannot_clear_it(model):
    built_on = BANK.history().sample(frac=0.9, random_state=0).assign(opened=np.datetime64("2024-12-01"))
    alone = watched(model, built_on).results
    assert alone["headline"]["status"] == "cannot_tell" and "that it was built on" in opening(alone)
    both = watched(model, pd.concat([built_on, BANK.book(model)])).results
    assert both["headline"]["status"] == "works" and both["pooled"]["rows"] == 12_000


def test_two_periods_that_differ_are_refused(model):
    with pytest.raises(reporting.InputError, match="`period` is also given under `monitor`"):
        watched(model, BANK.book(model), {"period": {"date": "opened", "every": "year"}})


@pytest.mark.parametrize(("column", "code"), [("points", 111), ("points", 900), ("probabilities", 0)])
def test_a_heap_at_one_end_is_no_score(model, column, code):
    bank = replace(BANK, column=column)
    frame = bank.book(model)
    name = column.replace("ies", "y")
    frame[name] = frame[name].mask(frame.index % 25 == 0, code)
    found = reporting.run(bank.config(model), frame).results
    assert found["rows"]["used"] == 12_000 - 480 and f"A score of {code} " in findings(found)["placeholder"]["seen"]


def test_points_that_now_carry_twice_the_risk_are_not_cleared(model):
    bank = replace(BANK, column="points", odds=2, since=4)
    found = bank.monitored(model).results
    assert found["headline"]["verdict"] == "The score now carries more risk at the same points."
    assert "Review the cutoff" in found["headline"]["action"]


def test_one_file_of_points_is_judged_and_not_compared_with_itself(model):
    config = {"outcome": "bad", "monitor": {"score": {"column": "points", "higher": "safer"}, "window": "0 days"}}
    own = reporting.run(config, replace(BANK, column="points").book(model))
    assert own.results["headline"]["verdict"] == "The score works, as far as its ranking can show."
    assert "no earlier ranking to compare with" in opening(own.results) and "expected" not in opening(own.results)


def test_page_one_has_periods_with_outcomes_however_long_the_window(model):
    own = replace(BANK, young=True).monitored(model)
    rows = printed_table(own.html(), "Traffic lights, latest")
    assert [row["Period"] for row in rows][2:5] == ["2024-12", "2025-01", "2025-09"]
    assert rows[2]["Calibration"] == "green"


def test_scores_that_have_all_gone_wild_are_not_taken_for_accepts(model):
    bank = replace(BANK, column="points")
    frame = bank.book(model)
    frame["points"] *= np.where(frame.opened >= "2025-12-01", 10, 1)
    assert reporting.run(bank.config(model), frame).results["headline"]["verdict"] == "The feed of points looks broken."


@pytest.mark.parametrize("seed", range(4))
def test_a_few_events_do_not_show_that_a_dead_model_has_recovered(model, seed):
    found = replace(BANK, cases=80, dead=True, seed=seed).monitored(model).results
    assert found["headline"]["status"] == "ranks_worse" and "recovered" not in opening(found)


@pytest.mark.parametrize(("fault", "words"), [({"odds": 2}, "gap has closed"), ({"dead": True}, "has recovered")])
def test_a_fault_that_six_sound_months_have_followed_is_a_note(model, fault, words):
    bad, sound = (replace(BANK, **own).book(model) for own in (fault, {}))
    found = watched(model, bad.mask(bad.opened >= "2025-07-01", sound)).results
    assert found["headline"]["status"] == "works" and words in opening(found) and not alarms(found)
    assert {"amber", "red"} & set(found["monitoring"][0]["lights"].values()) and found["pooled"]["rows"] == 12_000


def test_a_gap_that_all_grades_share_is_no_graver_than_the_levels(model):
    found = replace(BANK, odds=1.45, cases=5000).monitored(model).results
    assert found["pooled"]["lights"]["calibration"] == found["pooled"]["lights"]["grades"] == "amber"


def test_a_failing_branch_is_not_hidden_by_drift(model):
    assert status(model, branches=12, one_branch=True, odds=2.5, moved=0.6, since=6) == "uneven"


def test_a_branch_may_lack_a_month_in_which_the_feed_broke(model):
    bank = replace(BANK, broken=True, since=4, branches=2)
    frame = bank.book(model)
    own = reporting.run(bank.config(model), frame[(frame.branch == 0) | (frame.opened < "2025-12-01")])
    assert "In 2025-09 to 2025-11, debt ratio moved" in opening(own.segments["1"].results)


def test_two_loans_decide_nothing_and_their_outcomes_cannot_be_worked_out(model):
    frame = BANK.book(model)
    safest = frame.loc[reporting.score(model, frame).probability.nsmallest(2).index].assign(opened=TODAY, bad=1)
    found = watched(model, pd.concat([frame, safest])).results
    assert found["headline"]["status"] == "works" and found["pooled"]["events"] == frame.bad.sum()


def test_age_is_measured_at_the_end_of_the_extract_and_not_of_where(model):
    frame = BANK.book(model)
    top = {"where": "opened < '2025-06-01'", "outcome": {"column": "bad", "within": "6 months"}, "period": "opened"}
    for kind in ({"predictors": PREDICTORS}, {"monitor": {"model": model}}):
        found = reporting.run(top | kind, frame).results
        assert found["rows"]["events"] == frame.bad[frame.opened < "2025-06-01"].sum()


def test_the_months_of_a_recalibration_do_not_clear_it(model, tmp_path):
    frame = BANK.book(model)
    new = recalibrated(model, frame[frame.opened.between("2025-07-01", "2025-09-30")], window="0 days")
    (tmp_path / "new.json").write_text(new.model_json, encoding="utf-8")
    assert watched(tmp_path / "new.json", frame).results["pooled"]["periods"] == ["2025-10", "2025-11", "2025-12"]


def test_a_key_counts_money_once_however_many_accounts_turn_over(model):
    frame = BANK.book(model).assign(account=lambda rows: rows.index % 1000 + 500 * (rows.index // 1000), amount=1000)
    stubbed = pd.concat([frame, frame.tail(20).assign(opened=TODAY)])
    sentence = watched(model, stubbed, {"amount": "amount"}, key="account").results["money_sentence"]
    assert "The 6,500 loans" in sentence and "each at its last date, come to 6.50 million" in sentence


def redrawn(frame, odds):
    risk = expit(BANK.truth(frame) + np.log(odds))
    return frame.assign(bad=(np.random.default_rng(0).random(len(frame)) < risk) * 1)


@pytest.mark.parametrize("earlier_odds", [0.5, 2])
def test_one_odd_quarter_long_ago_does_not_excuse_a_fault_now(model, earlier_odds):
    frame = replace(BANK, periods=24, cases=3000).book(model)
    quarter = frame.opened.dt.to_period("Q").astype(str)
    frame = redrawn(frame, quarter.map({"2024Q2": earlier_odds, "2025Q4": 1.55}).fillna(1))
    assert watched(model, frame, period="opened").results["headline"]["status"] == "understates"


def test_a_few_impossible_amounts_are_a_broken_feed(model):
    frame = BANK.book(model)
    zeroed = frame.assign(bureau=frame.bureau.mask(frame.index % 50 == 0, 0))
    found = watched(model, zeroed).results
    assert found["headline"]["verdict"] == "The feed of bureau looks broken."
    assert "far outside its range in development" in opening(found) and "for 2.00% of the loans" in opening(found)
    with pytest.raises(reporting.InputError, match="amounts far outside their range"):
        recalibrated(model, zeroed, window="0 days", method="slope")
    assert not alarms(watched(model, frame.assign(income=frame.income.mask(frame.index % 4000 == 0, 7e5))).results)


def test_one_broken_month_stops_a_recalibration_by_quarter(model):
    with pytest.raises(reporting.InputError, match="looks broken in 2025-12"):
        recalibrated(model, replace(BANK, broken=True, since=1).book(model), window="0 days")


def test_risky_scores_that_vanish_while_the_loans_stay_are_questioned(model):
    bank = replace(BANK, column="probabilities", young=True)
    frame = bank.book(model)
    is_faulty = (frame.opened >= "2025-07-01") & (frame.probability > 0.15)
    config = bank.config(model)
    config["monitor"].pop("predictors")
    rescored = frame.assign(probability=frame.probability.mask(is_faulty, frame.probability / 3))
    assert alarms(reporting.run(config, rescored).results)
    assert not alarms(reporting.run(config, frame[~is_faulty]).results)


def test_a_doubled_bad_rate_is_found_where_the_event_is_the_good_outcome(tmp_path):
    bank = replace(BANK, level=-3.5)
    config = {"outcome": {"column": "bad", "event": 0}, "predictors": PREDICTORS}
    path = tmp_path / "model.json"
    path.write_text(reporting.run(config, bank.history()).model_json, encoding="utf-8")
    statuses = [watched(path, replace(bank, odds=odds).book(path)).results["headline"]["status"] for odds in (1, 2)]
    assert statuses == ["works", "overstates"]


def test_points_are_not_held_to_a_year_that_already_has_the_fault(model):
    assert status(model, column="points", odds=2, every="quarter", periods=8, since=7, cases=3000) == "understates"


def test_good_loans_still_open_in_every_period_do_not_raise_the_model(model):
    frame = BANK.book(model)
    frame["bad"] = frame.bad.mask((frame.bad == 0) & (frame.index % 2 == 0))
    headline = watched(model, frame).results["headline"]
    assert headline["status"] == "cannot_tell" and "fill the blank outcomes in" in headline["action"]
    with pytest.raises(reporting.InputError, match="too many are blank"):
        recalibrated(model, frame, window="0 days")
    assert status(model, declines="blank", odds=1.6) == "understates"


def test_a_quarter_with_no_events_is_not_read_as_low_risk(model):
    frame = BANK.book(model)
    is_dead = frame.opened.dt.quarter == 2
    frame["bad"] *= ~is_dead
    assert "2025-04 to 2025-06" in findings(watched(model, frame).results)["no_events"]["seen"]
    after = recalibrated(model, frame, window="0 days").results["recalibration"]["mean_probability"][1]
    assert after == pytest.approx(frame.bad[~is_dead].mean())


def test_a_first_period_that_disagrees_with_all_the_rest_is_not_believed(model):
    bank = replace(BANK, column="probabilities")
    frame = bank.book(model)
    frame["probability"] /= np.where(frame.opened < "2025-02-01", 10, 1)
    found = reporting.run(bank.config(model), frame).results
    assert "or was wrong in 2025-01" in found["headline"]["action"] and "poor_calibration" not in findings(found)


def test_accounts_that_repeat_are_found_without_a_key(model):
    once = replace(BANK, cases=400, periods=1).book(model).assign(customer_id=range(400))
    frame = pd.concat(once.assign(opened=day) for day in pd.date_range("2025-01-01", periods=12, freq="MS"))
    found, keyed = (
        watched(model, frame, {"amount": "amount"}, **keys).results for keys in ({}, {"key": "customer_id"})
    )
    assert found["pooled"]["observed"] == keyed["pooled"]["observed"] and not alarms(found)
    assert "The 400 loans" in found["money_sentence"] and "customer_id" in findings(found)["repeated_cases"]["seen"]


def test_a_grade_is_tested_though_it_is_hidden_for_a_strays_sake(model):
    frame = replace(BANK, periods=2, cases=4000).book(model)
    frame["grade"] = np.where(frame.index % 40 == 0, "B", "A")
    frame.loc[frame.index % 80 == 0, "bad"] = 1
    frame.loc[[*range(1, 14), 7999], "grade"] = "C"
    found = watched(model, frame, grade="grade").results
    assert found["headline"]["status"] == "uneven" and " B " in findings(found)["grade_understated"]["seen"]
    by_period = [{grade["name"]: grade["events"] for grade in own["grades"]} for own in found["monitoring"]]
    assert [(own["B"], own["C"]) for own in by_period] == [(None, None)] * 2


def test_points_below_an_old_cutoff_are_expected_to_be_riskier(model):
    bank = replace(BANK, column="points", cases=5000)
    frame = bank.book(model)
    found = reporting.run(bank.config(model), frame[(frame.opened >= "2025-07-01") | (frame.probability < 0.1)]).results
    last = found["monitoring"][-1]
    assert last["predicted"] == pytest.approx(frame.probability.mean(), rel=0.2) and "poor_calibration" not in findings(
        found
    )
