"""A stored model given a new level."""

import hashlib
import json

import duckdb
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pages import page_text
from scipy.special import logit
from support import book, cli, findings, report, with_outcome

import reporting


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.json"
    keys = {"scorecard": {"cutoff": 510}, "grades": {"A": 0.2, "B": 0.35, "C": 1}}
    path.write_text(report(book(6000), **keys).model_json, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def later(model):
    frame = book(6000, 1)
    old = logit(reporting.score(model, frame).probability)
    return with_outcome(frame.assign(old=old), 0.2 + 0.7 * old, np.random.default_rng(1))


def recalibrated(model, frame, top=None, **keys):
    return reporting.run({"recalibrate": {"model": model, "window": "0 days"} | keys} | (top or {}), frame)


@pytest.mark.parametrize("method", ["intercept", "slope"])
def test_the_line_is_statsmodels_and_reaches_scores_and_sql(model, later, method):
    own = recalibrated(model, later, method=method)
    columns, offset = (sm.add_constant(later.old), None) if method == "slope" else (np.ones(len(later)), later.old)
    fit = sm.GLM(later.bad, columns, sm.families.Binomial(), offset=offset).fit(tol=1e-12)
    line = own.results["recalibration"]
    assert [line["intercept"], line["slope"]] == pytest.approx([*fit.params, 1][:2], abs=1e-8)
    assert line["intercept_interval"]["low"] == pytest.approx(fit.conf_int().iloc[0, 0], abs=1e-6)
    assert reporting.score(own, later).probability.to_numpy() == pytest.approx(fit.fittedvalues)
    assert duckdb.sql(
        reporting.export(own, "sql", dialect="duckdb", table="later")
    ).df().probability.to_numpy() == pytest.approx(fit.fittedvalues)
    assert json.loads(own.model_json)["parent"]["sha256"] == hashlib.sha256(model.read_bytes()).hexdigest()


def test_the_moves_are_those_that_scoring_shows_and_reasons_stay(model, later):
    own = recalibrated(model, later, method="slope")
    found = own.results
    before, after = (reporting.score(one, later) for one in (model, own))
    assert found["migration"]["counts"] == pd.crosstab(before.grade, after.grade).to_numpy().tolist()
    assert found["cutoff_before"]["accepted"] == pytest.approx((before.decision == "accept").mean())
    assert found["cutoff"]["accepted"] == pytest.approx((after.decision == "accept").mean())
    assert f"fall by {before.points.mean() - after.points.mean():.1f} points" in page_text(own.html())
    assert before.reason_1.equals(after.reason_1) and own.pdf() and own.xlsx()


def test_a_monitor_then_finds_it_sound_and_its_score_unmoved(model, later, tmp_path):
    (tmp_path / "new.json").write_text(recalibrated(model, later, method="slope").model_json, encoding="utf-8")
    fresh = book(6000, 2)
    fresh = with_outcome(fresh, 0.2 + 0.7 * logit(reporting.score(model, fresh).probability), np.random.default_rng(2))
    old, new = (
        reporting.run({"monitor": {"model": path, "window": "0 days"}}, fresh).results
        for path in (model, tmp_path / "new.json")
    )
    assert old["pooled"]["lights"]["calibration"] == "amber" and new["pooled"]["lights"]["calibration"] == "green"
    assert new["monitoring"][0]["psi"] == pytest.approx(old["monitoring"][0]["psi"])


def test_a_target_rate_needs_no_outcomes(model, later):
    own = recalibrated(model, later.drop(columns="bad"), rate=0.03)
    assert reporting.score(own, later).probability.mean() == pytest.approx(0.03)
    assert "cannot be tested here" in page_text(own.html())
    with pytest.raises(reporting.InputError, match="only be set to a `rate`"):
        recalibrated(model, later.drop(columns="bad"))


def test_young_cases_stay_out_and_their_absence_of_events_is_not_trusted(model, later):
    young = later.opened > "2025-06-30"
    frame = later.assign(bad=later.bad.mask(young | (later.index % 3 == 0), 0))
    own = recalibrated(model, frame, period="opened", window="6 months")
    assert reporting.score(own, frame[~young]).probability.mean() == pytest.approx(frame.bad[~young].mean())
    with pytest.raises(reporting.InputError, match="would lower the average probability"):
        recalibrated(model, frame, window=None)


@pytest.mark.parametrize("validation", [{"holdout": 0.3}, {"date": "opened", "from": "2025-06-01"}])
def test_it_is_judged_on_what_was_kept_back(model, later, validation):
    found = recalibrated(model, later, {"validation": validation}, method="slope").results
    name = found["headline"]["sample"]
    assert name != "development" and found["rows"]["used"] + found["performance"][name]["rows"] == 6000
    assert found["performance"][name]["log_loss"] < found["performance_before"][name]["log_loss"]


def test_the_models_scope_and_weights_apply(tmp_path):
    frame = book(4000).assign(copies=lambda f: f.age % 3 + 1)
    keys = {"where": "owner = 'yes'", "weights": {"column": "copies", "kind": "frequency"}}
    (tmp_path / "model.json").write_text(report(frame, **keys).model_json, encoding="utf-8")
    assert recalibrated(tmp_path / "model.json", frame).results["recalibration"]["intercept"] == pytest.approx(
        0, abs=1e-6
    )


def test_noise_gets_no_slope_and_the_command_publishes(model, later, tmp_path):
    with pytest.raises(reporting.InputError, match="method: intercept"):
        recalibrated(model, later.assign(bad=later.index % 2), method="slope")
    later.to_csv(tmp_path / "later.csv", index=False)
    (tmp_path / "new.yaml").write_text(f"data: later.csv\nrecalibrate: {{model: {model}}}\n")
    for arguments in (["check"], ["run"], ["run", "--force", "--as-of", "2099-01-01"]):
        assert cli(arguments[0], "new.yaml", *arguments[1:], cwd=tmp_path).returncode == 0
    assert (tmp_path / "output/new/model.json").is_file()


def test_a_level_that_misses_the_latest_period_is_not_called_right(model):
    frame = book(12000, 2)
    is_last = frame.opened >= frame.opened.max().to_period("Q").start_time
    worse = with_outcome(frame, logit(reporting.score(model, frame).probability) + is_last, np.random.default_rng(2))
    found = recalibrated(model, worse, period="opened").results
    assert "the new model understates risk" in " ".join(found["headline"]["grounds"])
    assert "about right" not in str(found["headline"]) and "poor_calibration" in findings(found)


def test_a_new_scale_keeps_the_cutoffs_probability(model, later):
    same, rescaled = (recalibrated(model, later, top).results["cutoff"] for top in ({}, {"scorecard": {"points": 800}}))
    assert (rescaled["points"], rescaled["accepted"]) == (710, pytest.approx(same["accepted"]))


def test_a_variant_keeps_the_holdout_of_the_recalibration_that_it_extends(model, later, tmp_path):
    (tmp_path / "base.yaml").write_text(f"recalibrate: {{model: {model}}}\nvalidation: {{holdout: 0.3}}\n")
    (tmp_path / "brief.yaml").write_text("extends: base.yaml\nreport: {length: brief}\n")
    base, brief = (reporting.run(tmp_path / name, later).results for name in ("base.yaml", "brief.yaml"))
    assert brief["recalibration"] == base["recalibration"] and brief["headline"]["sample"] == "holdout"


def test_a_key_at_the_wrong_level_is_sent_to_its_section(model, later):
    with pytest.raises(reporting.InputError, match="Put it under `recalibrate`"):
        recalibrated(model, later, {"method": "slope"})


@pytest.mark.parametrize("parent", ["output/report/model.json", "output/absent/../report/model.json", "link.json"])
def test_a_recalibration_cannot_be_its_own_parent(tmp_path, model, later, parent):
    def publish(start):
        config = {"recalibrate": {"model": start, "window": "0 days"}}
        reporting.run(config, later, output=tmp_path / "output", formats="json")

    publish(model)
    (tmp_path / "link.json").symlink_to("output/report/model.json")
    (tmp_path / "output/absent").mkdir()
    before = (tmp_path / "link.json").read_bytes()
    with pytest.raises(reporting.InputError, match="its own parent"):
        publish(tmp_path / parent)
    assert (tmp_path / "link.json").read_bytes() == before
