"""Charts and logos reach the PDF, or there is no PDF."""

import base64
import io
import logging
import shutil
import subprocess

import pypdf
import pytest
from PIL import Image
from support import book, cli, report, require, write_config

import reporting

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30">{}</svg>'


def test_arabic_and_hebrew_levels_keep_their_charts():
    translated = report(book().replace({"region": {"Süd": "القاهرة", "West": "חיפה"}}))
    page_one = pypdf.PdfReader(io.BytesIO(translated.pdf())).pages[0].extract_text()
    assert "interval(logscale)" in "".join(page_one.split())  # The title of the chart's axis.


def test_a_chart_that_cannot_be_loaded_fails_the_report_even_with_logging_off(monkeypatch):
    monkeypatch.setattr("reporting.render.page.svg_of", lambda drawing: "<svg")
    monkeypatch.setattr(logging.getLogger("weasyprint"), "disabled", True)
    with pytest.raises(reporting.ReportError, match="could not be drawn"):
        report(book()).pdf()


@pytest.mark.parametrize(
    ("name", "content"),
    [("logo.png", b"\x89PNG cut short"), ("logo.svg", SVG.format('<use id="loop" href="#loop"/>').encode())],
)
def test_a_damaged_logo_publishes_nothing(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    done = cli("run", write_config(tmp_path, extra=f"report: {{logo: {name}, length: brief}}"), cwd=tmp_path)
    assert done.returncode == 1 and "could not be drawn" in done.stderr and "base64" not in done.stderr
    assert not (tmp_path / "output/loans/report.pdf").exists()


def test_every_kind_of_bitmap_passes_verapdf(tmp_path):
    verapdf = require(shutil.which("verapdf"), "veraPDF")
    kinds = {"logo.png": "RGBA", "palette.png": "P", "grey.png": "LA", "photo.jpg": "RGB", "print.jpg": "CMYK"}
    for name, mode in kinds.items():
        Image.new(mode, (60, 20)).save(tmp_path / name)
    inner = base64.b64encode((tmp_path / "photo.jpg").read_bytes()).decode()
    (tmp_path / "mixed.svg").write_text(
        SVG.format(f'<image width="9" height="9" href="data:image/jpeg;base64,{inner}"/>')
    )
    (tmp_path / "header.html").write_text(
        '{% include "oddsreport/header.html" %}'
        + "".join(f'<img alt="Seal" src="{{{{ asset("{name}") }}}}">' for name in [*kinds, "mixed.svg"])
    )
    style = {"logo": tmp_path / "logo.png", "templates": tmp_path, "length": "brief"}
    (tmp_path / "report.pdf").write_bytes(report(book(), report=style).pdf())
    done = subprocess.run([verapdf, "--flavour", "3a", tmp_path / "report.pdf"], capture_output=True, text=True)
    assert 'isCompliant="true"' in done.stdout, done.stdout[-3000:]
    assert len(pypdf.PdfReader(tmp_path / "report.pdf").pages[0].images) >= len(kinds)
