import os
from decimal import Decimal

import pandas as pd
import pytest
import sqlalchemy
from support import book, cli, figures, refusal, require, results, write_config

import reporting

FRAME = book().assign(opened=lambda frame: frame.opened.dt.date)
QUERY = "select * from book where opened <= :as_of and region not like '%:x' -- a comment"


def with_book(variable):
    url = require(os.environ.get(variable), variable)
    FRAME.to_sql("book", url, if_exists="replace", index=False, dtype={"income": sqlalchemy.Numeric(12, 2)})
    return url


@pytest.fixture
def postgres():
    return with_book("ODDSREPORT_TEST_POSTGRES")


@pytest.fixture
def mariadb():
    return with_book("ODDSREPORT_TEST_MARIADB")


@pytest.fixture
def sqlite(tmp_path):
    FRAME.to_sql("book", url := f"sqlite:///{tmp_path}/book.db", index=False)
    return url


def stored_text(folder):
    return "".join(path.read_text(errors="replace") for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("database", ["sqlite", "postgres", "mariadb"])
def test_a_query_with_the_date_bound(request, database):
    config = {
        "data": {"url": request.getfixturevalue(database), "query": QUERY},
        "outcome": "bad",
        "predictors": ["income", "age", "region"],
    }
    found = reporting.run(config, as_of="2025-03-31").results
    assert figures(found) == pytest.approx(figures(results(FRAME[FRAME.opened.astype(str) <= "2025-03-31"])))


def test_a_changed_query_result_is_never_skipped(tmp_path, sqlite):
    path = write_config(tmp_path, data="{url: 'sqlite:///book.db', query: select * from book}")
    runs = [cli("run", path, "--format", "json", "--output", tmp_path / "out").stderr for _ in range(2)]
    FRAME.assign(age=FRAME.age.where(FRAME.index > 0, 99)).to_sql("book", sqlite, if_exists="replace", index=False)
    runs.append(cli("run", path, "--format", "json", "--output", tmp_path / "out").stderr)
    assert ["skipped" in text for text in runs] == [False, True, False]


def test_a_missing_sqlite_file_is_not_created(tmp_path):
    done = cli("run", write_config(tmp_path, data="{url: 'sqlite:///gone.db', query: select 1}"), cwd=tmp_path)
    assert done.returncode == 2 and "gone.db" in done.stderr and not (tmp_path / "gone.db").exists()


@pytest.mark.parametrize("written", ["${DATABASE}", "literal"])
@pytest.mark.parametrize(("fault", "exit_code"), [(None, 0), ("query", 2), ("password", 1), ("syntax", 2)])
def test_a_password_goes_nowhere(tmp_path, postgres, written, fault, exit_code):
    password = sqlalchemy.make_url(postgres).password
    url = postgres.replace(password, password + "x") if fault == "password" else postgres
    query = "select * from nowhere" if fault == "query" else "select * from book"
    data = f"{{url: '{url if written == 'literal' else written}', query: {query}" + "}" * (fault != "syntax")
    done = cli(
        "run", write_config(tmp_path, data=data), "--format", "html", "--summary", "-", cwd=tmp_path, DATABASE=url
    )
    assert done.returncode == exit_code
    assert password not in done.stdout + done.stderr + stored_text(tmp_path / "output")


@pytest.mark.parametrize(
    "url",
    [
        "nosuch://me:hunter2@127.0.0.1/db",
        "postgresql://me:hun@hunter2@127.0.0.1/db",
        "me:hunter2@127.0.0.1",
        "nosuch://127.0.0.1/db?password=a@hunter2",
    ],
)
def test_a_malformed_url_is_not_echoed(tmp_path, url):
    done = cli("run", write_config(tmp_path, data=f"{{url: '{url}', query: select 1}}"), cwd=tmp_path)
    assert done.returncode == 2 and "hunter2" not in done.stderr + stored_text(tmp_path / "output")


@pytest.mark.parametrize(
    ("database", "scheme"), [("postgres", "postgres"), ("mariadb", "mysql"), ("mariadb", "mariadb")]
)
def test_a_url_need_not_name_its_driver(request, database, scheme):
    url = scheme + "://" + request.getfixturevalue(database).partition("://")[2]
    assert results(data={"url": url, "query": "select * from book"})["rows"]["used"] == 600


@pytest.mark.parametrize("database", ["postgres", "mariadb"])
def test_the_user_is_not_named_in_errors(request, database):
    url = sqlalchemy.make_url(request.getfixturevalue(database)).set(username="svc_zebedee")
    with pytest.raises(reporting.ReportError, match="Cannot connect") as raised:
        results(data={"url": url.render_as_string(hide_password=False), "query": "select 1"})
    assert "zebedee" not in str(raised.value)


def execute(url, *statements):
    with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).begin() as connection:
        return [connection.exec_driver_sql(statement) for statement in statements]


def test_a_mariadb_session_cannot_write(mariadb):
    execute(
        mariadb,
        "create or replace table visits (n int) engine MyISAM",
        "create or replace function visit() returns int begin insert into visits values (1); return 1; end",
    )
    assert "READ ONLY" in refusal(data={"url": mariadb, "query": "select * from book where visit() = 1"})
    assert pd.read_sql("select * from visits", mariadb).empty


def test_bits_are_numbers(mariadb):
    execute(mariadb, "alter table book modify bad bit(1), modify age bit(8)")
    found = results(data={"url": mariadb, "query": "select * from book"})
    assert figures(found) == pytest.approx(figures(results(FRAME)))


def test_numerics_that_grow_and_uuids_are_scored_to_parquet(tmp_path, postgres):
    model = tmp_path / "model.json"
    model.write_text(reporting.run({"outcome": "bad", "predictors": ["income"]}, data=FRAME).model_json)
    query = """select md5(n::text)::uuid as id, case when n > 50000 then n end as late,
        case when n > 50000 then n * 1000.125 else 7 end as income from generate_series(1, 50002) as n"""
    done = cli("score", model, postgres, "--query", query, "--output", tmp_path / "scores.parquet")
    scored = pd.read_parquet(tmp_path / "scores.parquet")
    assert done.returncode == 0 and scored.id[0] == "c4ca4238-a0b9-2382-0dcc-509a6f75849b"
    assert list(scored.income[49_999:]) == [7, Decimal("50007250.125"), Decimal("50008250.25")]
    assert list(scored.late.dropna()) == [50_001, 50_002]
