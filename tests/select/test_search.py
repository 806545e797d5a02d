"""`predictors: auto`, on synthetic data whose truth is known."""

import json
import logging

import numpy as np
import pandas as pd
import pytest
import yaml
from pages import page_text
from support import book, cli, findings, refusal, report, with_outcome

import reporting


def extract(rows=3000, seed=0, noise=6):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, noise)).round(3)).add_prefix("noise")
    frame = frame.assign(
        straight=random.normal(size=rows).round(3),
        curved=random.normal(size=rows).round(3),
        step=random.integers(0, 100, rows),
        shop=random.choice(list("abcdefghijkl"), rows),
    )
    log_odds = -2.2 + 0.8 * frame.straight + 0.5 * frame.curved**2 + 1.2 * (frame.step >= 70)
    return with_outcome(frame, log_odds + frame.shop.isin(list("abc")), random)


FRAME = extract()
REAL = {"straight", "curved", "step", "shop"}


def auto(frame=FRAME, **keys):
    return report(frame, **{"predictors": "auto"} | keys)


def chosen(found):
    return {one["name"] for one in found["candidates"] if one["chosen"]}


def reasons(found):
    return {one["name"]: one["reason"] for one in found["candidates"]}


@pytest.fixture(scope="module")
def searched():
    return auto()


def test_each_predictor_gets_its_own_plain_shape(searched):
    shapes = yaml.safe_load(searched.chosen_yaml)["predictors"]
    assert set(shapes) >= REAL and len(shapes) <= 6
    assert shapes["straight"] == {} and "spline" in shapes["curved"]
    assert pytest.approx(70, abs=2) in shapes["step"]["bins"] and len(shapes["step"]["bins"]) <= 2
    assert all(set(group) <= set("abc") or not set(group) & set("abc") for group in shapes["shop"]["groups"].values())


def test_the_page_says_how_they_were_chosen_and_what_is_optimistic(searched):
    text = page_text(searched.html())
    for words in (
        "How the predictors were chosen",
        "Every candidate",
        "In, as a line",
        "are optimistic",
        "in each fold",
    ):
        assert words in text
    assert searched.results["headline"]["sample"] == "cross_validated"
    assert set(searched.results["headline"]["drivers"]) == REAL
    assert list(searched.tables["selection"]["Column"]) == list(reasons(searched.results))


def test_the_order_of_rows_changes_nothing(searched):
    shuffled = auto(FRAME.sample(frac=1, random_state=1))
    assert shuffled.chosen_yaml == searched.chosen_yaml
    assert shuffled.results["headline"]["auc"] == pytest.approx(searched.results["headline"]["auc"])


def test_screening_names_each_reason():
    random = np.random.default_rng(1)
    opened = np.datetime64("2024-01-01") + random.integers(0, 700, len(FRAME))
    frame = FRAME.assign(
        account=random.permutation(len(FRAME)) * 7919 + 10**9,
        opened=opened,
        remark=[f"spoke to Zed{row} on the phone" for row in range(len(FRAME))],
        country="GB",
        recovered=FRAME.bad * random.integers(1, 900, len(FRAME)),
        twin=FRAME.straight * 100 + 3,
        moving=FRAME.bad * 0.5 + (opened > np.datetime64("2024-12-15")) * 5 + random.normal(size=len(FRAME)),
        secret=FRAME.bad + random.normal(size=len(FRAME)),
        muddle=[f"Zed{row}" if row % 50 == 0 else str(row) for row in range(len(FRAME))],
    )
    own = auto(frame, select={"exclude": ["Secret"]}, derive={"hint": "secret * 2"})
    expected = {
        "account": "identifier",
        "opened": "date",
        "remark": "free text",
        "country": "constant",
        "recovered": "gives the outcome away",
        "twin": "copy of straight",
        "moving": "nearly a function of opened",
        "secret": "excludes it",
        "hint": "derived from Secret",
        "muddle": "one type",
    }
    said = reasons(own.results)
    assert [name for name, why in expected.items() if why not in said[name] or name in chosen(own.results)] == []
    assert "Zed" not in json.dumps(own.results) + own.chosen_yaml + own.model_json


def test_what_makes_a_derived_outcome_is_no_candidate():
    frame = FRAME.drop(columns="bad").assign(late=FRAME.bad * 60 + FRAME.step % 50)
    assert "source in common" in reasons(auto(frame, derive={"bad": "late > 80"}).results)["late"]


@pytest.mark.parametrize("seed", range(3))
def test_noise_is_called_noise_even_when_the_choice_is_replayed(seed):
    random = np.random.default_rng(seed)
    frame = with_outcome(pd.DataFrame(random.normal(size=(600, 80))).add_prefix("n"), np.full(600, -1.0), random)
    own = auto(frame)
    again = reporting.run(yaml.safe_load(own.chosen_yaml), frame)
    for found in (own.results, again.results):
        assert "no_signal" in findings(found) and not found["headline"]["drivers"]
    assert own.results["headline"]["auc"]["estimate"] < 0.57
    assert "was not repeated here" in page_text(again.html())


@pytest.mark.parametrize("has_identifier", [False, True])
def test_repeated_cases_do_not_turn_noise_into_a_model(has_identifier):
    once = with_outcome(FRAME.filter(like="noise").iloc[:200], np.zeros(200), np.random.default_rng(0))
    rows = [once.assign(customer_id=range(200), month=month) if has_identifier else once for month in range(6)]
    own = auto(pd.concat(rows), validation={"seed": 2})
    assert {"repeated_cases", "no_signal"} <= findings(own.results).keys()
    again = reporting.run(yaml.safe_load(own.chosen_yaml), pd.concat(rows))
    assert again.sentences == own.sentences


@pytest.mark.parametrize("name", ["Annual\nincome", "long " * 40 + "name"])
def test_chosen_yaml_takes_any_heading(name):
    assert name in yaml.safe_load(auto(FRAME.rename(columns={"straight": name})).chosen_yaml)["predictors"]


def test_the_search_never_sees_the_validation_sample():
    frame = FRAME.assign(opened=np.datetime64("2024-01-01") + np.arange(len(FRAME)) // 5)
    later = frame.opened >= "2025-03-01"
    keys = {"validation": {"date": "opened", "from": "2025-03-01"}}
    rigged = frame.assign(bad=frame.bad.where(~later, (frame.noise0 > 0) * 1))
    assert auto(rigged, **keys).chosen_yaml == auto(frame, **keys).chosen_yaml


def test_it_obeys_most_from_and_what_is_listed():
    found = auto(predictors={"noise0": {}, "curved": {"bins": [0]}}, select={"most": 3}).results
    assert chosen(found) == {"noise0", "curved", "straight"}
    assert "most predictors allowed" in reasons(found)["step"] and "2 bins" in reasons(found)["curved"]
    assert set(reasons(auto(select={"from": ["step", "noise1"]}).results)) == {"step", "noise1"}


def test_it_obeys_expect():
    """Once `owed` is held constant, `income` runs against what is expected of it."""
    random = np.random.default_rng(0)
    income = random.normal(size=4000)
    frame = pd.DataFrame(
        {"income": income, "owed": -income + random.normal(size=4000), "other": random.normal(size=4000)}
    )
    frame = with_outcome(frame, -1 + 0.5 * frame.income + 1.2 * frame.owed + frame.other, random)
    found = auto(frame, predictors={"income": {"expect": "decreases"}}, select={}).results
    assert chosen(found) == {"income", "other"} and "expects" in reasons(found)["owed"]
    offered = {"income": {"expect": "decreases"}, "owed": {}}
    assert chosen(auto(frame, select={"from": offered}).results) == {"owed"}


def test_a_pair_that_matters_only_together_is_found_unless_forbidden():
    random = np.random.default_rng(0)
    frame = with_outcome(FRAME, -1 + FRAME.straight + 1.2 * FRAME.noise0 * FRAME.noise1, random)
    assert {"noise0", "noise1"} in map(set, yaml.safe_load(auto(frame).chosen_yaml)["interactions"])
    assert "interactions" not in yaml.safe_load(auto(frame, select={"interactions": 0}).chosen_yaml)


def awkward(seed):
    random = np.random.default_rng(seed)
    frame = extract(1500, seed, noise=2).rename(columns={"step": "it's: #1"})
    return frame.assign(
        straight=frame.straight.mask(random.random(1500) < 0.1),
        amount=np.where(random.random(1500) < 0.1, -9999, np.exp(random.normal(size=1500) + frame.bad).round(2)),
        shop=frame.shop.replace({"a": "null", "b": "x, [y]", "c": "007"}).mask(random.random(1500) < 0.05),
        children=np.where(random.random(1500) < 0.1 + 0.2 * frame.bad, "3+", random.choice(["0", "1", "2"], 1500)),
        owner=random.choice(["Y", "N"], 1500),
        weight=random.integers(1, 4, 1500),
        customer=random.integers(0, 600, 1500),
    )


OPTIONS = [
    "validation: {holdout: 0.3}",
    "scorecard: {}\nvalidation: {holdout: 0.25, seed: 4}",
    "weights: {column: weight, kind: frequency}\nsegment_by: owner",
    "weights: {column: weight, kind: sampling}\nmodel: {population_rate: 0.02}",
    "model: {cluster: customer}\nvalidation: {holdout: 0.3}",
    "validation: {data: later.csv}\nderive: {twice: curved * curved}\nwhere: weight < 3",
    "challengers: {more: {add: [noise0]}}",
]


@pytest.mark.parametrize("seed", range(len(OPTIONS)))
def test_chosen_yaml_gives_the_same_model_from_any_folder(tmp_path, seed):
    awkward(seed).to_csv(tmp_path / "book.csv", index=False)
    awkward(seed + 50).drop(columns="noise1").to_csv(tmp_path / "later.csv", index=False)
    (tmp_path / "auto.yaml").write_text(f"data: book.csv\noutcome: bad\npredictors: auto\n{OPTIONS[seed]}")
    first = reporting.run(tmp_path / "auto.yaml", output=tmp_path / "out", formats="json")
    again = reporting.run(tmp_path / "out/auto/chosen.yaml")
    assert again.results["candidates"] == []
    assert again.results["model"]["log_likelihood"] == pytest.approx(first.results["model"]["log_likelihood"], abs=1e-7)
    assert again.sentences == first.sentences


def test_chosen_yaml_holds_no_password():
    own = auto(FRAME, data={"url": "postgresql://me:hunter2@localhost/loans", "query": "select 1"})
    assert "hunter2" not in own.chosen_yaml and "${DATABASE_URL}" in own.chosen_yaml


def test_counted_rows_are_searched_like_the_cases():
    coarse = FRAME.assign(step=FRAME.step // 10)
    counted = coarse.groupby(["step", "shop"]).bad.agg(bad="sum", loans="size").reset_index()
    assert chosen(auto(counted, outcome={"column": "bad", "trials": "loans"}).results) == {"step", "shop"}


def test_a_scorecard_has_bins_whose_points_follow_a_trend_and_no_interactions():
    own = auto(scorecard={})
    config = yaml.safe_load(own.chosen_yaml)
    assert "interactions" not in config
    assert [config["predictors"][name]["trend"] for name in ("straight", "curved", "step")] == [
        "rising",
        "valley",
        "rising",
    ]
    points = [row["points"] for row in own.results["scorecard"]["rows"] if row["label"] == "straight"]
    assert len(points) > 3 and points == sorted(points, reverse=True)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"select": {"exclude": ["stepp"]}}, "Did you mean 'step'?"),
        ({"select": {"from": ["stepp"]}}, "Did you mean 'step'?"),
        ({"missing": "drop"}, "cannot drop blanks"),
        ({"scenarios": {"high": {"step": 90}}}, "must be listed under `predictors`"),
        ({"predictors": ["step"], "select": {"exclude": ["step"]}}, "both `predictors` and `exclude`"),
        ({"select": {"from": ["step"], "exclude": ["step"]}}, "no column can serve"),
    ],
)
def test_a_search_that_cannot_be_meant_is_refused(keys, message):
    assert message in refusal(FRAME, **{"predictors": "auto"} | keys)


def test_init_points_to_auto_and_check_accepts_it(tmp_path):
    book().to_csv(tmp_path / "book.csv", index=False)
    assert "`predictors: auto`" in cli("init", "book.csv", "--outcome", "bad", cwd=tmp_path).stdout
    (tmp_path / "auto.yaml").write_text("data: book.csv\noutcome: bad\npredictors: AUTO")
    assert cli("check", "auto.yaml", cwd=tmp_path).returncode == 0


def test_long_work_shows_progress(caplog, monkeypatch):
    monkeypatch.setattr("reporting.select.chooser._LONG_WORK", 0)
    with caplog.at_level(logging.INFO, "reporting"):
        auto()
    assert "Searching 10 columns again, for fold 5." in caplog.messages


def test_excluded_numbers_that_decide_the_outcome_are_not_repeated_cases():
    paid = np.arange(len(FRAME)) % 300 * 10.5
    frame = FRAME.assign(paid=paid, owed=9000 - paid, bad=(paid % 21 == 0) * 1)
    assert "repeated_cases" not in findings(auto(frame, select={"exclude": ["paid", "owed"]}).results)


def test_a_number_with_two_values_is_compared_as_levels():
    frame = with_outcome(FRAME.assign(term=36 + FRAME.index % 2 * 24), FRAME.index % 2 - 1.0, np.random.default_rng(0))
    (term,) = [one for one in auto(frame).results["effects"] if one["predictor"] == "term"]
    assert {term["from"], term["to"]} == {"36", "60"}
