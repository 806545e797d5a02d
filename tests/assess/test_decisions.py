"""Cutoffs, grades, reasons and fairness, against sums worked out here from the scored rows."""

import json

import numpy as np
import pandas as pd
import pytest
from pages import page_text
from support import book, findings, refusal, report, results, with_outcome

import reporting

FRAME = book(4000).assign(balance=lambda frame: (frame.income / 3).round())
CARD = {"income": {"bins": [25000, 40000, 60000]}, "age": {"bins": [30, 45]}, "region": {}}
GRADES = {"A": 0.01, "B": 0.2, "C": 0.35, "D": 1}


def card(frame=FRAME, **keys):
    return report(frame, **{"predictors": CARD, "scorecard": {"round": True, "cutoff": 515}} | keys)


def test_whole_points_add_up_to_the_score_and_decide_it():
    own = card()
    table = own.results["scorecard"]
    points = {(row["label"], row["value"]): row["points"] for row in table["rows"]}
    by_hand = (
        table["base"] + points["income", "25,000 to below 40,000"] + points["age", "30 to 44"] + points["region", "Süd"]
    )
    scored = reporting.score(own, pd.DataFrame({"income": 30000, "age": 44, "region": ["Süd", "Mars"]}))
    assert scored.points[0] == by_hand and all(value % 1 == 0 for value in points.values())
    assert scored.decision.tolist() == ["accept" if by_hand >= 515 else "decline", "refer"]


@pytest.mark.parametrize("is_rounded", [True, False])
def test_the_cutoff_and_every_row_of_the_strategy_match_the_scored_file(is_rounded):
    own = report(FRAME, scorecard={"round": is_rounded, "cutoff": 515}, amount="balance")
    scored = reporting.score(own, FRAME)
    accepted = scored[scored.decision == "accept"]
    assert accepted.index.equals(scored.index[scored.points >= 515])
    flags = own.results["performance"]["development"]["confusion"]
    assert [flags["fn"], flags["tn"]] == [accepted.bad.sum(), len(accepted) - accepted.bad.sum()]
    found = own.results["cutoff"]
    assert [found["accepted"], found["accepted_event_rate"]] == pytest.approx(
        [len(accepted) / 4000, accepted.bad.mean()]
    )
    row = next(row for row in own.results["decisions"]["strategy"]["cutoffs"] if row["points"] == 515)
    assert [row["amount"], row["amount_in_events"]] == pytest.approx(
        [accepted.balance.sum(), accepted.balance @ accepted.bad]
    )
    assert "The cutoff is 515 points" in page_text(own.html()).partition("Contents")[0]


def test_no_row_of_the_strategy_reveals_one_cases_money():
    frame = FRAME.iloc[:70].assign(balance=2.0 ** (np.arange(70) % 50))
    rows = results(frame, scorecard={}, amount="balance")["decisions"]["strategy"]["cutoffs"]
    for key in ("amount", "amount_in_events"):
        totals = [0, *(row[key] for row in rows if row[key] is not None)]
        assert len(totals) > 2 and not {one - other for one in totals for other in totals} & set(frame.balance)


def test_points_just_short_of_the_cutoff_do_not_read_as_the_cutoff():
    own = report(FRAME, predictors=["income"], scorecard={"cutoff": 515})
    scored = reporting.score(own, pd.DataFrame({"income": np.linspace(10_000, 90_000, 100_000)}))
    assert (scored.decision == "accept").equals(scored.points >= 515) and 514.99 in set(scored.points)


def test_each_binned_predictor_shows_what_happens_to_blanks_and_new_values():
    frame = FRAME.assign(age=FRAME.age.mask(FRAME.index % 20 == 0).mask(FRAME.index % 20 == 1, -999))
    shown = {
        one["label"]: {band["label"]: band for band in one["bands"]}
        for one in card(frame).results["scorecard"]["characteristics"]
    }
    assert shown["age"]["blank"]["share"] == shown["age"]["code −999"]["share"] == pytest.approx(0.05)
    assert shown["age"]["blank"]["points"] is not None
    assert shown["region"]["blank"]["points"] is shown["region"]["a new level"]["points"] is None


def test_grades_are_counted_stored_scored_and_monitored(tmp_path):
    own = report(FRAME, grades=GRADES)
    scored = reporting.score(own, FRAME)
    assert (
        scored.grade.tolist()
        == pd.cut(scored.probability, [0, *GRADES.values()], right=False, labels=list(GRADES)).tolist()
    )
    counts = scored.groupby("grade").bad.agg(["size", "sum"]).reindex(list(GRADES), fill_value=0)
    assert [[grade["rows"], grade["events"]] for grade in own.results["grades"]] == counts.values.tolist()
    assert own.results["decisions"]["concentration"] == pytest.approx(((counts["size"] / 4000) ** 2).sum())
    (tmp_path / "model.json").write_text(json.dumps(json.loads(own.model_json), sort_keys=True))
    (period,) = reporting.run({"monitor": {"model": tmp_path / "model.json"}}, FRAME).results["monitoring"]
    assert {grade["name"]: grade["rows"] for grade in period["grades"]} == counts["size"][
        lambda size: size > 0
    ].to_dict()


def test_grades_are_tested_on_the_validation_sample():
    later = FRAME.opened >= "2025-06-01"
    frame = FRAME.assign(bad=FRAME.bad | (later & (FRAME.index % 4 == 0)))
    found = results(frame, grades=GRADES, validation={"date": "opened", "from": "2025-06-01"})
    assert sum(grade["rows"] for grade in found["grades"]) == later.sum() and "grade_understated" in findings(found)


def test_the_banks_own_reasons_are_given_and_counted():
    frame = FRAME.assign(age=FRAME.age.mask((FRAME.index % 15 == 0) & (FRAME.bad == 1) | (FRAME.index % 90 == 0)))
    own = card(frame, predictors=CARD | {"age": {"bins": [30, 45], "reason": {"code": "R07", "text": "Short history"}}})
    declined = reporting.score(own, frame).query("decision == 'decline'")
    assert {"R07: Short history", "R07: age is not known", "region is Süd"} <= set(declined.reason_1)
    use = next(one for one in own.results["decisions"]["strategy"]["reasons"] if one["predictor"] == "age")
    given = declined.filter(like="reason_").apply(lambda texts: texts.fillna("").str.startswith("R07"))
    assert [use["first"], use["at_all"]] == pytest.approx([given.reason_1.mean(), given.any(axis=1).mean()])


def applicants(seed=0, rows=6000, gap=1.0):
    """`tenure` differs by sex and `debt` does not. Sex itself has no effect."""
    random = np.random.default_rng(seed)
    sex = random.choice(["male", "female"], rows, p=[0.6, 0.4])
    frame = pd.DataFrame(
        {"sex": sex, "tenure": random.normal(size=rows) - gap * (sex == "female"), "debt": random.normal(size=rows)}
    )
    frame = frame.assign(
        age=random.integers(20, 80, rows), opened=np.datetime64("2024-01-01") + random.integers(0, 360, rows)
    )
    return with_outcome(frame, -2 - 0.9 * frame.tenure + 0.7 * frame.debt, random)


def fair(frame, **keys):
    return report(frame, **{"predictors": ["tenure", "debt"], "threshold": 0.15, "fairness": ["sex"]} | keys)


def group(found, name):
    return next(one for one in found["fairness"] if one["name"] == name)


def test_a_groups_figures_match_the_scored_file():
    frame = applicants()
    own = fair(frame)
    scored = reporting.score(own, frame).assign(accepted=lambda rows: rows.probability < 0.15)
    women, men = (scored[scored.sex == sex] for sex in ("female", "male"))
    ratio = women.accepted.mean() / men.accepted.mean()
    error = np.sqrt(sum(1 / side.accepted.sum() - 1 / len(side) for side in (women, men)))
    found = group(own.results, "sex: female")
    assert list(found["impact_ratio"].values()) == pytest.approx(
        ratio * np.exp(np.array([0, -1.959964, 1.959964]) * error)
    )
    assert found["good_declined"] == pytest.approx(1 - women[women.bad == 0].accepted.mean())
    assert found["bad_accepted"] == pytest.approx(women[women.bad == 1].accepted.mean())
    assert "adverse_impact" in findings(own.results) and "not a legal finding" in page_text(own.html())


def test_the_gap_is_traced_to_its_stand_in_and_to_a_real_refit():
    frame = applicants()
    own = fair(frame)
    tenure, debt = own.results["decisions"]["attributes"][0]["gap"]
    means = reporting.score(own, frame).groupby("sex").points.mean()
    assert tenure["points"] + debt["points"] == pytest.approx(means.male - means.female, abs=0.01)
    assert tenure["label"] == "tenure" and tenure["tells_apart"] > 0.7 > 0.55 > debt["tells_apart"]
    without = fair(frame, predictors=["debt"])
    scores = reporting.score(without, frame).probability
    accepted = (scores.rank() <= own.results["cutoff"]["accepted"] * len(frame) + 0.5).groupby(frame.sex).mean()
    assert tenure["ratio_without"] == pytest.approx(accepted.female / accepted.male, abs=1e-3)
    assert tenure["auc_without"] == pytest.approx(without.results["performance"]["development"]["auc"]["estimate"])
    assert "tenure, which may therefore stand in for sex" in page_text(own.html())


def test_thinning_a_large_sample_keeps_the_gap():
    frame = applicants(rows=80_000)
    own = fair(frame)
    means = reporting.score(own, frame).groupby("sex").points.mean()
    assert sum(part["points"] for part in own.results["decisions"]["attributes"][0]["gap"]) == pytest.approx(
        means.male - means.female, abs=0.1
    )


@pytest.mark.parametrize("seed", range(3))
def test_many_alike_groups_raise_nothing_and_small_ones_cannot_tell(seed):
    frame = applicants(seed, 1500, gap=0)
    frame["town"] = ["Tiny"] * 12 + ["Ms Lone"] + [f"T{row % 25}" for row in range(1487)]
    own = fair(frame, fairness=["sex", "town"])
    assert "adverse_impact" not in findings(own.results)
    assert group(own.results, "town: Tiny")["standing"] == "cannot tell"
    assert (
        group(own.results, "town: (other)")["accepted"] is None
        and "Lone" not in json.dumps(own.results) + own.model_json
    )


def test_clusters_widen_the_ratios_interval():
    frame = applicants(rows=600).assign(customer=range(600))
    once, repeated = (fair(rows, model={"cluster": "customer"}) for rows in (frame, pd.concat([frame] * 6)))
    lows = [group(own.results, "sex: female")["impact_ratio"]["low"] for own in (once, repeated)]
    assert lows[1] == pytest.approx(lows[0], rel=1e-3)


def test_a_protected_column_in_the_model_is_a_finding_and_a_search_leaves_it_out():
    frame = applicants()
    frame = with_outcome(frame, -3 + 0.04 * frame.age - frame.tenure, np.random.default_rng(1))
    keys = {"fairness": {"age": {"bins": [62]}}, "derive": {"older": "age > 50"}}
    found = fair(frame, predictors=["older", "tenure"], **keys).results
    assert "through older" in findings(found)["protected_predictor"]["seen"]
    assert group(found, "age: 62 and over")["rows"] == (frame.age >= 62).sum()
    searched = fair(frame, predictors="auto", **keys).results
    assert not {one["name"] for one in searched["candidates"] if one["chosen"]} & {"age", "older"}


def test_a_monitor_tracks_the_ratio_against_the_same_reference(tmp_path):
    (tmp_path / "model.json").write_text(fair(applicants(gap=0)).model_json)
    frame = applicants(1, gap=0).query("sex == 'female' or index % 3 == 0")
    frame.loc[(frame.opened >= "2024-10-01") & (frame.sex == "female"), "tenure"] -= 1.2
    monitor = {"monitor": {"model": tmp_path / "model.json", "period": {"date": "opened"}}}
    own = reporting.run(monitor, frame)
    ratios = [group(period, "sex: female")["impact_ratio"]["estimate"] for period in own.results["monitoring"]]
    assert min(ratios[:3]) > 0.85 and ratios[3] < 0.6
    assert "In 2024-Q4" in findings(own.results)["adverse_impact"]["seen"] and "Impact ratios" in page_text(own.html())
    assert "no “male”" in findings(reporting.run(monitor, frame.assign(sex="Z")).results)["absent_levels"]["seen"]
    assert "“sex”" in findings(reporting.run(monitor, frame.drop(columns="sex")).results)["absent_columns"]["seen"]


@pytest.mark.parametrize("cutoff", [-500, 5000])
def test_a_cutoff_beyond_every_case_still_gives_a_report(cutoff):
    own = fair(applicants(rows=800), threshold=None, scorecard={"cutoff": cutoff}, grades={"A": 1}, segment_by="sex")
    assert f"{'accepts' if cutoff < 0 else 'declines'} all the cases" in page_text(own.html())
    assert own.xlsx() and own.segments["male"].html()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"grades": {"A": 0.1, "B": 0.5}}, "last grade's bound must be 1"),
        ({"grades": {"A": 0.5, "B": 0.1, "C": 1}}, "must rise"),
        ({"scorecard": {"cutoff": 500}, "threshold": 0.2}, "Remove one"),
        ({"fairness": ["age"]}, "age: {bins: [62]}"),
        ({"fairness": {"owner": {"reference": "noo"}}}, "no group 'noo'"),
        ({"fairness": ["ownr"]}, "Did you mean 'owner'?"),
        ({"amount": "region"}, "should hold numbers"),
    ],
)
def test_slips_are_refused(keys, message):
    assert message in refusal(FRAME, **keys)
