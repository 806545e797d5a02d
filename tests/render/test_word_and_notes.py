"""The Word file, and the analyst's own text in every format."""

import io
import re
import shutil
import subprocess

import docx
import pypdf
import pytest
from bs4 import BeautifulSoup
from pages import page_text
from PIL import Image
from support import book, cli, refusal, report, require, write_config

NOTE = """Thin files are **not** covered. {{ 7 * 191 }} <script>x</script> ![seal](http://localhost:1/seal.png)

3. Students, [as agreed](javascript:alert(1))
   - abroad
4. Traders \x07

| Gap | Owner |
|---|---|
| =1+1 | Risk |
"""
LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><rect width="90" height="30" fill="#7a1f3d"/></svg>'
)


@pytest.fixture(scope="module")
def noted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    (folder / "limits.md").write_bytes(f"{NOTE}\nCafé".replace("\n", "\r\n").encode("cp1252"))
    (folder / "logo.svg").write_text(LOGO)
    style = {
        "id": "PD-04",
        "version": "2.10",
        "colour": "#7a1f3d",
        "logo": folder / "logo.svg",
        "notes": {"Purpose <b>": "Ranks *new* loans.", "Limitations": folder / "limits.md"},
        "responses": {"unexpected_sign age": "Accepted <i>as is</i>.", "sign_flip": "Old news."},
    }
    predictors = {"income": {"expect": "increases"}, "age": {"expect": "increases"}, "region": {}}
    return report(book(3000), predictors=predictors, scorecard={}, period="opened", report=style)


def test_notes_and_responses_stay_text(noted):
    page = BeautifulSoup(noted.html(), "html.parser")
    note = page.find(id="note-2")
    assert not page("script") and not note(["img", "a"]) and note.ol["start"] == "3"
    for text in (
        page_text(noted.html()),
        " ".join(one.extract_text() for one in pypdf.PdfReader(io.BytesIO(noted.pdf())).pages),
    ):
        text = " ".join(text.split())
        assert all(
            part in text for part in ("PD-04, version 2.10", "Purpose <b>", "{{ 7 * 191 }} <script>x</script>", "Café")
        )
    answered = [one.text for one in page.find(id="findings")(class_="finding") if "Accepted <i>as is</i>." in one.text]
    assert len(answered) == 1 and "age" in answered[0] and "income" not in answered[0]
    assert "No finding of this run is “sign_flip”" in page.text


def test_word_has_real_headings_captions_tables_and_alt_text(noted):
    word = docx.Document(io.BytesIO(noted.docx()))
    by_style = {
        name: [one.text for one in word.paragraphs if one.style.name == name]
        for name in ("Heading 1", "Caption", "List Number")
    }
    page = BeautifulSoup(noted.html(), "html.parser")
    assert by_style["Heading 1"] == [one.h2.text for one in page("section")[1:]]
    assert by_style["Caption"] == [one.text for one in page("h4")] and len(by_style["List Number"]) == 2
    assert len(word.inline_shapes) == len(page("figure")) + 1 and all(
        one._inline.docPr.get("descr") for one in word.inline_shapes
    )
    cells = {cell.text for table in word.tables for row in table.rows for cell in row.cells}
    assert {one.text for one in page.select("td.number")} <= cells
    assert str(word.styles["Heading 1"].font.color.rgb) == "7A1F3D"


def test_word_passes_through_libreoffice_with_its_contents_and_page_numbers(noted, tmp_path):
    (tmp_path / "report.docx").write_bytes(noted.docx())
    office = require(shutil.which("soffice"), "LibreOffice")
    command = [
        office,
        f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}",
        "--headless",
        "--convert-to",
        "pdf",
        "report.docx",
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    pages = [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(tmp_path / "report.pdf").pages]
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))
    listed = int(re.search(r"Methods ?(\d+)", pages[0] + pages[1])[1])
    assert "Methods" in pages[listed - 1] and listed > 2 and "Thin files are not covered" in " ".join(pages)


def test_an_edited_note_is_a_new_run_and_a_lost_one_is_named(tmp_path):
    config = write_config(tmp_path, extra="report: {notes: {Purpose: purpose.md}}")
    assert "cannot read the note" in cli("check", config).stderr
    for text in ("First", "Second"):
        (tmp_path / "purpose.md").write_text(text)
        assert "published" in cli("run", config, "--format", "html", cwd=tmp_path).stderr
    assert "Second" in (tmp_path / "output/loans/report.html").read_text(encoding="utf-8")
    assert "must be Markdown" in refusal(book(), report={"notes": {"Secrets": str(config)}})


def test_word_takes_a_printers_jpeg_and_a_note_may_end_in_a_file_name(tmp_path):
    Image.new("CMYK", (60, 20), "red").save(tmp_path / "logo.jpg")
    style = {"logo": tmp_path / "logo.jpg", "notes": {"Method": "The details are all in methodology.md"}}
    word = docx.Document(io.BytesIO(report(book(500), report=style).docx()))
    assert "The details are all in methodology.md" in [paragraph.text for paragraph in word.paragraphs]
    assert any(part.content_type == "image/png" for part in word.sections[0].part.package.iter_parts())


def test_word_opens_without_a_question(noted):
    word = docx.Document(io.BytesIO(noted.docx()))
    assert not word.settings.element.xpath("w:updateFields") and not word.element.xpath("//*[@w:dirty]")
