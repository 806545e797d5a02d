import numpy as np
import pytest
from support import book, figures, findings, report, results, with_outcome

import reporting

FRAME = book(6000)
CONFIG = {"outcome": "bad", "predictors": ["income", "age", "region"]}


def test_a_segment_equals_its_own_report_with_the_whole_books_references():
    frame = FRAME[(FRAME.owner == "no") | (FRAME.region != "North") | (FRAME.index % 3 == 0)]
    own = results(frame[frame.owner == "yes"], predictors={"income": {}, "age": {}, "region": {"reference": "North"}})
    assert figures(report(frame, segment_by="owner").segments["yes"].results) == pytest.approx(figures(own))


def test_an_effect_that_differs_between_segments_is_named():
    frame = with_outcome(
        FRAME, -1 + (FRAME.age - 45) * np.where(FRAME.owner == "yes", 0.05, -0.05), np.random.default_rng(0)
    )
    differing = [text for text in results(frame, segment_by="owner")["segments"]["sentences"] if "differs" in text]
    assert len(differing) == 1 and "age" in differing[0]


def test_segment_folders_are_safe_and_distinct_and_small_ones_are_named(tmp_path):
    names = np.array(["../../up", "a/b", "a b", "北京", "上海", "CON", None] * 856 + ["tiny"] * 7 + ["Zebedee"])
    fitted = reporting.run(
        CONFIG | {"segment_by": "branch"}, data=FRAME.assign(branch=names), output=tmp_path, formats="json"
    )
    folders = list((tmp_path / "report/segments").iterdir())
    assert len(folders) == 7 and all(
        folder.name.replace("-", "").isalnum() and folder.name.isascii() for folder in folders
    )
    assert "Zebedee" not in str(fitted.results) and "“tiny”" in findings(fitted.results)["segment_skipped"]["message"]


def changes(tmp_path, frame, **keys):
    found = reporting.run(CONFIG | keys, data=frame, output=tmp_path, formats="json").results["changes"]
    return found and " ".join(found["sentences"])


def test_what_changed(tmp_path):
    assert changes(tmp_path, FRAME) is None
    later = book(5000, 1)
    said = changes(
        tmp_path,
        later.assign(age=90 - later.age),
        predictors={"income": {}, "age": {"expect": "decreases"}, "region": {}},
    )
    assert "went from 6,000 to 5,000" in said and "predictors.age.expect" in said and "New finding (warning)" in said
    assert said.count("which is more than noise") == 1 and "odds ratio for age" in said


def test_a_new_reference_is_not_a_moved_effect(tmp_path):
    changes(tmp_path, FRAME)
    said = changes(tmp_path, FRAME, predictors={"income": {"per": 1000}, "age": {}, "region": {"reference": "Süd"}})
    assert "No odds ratio moved" in said and "cannot be compared" not in said


def test_segments_share_the_whole_books_correction_for_oversampling():
    plain, corrected = (report(FRAME, segment_by="owner", model=model) for model in ({}, {"population_rate": 0.02}))
    pairs = [(plain, corrected), *zip(plain.segments.values(), corrected.segments.values(), strict=True)]
    assert (
        np.ptp([after.results["model"]["intercept"] - before.results["model"]["intercept"] for before, after in pairs])
        < 1e-9
    )


def test_giving_a_predictor_settings_does_not_remove_it(tmp_path):
    changes(tmp_path, FRAME, predictors={"age": {}})
    assert "removed" not in changes(tmp_path, FRAME, predictors={"age": {"per": 5}})


def test_a_move_on_the_same_rows_is_never_put_down_to_noise(tmp_path):
    changes(tmp_path, FRAME)
    said = changes(tmp_path, FRAME.assign(age=FRAME.age * 1.1))
    assert "same cases" in said and "odds ratio for age" in said and "No odds ratio moved" not in said


def test_segments_that_differ_by_noise_alone_are_not_said_to_differ():
    sentences = results(FRAME.assign(part=FRAME.index % 6), segment_by="part")["segments"]["sentences"]
    assert all("no more than noise" in sentence for sentence in sentences[:2])
    worse = with_outcome(FRAME, -1 + (FRAME.owner == "yes") * (FRAME.age - 35) * 0.08, np.random.default_rng(0))
    assert all("is more than noise" in text for text in results(worse, segment_by="owner")["segments"]["sentences"][:2])
