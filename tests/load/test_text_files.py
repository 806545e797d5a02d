"""Text files that are unusual but sound, and those that are broken."""

import gzip
import subprocess
import sys

import pandas as pd
import pytest
from support import book, effect, figures, findings, refusal, results

import reporting

FRAME = book(300)[["income", "age", "region", "bad"]]
NAMES = list(FRAME)
CSV = FRAME.to_csv(index=False)


@pytest.fixture(scope="module")
def clean():
    return pytest.approx(figures(results(FRAME)), rel=1e-8)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="book.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("level", ["€50k+", "Å", "Ø", "£", "№ 1"])
@pytest.mark.parametrize("ending", ["\n", "\r"])
def test_valid_utf8_is_read_as_utf8(saved, level, ending):
    found = results(data=saved(CSV.replace("Süd", level).replace("\n", ending)))
    assert effect(found, "region", level) and "legacy_encoding" not in findings(found)


@pytest.mark.parametrize("shift", range(3))
def test_a_long_run_of_accents_is_not_cut_inside_a_letter(saved, shift):
    text = FRAME.assign(note=["x" * shift + "€" * 60_000, *["-"] * 299]).to_csv(index=False)
    assert effect(results(data=saved(text)), "region", "Süd")


def test_reading_leaves_the_csv_module_as_it_was(saved):
    path = saved(FRAME.assign(note=["a, b" * 50_000, *["-"] * 299]).to_csv(index=False))
    config = {"data": str(path), "outcome": "bad", "predictors": ["age"]}
    code = f"import csv, reporting; n = csv.field_size_limit(); reporting.run({config})\n"
    code += "assert n == csv.field_size_limit()"
    subprocess.run([sys.executable, "-c", code], check=True)


def with_rule(text, rule):
    header, rows = text.split("\n", 1)
    return f"{header}\n{rule}\n{rows}"


def aligned(template, frame=FRAME):
    return "".join(template.format(*row) + "\n" for row in [list(frame), *frame.astype(object).to_numpy()])


SOUND = {
    "single spaces": FRAME.to_csv(index=False, sep=" "),
    "uneven spaces": "".join(
        " ".join(line.split(",")).replace(" ", " " * (n % 3 + 1)) + "\n" for n, line in enumerate(CSV.split())
    ),
    "right-aligned": FRAME.to_string(index=False),
    "with an index": FRAME.to_string(),
    "under a title": "Loans by region\n\n" + aligned("{:<12}{:<6}{:<8}{}"),
    "thousands": FRAME.to_string(index=False, float_format="{:,.2f}".format),
    "SQL*Plus": with_rule(aligned("{:>10} {:>4} {:<8} {:>3}"), "---------- ---- -------- ---")
    + "\n300 rows selected.\n",
    "psql": with_rule(aligned(" {:>9} | {:>3} | {:<6} | {}"), "-----------+-----+--------+----") + "(300 rows)\n",
    "R": FRAME.to_csv(index_label=False),
    "R, quoted": FRAME.rename(index=str).to_csv(index_label=False, quoting=2, sep=" "),
    "R, tabs": FRAME.to_csv(index_label=False, sep="\t"),
    "joined": FRAME[:100].to_csv(index=False) + "\ufeff" + FRAME[100:].to_csv(index=False),
    "addresses": FRAME.assign(note="Flat 1, Mill, High St\nA, B, C, D, E").to_csv(index=False),
    "cases like errors": FRAME.assign(log="ERROR: late")[["log", *NAMES]].to_csv(index=False),
    "inch marks": CSV.replace("\n", ',5" disk\n'),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_layout_gives_the_clean_result(saved, clean, name):
    assert figures(results(data=saved(SOUND[name]))) == clean


def test_row_names_before_whole_numbers(saved):
    frame = FRAME[["bad", "age"]].rename(index=lambda row: row + 1)
    found = results(data=saved(frame.to_csv(index_label=False)), predictors=["age"])
    assert figures(found) == pytest.approx(figures(results(frame, predictors=["age"]))) and "row_names" in findings(
        found
    )


def test_text_named_xls(saved, clean):
    assert figures(results(data=saved(SOUND["R, tabs"], "book.xls"))) == clean
    assert "web page" in refusal(data=saved(FRAME.to_html(), "book.xls"))


def test_aligned_cells_may_be_blank_or_hold_spaces(saved):
    frame = FRAME.replace({"region": {"North": "Far North", "West": "Old West"}}).rename(columns={"age": "age now"})
    frame = frame.assign(income=frame.income.where(frame.index % 9 > 0))
    keys = {"predictors": ["income", "age now", "region"]}
    found = results(data=saved(aligned("{:>10}  {:<9}{:<11}{}", frame.astype(object).fillna(""))), **keys)
    assert figures(found) == pytest.approx(figures(results(frame, **keys)))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["commas", "spaces", "aligned", "same header"])
def test_columns_names_a_file_with_no_header(saved, clean, name, encoding):
    text = {
        "commas": FRAME.to_csv(index=False, header=False),
        "spaces": FRAME.to_csv(index=False, header=False, sep=" "),
        "aligned": FRAME.to_string(index=False, header=False),
        "same header": CSV,
    }[name]
    assert figures(results(data={"path": saved(text, encoding=encoding), "columns": NAMES})) == clean


def test_columns_must_fit_the_file(saved, clean):
    path = saved(CSV.replace("income,age", "a,b"))
    assert "header: 1" in refusal(data={"path": path, "columns": NAMES})
    assert figures(results(data={"path": path, "columns": NAMES, "header": 1})) == clean
    for names in (NAMES[1:], [*NAMES, "more"]):
        assert "have 4 cells" in refusal(data={"path": saved(CSV.partition("\n")[2]), "columns": names})


@pytest.mark.parametrize(
    "frame",
    [
        FRAME.assign(name=[f"Zebedee {n}" for n in range(300)]),
        pd.DataFrame({"name": [f"Zebedee {n}" for n in range(300)], "bad": ["yes", "no"] * 150}),
        pd.DataFrame({"name": [f"Zebedee {n}" for n in range(300)], "bad": ["bad", "good"] * 150, "age": FRAME.age}),
        pd.DataFrame({"name": [f"Zebedee {n}" for n in range(300)], "age": [*range(9), "unknown", *range(290)]}),
        pd.DataFrame({"name": [f"Zebedee {n}" for n in range(300)], "a": ["bad", "good"] * 150, "b": "age"}),
    ],
    ids=["numbers", "text", "a value like a name", "a word among numbers", "two values like names"],
)
@pytest.mark.parametrize("name", ["book.csv", "book.xlsx"])
def test_a_missing_header_shows_no_row(tmp_path, frame, name):
    (frame.to_csv if name == "book.csv" else frame.to_excel)(tmp_path / name, index=False, header=False)
    message = refusal(data=tmp_path / name, predictors=["zebedee", "age"])
    assert "no header" in message and "columns" in message and "Zebedee" not in message


def test_a_misspelt_column_still_gets_a_suggestion(saved):
    assert "Did you mean 'income'" in refusal(data=saved(CSV), predictors=["incme"])


@pytest.mark.parametrize("others", [[], ["age"]])
def test_values_spelled_like_their_columns_are_cases(saved, others):
    frame = FRAME.assign(west=FRAME.region.replace("West", "west"), bad=FRAME.bad.map({0: "good", 1: "bad"}))
    keys = {"outcome": {"column": "bad", "event": "bad"}, "predictors": ["west"]}
    found = results(data=saved(frame[["west", "bad", *others]].to_csv(index=False)), **keys)
    assert figures(found) == pytest.approx(figures(results(frame, **keys)))


def test_a_repeated_header_is_not_scored(saved, tmp_path):
    (tmp_path / "model.json").write_text(
        reporting.run({"outcome": "bad", "predictors": ["age"]}, data=FRAME).model_json
    )
    scored = reporting.score(tmp_path / "model.json", saved(SOUND["joined"]))
    assert list(scored.index[scored.probability.isna()]) == [100]


def with_stray_quotes(first, last):
    lines = CSV.splitlines()
    lines[first] = ',"'.join(lines[first].rsplit(",", 2)[:2]) + ",0"
    lines[last] = lines[last][:-2] + '",0'
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CSV + "\nERROR:\nORA-01555: snapshot too old\n", "ORA-01555"),
        (CSV + "ORA-03113: end-of-file,,,\n", "ORA-03113"),
        (CSV + "\nMsg 1205, Level 13, State 51, Line 1\nTransaction was deadlocked\n", "Msg 1205"),
        (CSV + "\nERROR 2013 (HY000) at line 1: Lost connection\n", "ERROR 2013"),
        (CSV + "\npsql:extract.sql:3: FATAL:  terminating connection\n", "FATAL"),
        (CSV + "\nSQL0911N  The current transaction has been rolled back\n", "SQL0911N"),
        (CSV + "\nORA-01652: unable to extend by 1, 2, 3, 4\n", "ORA-01652"),
        (CSV.replace("\n", ",note\n")[:-1] + "ORA-01555: snapshot too old\n", "ORA-01555"),
        (CSV + "\njava.sql.SQLException: Closed\n", "SQLException"),
        (CSV.splitlines()[1] + "\n" + CSV, "header"),
        ("ORA-01017: invalid username/password\n", "ORA-01017"),
        (CSV + "\n(1200 rows affected)\n", "says that it has 1,200 rows, but it has 300"),
        (with_stray_quotes(20, 90), "line 21: a stray quote joins this row with those down to line 91"),
        (with_stray_quotes(280, 281), "line 281: a stray quote"),
        (SOUND["right-aligned"].replace("\n", "\n\t\t\t\t\t9\n", 280).replace("\n\t\t\t\t\t9", "", 279), "line 281"),
        (FRAME.assign(id=range(300))[["id", *NAMES[1:], "income"]].to_csv(index=False).replace(".", ","), "cell"),
    ],
    ids=range(16),
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_broken_extract_is_refused(saved, text, expected, encoding):
    assert expected in refusal(data=saved(text, encoding=encoding))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CSV, "2.csv.gz is an exact copy of 1.csv"),
        ("", "is empty"),
        ("income,age,region,bad\n", "2.csv.gz has no rows"),
    ],
    ids=["copy", "no bytes", "no rows"],
)
def test_a_glob_with_a_copied_or_empty_file_is_refused(saved, tmp_path, text, expected):
    saved(CSV, "1.csv")
    (tmp_path / "2.csv.gz").write_bytes(gzip.compress(text.encode()))
    assert expected in refusal(data=tmp_path / "*.csv*")
