import pytest
from support import book, cli, refusal, report, results, write_config

import reporting

FRAME = book().assign(account=[f"{10**18 + number}" for number in range(600)])
FRESH = {"fresh": {"date": "opened", "within": "35 days"}}


def run(frame, as_of, **keys):
    return reporting.run({"outcome": "bad", "predictors": ["age"]} | keys, frame, as_of=as_of).results


def test_rows_are_counted_before_where():
    assert results(FRAME, where="age < 40", checks={"rows": [600, 600]})["rows"]["used"] < 600
    assert "at least 601" in refusal(FRAME, checks={"rows": [601, None]})
    assert "at most 599" in refusal(FRAME, where="age < 40", checks={"rows": [None, 599]})


def test_a_key_is_compared_as_written_and_never_quoted():
    checked = report(FRAME, checks={"unique": "account"})
    assert checked.model_json == report(FRAME).model_json
    repeated = FRAME.assign(account=FRAME.account.shift(1).where(FRAME.index == 9, FRAME.account))
    said = refusal(repeated, where="age > 200", checks={"unique": "Account"})
    assert "1 of the 600 rows" in said and FRAME.account[8] not in said
    assert results(repeated, checks={"unique": ["account", "income"]})


def test_blank_keys_repeat_nothing_unless_all_are_blank():
    assert results(FRAME.assign(account=FRAME.account.mask(FRAME.index < 5, " ")), checks={"unique": "account"})
    assert "every row is blank" in refusal(FRAME.assign(account=None), checks={"unique": "account"})
    assert "Did you mean 'account'" in refusal(FRAME, checks={"unique": "acount"})


def test_freshness_is_not_fooled_by_a_far_date():
    days = FRAME.opened.dt.strftime("%Y-%m-%d").clip(upper="2025-11-30")
    frame = FRAME.assign(opened=["9999-12-31", "2052-01-01", *days[2:]])
    assert run(frame, "2026-01-04", checks=FRESH) and run(frame, "2023-01-01", checks=FRESH)
    with pytest.raises(reporting.InputError, match="36 days before"):
        run(frame, "2026-01-05", checks=FRESH)


def test_a_derived_date_can_be_checked():
    keys = {"derive": {"due": "cast(opened as date) + 400"}, "checks": {"fresh": {"date": "due", "within": "1 month"}}}
    assert run(FRAME, "2027-01-31", **keys)
    with pytest.raises(reporting.InputError, match="`fresh` check"):
        run(FRAME, "2027-06-30", **keys)


def test_monitors_and_the_check_command_apply_checks(tmp_path):
    (tmp_path / "model.json").write_text(report(FRAME).model_json, encoding="utf-8")
    with pytest.raises(reporting.InputError, match="`unique` check"):
        reporting.run({"monitor": {"model": tmp_path / "model.json"}, "checks": {"unique": "owner"}}, FRAME)
    done = cli("check", write_config(tmp_path, extra="checks: {rows: [601, null], unique: owner}"))
    assert done.returncode == 2 and "`rows` check" in done.stderr and "`unique` check" in done.stderr


@pytest.mark.parametrize(
    "where",
    [
        "opened < {as_of}",
        "opened < '{as_of}'",
        'opened < "{as_of}"',
        "opened < DATE '{as_of}'",
        "opened < date {as_of}",
        "opened <= '{as_of}' - interval 1 day",
        "year(opened) < {as_of:%Y}",
        "opened < '{as_of:%Y}-01-01'",
        "opened < {as_of:%Y-%m}-01",
        "strftime(opened, '%Y-%m') < {as_of:%Y-%m} /* it's {as_of} */",
    ],
)
def test_where_takes_the_reports_date(where):
    assert run(FRAME, "2025-01-01", where=where)["rows"]["used"] == (FRAME.opened < "2025-01-01").sum()


def test_the_date_is_refused_where_it_cannot_be_filled():
    assert "cannot use {as_of}" in refusal(FRAME, derive={"old": "opened < '{as_of}'"})
    assert ":as_of" in refusal(data={"url": "sqlite:///x.db", "query": "select * from t where d < '{as_of}'"})
