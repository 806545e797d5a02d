"""Files as people save them."""

import gzip
import random
import zipfile

import pandas as pd
import pyreadstat
import pytest
from support import book, effect, figures, findings, refusal, results

import reporting

FRAME = book(300).assign(age=lambda frame: frame.age - 30)
KEYS = {"validation": {"date": "opened", "from": "2025-06-01"}}


@pytest.fixture(scope="module")
def clean():
    return figures(results(FRAME, **KEYS))


def saved_by_hand(chance):
    separator = chance.choice([",", ";", "\t", "|"])
    marks = chance.choice([("", "."), (",", "."), (".", ","), ("", ","), ("\u00a0", ","), ("'", ".")])
    money, negative = chance.choice(["{}", "${}", "{} €", " {} "]), chance.choice(["-{}", "({})", "{}-"])
    day = chance.choice(
        [
            "%Y-%m-%d",
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%d.%m.%Y",
            "%d %B %Y",
            "%d%b%Y",
            "%b %d, %Y",
            "%Y%m%d",
            "%Y-%m-%dT00:00:00Z",
        ]
    )
    flag, case = (
        chance.choice([("0", "1"), ("No", "YES"), ("false", "True"), ("0.0", "1.0")]),
        chance.choice([str, str.upper]),
    )
    rows = [
        [
            money.format(f"{row.income:,.2f}".translate({ord(","): marks[0], ord("."): marks[1]})),
            str(row.age) if row.age >= 0 else negative.format(-row.age),
            chance.choice([row.region] * 9 + [f" {row.region.upper()} "]),
            row.opened.strftime(day),
            flag[row.bad],
        ]
        for row in FRAME.itertuples()
    ]
    header = [[case(name) + chance.choice(["", " "]) for name in ("income", "age", "region", "opened", "bad")]]
    above = chance.choice([[], [["Loan book, März"], []], [["Money", "Person", "", "", ""]]])
    units = chance.choice([[], [["EUR", "years", "", "", ""]]])
    below = chance.choice(
        [
            [],
            [[""] * 5],
            [["1", "", "Total", "", "99"]],
            [[], ["Prepared by finance"]],
            [[""] * 5, ["Prepared by finance", "", "", "", ""]],
        ]
    )
    rows.insert(chance.randrange(1, 200), chance.choice([[], [""] * 5]))
    lines = [
        separator.join(f'"{c}"' if separator in c else c for c in row) for row in above + header + units + rows + below
    ]
    return (
        chance.choice(["\n", "\r\n", "\r"])
        .join(lines)
        .encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    )


@pytest.mark.parametrize("seed", range(60))
def test_any_way_of_saving_text_gives_the_clean_result(tmp_path, clean, seed):
    (tmp_path / "book.csv").write_bytes(saved_by_hand(random.Random(seed)))
    found = results(data=tmp_path / "book.csv", **KEYS)
    assert figures(found) == pytest.approx(clean, rel=1e-8)
    assert effect(found, "region", "Süd")["from"] == "North"


def save_zip(frame, path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("extract/book.csv", frame.to_csv(index=False))


def save_two_sheets(frame, path):
    with pd.ExcelWriter(path) as workbook:
        pd.DataFrame({"column": list(frame), "meaning": "see the manual"}).to_excel(workbook, sheet_name="About")
        frame.to_excel(workbook, sheet_name="Data", index=False, startrow=3, startcol=2)


WRITERS = {
    "book.csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "book.zip": save_zip,
    "book.parquet": lambda frame, path: frame.astype({"region": "category"}).to_parquet(path),
    "book.XLSX": lambda frame, path: frame.to_excel(path, index=False, engine="openpyxl"),
    "sheets.xlsx": save_two_sheets,
    "book.sav": lambda frame, path: pyreadstat.write_sav(frame.assign(opened=frame.opened.dt.date), str(path)),
    "book.dta": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
    "book.xpt": lambda frame, path: pyreadstat.write_xport(frame.assign(opened=frame.opened.dt.date), str(path)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_clean_result(tmp_path, clean, name):
    WRITERS[name](FRAME, tmp_path / name)
    assert figures(results(data=tmp_path / name, **KEYS)) == pytest.approx(clean, rel=1e-8)


def test_a_glob_joins_files_by_column_name(tmp_path, clean):
    FRAME[:100].to_csv(tmp_path / "part-1.csv", index=False)
    FRAME[100:].iloc[:, ::-1].to_csv(tmp_path / "part-2.csv", index=False, sep=";")
    assert figures(results(data=tmp_path / "part-*.csv", **KEYS)) == pytest.approx(clean, rel=1e-8)


def test_value_labels_become_levels_that_codes_can_name(tmp_path):
    coded = FRAME.assign(region=FRAME.region.map({"North": 1, "Süd": 2, "West": 3}))
    pyreadstat.write_sav(coded, str(tmp_path / "book.sav"), variable_value_labels={"region": {1: "N", 2: "S", 3: "W"}})
    found = results(data=tmp_path / "book.sav", predictors={"region": {"reference": 3}})
    assert effect(found, "region", "S")["from"] == "W"


def test_a_sheet_may_mix_numbers_with_german_text(tmp_path):
    frame = FRAME.assign(income=(FRAME.income / 1000).round(3))
    mixed = frame.assign(
        income=[str(value).replace(".", ",") if row % 2 else value for row, value in enumerate(frame.income)]
    )
    mixed.to_excel(tmp_path / "book.xlsx", index=False)
    assert figures(results(data=tmp_path / "book.xlsx")) == pytest.approx(figures(results(frame)), rel=1e-8)


def test_an_accent_late_in_a_legacy_file_is_read(tmp_path):
    frame = book(6000).sort_values("region", key=lambda region: region == "Süd")
    frame.to_csv(tmp_path / "book.csv", index=False, encoding="cp1252")
    assert effect(results(data=tmp_path / "book.csv"), "region", "Süd")


def test_a_totals_row_without_a_label_is_left_out(tmp_path):
    text = FRAME[["income", "age", "region", "bad"]].to_csv(index=False)
    (tmp_path / "book.csv").write_text(f"{text}{FRAME.income.sum():.2f},,,{FRAME.bad.sum()}\n", encoding="utf-8")
    found = results(data=tmp_path / "book.csv")
    assert found["rows"]["read"] == 300 and "totals_row" in findings(found)


def test_a_level_called_total_is_kept(tmp_path):
    FRAME.replace({"region": {FRAME.region.iloc[-1]: "Total"}}).to_csv(tmp_path / "book.csv", index=False)
    assert results(data=tmp_path / "book.csv")["rows"]["used"] == 300


def edited(line, text):
    lines = FRAME[["income", "age", "region", "bad"]].to_csv(index=False).splitlines()
    return "\n".join([*lines[: line - 1], text, *lines[line:]])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (edited(301, "3201,4"), "line 301: the header has 4 cells but this row has 2"),
        (edited(90, "1,234.5,4,West,0"), "line 90: the header has 4 cells but this row has 5"),
        (edited(57, "see note,4,West,0"), "line 57: column 'income' should hold numbers, but has 'see note'"),
        (edited(200, '3201,4,West,"0'), "line 200: a quote is opened and never closed"),
        (edited(9, "3201,4,West,2"), "'2' (1 row)"),
        (edited(1, "income,age,region,age"), "more than one column named 'age'"),
        (FRAME.assign(income=[f"{n}.250" for n in range(1, 301)]).to_csv(sep=";", index=False), "Set `decimal"),
        ("", "is empty"),
        ("income,age,region,bad\n", "no rows"),
    ],
    ids=range(9),
)
def test_a_damaged_or_ambiguous_file_is_refused(tmp_path, text, expected):
    (tmp_path / "book.csv").write_text(text, encoding="utf-8")
    assert expected in refusal(data=tmp_path / "book.csv")


def test_doubtful_dates_need_a_format(tmp_path):
    FRAME.assign(opened=FRAME.opened.dt.strftime("01/%m/%Y")).to_csv(tmp_path / "book.csv", index=False)
    assert "date_format" in refusal(data=tmp_path / "book.csv", **KEYS)
    found = results(data={"path": tmp_path / "book.csv", "date_format": "%d/%m/%Y"}, **KEYS)
    assert found["performance"]["validation"]["rows"] == (FRAME.opened >= "2025-06-01").sum()


def test_a_decompression_bomb_is_refused(tmp_path):
    (tmp_path / "bomb.csv.gz").write_bytes(gzip.compress(b"0" * 2**24) * 12)
    assert "unpacks past the limit" in refusal(data=tmp_path / "bomb.csv.gz")


@pytest.mark.parametrize("name", ["book.csv", "book.csv.gz", "book.zip", "book.parquet", "book.XLSX", "book.dta"])
def test_mangled_files_run_or_are_refused(tmp_path, name):
    path, chance, refused = tmp_path / name, random.Random(name), 0
    WRITERS.get(name, WRITERS["book.csv.gz"])(FRAME, path)
    whole = path.read_bytes()
    for _ in range(30):
        start = chance.randrange(chance.choice([100, len(whole)]))
        insert = chance.choice([b"", b'"', b"\n", b",", b"\xff\xfe", b"\0", chance.randbytes(8)])
        path.write_bytes(whole[:start] + insert + whole[start + chance.choice([1, 8, 40, len(whole)]) :])
        try:
            results(data=path, **KEYS)
        except reporting.InputError:
            refused += 1
    assert refused


def test_each_file_of_a_glob_keeps_its_own_decimal_mark(tmp_path):
    frame = FRAME.assign(income=(FRAME.income / 1000).round(3))
    frame[:150].to_csv(tmp_path / "1.csv", index=False, sep=";", decimal=",")
    frame[150:].to_csv(tmp_path / "2.csv", index=False, float_format="%.3f")
    assert figures(results(data=tmp_path / "*.csv")) == pytest.approx(figures(results(frame)), rel=1e-8)


def test_subtotals_in_a_table_of_counts_are_left_out(tmp_path):
    lines = [
        "region,grade,bad,n",
        "N,A,5,100",
        "N,B,20,90",
        "N,Total,25,190",
        "S,A,9,80",
        "S,B,30,70",
        "S,Total,39,150",
    ]
    (tmp_path / "counts.csv").write_text("\n".join([*lines, "Grand total,,64,340"]))
    found = results(
        data=tmp_path / "counts.csv", outcome={"column": "bad", "trials": "n"}, predictors=["region", "grade"]
    )
    assert found["rows"]["used"] == 340 and "3 rows" in findings(found)["totals_row"]["message"]


@pytest.mark.parametrize(("usual", "odd"), [("{}%", "0.1"), ("${}", "¥500")])
def test_mixed_units_are_refused(usual, odd):
    assert "mixes units" in refusal(FRAME.assign(income=[odd, *map(usual.format, FRAME.income[1:])]))


def test_a_short_row_that_looks_like_a_comment_is_still_refused(tmp_path):
    (tmp_path / "book.csv").write_text(edited(50, "# 51,4"), encoding="utf-8")
    assert "line 50" in refusal(data=tmp_path / "book.csv")


def test_two_digit_birth_years_stay_in_one_run():
    frame = book().assign(born=lambda f: [f"24-May-{(2020 - age) % 100:02}" for age in f.age])
    found = results(frame, derive={"years": "2020 - year(born)"}, predictors=["years"])
    assert figures(found) == pytest.approx(figures(results(frame, predictors=["age"])))
    assert "1951 to 2000" in findings(found)["two_digit_years"]["message"]


def test_pandas_types_keep_their_meaning():
    frame = book().assign(
        band=lambda f: pd.qcut(f.income, 3),
        code=lambda f: (f.age % 3).astype("category"),
        size=lambda f: pd.Categorical.from_codes(f.age // 25, ["small", "medium", "large"], ordered=True),
        wait=lambda f: pd.to_timedelta(f.age, unit="D"),
    )
    found = results(frame, predictors=["band", "code", "size", "wait"])
    assert len(found["effects"]) == 7 and effect(found, "size", "large")["from"] == "small"
    assert figures(results(frame, predictors=["wait"])) == pytest.approx(figures(results(frame, predictors=["age"])))


def test_quotes_after_a_space(tmp_path):
    lines = FRAME.to_csv(index=False).splitlines()
    (tmp_path / "book.csv").write_text(
        "\n".join('"' + line.replace(",", '", "') + '"' for line in lines), encoding="utf-8"
    )
    assert figures(results(data=tmp_path / "book.csv")) == pytest.approx(figures(results(FRAME)))
