"""Against the answers that answers.R worked out in R, as numbers and as they are printed."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pages import printed_number, printed_table
from support import ROOT, effect

import reporting

R = json.loads((Path(__file__).parent / "answers.json").read_text(encoding="utf-8"))
LOANS = pd.read_csv(ROOT / "config/data/synthetic_loans.csv")
EARLY = LOANS[LOANS.opened < "2024-07-01"]
CONFIG = {
    "outcome": {"column": "status", "event": "Defaulted"},
    "predictors": ["score", "late_payments", "housing"],
    "model": {"confidence": 0.9},
    "threshold": 0.2,
}
Z = 1.6448536269514722


def near(expected):
    return pytest.approx(expected, rel=1e-6)


def ends(interval):
    return [interval["estimate"], interval["low"], interval["high"]]


@pytest.fixture(scope="module")
def fitted():
    more = {"validation": {"date": "opened", "from": "2024-07-01"}, "challengers": {"Less": {"drop": ["score"]}}}
    return reporting.run(CONFIG | more | {"scorecard": {}}, LOANS)


def test_coefficients_errors_and_wald_p_values(fitted):
    model = fitted.results["model"]
    for one, (estimate, error, p_value) in zip(model["coefficients"], R["coefficients"], strict=True):
        assert [one["estimate"], one["standard_error"]] == near([estimate, error])
        assert one["p_value"] == pytest.approx(p_value, rel=1e-4, abs=0)
    assert [model["log_likelihood"], model["aic"]] == near([R["log_likelihood"], R["aic"]])


def test_odds_ratios_stand_under_the_right_headings_at_the_confidence_asked_for(fitted):
    renters = effect(fitted.results, "housing", "rent")
    assert ends(renters["odds_ratio"]) == near(R["renters"]["adjusted"])
    assert "90% CI {1:.2f} to {2:.2f}".format(*R["renters"]["adjusted"]) in renters["sentence"]
    for kind, title, heading in (
        ("adjusted", "Housing", "Odds ratio"),
        ("unadjusted", "Other measures", "Unadjusted odds ratio"),
    ):
        row = next(row for row in printed_table(fitted.html(), title) if "rent" in next(iter(row.values())))
        assert row[heading] == "{:.2f} ({:.2f} to {:.2f})".format(*R["renters"][kind])


def test_quoted_probabilities_belong_to_their_values(fitted):
    renters = R["renters"]
    quoted = f"{renters['after']:.1%} when housing is “rent”, against {renters['before']:.1%} when it is “mortgage”"
    assert quoted in effect(fitted.results, "housing", "rent")["sentence"]
    averages = R["score_averages"]
    quoted = f"{averages['647']:.1%} when score is 647, and {averages['714']:.2%} when it is 714"
    assert quoted in effect(fitted.results, "score")["sentence"]


@pytest.mark.parametrize("sample", ["development", "validation"])
def test_performance(fitted, sample):
    found = fitted.results["performance"][sample]
    for name, expected in R["performance"][sample].items():
        assert (ends(found["auc"]) if name == "auc" else (found | found["confusion"])[name]) == near(expected), name
    for title, heading, name in (
        ("Ranking and accuracy", "Log loss", "log_loss"),
        ("Ranking and accuracy", "Brier score", "brier"),
        ("Flags at", "Precision", "precision"),
        ("Flags at", "Recall", "recall"),
    ):
        row = next(row for row in printed_table(fitted.html(), title) if row["Sample"].lower() == sample)
        assert printed_number(row[heading]) == pytest.approx(R["performance"][sample][name], abs=0.0005)


def test_weight_of_evidence_and_stability(fitted):
    housing = next(one for one in fitted.results["predictors"] if one["name"] == "housing")
    assert {band["name"]: band["weight_of_evidence"] for band in housing["bands"]} == near(R["weight_of_evidence"])
    assert housing["information_value"] == near(R["information_value"])
    assert fitted.results["stability"]["validation"][-1]["psi"] == near(R["psi"])


def test_a_challenger_without_the_best_predictor_is_worse(fitted):
    (found,) = fitted.results["challengers"]
    assert [found["auc"]["estimate"], found["likelihood_ratio"]["chi2"]] == near(
        [R["challenger"]["auc"], R["challenger"]["chi2"]]
    )
    assert found["delong_p_value"] == pytest.approx(R["challenger"]["delong_p_value"], rel=1e-4, abs=0)
    assert "ranks cases worse" in found["sentence"]


def test_the_strongest_driver_comes_first(fitted):
    assert [one["name"] for one in fitted.results["predictors"]] == ["score", "late_payments", "housing"]
    assert "increase in score" in fitted.results["summary"]["drivers"][0][0]


def test_clustered_intervals():
    found = reporting.run(
        CONFIG | {"model": {"confidence": 0.9, "cluster": "month"}}, EARLY.assign(month=EARLY.opened.str[:7])
    )
    assert ends(effect(found.results, "housing", "rent")["odds_ratio"]) == near(R["renters"]["clustered"])
    auc = found.results["performance"]["development"]["auc"]
    estimate, low, _ = R["performance"]["development"]["auc"]
    assert auc["estimate"] - auc["low"] == near(max(Z * R["clustered_auc_error"], estimate - low))


def test_the_penalty_equals_one_more_record_with_half_an_event():
    frame = EARLY.assign(vip=(EARLY.status != "Defaulted") & (EARLY.amount % 3700 == 0))
    found = reporting.run(CONFIG | {"predictors": ["score", "vip"]}, frame).results
    vip = effect(found, "vip", "True")
    assert found["model"]["method"] == "penalised"
    assert ends(vip["odds_ratio"]) == pytest.approx(R["penalised"]["odds_ratio"], rel=1e-4)
    assert vip["p_value"] == pytest.approx(R["penalised"]["p_value"], rel=1e-4)
    assert np.log(effect(found, "score")["odds_ratio"]["estimate"]) == near(R["penalised"]["score"])
