"""Runs every example in the manual, in order, as a reader would."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    blocks = re.findall(r"^```(sh|yaml|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    # CI runs the setup and test commands itself, and the benchmarks take too long.
    return [(language, text) for language, text in blocks if "scripts/setup" not in text]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "config", tmp_path / "config")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, text in examples(page):
        (tmp_path / "example.yaml").write_text(text, encoding="utf-8")
        command = {
            "sh": ["sh", "-ec", text],
            "python": [sys.executable, "-c", text],
            "yaml": ["oddsreport", "run", "example.yaml"],
        }
        done = subprocess.run(command[language], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{text}\n{done.stderr}"


def test_the_monitor_example_follows_the_loan_example(tmp_path):
    shutil.copytree(ROOT / "config", tmp_path / "config")
    assert cli("run", "config/loans.yaml", "--format", "json", cwd=tmp_path).returncode == 0
    assert "credit score has moved down" in cli("run", "config/monitor", cwd=tmp_path).stderr


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r'(?:\]\(|src=")([^)#"]+)', page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
