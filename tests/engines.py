"""Runs exported SQL and PMML for real, and compares what comes back with `score`."""

import os
import shutil
import sqlite3
import uuid

import duckdb
import numpy as np
import pandas as pd
import sqlalchemy
from support import require

import reporting

ENGINES = ["sqlite", "duckdb", "postgresql", "mysql", "pmml"]
SERVERS = {"postgresql": "ODDSREPORT_TEST_POSTGRES", "mysql": "ODDSREPORT_TEST_MARIADB"}


def run_on(engine, model, frame):
    if engine == "pmml":
        require(shutil.which("java"), "Java")
        from pypmml import Model

        return Model.fromString(reporting.export(model, "pmml")).predict(frame)
    table = f"loans {uuid.uuid4().hex[:8]}"
    sql = reporting.export(model, "sql", dialect=engine, table=table)
    if engine == "duckdb":
        return duckdb.connect().register(table, frame).sql(sql).df()
    if engine == "sqlite":
        frame.to_sql(table, connection := sqlite3.connect(":memory:"), index=False)
        return pd.read_sql(sql, connection)
    database = sqlalchemy.create_engine(require(os.environ.get(SERVERS[engine]), SERVERS[engine]))
    frame.to_sql(table, database, index=False)
    cursor = database.raw_connection().cursor()
    cursor.execute(sql)
    return pd.DataFrame(list(cursor.fetchall()), columns=[column[0] for column in cursor.description])


def assert_scores_alike(engine, model, frame, got=None):
    frame = frame.reset_index(drop=True).assign(row_number=range(len(frame)))
    wanted = reporting.score(model, frame).drop(columns="notes")
    got = run_on(engine, model, frame) if got is None else got
    if engine != "pmml":
        assert list(got.columns) == list(wanted.columns)
        got = got.sort_values("row_number")
    added = wanted.columns[len(frame.columns) :]
    for name in [name for name in added if engine != "pmml" or not name.startswith("reason")]:
        if name in ("probability", "points"):
            np.testing.assert_allclose(got[name].to_numpy(float), wanted[name].to_numpy(float), rtol=1e-9, atol=1e-300)
        else:
            assert got[name].astype(object).fillna("").tolist() == wanted[name].fillna("").tolist(), name
    return wanted
