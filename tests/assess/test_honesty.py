"""Noise, dependence and thin data must not pass for evidence. All the data are synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from support import book, effect, figures, findings, refusal, report, results, with_outcome

import reporting


def noise(seed, rows=1000, columns=15):
    random = np.random.default_rng(seed)
    return with_outcome(pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("n"), -1.4, random)


def on_noise(frame, options):
    return results(frame, predictors={name: options for name in frame if name != "bad"})


@pytest.mark.parametrize("options", [{}, {"bins": "auto"}])
def test_noise_is_called_noise(options):
    runs = [on_noise(noise(seed, columns=10), options) for seed in range(10)]
    assert np.mean([run["performance"]["development"]["auc"]["estimate"] for run in runs]) > 0.56
    assert np.mean([run["headline"]["auc"]["estimate"] for run in runs]) == pytest.approx(0.5, abs=0.025)
    quiet = [run for run in runs if "no_signal" in findings(run) and not run["summary"]["drivers"]]
    assert len(quiet) >= 9 and quiet[0]["headline"]["verdict"].startswith("There is no clear evidence")
    assert np.mean([one["clear"] for run in runs for one in run["effects"]]) < 0.09


def test_many_events_do_not_excuse_noise():
    found = on_noise(noise(0, 25_000, 40), {})
    assert found["headline"]["sample"] == "cross_validated" and "no_signal" in findings(found)


def test_folds_of_a_few_distinct_rows_are_not_copies_of_each_other():
    frame = noise(0, 3000, 1).assign(n0=lambda f: "s" + (f.index % 60).astype(str))
    assert on_noise(frame, {})["headline"]["auc"]["estimate"] < 0.54


@pytest.mark.parametrize(
    ("rows", "keys", "sample"),
    [
        (8000, {}, "development"),
        (1000, {}, "cross_validated"),
        (8000, {"predictors": {"age": {"bins": "auto"}}}, "cross_validated"),
        (1000, {"validation": {"holdout": 0.4}}, "holdout"),
        (1000, {"validation": {"holdout": 0.2, "date": "opened", "from": "2025-04-01"}}, "validation"),
    ],
)
def test_the_headline_sample(rows, keys, sample):
    found = results(book(rows), **keys)
    assert found["headline"]["sample"] == sample and found["headline"]["auc"] == found["performance"][sample]["auc"]
    assert "age" in found["headline"]["drivers"] and "no_signal" not in findings(found)


def test_a_challenger_wins_by_signal_and_not_by_size():
    challengers = {"noise": {"add": ["state"]}, "signal": {"add": ["age"]}}
    for seed in range(5):
        frame = book(3000, seed).assign(state=np.random.default_rng(seed).integers(0, 40, 3000).astype(str) + "s")
        useless, useful = results(frame, predictors=["region"], challengers=challengers)["challengers"]
        assert useless["verdict"] != "better" and useful["verdict"] == "better"
        assert "ranks cases better" in useful["sentence"]


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"validation": {"holdout": 0.3}},
        {"validation": {"holdout": 0.3}, "model": {"cluster": "customer"}},
        {"weights": {"column": "customer", "kind": "sampling"}, "challengers": {"c": {"add": ["owner"]}}},
    ],
)
def test_row_order_changes_no_holdout_or_fold(keys):
    frame = book().assign(customer=lambda f: f.index % 150 + 1, income=lambda f: f.income.round(-4))
    first, second = (results(one, **keys) for one in (frame, frame.sample(frac=1, random_state=0)))
    assert figures(second) == pytest.approx(figures(first))
    assert [one["delong_p_value"] for one in second["challengers"]] == pytest.approx(
        [one["delong_p_value"] for one in first["challengers"]]
    )


def test_another_seed_gives_another_holdout():
    first, second = (results(book(), validation={"holdout": 0.3, "seed": seed})["headline"]["auc"] for seed in (1, 2))
    assert first != second


def test_copies_of_a_case_add_no_certainty_once_they_are_a_cluster():
    frame = book(800).assign(customer=lambda f: f.index)
    keys = {"validation": {"date": "opened", "from": "2025-03-01"}}
    once = results(frame, **keys)
    copied = results(frame.loc[frame.index.repeat(25)], model={"cluster": "customer"}, **keys)
    for sample in ("development", "validation"):
        single, repeated = (found["performance"][sample] for found in (once, copied))
        assert repeated["auc"] == pytest.approx(single["auc"], abs=5e-4)
        for one, other in zip(single["calibration"]["groups"], repeated["calibration"]["groups"], strict=True):
            assert other["observed"] == pytest.approx(one["observed"], abs=0.02)
        assert repeated["hosmer_lemeshow"]["chi2"] == pytest.approx(single["hosmer_lemeshow"]["chi2"], rel=0.25)
    assert [one["p_value"] for one in copied["stability"]["validation"]] == pytest.approx(
        [one["p_value"] for one in once["stability"]["validation"]], abs=0.1
    )


def test_a_monitor_keeps_the_clusters(tmp_path):
    def panel(rows, seed):
        frame = book(rows, seed).assign(customer=lambda f: f.index)
        return frame.loc[frame.index.repeat(40)]

    (tmp_path / "model.json").write_text(report(panel(1500, 0), model={"cluster": "customer"}).model_json)
    config = {"monitor": {"model": tmp_path / "model.json", "period": {"date": "opened"}}}
    periods = reporting.run(config, panel(400, 1), as_of="2025-12-31").results["monitoring"]
    assert sum(bool({"amber", "red"} & set(period["lights"].values())) for period in periods) <= 1


@pytest.mark.parametrize(("branches", "spread", "is_clustered"), [(60, 0.4, True), (60, 0, False), (20, 0.4, False)])
def test_counts_that_vary_more_than_chance_are_clustered_by_row(branches, spread, is_clustered):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"n": random.integers(500, 3000, branches), "kind": ["a", "b"] * (branches // 2)})
    frame["bad"] = random.binomial(frame.n, expit(random.normal(-3, spread, branches)))
    keys = {"outcome": {"column": "bad", "trials": "n"}, "predictors": ["kind"]}
    found = results(frame, **keys)
    by_row = results(frame.assign(row=frame.index), model={"cluster": "row"}, **keys)
    assert ("overdispersion" in findings(found)) == is_clustered
    assert (found["effects"][0]["p_value"] == pytest.approx(by_row["effects"][0]["p_value"])) == is_clustered


def test_levels_with_no_events_look_safe_and_the_mean_prediction_stays_true():
    random = np.random.default_rng(0)
    shares = 1 / np.arange(1, 41) ** 1.5
    frame = pd.DataFrame({"shop": random.choice(np.arange(40).astype(str) + "s", 6000, p=shares / shares.sum())})
    frame = with_outcome(frame, -5, random)
    fitted = report(frame, predictors=["shop"])
    probability = reporting.score(fitted, frame).probability
    assert fitted.results["model"]["method"] == "penalised"
    assert probability.mean() == pytest.approx(frame.bad.mean(), rel=0.002)
    assert probability[frame.groupby("shop").bad.transform("sum") == 0].max() < frame.bad.mean()


@pytest.mark.parametrize("method", ["auto", "firth"])
@pytest.mark.parametrize("seed", range(3))
def test_separation_among_long_tails_is_fitted_well(method, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"amount": random.lognormal(12, 1.4, 400), "before": random.lognormal(9, 2, 400)})
    frame["bad"] = (frame.before > 0.9 * frame.amount).astype(int)
    found = results(frame, predictors=["amount", "before"], model={"method": method})
    assert found["performance"]["development"]["auc"]["estimate"] > 0.99
    assert effect(found, "before")["odds_ratio"]["low"] > 1


@pytest.mark.parametrize(("keep", "is_noted"), [(1, True), (3, False), (None, False)])
def test_precision_is_the_populations_however_the_validation_file_was_drawn(tmp_path, keep, is_noted):
    def population(seed):
        frame = book(60_000, seed)
        return with_outcome(frame, -1 - 0.06 * frame.age, np.random.default_rng(seed + 9))

    def drawn(frame, others_in_30):
        return frame[(frame.bad == 1) | (frame.index % 30 < others_in_30)]

    later = population(1)
    (drawn(later, keep) if keep else later).to_csv(tmp_path / "later.csv")
    keys = {"model": {"population_rate": later.bad.mean()}, "validation": {"data": tmp_path / "later.csv"}}
    if keep == 3:
        assert "`oversampled: true`" in refusal(drawn(population(0), 1), predictors=["age"], **keys)
        keys["validation"]["oversampled"] = True
    fitted = report(drawn(population(0), 1), predictors=["age"], threshold=0.05, **keys)
    flagged = reporting.score(fitted, later).probability >= 0.05
    precision = fitted.results["performance"]["validation"]["confusion"]["precision"]
    assert precision == pytest.approx(later.bad[flagged].mean(), rel=0.12)
    assert ("oversampled_validation" in findings(fitted.results)) == is_noted


@pytest.mark.parametrize("interactions", [[], [["shop", "owner"]], [["owner", "shop"]]])
def test_a_reference_with_no_events_changes_no_score(interactions):
    frame = book(4000).assign(shop=lambda f: np.where(f.index < 500, "quiet", "s" + (f.index % 20).astype(str)))
    frame.loc[(frame.shop == "quiet"), "bad"] = 0
    frame.loc[frame.index % 20 == 1, "shop"] = frame.shop.replace("s1", "s0")
    scores = [
        reporting.score(
            report(frame, predictors={"shop": {"reference": level}, "owner": {}}, interactions=interactions), frame
        ).probability
        for level in ("quiet", "s0")
    ]
    assert scores[0].to_numpy() == pytest.approx(scores[1], rel=1e-4) and scores[0][0] < 0.003


def test_a_few_clusters_raise_no_false_alarm_about_the_fit():
    alarms = 0
    for seed in range(10):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame({"branch": np.arange(800) % 8})
        frame = with_outcome(
            frame.assign(x=random.normal(size=8)[frame.branch]), random.normal(-1, 1, 8)[frame.branch], random
        )
        alarms += bool(
            {"poor_calibration", "nonlinear"}
            & set(findings(results(frame, predictors=["x"], model={"cluster": "branch"})))
        )
    assert alarms <= 1


def test_near_copies_that_cancel_do_not_lead_page_one():
    random = np.random.default_rng(0)
    frame = book(8000).assign(all_calls=random.normal(size=8000))
    frame["older_calls"] = frame.all_calls + random.normal(0, 0.1, 8000)
    frame = with_outcome(frame, 2 * (frame.all_calls - frame.older_calls) - 0.04 * frame.age, random)
    assert results(frame, predictors=["all_calls", "older_calls", "age"])["headline"]["drivers"][0] == "age"


def test_a_code_that_repeats_a_level_leaves_the_category_its_reference():
    frame = book(4000).assign(age=lambda f: f.age.mask(f.region == "North", -1))
    found = results(frame, predictors={"age": {"special": [-1]}, "region": {}})
    rate = frame.groupby("region").bad.mean()
    for level in ("Süd", "West"):
        raw = rate[level] / (1 - rate[level]) / (rate["North"] / (1 - rate["North"]))
        assert effect(found, "region", level)["odds_ratio"]["estimate"] == pytest.approx(raw, rel=0.15)


def test_no_level_is_compared_with_the_wrong_reference():
    frame = book(4000).assign(abroad=lambda f: f.region != "North")
    assert [one["predictor"] for one in results(frame, predictors=["abroad", "region"])["effects"]] == ["abroad"]
