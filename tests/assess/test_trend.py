"""The rate, the money and the effects, period by period."""

import numpy as np
import pandas as pd
import pytest
from support import book, findings, results, with_outcome

FRAME = book(8000)
LATER = FRAME.opened >= "2025-01-01"


def redrawn(log_odds, seed=0):
    return with_outcome(FRAME, log_odds, np.random.default_rng(seed))


def test_each_periods_rate_and_money_cover_every_sample():
    found = results(
        FRAME, period="opened", amount="income", validation={"date": "opened", "from": "2025-07-01", "holdout": 0.2}
    )
    quarters = FRAME.assign(lost=FRAME.income * FRAME.bad).groupby(FRAME.opened.dt.to_period("Q"))
    periods = found["trend"]["periods"]
    assert [one["event_rate"]["estimate"] for one in periods] == pytest.approx(quarters.bad.mean().tolist())
    assert [one["money"]["amount_in_events"] for one in periods] == pytest.approx(quarters.lost.sum().tolist())


@pytest.mark.parametrize(("shift", "words"), [(0, "is steady"), (0.5, "has risen"), (-0.5, "time to show")])
def test_the_course_of_the_rate(shift, words):
    assert words in " ".join(results(redrawn(shift * LATER - 1), period="opened")["trend"]["sentences"])


def test_an_effect_that_changes_is_named_and_steady_ones_seldom_are():
    found = results(redrawn(-1 + 1.2 * (FRAME.region == "Süd") * LATER), period="opened")
    assert "region (Süd against North)" in findings(found)["effect_changed"]["seen"]
    steady = [results(redrawn(-1 + 0.6 * (FRAME.region == "Süd"), seed), period="opened") for seed in range(100, 120)]
    assert sum("effect_changed" in findings(one) for one in steady) <= 2
    assert sum("steady" not in one["trend"]["sentences"][0] for one in steady) <= 2


def test_no_sum_or_difference_shows_a_few_cases_money_and_undated_rows_still_count():
    strays = FRAME[:2].assign(opened=np.datetime64("2026-02-01"))
    frame = pd.concat([FRAME, strays, FRAME[:30].assign(opened=pd.NaT)])
    found = results(frame, period="opened", amount="income")
    last = found["trend"]["periods"][-1]
    assert (last["events"], last["money"]["amount"]) == (None, None)
    assert found["rows"]["used"] == 8032 and "30 cases with no date" in found["trend"]["sentences"][-1]
    periods = results(pd.concat([FRAME, strays]), period="opened", amount="income")["trend"]["periods"]
    assert sum(one["money"]["amount"] is None for one in periods) == 2


def test_an_oversampled_trend_is_at_the_population_rate():
    periods = results(FRAME, period={"date": "opened", "every": "year"}, model={"population_rate": 0.02})["trend"][
        "periods"
    ]
    assert all(0.017 < one["event_rate"]["low"] < one["event_rate"]["high"] < 0.023 for one in periods)


@pytest.mark.parametrize("shifts", [[0.9, 0.7, 0.3, 0, -0.8, -0.4, 0.2, 0.9], [0, 0, 0, 0, 1.2, 0.9, 0.2, -0.5]])
def test_a_rate_that_has_turned_is_not_said_to_rise_or_fall(shifts):
    quarter = pd.factorize(FRAME.opened.dt.to_period("Q"), sort=True)[0]
    found = results(redrawn(np.array(shifts)[quarter] - 1), period="opened")
    assert "varies from period to period" in found["trend"]["sentences"][0]
    assert "2025-Q4" in " ".join(found["trend"]["sentences"])
    assert "In 2025-Q4, the latest period" in findings(found)["poor_calibration"]["seen"]
    assert "about right" not in found["headline"]["verdict"]


def test_a_fall_that_comes_from_the_mix_is_told_from_a_fall_in_risk():
    random = np.random.default_rng(0)
    is_loan = random.random(len(FRAME)) < np.where(LATER, 0.15, 0.85)
    frame = with_outcome(FRAME.assign(loan=is_loan), 2.2 * is_loan + 0.7 * LATER - 2.6, random)
    complete = {"column": "bad", "within": "0 days"}
    sentences = results(frame, outcome=complete, predictors=["loan"], period="opened")["trend"]["sentences"]
    assert "has fallen" in sentences[0] and "otherwise alike, it has risen" in sentences[1]


def test_money_is_not_summed_where_its_blanks_go_with_the_outcome():
    frame = FRAME.assign(balance=FRAME.income.mask((FRAME.bad == 1) & (FRAME.index % 4 > 0)))
    assert results(frame, amount="balance")["money_sentence"].startswith("No sum of money is given")


def test_a_lone_non_events_money_cannot_be_found_by_subtraction():
    strays = FRAME[:6].assign(opened=np.datetime64("2026-02-01"), bad=[1, 1, 1, 1, 1, 0])
    periods = results(pd.concat([FRAME, strays]), period="opened", amount="income")["trend"]["periods"]
    assert [one["money"]["amount_in_events"] for one in periods].count(None) == 2
