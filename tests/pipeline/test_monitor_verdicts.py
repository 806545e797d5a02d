"""What a monitor concludes, for stored models and for columns of scores."""

import numpy as np
import pandas as pd
import pytest
from pages import page_text
from scipy.special import expit, logit
from support import auc_of, findings

import reporting


def loans(rows, seed, *, shift=0.0, strength=1.0, moved=0.0):
    """Synthetic. Each fault may be one number, or one for each quarter of 2025."""
    random = np.random.default_rng(seed)
    quarter = np.arange(rows) % 4
    shift, strength, moved = (np.broadcast_to(one, 4)[quarter] for one in (shift, strength, moved))
    frame = pd.DataFrame({"x": random.normal(size=rows) + moved, "kind": random.choice(["card", "loan"], rows)})
    own = frame.x + 0.5 * (frame.kind == "loan")
    return frame.assign(
        opened=np.datetime64("2025-02-01") + 91 * quarter,
        pd=expit(own - 2),
        points=(600 - 30 * own).round(),
        bad=(random.random(rows) < expit(strength * own - 2 + shift)) * 1,
    )


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.json"
    config = {"outcome": "bad", "predictors": ["x", "kind"], "grades": {"A": 0.1, "B": 0.25, "C": 1}}
    path.write_text(reporting.run(config | {"scorecard": {"cutoff": 520}}, loans(20000, 0)).model_json)
    return path


def watched(frame, top=None, **keys):
    config = {"outcome": "bad", "monitor": {"period": "opened", "window": "0 days"} | keys} | (top or {})
    return reporting.run(config, frame, as_of="2025-12-31")


@pytest.mark.parametrize("subject", ["model", "score"])
@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        ({}, "works", "works."),
        ({"shift": 0.5}, "understates", "understates risk."),
        ({"shift": [0, 0, 0, 0.7]}, "understates", "In 2025-Q4 it predicted"),
        ({"shift": -0.5}, "overstates", "overstates risk."),
        ({"strength": [1, 0.3, 0.3, 0.3], "shift": [0, 0.4, 0.4, 0.4]}, "ranks_worse", "cannot mend"),
        ({"strength": 1.6, "shift": -0.45}, "uneven", "plays down"),
        ({"moved": [0, 0, 0, 0.7]}, "moved", "has held up"),
    ],
)
def test_each_planted_fault_gets_its_verdict(model, subject, fault, status, words):
    headline = watched(loans(12000, 1, **fault), **{subject: model if subject == "model" else "pd"}).results["headline"]
    assert headline["status"] == status
    assert words in " ".join([headline["verdict"], *headline["grounds"], headline["action"]])


def test_stable_books_are_seldom_blamed_and_small_ones_are_not_cleared(model):
    statuses = {
        rows: [watched(loans(rows, seed), model=model).results["headline"]["status"] for seed in range(1, 21)]
        for rows in (60, 4000)
    }
    assert statuses[60].count("cannot_tell") >= 19 and statuses[4000].count("works") >= 19


def test_a_large_stable_book_does_not_blame_a_model_for_its_own_sampling_error(tmp_path):
    frame = loans(60000, 0)
    statuses = []
    for seed in range(1, 31):
        own = reporting.run({"outcome": "bad", "predictors": ["x", "kind"]}, loans(3000, seed))
        (tmp_path / "model.json").write_text(own.model_json)
        statuses.append(watched(frame, model=tmp_path / "model.json").results["headline"]["status"])
    assert statuses.count("works") >= 28


def test_a_gap_too_small_for_any_period_shows_in_them_all(model):
    frame = loans(2400, 2, shift=0.35).assign(
        opened=lambda f: np.datetime64("2024-01-15") + 30 * (np.arange(2400) % 24)
    )
    found = watched(frame, model=model, period={"date": "opened", "every": "month"}).results
    pooled = found["pooled"]
    assert (pooled["rows"], pooled["events"]) == (2400, frame.bad.sum())
    assert pooled["predicted"] == pytest.approx(reporting.score(model, frame).probability.mean())
    assert pooled["auc"]["estimate"] == pytest.approx(auc_of(reporting.score(model, frame).probability, frame.bad))
    assert "grey" in {period["lights"]["calibration"] for period in found["monitoring"]}
    assert (
        found["headline"]["status"] == "understates"
        and " months to 2025-12" in findings(found)["poor_calibration"]["seen"]
    )


def test_findings_keep_directions_apart(model):
    found = watched(loans(12000, 3, shift=[1, 1, -0.9, 0], moved=[0.6, 0, 0, -0.6]), model=model).results
    seen = {(one["code"], one["subject"]): one["seen"] for one in found["findings"]}
    under, over = seen["poor_calibration", "understates"], seen["poor_calibration", "overstates"]
    assert "2025-Q1" in under and "2025-Q3" not in under and "2025-Q1" not in over
    assert "moved down" in seen["drift", "x"] and "also" not in seen["drift", "x"]


def test_a_gap_that_has_closed_is_not_to_be_recalibrated_away(model):
    found = watched(loans(12000, 3, shift=[0.7, 0.7, -0.9, 0]), model=model).results
    assert "In 2025-Q4 it predicted" in opening(found) and "suggest that it has closed" in opening(found)
    assert "ecalibrat" not in found["headline"]["action"]


def test_a_large_index_on_a_few_cases_is_grey_and_raises_nothing(model):
    found = watched(loans(84, 4), model=model).results
    large = [period for period in found["monitoring"] if period["psi"] > 0.25]
    assert large and {period["lights"]["score"] for period in large} == {"grey"} and "drift" not in findings(found)


def test_the_moves_add_up_to_the_change_in_mean_points_and_acceptance_is_the_scorers(model):
    frame = loans(8000, 5, moved=[0, 0, 0, 0.5])
    found = watched(frame, model=model).results
    before, after = reporting.score(model, loans(20000, 0)), reporting.score(model, frame[frame.index % 4 == 3])
    latest = found["monitoring"][-1]
    assert sum(move["points"] for move in latest["moves"]) == pytest.approx(
        after.points.mean() - before.points.mean(), abs=0.01
    )
    assert latest["accepted"] == pytest.approx((after.decision == "accept").mean())
    assert "It is made riskier by x (" in " ".join(found["move_sentences"])


def test_grades_migrate_where_a_key_recurs_and_its_rows_count_as_one_case(model):
    once = loans(2000, 6).assign(account=lambda f: f.index)
    frame = pd.concat([once.assign(opened="2025-02-01"), once[100:].assign(opened="2025-05-01", x=once.x + 0.4)])
    found = watched(frame.sample(frac=1, random_state=0), model=model, key="account").results
    grades = reporting.score(model, frame).pivot(index="account", columns="opened", values="grade").dropna()
    assert found["migration"]["counts"] == pd.crosstab(*(grades[day] for day in grades)).to_numpy().tolist()
    assert "Another 100 left" in found["migration"]["sentence"]
    widths = [
        one["pooled"]["observed"]["high"] - one["pooled"]["observed"]["low"]
        for one in (found, watched(frame, {"model": {"independent": True}}, model=model).results)
    ]
    assert widths[0] > 1.25 * widths[1]


def test_a_segment_is_judged_on_its_own_level_and_its_own_past(model):
    frame = loans(16000, 7).assign(branch=lambda f: np.where(f.x > 0.5, "city", "town"))
    frame.loc[frame.branch == "town", "bad"] = loans(16000, 7, shift=0.5).bad
    own = watched(frame, {"segment_by": "branch"}, model=model)
    assert {name: one.results["headline"]["status"] for name, one in own.segments.items()} == {
        "city": "works",
        "town": "understates",
    }
    assert "Risk is understated in “town”." in page_text(own.html())


@pytest.mark.parametrize(("higher", "sign"), [("safer", 1), ("riskier", -1)])
def test_points_have_ranking_drift_and_bands(higher, sign):
    frame = loans(8000, 8, moved=[0, 0, 0, 0.7]).assign(points=lambda f: 600 + sign * (f.points - 600))
    own = watched(frame, score={"column": "points", "higher": higher, "cutoff": 600}, predictors=["x", "kind"])
    found = own.results
    first, *_, last = found["monitoring"]
    rows = frame[frame.index % 4 == 3]
    assert last["auc"]["estimate"] == pytest.approx(auc_of(-sign * rows.points, rows.bad))
    assert last["accepted"] == pytest.approx((sign * rows.points >= sign * 600).mean())
    assert last["predicted"] == pytest.approx(rows.pd.mean(), rel=0.1)
    assert (last["lights"]["calibration"], first["lights"]["score"]) == ("green", "none")
    assert [one["light"] for one in last["drift"]] == ["red", "red", "green"]
    safest = found["pooled"]["grades"][0]
    edge = float(next(word for word in safest["name"].split() if word.isdigit()))
    assert safest["rows"] == (sign * frame.points > sign * edge).sum()
    assert "Predicted" not in page_text(own.html()) and own.pdf() and own.xlsx()


def test_a_baseline_file_needs_no_dates_and_takes_the_scope_of_where(tmp_path):
    loans(8000, 9).drop(columns="opened").to_csv(tmp_path / "old.csv", index=False)
    top = {"where": "kind = 'loan' and opened >= '2025-01-01'", "predictors": ["x"]}
    stable, moved = (
        watched(loans(8000, 10, moved=move), top, score="pd", baseline=str(tmp_path / "old.csv")).results
        for move in (0, 0.7)
    )
    assert (stable["headline"]["status"], moved["headline"]["status"]) == ("works", "moved")
    assert stable["development"]["rows"] == (loans(8000, 9).kind == "loan").sum()


def test_scores_that_are_blank_coded_reversed_or_noise():
    frame = loans(6000, 11)
    points = {"column": "points", "higher": "safer"}
    coded = watched(frame.assign(points=frame.points.mask(frame.index % 5 == 0, 0)), score=points).results
    assert coded["rows"]["used"] == 4800 and {"placeholder", "rows_dropped"} <= set(findings(coded))
    assert "wrong way round" in watched(frame, score=points | {"higher": "riskier"}).results["headline"]["verdict"]
    noise = frame.assign(pd=expit(logit(frame.bad.mean()) + 0.01 * (frame.index * 7919 % 101 - 50) / 50))
    assert "no better than chance" in watched(noise, score="pd").results["headline"]["verdict"]
    dead = watched(frame.assign(pd=frame.pd.mask(frame.index % 4 == 3)), score="pd").results
    assert dead["headline"]["status"] == "cannot_tell" and findings(dead)["rows_dropped"]["severity"] == "critical"
    with pytest.raises(reporting.InputError, match="higher: safer"):
        watched(frame, score="points")


def test_a_score_with_no_outcome_gets_drift_alone_and_the_date_of_maturity_is_shown(model):
    bare = reporting.run({"monitor": {"score": "pd", "period": "opened"}}, loans(2000, 12).drop(columns="bad"))
    assert bare.results["pooled"] is None and "No outcomes are known yet" in page_text(bare.html())
    assert "Maturity is counted from 2025-12-31" in page_text(
        watched(loans(2000, 12), model=model, window="3 months").html()
    )


def opening(results):
    headline = results["headline"]
    return " ".join([headline["verdict"], *headline["grounds"], headline["action"]])


def test_a_clear_gap_within_the_limit_is_never_called_right(model):
    for shift, words in ((0.22, "understates risk."), (-0.2, "risk runs a little lower than it expects")):
        assert words in watched(loans(24000, 3, shift=shift), model=model).results["headline"]["verdict"]


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        ({"shift": [0, 0, 0.7, 0]}, "understates"),
        ({"strength": [1, 1, 0.2, 1], "shift": [0, 0, 0.4, 0]}, "ranks_worse"),
        ({"moved": [0, 0, 0.7, 0]}, "moved"),
    ],
)
def test_a_few_days_of_a_new_quarter_do_not_hide_the_one_before(model, fault, status):
    frame = loans(12000, 1, **fault)
    stubbed = frame[(frame.opened < "2025-10-01") | (frame.index < 120)]
    assert watched(stubbed, model=model).results["headline"]["status"] == status


def test_a_few_early_rows_are_not_a_scores_baseline():
    frame = loans(12000, 1, strength=[1, 0.3, 0.3, 0.3])
    early = loans(3, 2).assign(opened=np.datetime64("2024-12-30"))
    found = watched(pd.concat([early, frame]), score={"column": "points", "higher": "safer"}).results
    assert (found["headline"]["status"], found["development"]["name"]) == ("ranks_worse", "2025-Q1")
    assert (found["monitoring"][0]["events"], found["monitoring"][0]["observed"]) == (None, None)


def test_periods_whose_good_loans_are_still_open_prove_nothing(model):
    frame = loans(12000, 1)
    is_open = (frame.opened > "2025-10-01") & (frame.bad == 0) & (frame.index % 3 > 0)
    partly = frame.assign(bad=frame.bad.mask(is_open))
    found = watched(partly, model=model).results
    assert found["headline"]["status"] == "works" and "This leaves out 2025-Q4" in opening(found)
    assert found["monitoring"][-1]["lights"]["calibration"] == "grey" and "Nothing needs" not in opening(found)
    new = reporting.run({"recalibrate": {"model": model, "period": "opened", "window": "0 days"}}, partly).results
    assert new["recalibration"]["mean_probability"][1] == pytest.approx(frame.bad[frame.opened < "2025-10-01"].mean())


def test_outcomes_that_stop_at_a_date_leave_their_period_tested(model):
    frame = loans(12000, 1).assign(opened=lambda f: f.opened + pd.to_timedelta(f.index // 4 % 40, "D"))
    found = watched(frame.assign(bad=frame.bad.mask(frame.opened > "2025-11-20")), model=model).results
    assert found["pooled"]["periods"][-1] == "2025-Q4" and findings(found)["blank_outcome"]["severity"] == "info"


def test_a_failing_segment_reaches_the_verdict(model):
    frame = loans(16000, 1).assign(channel=lambda f: np.where(f.index // 4 % 40, "branch", "broker"))
    frame.loc[frame.channel == "broker", "bad"] = loans(16000, 1, shift=0.8).bad
    found = watched(frame, {"segment_by": "channel"}, model=model).results
    assert "not in every segment" in found["headline"]["verdict"]


def test_snapshots_of_the_same_accounts_count_their_money_once(model):
    accounts = loans(2000, 1).assign(account=range(2000), balance=1000)
    panel = pd.concat(accounts.assign(opened=np.datetime64(day)) for day in ("2025-03-31", "2025-06-30", "2025-09-30"))
    found = watched(panel, {"amount": "balance"}, model=model, key="account").results
    assert "each at its last date, come to 2.00 million" in found["money_sentence"]


def test_scores_that_are_nearly_all_alike_get_a_verdict():
    frame = loans(2000, 1).assign(pd=0.2, bad=(np.arange(2000) % 5 == 0) * 1)
    frame.loc[:149, ["pd", "bad"]] = [0.17, 0]
    frame.loc[0, "bad"] = 1
    assert watched(frame, score="pd").results["headline"]["status"] != "works"


def test_files_of_one_stem_are_periods_of_their_own(model, tmp_path):
    for seed, name in enumerate(["jan.csv", "jan.csv.gz"]):
        loans(500, seed).to_csv(tmp_path / name, index=False)
    found = reporting.run({"data": tmp_path / "jan*", "monitor": {"model": model}}).results
    assert [period["rows"] for period in found["monitoring"]] == [500, 500]


def test_the_light_behind_a_verdict_is_lit(model):
    backwards = watched(loans(8000, 1), score={"column": "points", "higher": "riskier"}).results
    assert {period["lights"]["auc"] for period in backwards["monitoring"]} == {"red"}
    uneven = watched(loans(12000, 1, strength=1.6, shift=-0.45), model=model).results
    assert uneven["pooled"]["lights"]["slope"] in ("amber", "red")
