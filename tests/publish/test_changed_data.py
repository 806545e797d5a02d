"""`data_changed` and `stale_data`, over a series of months."""

import json

import numpy as np
import pandas as pd
import pytest
from support import PREDICTORS, book, report

import reporting

FIRST = book(3000)
NEXT = book(3200, 1)


@pytest.fixture
def month(tmp_path):
    def run(number, frame, **keys):
        config = keys if "monitor" in keys else {"outcome": "bad", "predictors": PREDICTORS} | keys
        return reporting.run(config, frame, output=tmp_path, formats="json", as_of=f"2026-{number:02}-28")

    return run


def raised(made):
    about_data = [one for one in made.results["findings"] if one["code"] in ("data_changed", "stale_data")]
    return {one["subject"] or one["code"]: one["severity"] for one in about_data}


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (NEXT, {}),
        (pd.concat([FIRST, NEXT[:1500]]), {}),
        (NEXT[:750], {"rows": "critical"}),
        (pd.concat([NEXT, NEXT]), {"rows": "warning", "repeats": "critical"}),
        (pd.concat([NEXT, NEXT[:600]]), {"repeats": "warning"}),
        (FIRST[::-1], {"stale_data": "warning"}),
        (NEXT.assign(bad=NEXT.bad.where(NEXT.index % 2 == 0, 0)), {"event_rate": "warning"}),
        (NEXT.assign(age=NEXT.age.mask(NEXT.index % 5 == 0)), {"blanks age": "warning"}),
        (NEXT.assign(income=NEXT.income / 1000), {"mean income": "warning"}),
    ],
)
def test_what_next_months_extract_raises(month, frame, expected):
    assert raised(month(1, FIRST)) == {}
    assert raised(month(2, frame)) == expected


def test_an_edit_accounts_only_for_what_it_can_change(month):
    month(1, FIRST)
    assert raised(month(2, NEXT, where="age < 30")) == {}
    assert raised(month(3, book(1000, 2), where="age < 60")) == {"rows": "critical"}


def test_a_finding_outlasts_reruns_and_a_recovery_raises_none(month):
    month(1, FIRST)
    cut = month(3, NEXT[:750]).results
    month(2, book(800, 2))
    assert month(3, NEXT[:750]).results == cut
    assert raised(month(4, NEXT[:100], title="Edited")) == raised(month(4, NEXT[:101])) == {"rows": "critical"}
    assert raised(month(5, book(760, 3))) == {}


def test_doubling_needs_no_earlier_run_but_does_need_varied_rows():
    assert raised(report(pd.concat([FIRST, FIRST]).sample(frac=1, random_state=0))) == {"repeats": "warning"}
    cells = FIRST.drop_duplicates(["age", "bad"])
    spelled_out = cells.loc[cells.index.repeat(10 * np.random.default_rng(0).integers(1, 9, len(cells)))]
    assert raised(report(spelled_out)) == {}
    assert raised(report(pd.concat([FIRST, FIRST]), predictors=["region", "owner"])) == {}


def test_a_monitors_history_may_grow_but_not_shrink_or_stand_still(month, tmp_path):
    (tmp_path / "model.json").write_text(report(FIRST).model_json, encoding="utf-8")
    monitor = {"model": tmp_path / "model.json", "period": {"date": "opened"}}
    month(1, NEXT[:800], monitor=monitor)
    assert raised(month(2, NEXT, monitor=monitor)) == {}
    assert raised(month(3, NEXT, monitor=monitor)) == {"stale_data": "warning"}
    assert raised(month(4, NEXT[:900], monitor=monitor)) == {"rows": "critical"}


def test_a_moving_window_on_one_file_is_neither_changed_nor_stale(month):
    frame = FIRST.assign(opened=np.datetime64("2026-01-01") + FIRST.index.to_numpy() % 90)
    month(1, frame, where="opened <= {as_of}")
    assert raised(month(2, frame, where="opened <= {as_of}")) == {}


def test_segment_reports_say_so_too(month):
    month(1, FIRST, segment_by="owner")
    assert raised(month(2, FIRST, segment_by="owner").segments["yes"]) == {"stale_data": "warning"}


def test_a_run_that_kept_no_figures_is_still_compared(month, tmp_path):
    month(1, FIRST)
    path = (tmp_path / "report/manifest.json").resolve()
    manifest = json.loads(path.read_bytes())
    del manifest["extract"], manifest["fresh_until"]
    path.unlink()
    path.write_text(json.dumps(manifest))
    assert raised(month(2, NEXT[:750])) == {"rows": "critical"}
