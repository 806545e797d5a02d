import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import special, stats
from support import book, effect, report, results

import reporting

FRAME = book(500, 3)


def test_averaged_probabilities_and_their_intervals_against_finite_differences():
    predictors = {"income": {"transform": "log"}, "age": {"per": 10, "at": [30]}, "region": {}, "owner": {}}
    found = results(FRAME, predictors=predictors, interactions=[["region", "age"], ["owner", "region"]])
    fit = smf.logit("bad ~ np.log(income) + region * age + owner * region", FRAME).fit(disp=0)
    for one, before, after in [
        (effect(found, "income"), {}, {"income": FRAME.income * 2}),
        (effect(found, "age", region="West"), {"region": "West"}, {"region": "West", "age": FRAME.age + 10}),
        (
            effect(found, "owner", "yes", region="Süd"),
            {"region": "Süd", "owner": "no"},
            {"region": "Süd", "owner": "yes"},
        ),
        (
            effect(found, "region", "West", age=30, owner="no"),
            {"region": "North", "age": 30, "owner": "no"},
            {"region": "West", "age": 30, "owner": "no"},
        ),
    ]:

        def difference(coefficients, sides=(before, after)):
            fit._results.params = coefficients
            return np.diff([fit.predict(FRAME.assign(**side)).mean() for side in sides])[0]

        estimate, covariance = fit.params.to_numpy().copy(), fit.cov_params().to_numpy()
        gradient = (
            np.array(
                [difference(estimate + step) - difference(estimate - step) for step in np.eye(len(estimate)) * 1e-6]
            )
            / 2e-6
        )
        value, margin = difference(estimate), 1.959964 * np.sqrt(gradient @ covariance @ gradient)
        assert list(one["risk_difference"].values()) == pytest.approx([value, value - margin, value + margin], rel=1e-5)


def placements(scores):
    events, others = scores[FRAME.bad == 1].to_numpy()[:, None], scores[FRAME.bad == 0].to_numpy()
    wins = (events > others) + (events == others) / 2
    return wins.mean(axis=1), wins.mean(axis=0)


def delong_error(by_event, by_other):
    return np.sqrt(by_event.var(ddof=1) / len(by_event) + by_other.var(ddof=1) / len(by_other))


def test_performance_against_its_definitions():
    fitted = report(FRAME, predictors=["age", "region"], threshold=0.3)
    p, found = reporting.score(fitted, FRAME).probability, fitted.results["performance"]["development"]
    auc, error = placements(p)[0].mean(), delong_error(*placements(p))
    assert list(found["auc"].values()) == pytest.approx([auc, auc - 1.959964 * error, auc + 1.959964 * error])
    assert found["ks"] == pytest.approx(stats.ks_2samp(p[FRAME.bad == 1], p[FRAME.bad == 0]).statistic)
    assert found["brier"] == pytest.approx(((p - FRAME.bad) ** 2).mean())
    groups = FRAME.assign(p=p).groupby(
        np.searchsorted(np.quantile(p, np.arange(1, 10) / 10, method="averaged_inverted_cdf"), p)
    )
    observed, expected = groups.bad.sum(), groups.p.sum()
    assert found["hosmer_lemeshow"]["chi2"] == pytest.approx(
        ((observed - expected) ** 2 / (expected * (1 - groups.p.mean()))).sum()
    )
    assert found["confusion"]["fp"] == ((p >= 0.3) & (FRAME.bad == 0)).sum()
    assert 0.5 in [cutoff["threshold"] for cutoff in found["cutoffs"]]


def test_challengers_get_delong_and_only_if_nested_a_likelihood_ratio(tmp_path):
    challengers = {
        "less": {"drop": ["age"]},
        "curved": {"add": {"age": {"spline": 4}}},
        "other": {"drop": ["age"], "add": {"age2": {"spline": 4}}},
    }
    frame = FRAME.assign(age2=np.arange(500) % 40)
    frame.to_csv(tmp_path / "again.csv", index=False)
    main, less = (
        report(frame, challengers=challengers, validation={"data": tmp_path / "again.csv"}),
        report(FRAME, predictors=["income", "region"]),
    )
    first, curved, other = main.results["challengers"]
    deviations = [
        a - b
        for a, b in zip(*(placements(reporting.score(one, FRAME).probability) for one in (less, main)), strict=True)
    ]
    assert first["delong_p_value"] == pytest.approx(
        2 * stats.norm.sf(abs(deviations[0].mean()) / delong_error(*deviations))
    )
    assert first["likelihood_ratio"]["chi2"] == pytest.approx(
        2 * (main.results["model"]["log_likelihood"] - less.results["model"]["log_likelihood"])
    )
    assert curved["likelihood_ratio"]["df"] == 2 and other["likelihood_ratio"] is None


def test_costs_set_the_threshold():
    table = results(FRAME, threshold={"false_positive_cost": 5, "false_negative_cost": 20})["performance"][
        "development"
    ]["confusion"]
    assert table["threshold"] == 0.2 and table["cost"] == 5 * table["fp"] + 20 * table["fn"]


def test_unadjusted_odds_ratios_and_variance_inflation():
    frame = FRAME.assign(income=FRAME.income + FRAME.age * 900)
    found, alone = (
        results(frame, predictors={"age": {"per": 1}, "income": {}}),
        smf.logit("bad ~ age", frame).fit(disp=0),
    )
    assert effect(found, "age")["unadjusted_odds_ratio"]["high"] == pytest.approx(
        np.exp(alone.conf_int().loc["age", 1])
    )
    covariance = smf.logit("bad ~ age + income", frame).fit(disp=0).cov_params()
    assert found["terms"][0]["vif"] == pytest.approx(
        1 / (1 - covariance.age.income**2 / covariance.age.age / covariance.income.income)
    )


def test_scenarios_the_ladder_and_the_scorecard_agree_with_scoring():
    keys = {
        "predictors": {"income": {"bins": [30_000]}, "age": {"bins": [40]}, "region": {}},
        "interactions": [["age", "region"]],
    }
    case = FRAME.head(1).assign(income=50_000, age=45, region="West")
    fitted = report(
        FRAME,
        scorecard={"points": 500, "odds": 10, "double": 40},
        scenarios={"One": case[["income", "age", "region"]].iloc[0].to_dict()},
        **keys,
    )
    scored, card = reporting.score(fitted, case).iloc[0], fitted.results["scorecard"]
    assert fitted.results["scenarios"][0]["probability"]["estimate"] == pytest.approx(scored.probability)
    assert scored.points == pytest.approx(
        500 - 40 * np.log2(scored.probability / (1 - scored.probability) * 10), abs=0.006
    )
    own = {"income": "30000 and over", "age": "40 and over", "region": "West"}
    assert card["base"] + sum(
        row["points"] for row in card["rows"] if row["values"].items() <= own.items()
    ) == pytest.approx(scored.points, abs=0.006)
    rungs = results(FRAME, predictors=["age"])["ladders"][0]["rungs"]
    assert np.ptp(np.diff([rung["log_odds"] for rung in rungs])) < 1e-9
    assert [special.expit(rung["log_odds"]) for rung in rungs] == pytest.approx(
        [rung["probability"]["estimate"] for rung in rungs]
    )
