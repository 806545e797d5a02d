"""Exports against `score`, on synthetic data with awkward values and on the reference cases."""

import io
import random
from itertools import product

import numpy as np
import pandas as pd
import pytest
import sqlglot
import yaml
from engines import DATABASES, ENGINES, assert_scores_alike
from support import SHARED, STORED, book, cli, needs_shared, report

import reporting

each_engine = pytest.mark.parametrize("engine", ENGINES)
LEVELS = ["O'Neil & <Co>", 'say "hi"; --', "back\\slash", "Straße", "Süd", "Sud", "ΟΔΟΣ", "two words", "50% :x", "007"]
NUMBERS = [
    {},
    {"cap": [30, 55]},
    {"transform": "log", "cap": [1, None]},
    {"spline": 4},
    {"spline": 3, "transform": "log", "cap": [1, None]},
    {"bins": [30.1, 45], "cap": [25, 60]},
    {"bins": "auto"},
    {"special": [-7, -8], "reason": {"code": "R'1", "text": "Too */ low\n-- or high"}},
    {"missing": "drop"},
]
DERIVED = [
    "income / (age - 40)",
    "least(age, 50, kids * 20) + greatest(kids, 1) - coalesce(kids, 9)",
    (
        "case when \"the job\" = 'SÜD' or kids is null then ln(age - 30) when not kids between 1 and 2 then 1 else"
        " sqrt(age) end"
    ),
    (
        "round(age) + floor(log10(1000 * (kids + 1))) + floor(log2(8 + kids)) + length(owner) * sign(age - 44) +"
        " floor(age / 10) + abs(kids - 2) + log(income) + pow(age - 45, 2) / 100"
    ),
    "if(\"the job\" in ('007', 'straße'), 1, 0) + (\"the job\" like 's%')::int + exp(-age / 50) + nullif(kids, 2)",
    "age > 44 and kids <> 1 or not owner",
    "case kids when 0 then 'None' when 1 then upper(left(owner, 1)) else 'more' end",
]


def awkward(seed, rows=900):
    chance = np.random.default_rng(seed)
    frame = book(rows, seed).drop(columns=["region", "opened"])
    age = (frame.age + chance.choice([0, 0.1, 0.5], rows)).mask(chance.random(rows) < 0.05)
    return frame.assign(
        age=age.mask(chance.random(rows) < 0.05, -7),
        income=frame.income.mask(chance.random(rows) < 0.04, 99999999).mask(chance.random(rows) < 0.01),
        kids=pd.Series(chance.integers(0, 4, rows)).mask(chance.random(rows) < 0.05),
        flag=chance.integers(0, 2, rows),
        **{"the job": pd.Series(chance.choice([*LEVELS, "n/k"], rows)).mask(chance.random(rows) < 0.05)},
    )


def later(seed):
    frame = awkward(seed + 100, 160)
    frame.loc[:7, "the job"] = [" STRASSE ", "SÜD", "οδος", "TWO   words", "Pilot", "", "o'neil & <co>", "7"]
    frame.loc[10:18, "age"] = [30.1, 45, 30, 55, 0, -8, 9999, 40, 1e4]
    frame.loc[20:22, "income"] = [0, -1, 1e9]
    frame.loc[23:26, "owner"] = ["YES", "true", "maybe", None]
    frame.loc[30, "flag"] = 2
    frame.loc[31, frame.columns.drop(["bad", "flag"])] = None
    return frame


def drawn_model(seed):
    chance = random.Random(seed)
    job = chance.choice([{}, {"pool": 80}, {"groups": {"joined": ["Straße", "007"]}}, {"groups": "auto"}])
    predictors = {
        "age": NUMBERS[seed % len(NUMBERS)],
        "income": chance.choice(NUMBERS[:1] + NUMBERS[2:5]),
        "the job": job,
    }
    predictors |= {"made": {}, "owner": {}, "flag": {}, "kids": {"type": "categorical"}}
    pairs = [["age", "owner"], ["income", "age"], ["flag", "owner"], ["the job", "income"]]
    return report(
        awkward(seed),
        data={"path": "unused.csv", "missing": ["n/k", "-1"]},
        title="Ends in a backslash\nSELECT 1; \\",
        derive={"made": DERIVED[seed % len(DERIVED)]},
        predictors=predictors,
        interactions=chance.sample(pairs, 2),
        scorecard={"round": seed % 2 == 0, "cutoff": 520.5},
        grades={"A'": 0.1, "B": 0.3, "C": 1},
        model={"population_rate": 0.2},
    )


@pytest.fixture(scope="module", params=range(9))
def drawn(request):
    return drawn_model(request.param), later(request.param)


@each_engine
def test_any_model_scores_alike_on_awkward_values(engine, drawn):
    wanted = assert_scores_alike(engine, *drawn)
    assert set(wanted.decision) == {"accept", "decline", "refer"}


@each_engine
def test_the_boundary_cases_hold_the_scores_that_the_export_gives(engine, drawn):
    cases = pd.read_csv(
        io.StringIO(reporting.export(drawn[0], "cases")),
        dtype={"the job": str},
        keep_default_na=False,
        na_values=[""],
    )
    inputs = cases.loc[:, :"probability"].drop(columns="probability")
    np.testing.assert_allclose(assert_scores_alike(engine, drawn[0], inputs).probability, cases.probability, rtol=1e-12)
    assert {"typical", "age: blank", "the job: a new level", "just below the cutoff"} <= set(cases.tested_for)


@pytest.mark.parametrize("dialect", ["spark", "SQL Server", "oracle", "snowflake", "bigquery"])
def test_the_dialects_that_are_not_run_are_one_select_of_the_table(dialect):
    glot = {"SQL Server": "tsql"}.get(dialect, dialect)
    (query,) = sqlglot.parse(
        reporting.export(drawn_model(7), "sql", dialect=dialect, table="risk.x'; drop table y"), glot
    )
    assert [one.alias for one in query.expressions[1:5]] == ["probability", "points", "grade", "decision"]
    assert "x'; drop table y" in {table.name for table in query.find_all(sqlglot.exp.Table)}


@pytest.mark.parametrize("engine", DATABASES)
def test_dates_are_derived_from_alike(engine):
    frame = book().assign(born=lambda own: own.opened - pd.to_timedelta(own.age * 365, "D"))
    derive = {
        "days": "date_diff('day', born, opened) + (opened - date '2024-01-01')",
        "months": "date_diff('month', born, opened) + quarter(opened) * day(opened) + year(born)",
        "late": "opened >= '2025-01-01'",
    }
    frame[["born", "opened"]] = frame[["born", "opened"]].apply(lambda column: column.dt.date)
    assert_scores_alike(engine, report(frame, derive=derive, predictors=list(derive)), frame.mask(frame.isin([21])))


@each_engine
def test_blanks_and_huge_numbers_pass_through_greatest_least_and_rounding(engine):
    chance = np.random.default_rng(0)
    table = pd.DataFrame(chance.normal(0, 40, (300, 4)).round(1), columns=list("abcd"))
    table = table.mask(chance.random(table.shape) < 0.5).assign(bad=chance.integers(2, size=300))
    derive = {
        "most": "greatest(a, b, least(c, d)) + least(a, 50)",
        "whole": "floor(b) + ceil(c) + floor(b * 1e9) / 1e10",
    }
    assert_scores_alike(engine, report(table, derive=derive, predictors=list(derive)), table)


@pytest.mark.parametrize("engine", DATABASES)
def test_of_predictors_that_add_the_same_the_earlier_is_the_first_reason(engine):
    table = pd.DataFrame(list(product([0, 4, 8], repeat=5)) * 2, columns=list("edcba"))
    coefficients = {"intercept": -5} | dict.fromkeys(table, 0.25)
    loans = table.assign(bad=(table.sum(axis=1) > 20) * 1)
    model = report(loans, predictors=list(table), model={"coefficients": coefficients})
    assert assert_scores_alike(engine, model, table).reason_4.notna().any()


@each_engine
def test_a_model_from_the_first_release_exports(engine):
    assert_scores_alike(engine, STORED / "format-1/model.json", book(100))


@needs_shared
@each_engine
@pytest.mark.parametrize("path", sorted((SHARED / "cases/models").glob("*.yaml")), ids=lambda path: path.stem)
def test_every_kind_of_reference_model(engine, path, reference_models={}):  # noqa: B006
    source = path.parent / yaml.safe_load(path.read_text())["data"]
    if path not in reference_models:
        reference_models[path] = reporting.run(path)
    frame = pd.read_csv(source, sep=None, engine="python", keep_default_na=False, na_values=["", "NA"])
    assert_scores_alike(engine, reference_models[path], frame.sample(min(len(frame), 150), random_state=0))


@pytest.mark.parametrize(
    ("expression", "to", "named"),
    [
        ("regexp_matches(region, '^N')", "sql", "REGEXP_MATCHES"),
        ("round(income, 1)", "sql", "ROUND"),
        ("age % 7", "sql", "age % 7"),
        ("region < 'P'", "pmml", "region < 'P'"),
        ("dayofweek(opened)", "sql", "DAYOFWEEK"),
        ("month(opened)", "pmml", "the date 'opened'"),
    ],
)
def test_what_a_target_cannot_express_is_refused_by_name(expression, to, named):
    model = report(book(), derive={"made": expression}, predictors=["made"])
    with pytest.raises(reporting.InputError, match=named.replace("^", ".")):
        reporting.export(model, to, **({"dialect": "duckdb", "table": "t"} if to == "sql" else {}))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--to sql --table t", "dialect: sqlite"),
        ("--to sql --table t --dialect postgress", "'postgresql'"),
        ("--to onnx", "'pmml'"),
        ("--to pmml --output model.json", "must end in .pmml"),
    ],
)
def test_the_command_refuses_a_slip_and_keeps_the_model(tmp_path, arguments, message):
    (tmp_path / "model.json").write_text(text := (STORED / "format-2-segments/model.json").read_text("utf-8"), "utf-8")
    done = cli("export", "model.json", *arguments.split(), cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr and (tmp_path / "model.json").read_text("utf-8") == text
