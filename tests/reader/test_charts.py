"""Each chart, read off its own axes, shows the figures that it should."""

import numpy as np
import pandas as pd
import pytest
from pages import is_tick, picture, printed_number

import reporting


@pytest.fixture(scope="module")
def page(loans):
    return loans.html()


def assert_drawn(chart, x, y):
    """Some line runs through these points. Straight stretches are simplified, so its corners are compared."""
    wanted = np.column_stack([x, y])
    span = np.ptp(wanted, axis=0)
    for line in (chart.data(line) for line in chart.lines if len(line) >= min(len(wanted), 5)):
        gaps = (np.abs(line[:, None] - wanted) / span).max(axis=2)
        if gaps.min(axis=1).max() < 0.01 and max(gaps[0, 0], gaps[-1, -1]) < 0.01:
            return
    pytest.fail("no line runs through the points")


def assert_marked(marks, x, y, tolerance):
    assert np.abs(marks[:, None] - np.column_stack([x, y])).max(axis=2).min(axis=0).max() < tolerance


@pytest.mark.parametrize("caption", ["ROC", "Calibration", "Gains", "KS", "Score distribution", "Risk by"])
def test_axes_rise_to_the_right_and_upwards(page, caption):
    chart = picture(page, caption)
    assert np.diff(chart.x_values([0, 1])) > 0 and np.diff(chart.y_values([0, 1])) < 0


def test_forest_marks_and_bars_stand_beside_their_labels(loans, page):
    chart = picture(page, "The leading effects")
    effects = {effect["subject"]: effect["stated_odds_ratio"] for effect in loans.results["effects"]}
    assert len(chart.marks) >= 3 and np.diff(chart.x_values([0, 1], log=True)) > 0
    for x, y in chart.marks:
        figures = next(text for text, _, at, anchor in chart.labels if anchor == "end" and abs(at - y) < 4)
        ratio = next(one for one in effects.values() if round(one["estimate"], 2) == printed_number(figures))
        ends = next(bar[:, 0] for bar in chart.lines if abs(bar[0, 1] - y) < 0.02)
        drawn = chart.x_values([x, *ends], log=True)
        assert drawn == pytest.approx([ratio["estimate"], ratio["low"], ratio["high"]], rel=0.002)
        assert any(chart.label_beside(y) in subject for subject, one in effects.items() if one is ratio)


@pytest.mark.parametrize(
    ("caption", "x", "y"), [("ROC", "others", "events"), ("Gains", "flagged", "events"), ("KS", "flagged", "gap")]
)
def test_ranking_curves(loans, page, caption, x, y):
    for name, sample in loans.results["performance"].items():
        if caption == "ROC" or name == "validation":
            assert_drawn(picture(page, caption), sample["roc"][x], sample["roc"][y])


def test_the_area_under_the_drawn_roc_curve_is_the_auc(loans, page):
    chart = picture(page, "ROC")
    areas = [np.trapezoid(*chart.data(line).T[::-1]) for line in chart.lines if len(line) > 30]
    assert areas == pytest.approx([one["auc"]["estimate"] for one in loans.results["performance"].values()], abs=0.003)


def test_calibration_has_predicted_across_and_observed_up(loans, page):
    chart = picture(page, "Calibration")
    groups = loans.results["performance"]["validation"]["calibration"]["groups"]
    predicted = [group["predicted"] for group in groups]
    assert_marked(chart.data(chart.marks), predicted, [group["observed"]["estimate"] for group in groups], 0.001)


def test_a_probability_curve_falls_as_the_credit_score_rises(loans, page):
    curve = next(one for one in loans.results["curves"] if one["predictor"] == "score")
    heights = [point["estimate"] for point in curve["lines"][0]["probability"]]
    assert heights[0] > 3 * heights[-1]
    assert_drawn(picture(page, "Risk by credit score"), curve["values"], heights)


def test_events_lie_to_the_right_in_the_score_distribution(page):
    chart = picture(page, "Score distribution")
    with_event, without = (chart.data(line) for line in chart.lines if len(line) > 20)
    assert np.average(with_event[:, 0], weights=with_event[:, 1]) > np.average(without[:, 0], weights=without[:, 1])
    assert [text for text, *_ in chart.labels[:2]] == ["Events", "Others"]


@pytest.mark.parametrize(
    ("caption", "figure"),
    [
        ("The rate of", lambda period: period["observed"]["estimate"]),
        ("The rate of", lambda period: period["predicted"]),
        ("Gini by", lambda period: 2 * period["auc"]["estimate"] - 1),
        ("Drift in the score", lambda period: period["psi"]),
    ],
)
def test_a_monitor_marks_each_period_above_its_name(monitor, caption, figure):
    chart = picture(monitor.html(), caption)
    places = {text: x for text, x, _, anchor in chart.labels if anchor == "middle" and not is_tick(text)}
    periods = monitor.results["monitoring"]
    across = [places[period["name"]] for period in periods]
    marks = np.column_stack([chart.marks[:, 0], chart.y_values(chart.marks[:, 1])])
    assert across == sorted(across)
    assert_marked(marks, across, list(map(figure, periods)), 0.001)


def test_a_point_off_the_scale_is_an_arrow_and_the_limits_are_named(folder, loans):
    frame = pd.read_csv(folder / "config/data/synthetic_loans_later.csv")
    frame.loc[frame.opened >= "2025-10-01", "score"] -= 150
    config = {"monitor": {"model": folder / "output/loans/model.json", "period": "opened"}}
    chart = picture(reporting.run(config, frame).html(), "Drift in the score")
    assert (len(chart.marks), len(chart.arrows)) == (3, 1) and {"amber", "red"} <= {text for text, *_ in chart.labels}


def test_every_segments_odds_ratios_are_drawn(shaped):
    chart = picture(shaped.html(), "Each segment's odds ratios")
    first = shaped.results["segments"]["effects"][0]["by_segment"]
    drawn = chart.x_values(chart.marks[:, 0], log=True)
    assert len(first) == 3 and all(np.isclose(drawn, one["estimate"], rtol=0.005).any() for one in first.values())
