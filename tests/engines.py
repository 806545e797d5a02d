"""Runs exported SQL and PMML for real, and compares what comes back with `score`."""

import atexit
import os
import shutil
import sqlite3
import uuid
from contextlib import closing
from functools import cache

import duckdb
import numpy as np
import pandas as pd
import sqlalchemy
from support import require

import reporting

DATABASES = ["sqlite", "duckdb", "postgresql", "mariadb", "mysql"]
ENGINES = [*DATABASES, "pypmml", "jpmml"]
SERVERS = {
    "postgresql": "ODDSREPORT_TEST_POSTGRES",
    "mariadb": "ODDSREPORT_TEST_MARIADB",
    "mysql": "ODDSREPORT_TEST_MYSQL",
}


@cache
def _java_for_jpmml():
    """In a process of its own, since one process holds one JVM and pypmml may have taken it."""
    from jpmml_evaluator.py4j import Py4JBackend

    backend = Py4JBackend()
    atexit.register(Py4JBackend.destroyGateway)
    return backend


def _run_pmml(engine, pmml, frame):
    require(shutil.which("java"), "Java")
    if engine == "pypmml":
        from pypmml import Model

        return Model.fromString(pmml).predict(frame)
    from jpmml_evaluator import make_evaluator

    evaluator = make_evaluator(pmml.encode(), backend=_java_for_jpmml()).verify()
    inputs = frame[[field.name for field in evaluator.getInputFields()]].astype(object)
    scored, errors = evaluator.evaluateAll(inputs.where(inputs.notna(), None), error_col=None)
    assert errors is None, set(errors.dropna())
    return scored


def run_on(engine, model, frame):
    if engine not in DATABASES:
        return _run_pmml(engine, reporting.export(model, "pmml"), frame)
    table = f"loans {uuid.uuid4().hex[:8]}"
    sql = reporting.export(model, "sql", dialect=engine, table=table)
    if engine == "duckdb":
        return duckdb.connect().register(table, frame).sql(sql).df()
    if engine == "sqlite":
        frame.to_sql(table, connection := sqlite3.connect(":memory:"), index=False)
        return pd.read_sql(sql, connection)
    database = sqlalchemy.create_engine(require(os.environ.get(SERVERS[engine]), SERVERS[engine]))
    frame.to_sql(table, database, index=False)
    with closing(database.raw_connection()) as connection:
        cursor = connection.cursor()
        cursor.execute(sql)
        scored = pd.DataFrame(list(cursor.fetchall()), columns=[column[0] for column in cursor.description])
    database.dispose()
    return scored


def assert_scores_alike(engine, model, frame, got=None):
    frame = frame.reset_index(drop=True).assign(row_number=range(len(frame)))
    wanted = reporting.score(model, frame).drop(columns="notes")
    got = run_on(engine, model, frame) if got is None else got
    if engine in DATABASES:
        assert list(got.columns) == list(wanted.columns)
        got = got.sort_values("row_number")
    added = wanted.columns[len(frame.columns) :]
    for name in [name for name in added if engine in DATABASES or not name.startswith("reason")]:
        if name in ("probability", "points"):
            np.testing.assert_allclose(got[name].to_numpy(float), wanted[name].to_numpy(float), rtol=1e-9, atol=1e-300)
        else:
            assert got[name].astype(object).fillna("").tolist() == wanted[name].fillna("").tolist(), name
    return wanted
