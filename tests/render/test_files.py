import io
import re
import shutil
import subprocess
import sys

import openpyxl
import pandas as pd
import pypdf
import pytest
from bs4 import BeautifulSoup
from support import book, cli, effect, refusal, report, require, write_config

NASTY = ["<script>alert(1)</script>", "{{ 7 * 7 }} $x^2$", "=1+1", "北京 Ελλάδα \x07 " + "long" * 25]
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><rect width="90" height="30"/>{}</svg>'


@pytest.fixture(scope="module")
def full():
    frame = book(3000).assign(kind=lambda f: [NASTY[n % 4] for n in f.index])
    return report(
        frame,
        title="A <b>bold</b> title",
        predictors={"income": {"label": "</style> pay"}, "age": {}, "region": {}, "kind": {}},
        interactions=[["age", "kind"]],
        validation={"holdout": 0.3},
        scenarios={"=Old": {"age": 60}},
        challengers={"Less": {"drop": ["income"]}},
        scorecard={},
        segment_by="owner",
        report={"paper": "Letter", "owner": "Risk"},
    )


def test_the_pdf_has_its_text_contents_and_bookmarks(full):
    pdf = pypdf.PdfReader(io.BytesIO(full.pdf()))
    pages = [" ".join(page.extract_text().split()) for page in pdf.pages]
    assert all(
        text in pages[0]
        for text in ("A <b>bold</b> title", "What drives it", "How the segments compare", "What was modelled")
    )
    assert "Contents" in pages[0] + pages[1] and all(text in " ".join(pages) for text in NASTY[:3])
    last = pdf.outline[1][-1]
    assert last.title.endswith("Sign-off") and re.search(
        rf"Sign-off[ .]*{pdf.get_destination_page_number(last) + 1}", pages[0] + pages[1]
    )
    assert (pdf.pages[0].mediabox.width, pdf.pages[0].mediabox.height) == (612, 792)
    assert min(map(len, pages)) > 300


def test_the_pdf_passes_verapdf(full, tmp_path):
    (tmp_path / "report.pdf").write_bytes(full.pdf())
    verapdf = require(shutil.which("verapdf"), "veraPDF")
    done = subprocess.run([verapdf, "--flavour", "3a", tmp_path / "report.pdf"], capture_output=True, text=True)
    assert 'isCompliant="true"' in done.stdout, done.stdout[-3000:]


def test_charts_keep_text_as_text_and_have_alt_text(full):
    figures = BeautifulSoup(full.html(), "html.parser")("figure")
    assert len(figures) > 10 and all(figure.find(role="img")["aria-label"] for figure in figures)
    assert set(NASTY[:3]) <= {text.text for figure in figures for text in figure("text")}
    # A newer matplotlib could bring back the styles that slow WeasyPrint.
    assert not [node for figure in figures for node in figure.svg.find_all(style=True)]


def test_the_workbook_holds_real_numbers_and_no_formula(full):
    workbook = openpyxl.load_workbook(io.BytesIO(full.xlsx()))
    cells = [cell for sheet in workbook for row in sheet.iter_rows() for cell in row]
    assert "=1+1" in {cell.value for cell in cells} and "f" not in {cell.data_type for cell in cells}
    assert workbook["Effects"]["C4"].value == pytest.approx(
        effect(full.results, "income")["odds_ratio"]["estimate"], rel=1e-14
    )
    assert workbook["Scorecard"]["C4"].number_format == "#,##0.0"


def test_a_notebook_shows_the_report_and_its_tables(full):
    assert full._repr_html_().startswith("<iframe srcdoc=")
    assert all(isinstance(table, pd.DataFrame) for table in full.tables.values())
    assert full.tables["coefficients"]["Coefficient"][0] == full.results["model"]["intercept"]


def test_the_same_input_and_date_give_the_same_bytes(tmp_path):
    path, runs = write_config(tmp_path), []
    for output, jobs in (("a", 1), ("b", 2), ("a", 2)):
        cli(
            "run",
            path,
            "--output",
            tmp_path / output,
            "--as-of",
            "2025-06-30",
            "--format",
            "html,pdf,docx,xlsx",
            "--jobs",
            jobs,
            "--force",
        )
        runs.append(
            {
                file.name: file.read_bytes()
                for file in (tmp_path / output / "loans").glob("[!.]*.*")
                if file.name != "manifest.json"
            }
        )
    assert len(runs[0]) == 6 and runs[0] == runs[1] == runs[2]


def test_house_style_overrides_one_block_and_reads_nothing_outside(tmp_path):
    (tmp_path / "house").mkdir()
    (tmp_path / "secret.css").write_text('h1::after { content: "LEAKED" }')
    (tmp_path / "secret.svg").write_text(LOGO.format('<text y="9">LEAKED</text>'))
    (tmp_path / "logo.svg").write_text(
        LOGO.format(f'<image width="90" height="30" href="{(tmp_path / "secret.svg").as_uri()}"/>')
    )
    block = (
        f'<link rel="stylesheet" href="{(tmp_path / "secret.css").as_uri()}"><p>{{{{ results.rows.used }}}} seen</p>'
    )
    (tmp_path / "house/signoff.html").write_text(block + '{% include "oddsreport/signoff.html" %}')
    styled = report(
        book(), report={"templates": tmp_path / "house", "logo": tmp_path / "logo.svg", "colour": "#7a1f3d"}
    )
    text = "".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(styled.pdf())).pages)
    assert "600 seen" in text and "Approved by" in text and "LEAKED" not in text and "#7a1f3d" in styled.html()


@pytest.mark.parametrize(
    "block", ['{% include "../book.csv" %}', "{{ results.__class__.__mro__ }}", "{{ nothing }}", "{% if %}"]
)
def test_a_faulty_template_is_named(tmp_path, block):
    (tmp_path / "house").mkdir()
    (tmp_path / "house/header.html").write_text(f"\n{block}")
    done = cli("run", write_config(tmp_path, extra="report: {templates: house}"), "--format", "html", cwd=tmp_path)
    assert done.returncode == 2 and "header.html, line 2" in done.stderr


def test_a_template_that_replaces_nothing_is_refused(tmp_path):
    (tmp_path / "sign-off.html").write_text("")
    assert "Did you mean 'signoff.html'?" in refusal(book(), report={"templates": tmp_path})


def test_the_library_leaves_its_callers_process_alone(tmp_path):
    """Watched throughout, since a setting that is changed and put back still reaches the caller's other threads."""
    script = """
import csv, gc, os, sys
import numpy, pandas, pyarrow, scipy.linalg, reporting

def state():
    return gc.isenabled(), gc.get_threshold(), csv.field_size_limit(), os.environ.get("SOURCE_DATE_EPOCH")

before, seen = state(), set()
sys.addaudithook(lambda event, arguments: seen.add(state()) if event == "open" else None)
reporting.run("loans.yaml").pdf()
assert seen | {state()} == {before}, seen
"""
    write_config(tmp_path)
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
