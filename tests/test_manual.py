"""Runs every example in the manual, in order, as a reader would."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pypdf
import pytest
from support import ROOT, cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    blocks = re.findall(r"^```(sh|yaml|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    # CI runs the setup and test commands itself, and the benchmarks take too long.
    return [(language, text) for language, text in blocks if "scripts/setup" not in text]


def text_of(pdf):
    return " ".join(page.extract_text() for page in pypdf.PdfReader(pdf).pages)


def quotations(page):
    quoted = re.findall(r"(?:^> .*\n)+", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [" ".join(re.sub(r"(?m)^> |\*\*", "", text).split()) for text in quoted]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "config", tmp_path / "config")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, text in examples(page):
        if named := re.match(r"# (\S+\.yaml)\n", text):  # A later command runs it.
            (tmp_path / named[1]).write_text(text, encoding="utf-8")
            continue
        (tmp_path / "example.yaml").write_text(text, encoding="utf-8")
        command = {
            "sh": ["sh", "-ec", text],
            "python": [sys.executable, "-c", text],
            "yaml": ["oddsreport", "run", "example.yaml"],
        }
        done = subprocess.run(command[language], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{text}\n{done.stderr}"
    printed = " ".join(" ".join(map(text_of, (tmp_path / "output").glob("*/report.pdf"))).split())
    for quotation in quotations(page):
        assert quotation in printed


def test_the_monitor_example_follows_the_loan_example(tmp_path):
    shutil.copytree(ROOT / "config", tmp_path / "config")
    assert cli("run", "config/loans.yaml", "--format", "json", cwd=tmp_path).returncode == 0
    assert cli("run", "config/monitor", "--format", "json", cwd=tmp_path).returncode == 0
    assert "The model understates risk." in (tmp_path / "output/loans_2025/results.json").read_text(encoding="utf-8")


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for target, anchor in re.findall(r'(?:\]\(|src=")([^)#"]*)#?([^)"]*)', page.read_text(encoding="utf-8")):
            linked = page.parent / target if target else page
            assert linked.exists() and (not anchor or anchor in anchors(linked)), f"{page.name}: {target}#{anchor}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
