"""`trend`, `groups: auto`, and the lines that findings offer."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml
from support import findings, refusal, report, results, with_outcome

import reporting


def points_along(own, frame, name):
    grid = frame.iloc[[0] * 200].assign(**{name: frame[name].quantile(np.linspace(0, 1, 200)).to_numpy()})
    steps = reporting.score(own, grid).points.diff().dropna()
    return np.sign(steps[steps.abs() > 0.011]).tolist()


def overlapping(seed):
    random = np.random.default_rng(seed)
    shared = random.normal(size=3000)
    frame = pd.DataFrame({name: shared + 0.5 * random.normal(size=3000) for name in "abcd"})
    return with_outcome(frame, -1.5 + frame.a + 0.2 * frame.b + 0.1 * frame.c, random)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("keys", [{"bins": "auto"}, {"bins": [-1, -0.5, 0, 0.5, 1], "trend": "rising"}])
def test_points_follow_the_trend_in_the_fitted_model(seed, keys):
    frame = overlapping(seed)
    own = report(frame, predictors=dict.fromkeys("abcd", keys))
    assert {sign for name in "abcd" for sign in points_along(own, frame, name)} == {-1}


@pytest.mark.parametrize(("sign", "trend"), [(1, None), (1, "valley"), (-1, "peak")])
def test_a_turn_is_found_and_made_once(sign, trend):
    frame = overlapping(0)
    frame = with_outcome(frame, -1 + sign * 0.6 * frame.a**2, np.random.default_rng(1))
    signs = points_along(report(frame, predictors={"a": {"bins": "auto", "trend": trend}}), frame, "a")
    assert signs == sorted(signs, reverse=sign > 0) and set(signs) == {-1, 1}


@pytest.mark.parametrize("bins", [[0], "auto"])
def test_a_predictor_that_cannot_follow_its_trend_is_named(bins):
    found = results(overlapping(0), predictors={"a": {"bins": bins, "trend": "falling"}, "b": {}})
    assert "“a”" in findings(found)["against_trend"]["seen"]
    assert "follows its trend" in refusal(overlapping(0), predictors={"a": {"bins": bins, "trend": "falling"}})
    assert "`trend` is for bins" in refusal(overlapping(0), predictors={"a": {"trend": "rising"}})


def states(seed, effect):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"state": random.choice([f"S{number}" for number in range(20)], 4000)})
    return with_outcome(frame, -1.5 + effect * frame.state.isin(["S3", "S7", "S11"]), random)


def test_groups_join_the_levels_that_are_alike():
    frame = states(0, 1.5)
    own = report(frame, predictors={"state": {"groups": "auto"}})
    scores = reporting.score(own, frame).groupby("state").probability.first()
    assert set(scores.index[scores > 0.35]) == {"S3", "S7", "S11"} and scores.nunique() <= 4
    assert own.results["headline"]["sample"] == "cross_validated"


@pytest.mark.parametrize("seed", range(4))
def test_groups_of_noise_are_not_called_clear(seed):
    found = results(states(seed, 0), predictors={"state": {"groups": "auto"}})
    assert not found["headline"]["drivers"] and not any(effect["clear"] for effect in found["effects"])


def curved():
    frame = overlapping(0)
    return with_outcome(frame, -2 + 0.6 * frame.a**2, np.random.default_rng(0))


def coded():
    frame = overlapping(0).assign(a=np.arange(3000) % 6)
    return with_outcome(frame, -2 + 1.5 * (frame.a % 2), np.random.default_rng(0))


def swayed():
    frame = overlapping(0)
    frame.loc[frame.index[frame.bad == 0][:5], "a"] = [60.0, 71, 83, 95, 108]
    return frame


@pytest.mark.parametrize(("code", "frame"), [("nonlinear", curved()), ("nonlinear", coded()), ("outliers", swayed())])
def test_a_finding_gives_the_line_that_mends_it(code, frame):
    found = results(frame, predictors={"a": {"per": 2, "label": "size: net"}})
    mended = yaml.safe_load(re.search("write (.*)", findings(found)[code]["action"])[1])
    assert mended["a"]["label"] == "size: net"
    assert code not in findings(results(frame, predictors=mended))
