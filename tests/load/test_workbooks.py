import datetime
import os
import subprocess

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
import xlwt
from support import COMMAND, book, figures, findings, refusal, results, write_config

FRAME = book(300).sort_values("region", ignore_index=True)


def edited(path, frame=FRAME, **options):
    frame.to_excel(path, index=False, **options)
    return openpyxl.load_workbook(path)


def same(found, frame=FRAME, **keys):
    return figures(found) == pytest.approx(figures(results(frame, **keys)))


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_merged_cells_hold_their_value_throughout(tmp_path, ending):
    FRAME.set_index(["region", "age"]).to_excel(tmp_path / f"book.{ending}", startrow=2, startcol=1)
    assert same(results(data=tmp_path / f"book.{ending}"))


def test_merged_cells_in_xls_below_a_merged_title(tmp_path):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("book")
    sheet.write_merge(0, 0, 0, 3, "Loans of the year")
    for number, row in enumerate([["income", "age", "bad"], *FRAME[["income", "age", "bad"]].to_numpy().tolist()], 1):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    sheet.write(1, 3, "region")
    for region, rows in FRAME.groupby("region").groups.items():
        sheet.write_merge(int(rows[0]) + 2, int(rows[-1]) + 2, 3, 3, region)
    sheet.write_merge(303, 303, 0, 3, "Prepared by finance")
    workbook.save(tmp_path / "book.xls")
    assert same(results(data=tmp_path / "book.xls"))


def test_rows_whose_text_cells_are_blank_are_cases(tmp_path):
    frame = FRAME.assign(region=FRAME.region.where(FRAME.age > 30), owner=FRAME.owner.where(FRAME.age > 30))
    frame.to_excel(tmp_path / "book.xlsx", index=False)
    assert results(data=tmp_path / "book.xlsx", predictors=["region", "owner"])["rows"]["used"] == 300


def test_a_repeated_header_is_left_out(tmp_path):
    pd.concat([FRAME[:99], pd.DataFrame([list(FRAME)], columns=list(FRAME)), FRAME[99:]]).to_excel(
        tmp_path / "book.xlsx", index=False
    )
    keys = {"validation": {"date": "opened", "from": "2025-06-01"}}
    found = results(data=tmp_path / "book.xlsx", **keys)
    assert same(found, **keys) and "repeated_header" in findings(found)


def test_a_day_count_among_dates(tmp_path):
    workbook = edited(tmp_path / "book.xlsx")
    workbook.active["E9"] = (FRAME.opened[7] - datetime.datetime(1899, 12, 30)).days
    workbook.active["E9"].number_format = "General"
    workbook.save(tmp_path / "book.xlsx")
    keys = {"derive": {"day": "epoch(opened)"}, "predictors": ["day"]}
    assert same(results(data=tmp_path / "book.xlsx", **keys), **keys)
    workbook.active["E9"] = 3
    workbook.save(tmp_path / "book.xlsx")
    assert "row 9: column 'opened' should hold dates" in refusal(data=tmp_path / "book.xlsx", **keys)


@pytest.mark.parametrize(("cell", "code"), [("#DIV/0!", "error_cells"), ("=B2*2", "unsaved_formulas")])
def test_a_formula_without_a_value_is_blank_and_mentioned(tmp_path, cell, code):
    workbook = edited(tmp_path / "book.xlsx", startrow=1, startcol=1)
    workbook.active["B5"] = workbook.active["B6"] = cell
    workbook.save(tmp_path / "book.xlsx")
    found = results(data=tmp_path / "book.xlsx")
    assert same(found, FRAME.assign(income=FRAME.income.drop([2, 3])))
    assert "“income”" in findings(found)[code]["message"] and "2 rows" in findings(found)[code]["message"]


def test_zeros_that_stand_in_for_formulas_are_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["bad", *FRAME.bad])
        sheet.write_column(0, 1, ["age", *(f"={age}" for age in FRAME.age)])
    assert "never stored" in refusal(data=tmp_path / "book.xlsx", predictors=["age"])


@pytest.mark.parametrize("keys", [{}, {"sheet": 1}])
def test_hidden_sheets_are_not_counted(tmp_path, keys):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="openpyxl") as writer:
        book(200, seed=1).to_excel(writer, sheet_name="Old", index=False)
        FRAME.to_excel(writer, sheet_name="New", index=False)
        writer.book["Old"].sheet_state = "hidden"
    assert same(results(data={"path": tmp_path / "book.xlsx", **keys}))


def test_a_workbook_under_the_wrong_ending(tmp_path):
    FRAME.to_excel(tmp_path / "book.xlsx", index=False)
    assert same(results(data=(tmp_path / "book.xlsx").rename(tmp_path / "book.xls")))


def test_a_stray_cell_in_the_last_column_costs_little_memory(tmp_path):
    workbook = edited(tmp_path / "book.xlsx", book(2000))
    workbook.active["XFD7"] = "x"
    workbook.save(tmp_path / "book.xlsx")
    config = write_config(tmp_path, data="book.xlsx")
    probe = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    probe += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    done = subprocess.run([COMMAND[0], "-c", probe, *COMMAND, "check", config], capture_output=True, check=True)
    assert int(done.stdout.split()[-1]) < 700_000 * (1024 if os.uname().sysname == "Darwin" else 1)
    assert same(results(data=tmp_path / "book.xlsx"), book(2000))
