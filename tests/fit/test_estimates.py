"""Against statsmodels on a whole design matrix, and against brute force."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, special, stats
from support import book, effect, findings, report, results, with_outcome

import reporting

FRAME = book(900).assign(branch=lambda frame: frame.index % 45)


def table(found):
    return np.array([[one["estimate"], one["standard_error"]] for one in found["model"]["coefficients"]])


def assert_matches(found, fit, scale=1):
    expected = np.column_stack([fit.params, fit.bse * scale])
    order = np.argsort(table(found)[:, 0]), np.argsort(expected[:, 0])
    assert table(found)[order[0]] == pytest.approx(expected[order[1]], rel=1e-6)


def test_coefficients_on_the_data_scale_with_every_kind_of_interaction():
    predictors = {"income": {"transform": "log"}, "age": {}, "region": {}, "owner": {}}
    found = results(
        FRAME, predictors=predictors, interactions=[["region", "age"], ["income", "age"], ["owner", "region"]]
    )
    fit = smf.logit("bad ~ np.log(income) * age + region * age + owner * region", FRAME).fit(disp=0)
    assert_matches(found, fit)
    assert found["model"]["likelihood_ratio"]["chi2"] == pytest.approx(fit.llr)
    assert found["model"]["mcfadden_r2"] == pytest.approx(fit.prsquared)


@pytest.mark.parametrize("cluster", [None, "branch"])
def test_the_sandwich(cluster):
    found = results(FRAME, model={"errors": "robust", "cluster": cluster})
    groups = FRAME.branch if cluster else np.arange(900)
    fit = smf.logit("bad ~ income + age + region", FRAME).fit(
        disp=0, cov_type="cluster", cov_kwds={"groups": groups, "use_correction": False}
    )
    count = len(set(groups))
    assert_matches(found, fit, np.sqrt(count / (count - 1)))


def test_many_rows_and_a_wide_category_take_the_block_paths_to_the_same_answer():
    frame = book(110_000).assign(
        shop=lambda f: "S" + (f.index * 7 % 60).astype(str).str.zfill(2), customer=lambda f: f.index % 997
    )
    found = results(
        frame,
        predictors={"age": {}, "shop": {"reference": "S00"}},
        interactions=[["shop", "age"]],
        model={"cluster": "customer"},
    )
    options = {"groups": frame.customer, "use_correction": False}
    assert_matches(
        found,
        smf.logit("bad ~ age * shop", frame).fit(disp=0, cov_type="cluster", cov_kwds=options),
        np.sqrt(997 / 996),
    )


def penalised(coefficients, design, outcome):
    log_odds = design @ coefficients
    weights = special.expit(log_odds) * special.expit(-log_odds)
    return outcome @ log_odds - np.logaddexp(0, log_odds).sum() + np.linalg.slogdet(design.T * weights @ design)[1] / 2


@pytest.mark.parametrize("seed", range(12))
def test_firth_and_its_profile_interval_against_brute_force(seed):
    random = np.random.default_rng(seed)
    rows = random.integers(15, 80)
    frame = pd.DataFrame({"x": random.normal(size=rows) * 3, "flag": np.arange(rows) % 5 == 0})
    frame = with_outcome(frame, frame.x / 3, random)
    frame["bad"] = (frame.x > 0).astype(int) if seed % 3 == 0 else frame.bad | frame.flag
    found = results(frame, predictors={"x": {"per": 1}, "flag": {}}, model={"method": "firth"})
    design, outcome = np.column_stack([np.ones(rows), frame.x, frame.flag]).astype(float), frame.bad.to_numpy(float)
    estimate = table(found)[:, 0]
    top = penalised(estimate, design, outcome)
    assert found["model"]["method"] == "firth" and "separation" in findings(found)
    assert -optimize.minimize(lambda b: -penalised(b, design, outcome), estimate * 0).fun <= top + 1e-7
    for bound in (effect(found, "flag", "True")["odds_ratio"][end] for end in ("low", "high")):

        def loss(rest, bound=bound):
            return -penalised(np.append(rest, np.log(bound)), design, outcome)

        least = min(optimize.minimize(loss, estimate[:2] * scale, method="Nelder-Mead").fun for scale in (0.1, 1, 3))
        # Under complete separation there can be a second, higher ridge than the one through the estimate.
        assert (3 if seed % 3 == 0 else 3.8405) < 2 * (top + least) < 3.8425


def test_firth_on_a_wide_category_adds_half_to_each_cell():
    frame = book(2400).assign(shop=lambda f: "S" + (f.index % 60).astype(str))
    frame.loc[frame.shop == "S7", "bad"] = 0
    events = frame.groupby("shop").bad.sum()
    odds = (events + 0.5) / (40 - events + 0.5)
    found = results(frame, predictors=["shop"], model={"method": "firth"})
    assert effect(found, "shop", "S7")["odds_ratio"]["estimate"] == pytest.approx(odds["S7"] / odds["S0"], rel=1e-5)


def test_extreme_probabilities_are_not_separation():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=5000) * 30})
    assert results(with_outcome(frame, frame.x, random), predictors=["x"])["model"]["method"] == "ml"


def test_a_fit_with_no_finite_answer_is_not_published(tmp_path):
    config = {"outcome": "bad", "predictors": ["copy"], "model": {"method": "ml"}}
    with pytest.raises(reporting.FitError, match="separated"):
        reporting.run(config, data=FRAME.assign(copy=FRAME.bad), output=tmp_path)
    assert not (tmp_path / "report/results.json").exists()


def test_a_redundant_predictor_is_left_out_and_named():
    found = results(FRAME.assign(months=FRAME.age * 12 + 6, one=1.5), predictors=["age", "months", "one", "region"])
    messages = [finding["seen"] for finding in found["findings"] if finding["code"] == "not_estimable"]
    assert len(messages) == 2 and "“months” is fully determined by “age”" in " ".join(messages)
    assert found["model"]["aic"] == pytest.approx(results(FRAME, predictors=["age", "region"])["model"]["aic"])


@pytest.mark.parametrize("empty", [("North", "no"), ("West", "yes")])
def test_an_empty_cell_gets_no_odds_ratio(empty):
    frame = FRAME[(FRAME.region != empty[0]) | (FRAME.owner != empty[1])]
    found = results(
        frame, predictors={"region": {"reference": "North"}, "owner": {}}, interactions=[["region", "owner"]]
    )
    rates = frame.groupby(["region", "owner"]).bad.mean()
    odds = rates / (1 - rates)
    for one in found["effects"]:
        cells = [
            (level, one["given"]["owner"]) if one["predictor"] == "region" else (one["given"]["region"], level)
            for level in (one["to"], one["from"])
        ]
        assert one["odds_ratio"]["estimate"] == pytest.approx(odds[cells[0]] / odds[cells[1]])
    assert found["effects"] and "not_estimable" in findings(found)


def test_the_population_rate_moves_probabilities_and_no_odds_ratio():
    plain, corrected = report(FRAME), report(FRAME, model={"population_rate": 0.01})
    shift = special.logit(0.01) - special.logit(FRAME.bad.mean())
    assert table(corrected.results)[:, 0] - table(plain.results)[:, 0] == pytest.approx([shift, 0, 0, 0, 0], abs=1e-9)
    assert effect(corrected.results, "age")["probability"]["from"] == pytest.approx(0.01, rel=0.03)
    scores = [special.logit(reporting.score(one, FRAME).probability) for one in (corrected, plain)]
    assert np.allclose(scores[0] - scores[1], shift)
    assert "poor_calibration" not in findings(corrected.results)


def test_a_wide_models_profile_limits_lie_on_the_whole_penalised_likelihoods_contour():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"shop": np.char.add("S", (np.arange(3200) % 160).astype(str)), "x": random.normal(size=3200)})
    frame["bad"] = (random.random(3200) < special.expit(frame.x - 0.5)) * (frame.shop != "S7") * 1
    found = results(frame, predictors={"shop": {"reference": "S0"}, "x": {}})
    design = pd.get_dummies(frame.shop, dtype=float).drop(columns="S0").assign(x=frame.x, intercept=1.0)
    held = design.pop("S7")

    def top_at(value):
        fit = sm.GLM(frame.bad, design, sm.families.Binomial(), offset=held * value).fit()
        return fit.llf + value / 2 - np.logaddexp(0, value)

    own = effect(found, "shop", "S7")
    low, estimate, high = (top_at(np.log(own["odds_ratio"][end])) for end in ("low", "estimate", "high"))
    assert [2 * (estimate - low), 2 * (estimate - high)] == pytest.approx([stats.chi2.ppf(0.95, 1)] * 2, abs=1e-5)
    assert own["p_value"] == pytest.approx(stats.chi2.sf(2 * (estimate - top_at(0)), 1), rel=1e-5)
