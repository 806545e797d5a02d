"""One table of awkward values gives the same rows under the same filters, whatever it was stored in."""

import os
import random
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache, partial

import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
import sqlalchemy as sql
import xlwt
from pyarrow import parquet
from support import figures, require, results

RATIOS = ["0.07", "0.29", "0.35", "0.57", "0.8", "0.95", "1.1", "1.15"]
TOWNS = ["Århus", "€ zone", "São João", "Köln"]
DAYS = [date(1900, 3, 1), date(1959, 12, 31), date(2024, 2, 29), date(2025, 7, 1), date(2263, 1, 1), date(9999, 12, 31)]
FILTERS = {
    "ltv is not null and ltv <= 0.95": lambda row: row.ltv is not None and row.ltv <= Decimal("0.95"),
    "ltv is null or ltv in (0.07, 0.35, 0.57, 1.15)": lambda row: (
        str(row.ltv) in ("None", "0.07", "0.35", "0.57", "1.15")
    ),
    "ltv is not null and ltv >= 0.8": lambda row: row.ltv is not None and row.ltv >= Decimal("0.8"),
    "town is null or town = 'ÅRHUS' or ends_with(town, '€ ZONE')": lambda row: row.town in (None, "Århus", "€ zone"),
    "due is null or due = '9999-12-31' or due < '1960-01-01'": lambda row: row.due in (None, *DAYS[:2], DAYS[-1]),
    "due is not null and year(due) between 2024 and 2263": lambda row: row.due in DAYS[2:5],
    "hour(seen) >= 12 or minute(seen) = 1": lambda row: row.seen.hour >= 12 or row.seen.minute == 1,
    "seen <= '2025-01-03 00:00:00'": lambda row: row.seen <= datetime(2025, 1, 3),
}


@cache
def table(seed):
    chance = random.Random(seed)
    rows = [
        {
            "x": round(chance.gauss(0, 1), 2),
            "bad": int(chance.random() < 0.4),
            "ltv": chance.choice([None, *map(Decimal, RATIOS)]),
            "town": chance.choice([None, *TOWNS]),
            "due": chance.choice([None, *DAYS]),
            "seen": datetime(2025, 1, chance.randint(1, 5)) + timedelta(minutes=chance.choice([0, 1, 720, 1439])),
        }
        for _ in range(240)
    ]
    rows[0]["seen"] = datetime(2025, 1, 1)
    return pd.DataFrame(rows, dtype=object).astype({"x": float, "bad": int})


@cache
def expected(seed, where):
    frame = table(seed)
    kept = frame[[FILTERS[where](row) for row in frame.itertuples()]]
    return figures(results(kept[["x", "bad"]], predictors=["x"]), read=False)


def with_floats(frame, kind="float64"):
    return frame.astype({"ltv": kind})


def to_text(frame, path, **options):
    frame.to_csv(path, index=False, **options)


def to_aligned(frame, path):
    rows = [list(frame), *(["" if cell is None else str(cell) for cell in row] for row in frame.to_numpy())]
    path.write_text("\n".join("".join(cell.ljust(22) for cell in row) for row in rows), encoding="utf-8")


def to_xls(frame, path):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("book")
    dated = xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm")
    for number, row in enumerate([list(frame), *frame.to_numpy()]):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell, *[dated] * isinstance(cell, date))
    workbook.save(path)


def to_workbook(frame, path):
    with_floats(frame).to_excel(path, index=False)


def to_parquet(frame, path, **options):
    parquet.write_table(pa.Table.from_pandas(frame), path, **options)


def to_spark(frame, path):
    timed = frame.assign(due=frame.due.astype("datetime64[us]"))
    to_parquet(with_floats(timed, "float32"), path, use_deprecated_int96_timestamps=True, store_schema=False)


def to_partitions(frame, path):
    parquet.write_to_dataset(pa.Table.from_pandas(frame), path, ["town", "ltv"])


def counted(frame, zero, day, second):
    """Dates as the numbers that a statistical package stores."""
    return frame.assign(
        due=[float("nan") if due is None else (due - zero.date()).days * day for due in frame.due],
        seen=[(seen - zero).total_seconds() * second for seen in frame.seen],
        town=frame.town.fillna("").astype(str),
    )


def to_sas(frame, path):
    numbers = counted(with_floats(frame), datetime(1960, 1, 1), 1, 1)
    pyreadstat.write_xport(numbers, path, variable_format={"due": "WORDDATE18.", "seen": "DTDATE9."})


def to_spss(frame, path):
    numbers = counted(with_floats(frame), datetime(1582, 10, 14), 86_400, 1)
    pyreadstat.write_sav(numbers, path, variable_format={"due": "MOYR8", "seen": "DATETIME20"})


def to_stata(frame, path):
    numbers = counted(with_floats(frame, "float32"), datetime(1960, 1, 1), 1, 1000)
    numbers.to_stata(path, write_index=False, version=118)
    # pandas writes short floats but no free formats, so those of the last two columns are put in afterwards.
    before, tag, after = path.read_bytes().partition(b"</formats>")
    formats = b"%tdMon_CCYY".ljust(57, b"\0") + b"%tcDDmonCCYY_HH:MM".ljust(57, b"\0")
    path.write_bytes(before[: -len(formats)] + formats + tag + after)


FILES = {
    "book.csv": to_text,
    "german.csv": lambda frame, path: to_text(with_floats(frame), path, sep=";", decimal=",", encoding="cp1252"),
    "book.txt": partial(to_text, sep="\t", encoding="utf-16"),
    "book.asc": partial(to_text, sep=" "),
    "book.dat": to_aligned,
    "book.csv.gz": to_text,
    "book.zip": to_text,
    "book.parquet": to_parquet,
    "spark.parquet": to_spark,
    "partitions": to_partitions,
    "book.xlsx": to_workbook,
    "book.ods": to_workbook,
    "book.xls": to_xls,
    "book.xpt": to_sas,
    "book.sav": to_spss,
    "book.dta": to_stata,
}
SERVERS = {"postgres": "ODDSREPORT_TEST_POSTGRES", "mariadb": "ODDSREPORT_TEST_MARIADB"}


def stored(frame, source, folder):
    if source in FILES:
        FILES[source](frame, folder / source)
        return {"path": folder / source}
    variable = SERVERS.get(source)
    url = require(os.environ.get(variable), variable) if variable else f"sqlite:///{folder}/book.db"
    types = {"ltv": sql.Numeric(12, 4), "due": sql.Date, "seen": sql.DateTime}
    frame.to_sql("awkward", url, if_exists="replace", index=False, dtype=types)
    return {"url": url, "query": "select * from awkward"}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("source", [*FILES, "sqlite", *SERVERS, "frame"])
def test_the_same_filters_keep_the_same_rows(tmp_path, source, seed):
    frame = table(seed) if source == "frame" else None
    keys = {} if source == "frame" else {"data": stored(table(seed), source, tmp_path)}
    for where in FILTERS:
        found = results(frame, predictors=["x"], where=where, **keys)
        assert found["rows"]["read"] == 240
        assert figures(found, read=False) == pytest.approx(expected(seed, where), rel=1e-9), where


@pytest.mark.parametrize("source", ["book.parquet", "spark.parquet", "book.dta", "postgres"])
def test_bins_and_missing_meet_their_boundaries(tmp_path, source):
    keys = {"predictors": {"ltv": {"bins": [0.35, 0.8, 0.95]}}}
    found = results(data=stored(table(0), source, tmp_path) | {"missing": [0.57]}, **keys)
    clean = with_floats(table(0)).replace({"ltv": {0.57: float("nan")}})
    assert figures(found) == pytest.approx(figures(results(clean, **keys)))
