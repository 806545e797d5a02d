"""The terminal may quote the data. Published files quote neither the data nor a URL's secrets."""

import json
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy
import yaml
from support import book, cli, report, write_config

import reporting

FRAME = book().assign(customer=lambda frame: [f"Zebedee {row % 50}" for row in frame.index])


def published(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()).decode()


def chosen(url, **keys):
    data = {"url": url, "query": "select 1"}
    return report(book(300)[["age", "bad"]], predictors={"age": {}}, select={}, data=data, **keys)


def test_errors_quote_cells_to_the_terminal_alone(tmp_path):
    FRAME.to_csv(tmp_path / "book.csv", index=False)
    faults = {
        "outcome": "outcome: customer\npredictors: [age]",
        "reference": "outcome: bad\npredictors: {customer: {reference: Nobody}}",
        "derive": "outcome: bad\npredictors: [n]\nderive: {n: customer * 2}",
        "date": "outcome: bad\npredictors: [age]\nperiod: customer",
    }
    for name, keys in faults.items():
        (tmp_path / f"{name}.yaml").write_text(f"data: book.csv\n{keys}")
    write_config(tmp_path, "short", "checks: {rows: [5000, null]}")
    write_config(tmp_path, "mistyped", "titel: x")
    done = cli("run", ".", "--jobs", 1, "--format", "json", "--summary", "output/summary.json", cwd=tmp_path)
    assert done.returncode == 2 and "Zebedee" in done.stderr and "Zebedee" not in published(tmp_path / "output")
    reports = json.loads((tmp_path / "output/summary.json").read_bytes())["reports"]
    told = {entry["name"]: entry["message"] for entry in reports}
    assert "outcome.yaml, line 2: there is a problem with `outcome`" in told["outcome"]
    assert "the number of rows is 600" in told["short"] and "Did you mean 'title'?" in told["mistyped"]


@pytest.mark.parametrize("kind", [ValueError, OSError, reporting.FitError])
def test_a_librarys_words_are_not_published(tmp_path, monkeypatch, kind):
    def failing(*_):
        raise kind("cannot take 'Zebedee'")

    monkeypatch.setattr("xlsxwriter.Workbook", failing)
    with pytest.raises(kind, match="Zebedee"):
        reporting.run(write_config(tmp_path), output=tmp_path / "output", formats="xlsx")
    assert "FAILED" in published(tmp_path / "output") and "Zebedee" not in published(tmp_path / "output")


def test_an_earlier_releases_failure_is_not_published_again(tmp_path):
    for name in ("old", "new"):
        reporting.run(write_config(tmp_path, name), output=tmp_path / "output", formats="json")
        status = {"time": "2025-01-01 00:00", "failure": "it holds 'Zebedee'"}
        (tmp_path / "output/old/.oddsreport-status.json").write_text(json.dumps(status))
    index = (tmp_path / "output/index.html").read_text(encoding="utf-8")
    assert "FAILED" in index and "Zebedee" not in index


def test_a_skipped_segment_does_not_quote_its_error(caplog):
    frame = FRAME.assign(opened=FRAME.opened.mask(FRAME.owner == "no", FRAME.opened.max()))
    fitted = report(frame, segment_by="owner", validation={"date": "opened", "from": "2025-06-01"})
    day = str(FRAME.opened.max().date())
    assert day in caplog.text and day not in str(fitted.results["segments"])


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://Zzsecret@localhost/loans",
        "postgresql://localhost/loans?sslmode=require&passphrase=Zzsecret",
        "postgresql://localhost/loans?Zzsecret",
        "postgresql://localhost/loans#Zzsecret",
        "postgresql://localhost/loans&sig=Zzsecret",
        "postgresql://me:Zzsecret${REST}@localhost/loans",
        "postgresql://me:Zzsecret/loans",
        "me:Zzsecret@localhost?next=http://localhost",
        "mssql+pyodbc:///?odbc_connect=Server%3Dlocalhost%3BAuth%3DZzsecret",
        "mssql+pyodbc://localhost/loans?driver=x;Auth=Zzsecret",
        "sqlite+pysqlcipher://:Zzsecret@/loans.db",
        "sqlite:///loans.db?token=Zzsecret",
    ],
)
def test_no_doubtful_part_of_a_url_is_stored(url, monkeypatch):
    monkeypatch.setenv("REST", "x")
    fitted = chosen(url)
    assert "Zzsecret" not in fitted.chosen_yaml + json.dumps(fitted.results) + fitted.model_json


@pytest.mark.parametrize(
    "url",
    [
        "${WAREHOUSE}",
        "postgresql://${USER}:${PASSWORD}@localhost:5432/loans?sslmode=require&token=${TOKEN}",
        "mssql+pyodbc://localhost/loans?driver=ODBC+Driver+18+for+SQL+Server&trusted_connection=yes",
    ],
)
def test_a_harmless_url_is_kept(url):
    assert f"url: {url}," in chosen(url).chosen_yaml.replace("'", "").replace(",\n", ",")


def test_a_database_run_stores_no_option_and_its_chosen_config_runs(tmp_path):
    with closing(sqlite3.connect(tmp_path / "loans.db")) as database:
        book()[["age", "bad"]].to_sql("loans", database, index=False)
    url = "sqlite:///loans.db?token=Zzsecret"
    starter = cli("init", url, "--query", "select * from loans", "--outcome", "bad", cwd=tmp_path)
    config = {"data": {"url": url, "query": "select * from loans"}, "outcome": "bad", "predictors": "auto"}
    (tmp_path / "auto.yaml").write_text(yaml.dump(config))
    reporting.run(tmp_path / "auto.yaml", output=tmp_path / "output", formats="html")
    assert starter.returncode == 0 and "Zzsecret" not in starter.stdout + published(tmp_path / "output")
    assert reporting.run(tmp_path / "output/auto/chosen.yaml").results["rows"]["used"] == 600


@pytest.mark.filterwarnings("ignore:Query string argument")
def test_a_drivers_complaint_loses_any_option_that_it_repeats(monkeypatch):
    def refusing(*_, **__):
        raise sqlalchemy.exc.OperationalError("", {}, Exception("bad passphrase Zz secret for sslmode require"))

    monkeypatch.setattr("sqlalchemy.Engine.connect", refusing)
    with pytest.raises(reporting.ReportError, match=r"bad passphrase \*\*\* for sslmode require"):
        report(data={"url": "sqlite://?sslmode=require&passphrase=Zz%20secret", "query": "select 1"})
