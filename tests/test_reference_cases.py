"""R's answers, where the folder that holds them is present."""

import shlex
import subprocess
import sys

import numpy as np
import pytest
import yaml
from support import COMMAND, SHARED, findings, needs_shared

import reporting

pytestmark = needs_shared


@pytest.mark.parametrize("folder", ["core", "models", "inputs", "monitoring"])
def test_cases(folder):
    check = [sys.executable, SHARED / "cases/check", "--command", shlex.join(COMMAND), SHARED / "cases" / folder]
    done = subprocess.run(check, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("path", sorted((SHARED / "cases/models").glob("*.yaml")), ids=lambda path: path.stem)
def test_scoring_the_development_file_gives_the_fitted_probabilities(path):
    config, report = yaml.safe_load(path.read_text()), reporting.run(path)
    scored = reporting.score(report, path)
    if "where" in config:
        scored = scored[scored.annual_inc.astype(float) >= 10_000]
    if "validation" in config:
        dates = scored[config["validation"]["date"]].astype("datetime64[s]")
        scored = scored[dates < str(config["validation"]["from"])]
    outcome = config["outcome"] if isinstance(config["outcome"], str) else config["outcome"]["column"]
    event = scored[outcome].isin(["1", "yes", "Yes", "Charged Off"])
    weights = scored[config["weights"]["column"]].astype(float) if "weights" in config else None
    loss = -np.average(np.log(np.where(event, scored.probability, 1 - scored.probability)), weights=weights)
    assert loss == pytest.approx(-report.results["model"]["log_likelihood"] / report.results["rows"]["used"], rel=1e-9)


def test_the_student_effect_flips():
    found = findings(reporting.run(SHARED / "cases/core/card_default.yaml").results)
    assert "student" in found["sign_flip"]["message"] and "balance" in found["sign_flip"]["message"]


def test_quarterly_files_name_what_drifted(tmp_path):
    predictors = ["LOAN", "MORTDUE", "VALUE", "JOB", "DELINQ", "CLAGE", "DEBTINC"]
    reporting.run(
        {"data": SHARED / "data/hmeq.csv", "outcome": "BAD", "predictors": predictors}, output=tmp_path, formats="json"
    )
    found = reporting.run(
        {"data": SHARED / "data/hmeq_q*.csv", "monitor": {"model": tmp_path / "report/model.json"}}
    ).results
    assert [period["name"] for period in found["monitoring"]] == [f"hmeq_q{n}" for n in (1, 2, 3, 4)]
    assert "DEBTINC" in {finding["subject"] for finding in found["findings"] if finding["code"] == "drift"}
