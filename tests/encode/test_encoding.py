import json

import numpy as np
import pytest
from support import book, effect, figures, findings, refusal, report, results

import reporting

SHAPED = {"income": {"spline": 4, "cap": [None, 90_000]}, "age": {"bins": "auto"}, "region": {"pool": 90}, "owner": {}}


def probabilities(frame, **keys):
    return reporting.score(report(frame, **keys), frame).probability.sort_index().to_numpy()


def with_blanks(seed):
    frame = book(seed=seed)
    return frame.assign(
        income=frame.income.mask(frame.index % 15 == 0), region=frame.region.mask(frame.index % 50 == 1)
    )


@pytest.mark.parametrize("seed", range(5))
def test_row_order_changes_no_prediction(seed):
    frame = with_blanks(seed)
    shuffled = frame.sample(frac=1, random_state=seed)
    assert probabilities(shuffled, predictors=SHAPED) == pytest.approx(
        probabilities(frame, predictors=SHAPED), rel=1e-8
    )


@pytest.mark.parametrize("seed", range(5))
def test_reference_and_scale_change_no_prediction(seed):
    frame, random = with_blanks(seed), np.random.default_rng(seed)
    keys = {"interactions": [["region", "age"], ["age", "income"]]}
    plain = probabilities(frame, predictors={"income": {"spline": 3}, "age": {}, "region": {}}, **keys)
    moved = frame.assign(income=frame.income * 10.0 ** random.integers(-12, 12), age=frame.age * 1e-3 + 2000)
    other = probabilities(
        moved, predictors={"income": {"spline": 3}, "age": {}, "region": {"reference": "West"}}, **keys
    )
    assert other == pytest.approx(plain, rel=1e-6)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("errors", ["standard", "robust"])
def test_frequency_weights_and_counts_equal_the_expanded_data(seed, errors):
    random, keys = np.random.default_rng(seed), {"predictors": SHAPED, "model": {"errors": errors}}
    frame = with_blanks(seed).assign(n=random.integers(0, 5, 600))
    expanded = frame.loc[frame.index.repeat(frame.n)]
    expected = pytest.approx(figures(results(expanded, **keys), read=False), rel=1e-7)
    assert figures(results(frame, weights={"column": "n", "kind": "frequency"}, **keys), read=False) == expected
    coarse = expanded.assign(income=expanded.income.round(-4), age=expanded.age.round(-1))
    coarse["bad"] = random.permutation(coarse.bad.to_numpy())  # Copies of one case would vary more than chance allows.
    counts = coarse.groupby(list(SHAPED), dropna=False).bad.agg(bad="sum", n="size").reset_index()
    counted = results(counts, outcome={"column": "bad", "trials": "n"}, **keys)
    assert figures(counted, read=False) == pytest.approx(figures(results(coarse, **keys), read=False), rel=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_kept_back_rows_cannot_affect_the_fit(seed):
    frame = with_blanks(seed)
    keys = {"predictors": SHAPED, "validation": {"date": "opened", "from": "2025-06-01"}}
    early = frame.opened < "2025-06-01"
    spoiled = frame.assign(
        income=frame.income.where(early, 1e9), age=frame.age.where(early, 1), region=frame.region.where(early, "Mars")
    )
    first, second = (json.loads(report(one, **keys).model_json) for one in (frame, spoiled))
    assert (first["encoding"], first["coefficients"]) == (second["encoding"], second["coefficients"])


@pytest.mark.parametrize(
    ("column", "settings", "reference"),
    [
        (["b", "a", "b", "c"], {}, "b"),
        (["R10", "R9", "R10", "R9"], {}, "R9"),
        (["b", "a", "b", "c"], {"order": ["c", "b", "a"]}, "c"),
        (["Yes", "Yes", "Yes", "No"], {}, "No"),
        ([1.0, 1.0, 1.0, 0.0], {}, "0"),
        ([True, True, True, False], {}, "False"),
        ([3.0, 3.0, 1.0, 2.0], {"type": "categorical"}, "3"),
        ([3, 3, 1, 2], {"bins": [2, 3]}, "below 2"),
    ],
)
def test_the_default_reference(column, settings, reference):
    assert results(book().assign(x=column * 150), predictors={"x": settings})["effects"][0]["from"] == reference


@pytest.mark.parametrize(("blanks", "has_effect"), [(19, False), (20, True)])
def test_blanks_get_an_effect_from_twenty(blanks, has_effect):
    frame = book()
    frame.loc[: blanks - 1, "income"], frame.loc[100 : 99 + blanks, "region"] = np.nan, None
    found = results(frame)
    assert found["rows"]["used"] == 600
    assert sum(one["to"] == "(missing)" for one in found["effects"]) == 2 * has_effect


@pytest.mark.parametrize("seed", range(5))
def test_automatic_bins_are_few_monotone_and_sizeable(seed):
    found = results(book(3000, seed), predictors={"age": {"bins": "auto"}})
    bands = found["predictors"][0]["bands"]
    assert 2 <= len(bands) <= 8 and min(band["rows"] for band in bands) >= 150
    assert (np.diff([band["event_rate"] for band in bands]) < 0).all()
    assert "optimistic" in found["summary"]["caution"]


def test_an_unseen_level_takes_the_pool_or_the_commonest():
    frame = book()
    frame.loc[frame.opened >= "2025-12-01", "region"] = "East"
    keys = {"validation": {"date": "opened", "from": "2025-06-01"}}
    assert "scored as “North”" in findings(results(frame, **keys))["unseen_level"]["message"]
    pooled = results(frame, predictors={"region": {"pool": 100}}, **keys)
    assert "scored as “(other)”" in findings(pooled)["unseen_level"]["message"] and effect(pooled, "region", "(other)")


@pytest.mark.parametrize(
    ("predictors", "expected"),
    [
        ({"account": {}}, "past the limit of 1,000"),
        ({"opened": {}}, "holds dates"),
        ({"change": {"transform": "log"}}, "no logarithm"),
        ({"region": {"groups": {"South": ["Sudd", "West"]}}}, "no level 'Sudd'"),
        ({"region": {"per": 2}}, "should hold numbers"),
    ],
)
def test_a_predictor_that_cannot_be_encoded_is_refused(predictors, expected):
    frame = book(3000).assign(account=lambda f: "A" + f.index.astype(str), change=lambda f: f.age - 30)
    assert expected in refusal(frame.replace({"Süd": "Sud"}), predictors=predictors)
