import numpy as np
import pytest
from support import book, findings, results, with_outcome

FRAME = book(5000)
LATER = FRAME.opened >= "2025-05-01"
DATED = {"validation": {"date": "opened", "from": "2025-05-01"}}
NOISE = np.random.default_rng(1).normal(size=5000)


def redrawn(log_odds, **columns):
    return with_outcome(FRAME.assign(**columns), log_odds, np.random.default_rng(2))


PLANTED = [
    ("leakage", FRAME.assign(x=FRAME.bad ^ (FRAME.index % 100 == 0)), {"predictors": ["x", "age"]}),
    ("leakage", FRAME.assign(x=FRAME.bad * FRAME.income * (FRAME.index % 4 > 0)), {"predictors": ["x", "age"]}),
    ("leakage", FRAME.assign(income=FRAME.income.where(FRAME.bad == 1)), {}),
    ("leakage", FRAME.assign(x=FRAME.bad * FRAME.income * (FRAME.index % 5 < 2)), {"predictors": ["x", "age"]}),
    ("leakage", FRAME.assign(region=FRAME.region.mask((FRAME.bad == 1) & (FRAME.index % 4 == 0), "Legal")), {}),
    (
        "collinearity",
        FRAME.assign(x=FRAME.age + NOISE, y=(FRAME.bad == 0) & (FRAME.index % 40 == 0)),
        {"predictors": ["age", "x", "y"]},
    ),
    ("date_as_number", FRAME.assign(x=FRAME.opened.dt.strftime("%Y%m%d").astype(int)), {"predictors": ["x"]}),
    ("no_signal", FRAME.assign(x=NOISE), {"predictors": ["x"]}),
    ("dominant_predictor", redrawn(NOISE * 15, x=NOISE), {"predictors": ["x"]}),
    ("collinearity", FRAME.assign(x=FRAME.age + NOISE), {"predictors": ["age", "x"]}),
    ("placeholder", FRAME.assign(income=FRAME.income.mask(FRAME.index % 4 == 0, 99_999_999)), {}),
    ("poor_calibration", redrawn(1 - FRAME.age / 20 + LATER), DATED | {"model": {"population_rate": 0.002}}),
    ("few_events", FRAME.head(80), {}),
    ("few_clusters", FRAME, {"model": {"cluster": "owner"}}),
    ("unexpected_sign", FRAME, {"predictors": {"age": {"expect": "increases"}}}),
    ("unexpected_sign", FRAME, {"predictors": {"owner": {"expect": "increases"}}}),
    (
        "sign_flip",
        redrawn(FRAME.age / 10 - 4 - (FRAME.age / 20 + NOISE) / 2, x=FRAME.age / 20 + NOISE),
        {"predictors": ["age", "x"]},
    ),
    ("nonlinear", redrawn(((FRAME.age - 45) / 20) ** 2 - 2), {}),
    ("outliers", FRAME.assign(age=FRAME.age.mask((FRAME.index < 12) & (FRAME.bad == 1), 4321)), {}),
    ("poor_calibration", redrawn(1 - FRAME.age / 20 + LATER), DATED),
    ("performance_drop", redrawn((2 - FRAME.age / 15) * ~LATER), DATED),
    ("drift", FRAME.assign(age=FRAME.age + 12 * LATER), DATED),
]


@pytest.mark.parametrize(("code", "frame", "keys"), PLANTED, ids=[case[0] for case in PLANTED])
def test_a_planted_fault_is_found(code, frame, keys):
    finding = findings(results(frame, **keys))[code]
    assert (
        finding["severity"] != "info"
        and finding["message"] == f"{finding['seen']} {finding['why']} {finding['action']}"
    )


@pytest.mark.parametrize("seed", range(4))
def test_sound_data_raise_nothing(seed):
    predictors = {"income": {"expect": "decreases"}, "age": {}, "region": {}, "owner": {}}
    assert not findings(results(book(5000, seed), predictors=predictors, **DATED))


def test_a_trivial_curve_in_many_rows_is_not_a_finding():
    frame = book(200_000)
    frame = with_outcome(frame, -1 + 0.1 * ((frame.age - 45) / 15) ** 2, np.random.default_rng(0))
    assert "nonlinear" not in findings(results(frame, predictors=["age"]))


def test_the_worst_comes_first():
    found = results(FRAME.assign(x=FRAME.bad, one=1), predictors=["one", "x", "age"])["findings"]
    assert (found[0]["code"], found[0]["severity"]) == ("leakage", "critical")


def test_small_whole_numbers_that_zigzag_are_called_categories():
    code = FRAME.age % 4 + 1
    finding = findings(results(redrawn(-1.5 + (code == 2), x=code), predictors=["x"]))["nonlinear"]
    assert "more like categories" in finding["seen"] and finding["action"].endswith("x: {type: categorical}")


@pytest.mark.parametrize("blank_in", ["total", "age"])
def test_filled_blanks_hide_no_exact_redundancy(blank_in):
    frame = FRAME.assign(extra=NOISE.round(2), total=FRAME.age + NOISE.round(2))
    frame[blank_in] = frame[blank_in].mask(frame.index % 400 == 0)
    found = results(frame, predictors=["age", "extra", "total"])
    assert "“total” is fully determined by “age” and “extra”" in findings(found)["not_estimable"]["seen"]
    assert [one["predictor"] for one in found["effects"]] == ["age", "extra"]
