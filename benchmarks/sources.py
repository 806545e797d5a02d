"""Loading each source, beside pandas' own reader. Ours reads 13 of the 16 columns, and types and checks them."""

import os
from functools import partial

import pandas as pd
import pyreadstat

from benchmarks.measure import PEERS, WORK, config, heading, in_process, loans, row
from reporting.config.reading import read_config
from reporting.load.study import load_datasets


def compare(name, data, peer, rounds=5, **keys):
    own = read_config(config("source", data, **keys))
    mine, theirs = in_process(lambda: load_datasets(own), peer, rounds=rounds)
    row(name, f"{mine:.2f} s", f"{theirs:.2f} s", f"{mine / theirs:.2f}")


def saved(name, write):
    if not (WORK / name).exists():
        write(WORK / name)
    return WORK / name


def write_german(frame, path):
    marks = str.maketrans(",.", ".,")
    amounts = {name: frame[name].map("{:,.2f}".format).str.translate(marks) for name in ("income", "amount")}
    frame.assign(**amounts).to_csv(path, index=False, sep=";", decimal=",")


def sources():
    heading("source", "oddsreport", "pandas", "time over pandas'")
    plain = loans(1_000_000)
    parquet = loans(1_000_000, "parquet")
    frame = pd.read_csv(plain)
    compare('CSV, 1M rows; pandas with `engine="pyarrow"`', plain, lambda: pd.read_csv(plain, engine="pyarrow"), 9)
    german = saved("german.csv", lambda path: write_german(frame, path))
    compare("German CSV, 1M rows; pandas on the plain file", german, lambda: pd.read_csv(plain, engine="pyarrow"), 9)
    packed = saved(
        "loans.csv.gz", lambda path: frame.to_csv(path, index=False, compression={"method": "gzip", "compresslevel": 1})
    )
    compare("gzip, 1M rows", packed, lambda: pd.read_csv(packed, engine="pyarrow"))
    compare("Parquet, 1M rows", parquet, lambda: pd.read_parquet(parquet))
    for rows in (10_000, 100_000):
        part = frame.head(rows)
        excel = saved(f"{rows}.xlsx", lambda path, part=part: part.to_excel(path, index=False))
        compare(
            f"Excel, {rows:,} rows; pandas with calamine",
            excel,
            lambda path=excel: pd.read_excel(path, engine="calamine"),
            3,
        )
        for name, ending, write, read in (
            (
                "SAS transport",
                "xpt",
                partial(pyreadstat.write_xport, file_format_version=5),
                partial(pd.read_sas, encoding="utf-8"),
            ),
            ("SPSS", "sav", pyreadstat.write_sav, pd.read_spss),
            ("Stata", "dta", pyreadstat.write_dta, pd.read_stata),
        ):
            short = part.rename(columns=lambda column: column[:8])
            path = saved(f"{rows}.{ending}", lambda path, write=write, short=short: write(short, str(path)))
            compare(
                f"{name}, {rows:,} rows",
                path,
                lambda path=path, read=read: read(path),
                3,
                predictors=list(short.columns[3:15]),
            )
    sas = PEERS.parent / "data/hmeq.sas7bdat"
    keys = {"outcome": "BAD", "predictors": ["LOAN", "VALUE", "REASON", "JOB", "DELINQ", "CLAGE", "DEBTINC"]}
    compare("SAS7BDAT, hmeq, 5,960 rows", sas, lambda: pd.read_sas(sas, encoding="latin-1"), **keys)
    for name, url in (
        ("SQLite", f"sqlite:///{WORK}/loans.db"),
        ("PostgreSQL", os.environ.get("ODDSREPORT_TEST_POSTGRES")),
    ):
        if url:
            frame.head(200_000).to_sql("loans", url, if_exists="replace", index=False)
            query = {"url": url, "query": "select * from loans"}
            compare(f"{name}, 200,000 rows", query, lambda url=url: pd.read_sql_query("select * from loans", url), 3)
