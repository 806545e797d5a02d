import re

import numpy as np
import pandas as pd
import pytest
from support import book, effect, report, with_outcome

TABLE = pd.DataFrame({"day": ["weekday", "weekend"], "fraud": [70, 40], "payments": [100, 100]})
COUNTS = {"column": "fraud", "trials": "payments", "label": "fraud"}
FRAME = book(4000)


@pytest.mark.parametrize(
    ("wording", "reference", "start"),
    [
        (
            "likely",
            "weekend",
            "In terms of odds, fraud is 3.50 times as likely on weekdays as on weekends (95% CI 1.95 to 6.29). The",
        ),
        (
            "odds",
            "weekend",
            "The odds of fraud on weekdays are 3.50 times those on weekends (95% CI 1.95 to 6.29). The",
        ),
        (
            "likely",
            "weekday",
            (
                "In terms of odds, fraud is 0.29 times as likely on weekends as on weekdays (95% CI 0.16 to 0.51). Put"
                " the other way, it is 3.50 times as likely on weekdays."
            ),
        ),
    ],
)
def test_both_wordings(wording, reference, start):
    (sentence,) = report(
        TABLE, outcome=COUNTS, predictors={"day": {"reference": reference}}, report={"wording": wording}
    ).sentences
    assert sentence.startswith(start) and "70.0% on weekdays" in sentence and "40.0% on weekends" in sentence


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ({}, "for each 20,000-unit increase in income"),
        ({"per": 5000, "unit": "dollars", "label": "pay"}, "for each increase of 5,000 dollars in pay"),
        ({"per": 5000, "unit": "€"}, "for each decrease of €5,000."),
        ({"transform": "log"}, "for each doubling of income"),
        ({"spline": 3, "compare": [20_000, 60_000]}, "when income is 60,000 as when it is 20,000"),
        ({"bins": [30_000]}, "when income is 30,000 and over as when it is below 30,000"),
        ({"cap": [None, 80_000]}, "Values above 80,000 count as that limit."),
    ],
)
def test_numbers(settings, phrase):
    assert phrase in report(FRAME, predictors={"income": settings}).sentences[0]


def test_a_round_step_leaves_the_stored_odds_ratio_per_unit():
    one = effect(report(FRAME).results, "income")
    assert one["per"] == 1 and f"is {one['odds_ratio']['estimate'] ** 20_000:.2f} times" in one["sentence"]


def test_an_interval_that_spans_one_is_not_an_effect():
    one = effect(report(FRAME).results, "region", "West")
    assert one["odds_ratio"]["low"] < 1 < one["odds_ratio"]["high"]
    assert "no clear evidence" in one["sentence"] and "times" not in one["sentence"]


def test_a_predictor_that_interacts_has_only_conditional_sentences():
    found = report(FRAME, interactions=[["age", "region"]]).results
    own = [one for one in found["effects"] if one["predictor"] in ("age", "region")]
    assert len(own) == 3 + 2 * 3
    assert all(one["sentence"].startswith("Where ") and one["unadjusted_odds_ratio"] is None for one in own)


def test_no_reader_meets_nan_or_inf():
    frame = book(40).assign(copy=lambda f: f.bad * 1e-9, huge=lambda f: f.income * 1e30)
    fitted = report(frame, predictors={"copy": {"per": 1}, "huge": {}, "region": {}}, validation={"holdout": 0.05})
    text = re.sub(r"<style>.*?</style>|src=\"[^\"]*\"", "", fitted.html(), flags=re.DOTALL)
    assert not re.findall(r"\b(nan|inf|None)\b(?! of)", text + " ".join(fitted.sentences))


def test_a_u_shape_is_a_driver_though_its_quartiles_are_level():
    frame = with_outcome(FRAME, ((FRAME.age - 44.5) / 15) ** 2 - 2, np.random.default_rng(0))
    (driver,) = report(frame, predictors={"age": {"spline": 4}}).results["summary"]["drivers"]
    assert "times as likely" in driver[0] and "picked after the fit" in driver[-1]


def test_a_comparison_beyond_the_data_says_so():
    assert "extrapolation" in report(FRAME, predictors={"age": {"spline": 3, "compare": [30, 150]}}).sentences[0]


def test_a_code_of_one_or_two_is_never_stated_per_fraction():
    assert "1-unit" in report(FRAME.assign(sex=1 + (FRAME.owner == "yes")), predictors=["sex"]).sentences[0]


@pytest.mark.parametrize(
    ("unit", "one"),
    [
        ("Celsius", "1 Celsius"),
        ("ms", "1 ms"),
        ("bps", "1 bps"),
        ("years", "1 year"),
        ("miles per hour", "1 mile per hour"),
    ],
)
def test_only_a_plural_word_loses_its_s(unit, one):
    assert f"increase of {one} in age" in report(FRAME, predictors={"age": {"unit": unit}}).sentences[0]


def test_bands_of_whole_numbers_name_the_numbers():
    found = report(FRAME.assign(late=FRAME.age // 10 - 2), predictors={"late": {"bins": [1, 2, 4]}}).results
    assert [band["label"] for band in found["predictors"][0]["bands"]] == ["0", "1", "2 to 3", "4 and over"]
    assert "when late is 1 " in effect(found, "late", "1 to below 2")["sentence"]


def test_the_lowest_and_highest_values_are_those_of_the_plotted_curve():
    frame = with_outcome(FRAME, (np.log(FRAME.income / 36_000) / 0.6) ** 2 - 2, np.random.default_rng(0))
    found = report(frame, predictors={"income": {"spline": 4}}).results
    curve = [point["estimate"] for point in found["curves"][0]["lines"][0]["probability"]]
    ends = found["effects"][-1]["probability"]
    assert [ends["from"], ends["to"]] == pytest.approx([min(curve), max(curve)], rel=0.02)


def test_a_share_with_a_few_strays_over_one_gets_a_small_step():
    share = (FRAME.age / 200).mask(FRAME.index < 3, 1.4)
    assert "0.05-unit increase in share" in report(FRAME.assign(share=share), predictors=["share"]).sentences[0]


def test_one_effect_has_one_step_for_all_its_partners():
    frame = with_outcome(
        FRAME, (FRAME.age - 45) * np.where(FRAME.owner == "yes", 0.06, 0.012), np.random.default_rng(0)
    )
    found = report(frame, predictors=["age", "owner"], interactions=[["age", "owner"]]).results
    assert [one["step"] for one in found["effects"] if one["predictor"] == "age"] == [10, 10]


def test_a_rare_outcome_is_not_called_common():
    counts = pd.DataFrame({"day": ["weekday", "weekend"], "fraud": [90, 130], "payments": [1800, 200]})
    (sentence,) = report(counts, outcome=COUNTS, predictors=["day"]).sentences
    assert "65.0% on weekends, against 5.00%" in sentence and "common" not in sentence


@pytest.mark.parametrize("events", [0, 1])
@pytest.mark.parametrize("reference", ["weekday", "weekend"])
def test_risk_intervals_are_possible_and_agree_with_the_odds_ratio(events, reference):
    counts = pd.DataFrame({"day": ["weekday", "weekend"], "fraud": [400, events], "payments": [10_000, 30]})
    (one,) = report(counts, outcome=COUNTS, predictors={"day": {"reference": reference}}).results["effects"]
    difference = one["risk_difference"]
    assert difference["low"] < 0 < difference["high"] and one["risk_ratio"]["low"] < 1 < one["risk_ratio"]["high"]
    # Weekdays are at 4%, give or take 0.4, so weekends cannot be lower by more than that.
    assert (-difference["low"] if reference == "weekday" else difference["high"]) < 0.0441


def test_the_values_that_count_as_non_events_are_listed():
    frame = FRAME.assign(bad=np.where(FRAME.bad, "lost", np.where(FRAME.age > 40, "paid", "late")))
    found = report(frame, outcome={"column": "bad", "event": ["lost"]}).results
    assert "The non-events are “paid” and “late”." in found["summary"]["scope"]


def test_a_level_that_runs_right_to_left_is_kept_apart_from_the_figures_after_it():
    branch = "دبي (فرع 2)"
    frame = book(3000).replace({"region": {"North": branch}})
    assert f"“\u2068{branch}\u2069”" in effect(report(frame).results, "region", "Süd")["sentence"]
