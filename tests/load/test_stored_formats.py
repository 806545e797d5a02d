"""Parquet, SAS, SPSS and Stata."""

import shutil
import uuid

import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import parquet
from support import book, figures, refusal, results

FRAME = book(300)
DATED = {"validation": {"date": "opened", "from": "2025-07-01"}}
DAYS = (FRAME.opened - pd.Timestamp("1960-01-01")).dt.days
MONTHS = (FRAME.opened.dt.year - 1960) * 12 + FRAME.opened.dt.month - 1


def same(found, frame=FRAME, **keys):
    return figures(found) == pytest.approx(figures(results(frame, **keys)))


@pytest.mark.parametrize(
    ("name", "display", "numbers"),
    [
        *(("book.xpt", display, DAYS) for display in ("MONYY7.", "YYQ6.", "YYMMN6.", "JULIAN7.", "BEST12.")),
        ("book.xpt", "DTMONYY7.", DAYS * 86_400),
        ("book.dta", "%tdnn/dd/CCYY", DAYS),
        ("book.dta", "%tm", MONTHS),
        ("book.dta", "%tq", MONTHS // 3),
        ("book.dta", "%th", MONTHS // 6),
        ("book.dta", "%tw", MONTHS // 6 * 26 + 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_dates_in_any_display_format(tmp_path, name, display, numbers):
    write = pyreadstat.write_xport if name == "book.xpt" else pyreadstat.write_dta
    write(FRAME.assign(opened=numbers.astype(float)), tmp_path / name, variable_format={"opened": display})
    assert same(results(data=tmp_path / name, **DATED), **DATED)


@pytest.mark.parametrize("later", [{3: "North", 1: "Süd", 2: "West"}, {1: "North", 2: "Süd", 4: "West"}])
def test_each_file_of_a_glob_keeps_its_own_labels(tmp_path, later):
    for name, part, labels in (
        ("1.sav", FRAME[:150], {1: "North", 2: "Süd", 3: "West"}),
        ("2.sav", FRAME[150:], later),
    ):
        coded = part.assign(region=part.region.map({label: code for code, label in labels.items()}))
        pyreadstat.write_sav(coded, tmp_path / name, variable_value_labels={"region": labels})
    assert same(results(data=tmp_path / "*.sav"))


@pytest.mark.parametrize(("version", "lost"), [(5, 7), (5, 80), (8, 800), (8, 80 * 39 + 80)])
def test_a_cut_transport_file_is_refused(tmp_path, version, lost):
    pyreadstat.write_xport(FRAME.assign(more=1.5), path := tmp_path / "book.xpt", file_format_version=version)
    path.write_bytes(path.read_bytes()[:-lost])
    assert "cut short" in refusal(data=path)


@pytest.mark.parametrize(("name", "write"), [("book.dta", pyreadstat.write_dta), ("book.sav", pyreadstat.write_sav)])
def test_other_cut_files_are_refused(tmp_path, name, write):
    write(FRAME, path := tmp_path / name)
    path.write_bytes(path.read_bytes()[:-4800])
    assert name in refusal(data=path)


@pytest.mark.parametrize("path", ["book.parquet", "book.parquet/*/*.parquet", "*.parquet"])
def test_a_partitioned_folder(tmp_path, path):
    FRAME.to_parquet(tmp_path / "book.parquet", partition_cols=["region"])
    (tmp_path / "book.parquet/_SUCCESS").touch()
    FRAME[:0].drop(columns="region").to_parquet(tmp_path / "book.parquet/region=West/part-9.parquet")
    assert same(results(data=tmp_path / path))


@pytest.mark.parametrize(("marker", "expected"), [("_delta_log", "deleted rows"), ("_temporary", "still being")])
def test_a_folder_that_cannot_be_trusted_is_refused(tmp_path, marker, expected):
    FRAME.to_parquet(tmp_path / "book", partition_cols=["region"])
    (tmp_path / "book" / marker).mkdir()
    assert expected in refusal(data=tmp_path / "book")


def test_a_part_copied_within_its_partition_is_refused(tmp_path):
    FRAME.to_parquet(tmp_path / "book", partition_cols=["region"])
    part = next((tmp_path / "book").rglob("*.parquet"))
    shutil.copy(part, part.with_name("again.parquet"))
    assert "exact copy" in refusal(data=tmp_path / "book")


def test_uuids_are_text(tmp_path):
    ids = [uuid.UUID(int=2**127 + age) for age in FRAME.age]
    stored = pa.table(FRAME).append_column("customer", pa.array([one.bytes for one in ids], pa.uuid()))
    parquet.write_table(stored, tmp_path / "book.parquet", store_schema=False)
    keys = {"model": {"cluster": "customer"}, "where": f"customer <> '{ids[0]}'"}
    clean = FRAME.assign(customer=list(map(str, ids)))
    assert same(results(data=tmp_path / "book.parquet", **keys), clean, **keys)
    assert same(results(FRAME.assign(customer=ids), **keys), clean, **keys)
