import numpy as np
import pytest
import statsmodels.formula.api as smf
from support import book, effect, findings, report, results

import reporting

FRAME = book(3000)


def with_codes(column, *codes, cases=100):
    values = FRAME[column].astype(float)
    for place, code in enumerate(codes):
        values[place * cases : (place + 1) * cases] = code
    return FRAME.assign(**{column: values})


@pytest.mark.parametrize(
    ("column", "codes", "options"),
    [
        ("age", [365243], {}),
        ("age", [-9999, -8888], {}),
        ("age", [-999, 999], {"cap": [0, 100]}),
        ("income", [-999], {}),
        ("age", [365243, 400_000], {}),
        ("age", [-8, -7], {"special": [-7, -8]}),
        ("age", [-9, -8, -7], {}),
        ("income", [-1], {}),
    ],
)
def test_a_code_gets_an_effect_of_its_own_and_leaves_the_slope_alone(column, codes, options):
    frame = with_codes(column, *codes)
    found = results(frame, predictors={column: options})
    real = frame[~frame[column].isin(codes)]
    fit = smf.logit(f"bad ~ {column}", real).fit(disp=0)
    assert effect(found, column)["odds_ratio"]["estimate"] == pytest.approx(np.exp(fit.params[column]))
    at_median = np.exp(fit.params.Intercept + fit.params[column] * real[column].median())
    for code in codes:
        rate = frame.bad[frame[column] == code].mean()
        assert effect(found, column, str(code))["odds_ratio"]["estimate"] == pytest.approx(
            rate / (1 - rate) / at_median
        )
    assert ("placeholder" in findings(found)) == ("special" not in options)


@pytest.mark.parametrize("options", [{"bins": [40]}, {"bins": "auto"}, {"spline": 3}, {"transform": "log"}])
def test_every_shape_scores_a_code_at_its_own_rate(options):
    frame = with_codes("age", -9999)
    scored = reporting.score(report(frame, predictors={"age": options}), frame[frame.age == -9999])
    assert scored.probability.to_numpy() == pytest.approx(scored.bad.mean()) and scored.notes.isna().all()


@pytest.mark.parametrize(
    "values",
    [
        np.where(FRAME.index % 3, 0, FRAME.income),
        np.where(FRAME.index % 2, 36, 360),
        (FRAME.income / 3000).pow(3).round(-3),
        FRAME.age.mask(FRAME.index < 19, 5000),
        (FRAME.age - 45) * 44.4,
        np.array([0, 1, 2, 3, 30, 60, 90])[FRAME.index % 7],
        np.array([500, 1000, 1500, 2000, 10_000, 25_000])[FRAME.index % 6],
        np.array([199, 499, 799, 999])[FRAME.index % 4],
        FRAME.index % 9 - 2,
    ],
    ids=[
        "mostly zero",
        "two terms",
        "heaped long tail",
        "nineteen",
        "signed",
        "days late",
        "limits",
        "prices",
        "months behind",
    ],
)
def test_real_amounts_are_not_codes(values):
    found = results(FRAME.assign(x=values), predictors=["x"])
    assert len(found["effects"]) == 1 and "placeholder" not in findings(found)


def test_an_empty_list_says_that_far_values_are_real():
    found = results(with_codes("age", 9999), predictors={"age": {"special": []}})
    assert len(found["effects"]) == 1 and "placeholder" not in findings(found)


def test_a_few_runs_of_nines_count_as_blanks():
    coded = results(with_codes("age", 99_999, cases=12), predictors=["age"])
    blank = results(with_codes("age", np.nan, cases=12), predictors=["age"])
    assert coded["model"]["log_likelihood"] == pytest.approx(blank["model"]["log_likelihood"])
    assert "12 in age" in findings(blank)["few_blanks"]["message"] and "placeholder" in findings(coded)


def with_rare(*sizes):
    names = [f"Zebedee {place}" for place, size in enumerate(sizes) for _ in range(size)]
    return FRAME.assign(region=[*names, *FRAME.region[len(names) :]])


def everything_in(fitted):
    return (fitted.html() + fitted.model_json + str(fitted.results)).lower()


@pytest.mark.parametrize(
    "keys", [{}, {"validation": {"holdout": 0.3}}, {"segment_by": "owner"}, {"segment_by": "region"}]
)
@pytest.mark.parametrize("sizes", [[1], [4], [4, 3, 2, 1, 1, 4, 4]])
def test_no_output_names_a_rare_level(sizes, keys):
    fitted = report(with_rare(*sizes), **keys)
    assert all("zebedee" not in everything_in(one) for one in (fitted, *fitted.segments.values()))


def test_rare_levels_are_pooled_and_too_small_a_pool_joins_the_reference():
    (region,) = results(with_rare(4, 3), predictors=["region"])["predictors"]
    assert (region["bands"][-1]["name"], region["bands"][-1]["rows"]) == ("(other)", 7)
    stray = results(with_rare(1))
    joined = results(with_rare(1).replace({"Zebedee 0": "North"}))
    assert stray["model"]["method"] == "ml"
    assert stray["model"]["log_likelihood"] == pytest.approx(joined["model"]["log_likelihood"])


@pytest.mark.parametrize("options", [{"pool": 1}, {"levels": {"Zebedee 0": "odd"}}, {"order": ["North", "Zebedee 0"]}])
def test_a_level_that_the_config_names_stays(options):
    assert effect(results(with_rare(4), predictors={"region": options}), "region", "Zebedee 0")


def test_a_small_study_keeps_small_levels_but_not_single_cases():
    found = results(with_rare(3, 1).head(499))
    assert effect(found, "region", "Zebedee 0") and "Zebedee 1" not in str(found)


def test_an_explicit_pool_stores_no_member():
    assert "zebedee" not in everything_in(report(with_rare(30, 40), predictors={"region": {"pool": 50}}))


@pytest.mark.parametrize(("values", "code"), [(FRAME.index % 600, 999), (FRAME.index % 5, 98)])
def test_a_heap_at_a_usual_code_need_not_be_very_far(values, code):
    frame = FRAME.assign(x=np.where(FRAME.age > 65, code, values))
    assert effect(results(frame, predictors=["x"]), "x", str(code))


def test_a_code_that_development_lacked_is_not_scored_as_an_amount():
    new = FRAME.head(3).assign(age=[-8888, 999, 120])
    assert reporting.score(report(with_codes("age", -9999)), new).probability.isna().tolist() == [True, True, False]
    assert reporting.score(report(FRAME, predictors={"age": {"special": []}}), new).probability.notna().all()


def test_merged_spellings_name_no_rare_level_or_cluster():
    frame = with_rare(2).assign(customer=lambda f: "Zebedee " + (f.index % 100).astype(str))
    frame.loc[0, ["region", "customer"]] = "ZEBEDEE 0"
    fitted = report(frame, model={"cluster": "customer"})
    assert "levels_merged" in findings(fitted.results) and "zebedee" not in everything_in(fitted)
