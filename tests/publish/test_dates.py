"""Backfills, and nights that pass with no --as-of."""

import datetime
import json

import pytest
from support import book, cli, write_config

from reporting.publish.job import run_job
from reporting.publish.publishing import Options


def test_a_backfill_enters_history_only(tmp_path):
    write_config(tmp_path, data="book_{as_of:%m}.csv")
    for number in (1, 2, 3):
        book(600 + number, number).to_csv(tmp_path / f"book_0{number}.csv", index=False)

    def run(as_of):
        done = cli("run", "loans.yaml", "--format", "json", "--as-of", as_of, "--summary", "-", cwd=tmp_path)
        return json.loads(done.stdout)["reports"][0], done.stderr

    run("2025-01-31")
    run("2025-03-31")
    assert run("2025-04-30")[0]["status"] == "failed"
    before = (tmp_path / "output/index.html").read_text(encoding="utf-8")
    backfill, log = run("2025-02-28")
    assert backfill["backfill"] and "backfill" in log
    made = json.loads((tmp_path / "output" / backfill["folder"] / "results.json").read_bytes())
    assert (made["rows"]["used"], made["changes"]["since"]) == (602, "2025-01-31")
    assert json.loads((tmp_path / "output/loans/results.json").read_bytes())["as_of"] == "2025-03-31"
    after = (tmp_path / "output/index.html").read_text(encoding="utf-8")
    assert after.partition("</details>")[2] == before.partition("</details>")[2] and "As of 2025-02-28" in after
    assert run("2025-02-28")[0]["status"] == "skipped"


@pytest.fixture
def night(tmp_path, monkeypatch):
    """Runs loans.yaml on a day of January 2026, and gives its status and any stale_data finding."""

    def run(day):
        class Clock(datetime.date):
            @classmethod
            def today(cls):
                return datetime.date(2026, 1, day)

        monkeypatch.setattr("reporting.config.reading.date", Clock)
        status = run_job(tmp_path / "loans.yaml", Options(tmp_path / "output", ("json",))).status
        findings = json.loads((tmp_path / "output/loans/results.json").read_bytes())["findings"]
        return status, any(finding["code"] == "stale_data" for finding in findings)

    return run


def test_an_unchanged_file_is_skipped_and_an_edit_does_not_make_it_stale(tmp_path, night):
    write_config(tmp_path)
    assert [night(1), night(20)] == [("published", False), ("skipped", False)]
    write_config(tmp_path, extra="title: Edited")
    assert night(21) == ("published", False)


def test_a_skip_does_not_bypass_the_fresh_check(tmp_path, night):
    write_config(tmp_path, extra="checks: {fresh: {date: opened, within: 20 days}}")
    assert [night(day)[0] for day in (1, 2, 30)] == ["published", "skipped", "failed"]


def test_a_new_date_in_where_is_a_new_report(tmp_path, night):
    write_config(tmp_path, extra="where: opened > {as_of} - 400")
    assert [night(day)[0] for day in (1, 1, 9)] == ["published", "skipped", "published"]


@pytest.mark.parametrize("path", ["{}/book.csv", "book_{}.csv"])
def test_an_old_file_under_a_new_date_is_stale(tmp_path, night, path):
    write_config(tmp_path, data=f"'{path.format('{as_of:%d}')}'")
    for day in ("01", "02"):
        (tmp_path / day).mkdir()
        book().to_csv(tmp_path / path.format(day), index=False)
    assert [night(1), night(2)] == [("published", False), ("published", True)]


def test_a_feed_that_stops_is_noticed(tmp_path, night):
    write_config(tmp_path)
    for day in (1, 2, 3, 4):
        book(seed=day).to_csv(tmp_path / "book.csv", index=False)
        night(day)
    assert [night(day) for day in (7, 10, 11)] == [("skipped", False), ("published", True), ("skipped", True)]
    book(seed=9).to_csv(tmp_path / "book.csv", index=False)
    assert night(12) == ("published", False)
