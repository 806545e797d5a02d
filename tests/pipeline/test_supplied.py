"""Models whose coefficients come from elsewhere."""

import json

import duckdb
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pages import page_text
from scipy.special import expit
from support import book, effect, findings, refusal, report

import reporting

FRAME = book(4000)
TRUTH = {"intercept": 0.95, "income": -2e-5, "age": -0.035, "region": {"Süd": 0.8}}


def supplied(coefficients=TRUTH, frame=FRAME, predictors=None, **keys):
    return report(frame, predictors=predictors, model={"coefficients": coefficients}, **keys)


def refused(coefficients, frame=FRAME, predictors=None, **keys):
    return refusal(frame, predictors=predictors, model={"coefficients": coefficients}, **keys)


def by_hand(frame):
    return expit(0.95 - 2e-5 * frame.income - 0.035 * frame.age + 0.8 * (frame.region == "Süd"))


def test_it_scores_as_written_and_shows_no_interval_that_it_lacks():
    own = supplied(scorecard={})
    found = own.results
    assert reporting.score(own, FRAME).probability.to_numpy() == pytest.approx(by_hand(FRAME))
    assert found["model"]["method"] == "supplied" and json.loads(own.model_json)["origin"] == "supplied"
    assert effect(found, "region", "Süd")["odds_ratio"] == {
        "estimate": pytest.approx(np.exp(0.8)),
        "low": None,
        "high": None,
    }
    assert found["performance"]["development"]["brier"] == pytest.approx(((by_hand(FRAME) - FRAME.bad) ** 2).mean())
    text = page_text(own.html())
    assert "supplied, not fitted" in text and "fitted to 4,000" not in text and "nan" not in text.split()
    assert not any("CI" in sentence for sentence in own.sentences)
    assert {one["standing"] for one in found["refit"]["effects"]} <= {"holds", "cannot_tell"}


@pytest.mark.parametrize("seed", range(4))
def test_a_printed_equation_gives_the_scores_of_the_model_that_printed_it(tmp_path, seed):
    frame = book(3000, seed).assign(
        income=lambda f: f.income.mask(f.index % 9 == 0),
        cards=lambda f: np.where(f.index % 20 == 0, -7, f.index % 11),
        months=lambda f: f.index * 7 % 60,
        term=lambda f: (f.index * 3 % 17).where(f.index % 13 > 0),
        region=lambda f: f.region.mask(f.index % 15 == 0),
    )
    shapes = {
        "income": {"transform": "log", "label": "annual pay", "cap": [15000, 90000]},
        "age": {},
        "cards": {"special": [-7]},
        "months": {"spline": 3},
        "term": {"bins": [3, 4, 9], "unit": "years"},
        "region": {},
        "owner": {},
    }
    fitted = report(frame, predictors=shapes, interactions=[["region", "age"], ["owner", "region"], ["age", "income"]])
    fitted.tables["coefficients"].to_csv(tmp_path / "equation.csv", index=False)
    stored = {one["name"]: one for one in json.loads(fitted.model_json)["encoding"]["predictors"]}
    for name in ("income", "cards"):
        shapes[name]["fill"] = stored[name]["median"]
    shapes["months"] = {"knots": stored["months"]["knots"]}
    # Other rows have other medians and references, and must not change the model.
    again = supplied(str(tmp_path / "equation.csv"), frame[frame.age > 30].assign(bad=lambda f: f.index % 2), shapes)
    scores = [reporting.score(own, frame).probability.to_numpy() for own in (again, fitted)]
    assert scores[0] == pytest.approx(scores[1], rel=1e-9)


@pytest.mark.parametrize(
    "text",
    [
        "term,coefficient\nintercept,0.95\nincome,-2e-5\nage,-0.035\nregion=Süd,0.8\n",
        "Intercept,0.95\nINCOME,-0.00002\nAge,-.035\nregion is süd,0.8",
        "Model 7\n\nTerm;Beta\n(Intercept);0,95\n\nincome;-0,00002\nage;-0,035\nregionSüd;0,8\n",
        "Variable\tClassVal0\tDF\tEstimate\tStdErr\nIntercept\t\t1\t0.95\t0.1\nincome\t\t1\t-2E-5\t1\nage\t\t1\t-0.035\t1\n"
        "region\tSüd\t1\t0.8\t1\n",
        ",coef\nconst,0.95\nincome,−2×10⁻⁵\nage,−0.035\nC(region)[T.Süd],0.8\n",
    ],
)
def test_a_file_as_other_programs_write_it(tmp_path, text):
    (tmp_path / "model.csv").write_text(text, encoding="utf-8")
    own = report(FRAME, model={"coefficients": tmp_path / "model.csv", "coding": "reference"})
    assert reporting.score(own, FRAME).probability.to_numpy() == pytest.approx(by_hand(FRAME))


def test_every_level_listed_bins_flags_and_levels_that_the_data_lack():
    frame = FRAME.assign(rank=FRAME.index % 3 + 1)
    terms = {"intercept": -1, "rank": {1: 0.1, 2: 0.2, 3: 0.3, 4: 0.9}, "owner": -0.5, "age": [0.3, 0, -0.2, -2]}
    own = supplied(terms, frame, {"age": {"bins": [30, 50, 90]}})
    later = frame.assign(rank=frame.index % 4 + 1, age=frame.age + 25)
    wanted = -1 + later["rank"].map({1: 0.1, 2: 0.2, 3: 0.3, 4: 0.9}) - 0.5 * (later.owner == "yes")
    wanted += np.array([0.3, 0, -0.2, -2])[np.searchsorted([30, 50, 90], later.age, "right")]
    assert reporting.score(own, later).probability.to_numpy() == pytest.approx(expit(wanted))
    assert "absent_levels" in findings(own.results) and own.pdf()


def test_a_blank_is_scored_only_as_the_model_says():
    frame = FRAME.assign(income=FRAME.income.mask(FRAME.index % 4 == 0))
    silent = supplied(frame=frame)
    assert silent.results["rows"]["used"] == 3000 and "fill" in findings(silent.results)["rows_dropped"]["action"]
    assert reporting.score(silent, frame).probability.isna().sum() == 1000
    assert "`fill: 0`" in refused(TRUTH | {"income is blank": 0.4}, frame)
    own = supplied(TRUTH | {"income is blank": 0.4}, frame, {"income": {"fill": 0}})
    wanted = expit(np.log(1 / (1 / by_hand(frame.fillna({"income": 0})) - 1)) + 0.4 * frame.income.isna())
    assert reporting.score(own, frame).probability.to_numpy() == pytest.approx(wanted)
    sql = reporting.export(own, "sql", dialect="duckdb", table="frame")
    assert duckdb.sql(sql).df().probability.to_numpy() == pytest.approx(wanted)


def test_the_refit_names_what_no_longer_holds_and_the_verdict_a_wrong_level():
    found = supplied(TRUTH | {"region": {"Süd": 0.1}, "intercept": 0.2}).results
    assert [one["subject"] for one in found["refit"]["effects"] if one["standing"] == "differs"] == [
        "region (Süd against North)"
    ]
    assert "1.11 as supplied" in findings(found)["coefficient_changed"]["seen"]
    assert "understates risk" in found["headline"]["verdict"]


def test_coefficients_for_the_other_outcome_are_noticed():
    found = supplied({"intercept": -0.95, "income": 2e-5, "age": 0.035}).results
    assert (
        "worse than chance" in found["headline"]["verdict"]
        and "reverse every sign" in findings(found)["no_signal"]["action"]
    )


@pytest.mark.parametrize(
    ("terms", "predictors", "message"),
    [
        ({"age": 1}, None, "one `intercept`"),
        (TRUTH | {"agee": 1}, None, "Did you mean 'age'?"),
        (TRUTH | {"region": {"Norht": 1, "West": 2}}, None, "Did you mean 'North'?"),
        (TRUTH | {"region": 1}, None, "is a category"),
        (TRUTH | {"region is SÜD": 1}, None, "repeats a term"),
        (TRUTH | {"age": "high"}, None, "must be a number"),
        (TRUTH | {"age * age": 1}, None, "`derive`"),
        (TRUTH, ["owner"], "'owner' has no coefficient"),
        (TRUTH, {"age": {"bins": "auto"}}, "cannot shape"),
        (TRUTH, {"age": {"spline": 4}}, "`knots`"),
        (TRUTH | {"age": {"(30, 50]": 1}}, {"age": {"bins": [30, 50]}}, "'30 to below 50'"),
    ],
)
def test_what_could_be_misread_is_refused(terms, predictors, message):
    assert message in refused(terms, predictors=predictors)


def test_an_edit_to_the_file_is_a_new_run_and_a_monitor_takes_the_model(tmp_path):
    path = tmp_path / "terms.csv"
    hashes = []
    for intercept in (0.95, 0.2):
        pd.Series({"intercept": intercept, "income": -2e-5, "age": -0.035, "region=Süd": 0.8}).to_csv(
            path, header=False
        )
        own = supplied(str(path))
        hashes.append(own.results["provenance"]["data"])
    (tmp_path / "model.json").write_text(own.model_json, encoding="utf-8")
    watched = reporting.run({"monitor": {"model": tmp_path / "model.json"}}, book(4000, 1)).results
    assert hashes[0] != hashes[1] and watched["headline"]["status"] == "understates"


def test_a_level_called_missing_does_not_stand_for_blanks():
    frame = FRAME.assign(region=FRAME.region.replace("West", "Missing").mask(FRAME.index % 4 == 0))
    own = supplied(TRUTH | {"region": {"Süd": 0.8, "Missing": 0.5}}, frame)
    assert own.results["rows"]["used"] == 3000


def test_a_brief_says_which_of_its_rates_the_data_contradict():
    text = page_text(supplied(TRUTH | {"age": 0.035}, report={"length": "brief"}).html())
    (age,) = [line for line in text.splitlines() if line.lstrip("-• ").startswith("Age.")]
    assert "These data contradict that." in age and "shows a link" not in text


@pytest.mark.parametrize("saved", [lambda fit: fit.params, lambda fit: fit.summary2().tables[1]])
def test_statsmodels_own_files_give_its_probabilities(saved, tmp_path):
    frame = FRAME.rename(columns={"age": "age now"})
    fit = smf.logit("bad ~ Q('age now') + np.log(income) + C(region, Treatment('West'))", frame).fit(disp=0)
    saved(fit).to_csv(tmp_path / "fit.csv")
    own = supplied(tmp_path / "fit.csv", frame)
    assert reporting.score(own, frame).probability.to_numpy() == pytest.approx(fit.predict())


def test_a_file_may_have_the_coefficients_first(tmp_path):
    (tmp_path / "model.csv").write_text("Estimate,term\n0.95,intercept\n-0.035,age\n")
    assert supplied(tmp_path / "model.csv").sentences == supplied({"intercept": 0.95, "age": -0.035}).sentences


SAS = """Parameter,,DF,Estimate,Standard Error
Intercept,,1,0.5,0.1
age,,1,-0.035,0.01
region,North,1,-0.3,0.1
region,Süd,1,0.5,0.1
age*region,North,1,0.004,0.1
age*region,Süd,1,0.002,0.1
"""


def test_a_sas_table_must_say_how_it_codes_levels(tmp_path):
    path = tmp_path / "sas.csv"
    path.write_text(SAS, encoding="utf-8")
    assert "`coding: effect`" in refused(path)
    for coding, (west, west_by_age) in {"effect": (-0.2, -0.006), "reference": (0, 0)}.items():
        own = report(FRAME, predictors=None, model={"coefficients": path, "coding": coding})
        level = FRAME.region.map({"North": -0.3, "Süd": 0.5, "West": west})
        slope = FRAME.region.map({"North": 0.004, "Süd": 0.002, "West": west_by_age}) - 0.035
        assert reporting.score(own, FRAME).probability.to_numpy() == pytest.approx(
            expit(0.5 + level + slope * FRAME.age)
        )


@pytest.mark.parametrize(
    ("level", "interaction"),
    [
        ("region=Süd", "region*age,Süd"),
        ("region=Süd", "age*region Süd"),
        ("factor(region)Süd", "factor(region)Süd:age"),
        ("as.factor(region)Süd", "age:as.factor(region)Süd"),
        ('relevel(factor(region), ref = "North")Süd', "age × region is Süd"),
    ],
)
def test_levels_as_sas_and_r_spell_them(level, interaction):
    own = supplied({"intercept": 0.95, "age": -0.035, level: 0.8, interaction: -0.01})
    wanted = expit(0.95 - 0.035 * FRAME.age + (0.8 - 0.01 * FRAME.age) * (FRAME.region == "Süd"))
    assert reporting.score(own, FRAME).probability.to_numpy() == pytest.approx(wanted)


@pytest.mark.parametrize("last_row", ["Total,1.715", "Sum,0.765", ",1.715", "Total,"])
def test_a_totals_row_is_no_term(tmp_path, last_row):
    text = f"term,estimate\nintercept,0.95\nincome,-2e-5\nage,-0.035\nregion=Süd,0.8\n{last_row}\n"
    (tmp_path / "model.csv").write_text(text, encoding="utf-8")
    own = supplied(tmp_path / "model.csv", FRAME.assign(total=FRAME.age * 3, sum=FRAME.age))
    assert reporting.score(own, FRAME).probability.to_numpy() == pytest.approx(by_hand(FRAME))


def test_a_predictor_may_be_called_total(tmp_path):
    (tmp_path / "model.csv").write_text("term,estimate\nintercept,0.95\nincome,-0.00002\ntotal,0.002\n")
    own = supplied(tmp_path / "model.csv", FRAME.assign(total=FRAME.index % 50))
    assert effect(own.results, "total")["odds_ratio"]["estimate"] == pytest.approx(np.exp(0.002))


def test_a_coefficient_with_too_few_digits_for_its_column_is_named():
    printed = {"intercept": 0.9512, "age": -0.0351, "income": -0.0001}
    finding = findings(supplied(printed).results)["rounded_coefficient"]
    assert "income" in finding["seen"] and "0.0001" in finding["seen"] and finding["severity"] != "info"
    assert "rounded_coefficient" not in findings(supplied(printed | {"income": -0.0000213}).results)


def test_a_model_that_ranks_backwards_is_not_put_to_use():
    backwards = supplied({"intercept": -0.95, "income": 2e-5, "age": 0.035})
    for use in (lambda: reporting.export(backwards, "pmml"), lambda: reporting.score(backwards, FRAME)):
        with pytest.raises(reporting.InputError, match="wrong way round"):
            use()


def test_an_spss_table_is_not_taken_for_sas(tmp_path):
    text = "Term,B,S.E.,Wald,df\nConstant,0.95,1,1,1\nincome,-2e-5,1,1,1\nage,-0.035,1,1,1\nregion=Süd,0.8,1,1,1\n"
    (tmp_path / "model.csv").write_text(text, encoding="utf-8")
    assert reporting.score(supplied(tmp_path / "model.csv"), FRAME).probability.to_numpy() == pytest.approx(
        by_hand(FRAME)
    )


def test_a_first_term_with_a_spoilt_number_is_not_passed_over_as_a_header(tmp_path):
    (tmp_path / "model.csv").write_text("term,estimate\nowner,#REF!\nintercept,0.95\nage,-0.035\nincome,-0.00002\n")
    assert "has no number beside its term" in refused(tmp_path / "model.csv")
