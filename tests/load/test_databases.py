import os

import pytest
import sqlalchemy
from support import book, cli, figures, require, results, write_config

import reporting

FRAME = book().assign(opened=lambda frame: frame.opened.dt.date)
QUERY = "select * from book where opened <= :as_of and region not like '%:x' -- a comment"


@pytest.fixture
def postgres():
    url = require(os.environ.get("ODDSREPORT_TEST_POSTGRES"), "ODDSREPORT_TEST_POSTGRES")
    FRAME.to_sql("book", url, if_exists="replace", index=False, dtype={"income": sqlalchemy.Numeric(12, 2)})
    return url


@pytest.fixture
def sqlite(tmp_path):
    FRAME.to_sql("book", url := f"sqlite:///{tmp_path}/book.db", index=False)
    return url


def stored_text(folder):
    return "".join(path.read_text(errors="replace") for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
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
